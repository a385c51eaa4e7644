/*
 * Random abuse of the traffic generator and the ledger
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "fuzz.h"

#define GENERATOR CONFIG(VIRT_ECAM, 0, 1)
#define CHANNELS 64
#define CHANNEL_SIZE 128
#define CHANNEL(n) (VIRT_PCI_MEMORY + CHANNEL_SIZE * (n))

/* Register numbers. */
enum {
    FLAGS,
    REQUESTER,
    SIZE,
    PACKET,
    LATENCY,
    OVER,
    MASK,
    UNIT,
    COMMAND,
    REGISTERS = 13
};

enum {
    START = 1,
    CANCEL,
    QUERY
};

static const struct {
    const char *name;
    const char *properties;
} variants[] = {
    { "ddr", "link=ddr" },
    { "pcie", "link=pcie,check-device=off" },
    { "slow", "link=pcie,peak=1,packet=4096,width=1" },
    { "fast", "link=ddr,peak=1000000,packet=1,width=4096" },
};

const char model_name[] = "generator";
const int model_variants = ARRAY_SIZE(variants);

const char *model_variant_name(int variant)
{
    return variants[variant].name;
}

char *model_arguments(int variant)
{
    return g_strconcat(VIRT "-device traffic-generator,addr=1,",
                       variants[variant].properties, NULL);
}

void model_set_up(Fuzz *fuzz)
{
    fuzz_enable_function(fuzz, GENERATOR, 0, CHANNEL(0));
}

void model_poke(Fuzz *fuzz)
{
    fuzz_poke(fuzz, CHANNEL(0),
              CHANNEL_SIZE * (fuzz_one_in(2) ? 2 : CHANNELS + 1));
}

void model_poke_config(Fuzz *fuzz)
{
    fuzz_poke_config(fuzz, GENERATOR);
}

void model_program(Fuzz *fuzz)
{
    static const int commands[] = { START, START, START, CANCEL, QUERY, QUERY };
    static const struct {
        int number;
        uint64_t limit;
    } fields[] = {
        { FLAGS, 64 },    { REQUESTER, 1 << 16 }, { SIZE, 1ULL << 50 },
        { PACKET, 4097 }, { OVER, 1ULL << 55 },   { UNIT, 4 },
    };
    uint64_t channel = CHANNEL(fuzz_below(fuzz_one_in(2) ? 2 : CHANNELS));

    for (int i = 0; i < ARRAY_SIZE(fields); i++) {
        qtest_writeq(fuzz->qts, channel + 8 * fields[i].number,
                     fuzz_value() % fields[i].limit);
    }
    qtest_writeq(fuzz->qts, channel + 8 * COMMAND, FUZZ_PICK(commands));
}

void model_observe(Fuzz *fuzz)
{
    uint64_t values[REGISTERS];

    for (int n = 0; n < CHANNELS; n++) {
        qtest_bufread(fuzz->qts, CHANNEL(n), values, sizeof(values));
        for (int i = 0; i < REGISTERS; i++) {
            fuzz_observe(values[i]);
        }
    }
}

void model_requester(Fuzz *fuzz, GString *words)
{
    const char *option = fuzz_one_in(2) ? "--axi-id" : "--device";

    if (!fuzz_one_in(4)) {
        g_string_append_printf(words, " %s %u", option, (uint16_t)fuzz_value());
    }
}
