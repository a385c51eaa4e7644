/*
 * What the Xeon's units between the stacks and memory should count
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdlib.h>
#include <string.h>

#include "families/xeon/oracle-uncore.h"

#define CHANNELS 2
#define TOR_INSERTS 0x35
#define CHA_HERTZ 2000000000
#define IMC_HERTZ 1200000000

enum {
    UMASK = TERM_EVENT + 1,
    /* A CHA's further conditions. */
    FILTER,
};

static const Term plain_terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8 },
    [UMASK] = { "umask", 0, 8, 8 },
    { NULL },
};

static const Term skylake_cha_terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8 },
    [UMASK] = { "umask", 0, 8, 8 },
    [FILTER] = { "filter1", 1, 32, 32 },
    { NULL },
};

static const Term cha_terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8 },
    [UMASK] = { "umask", 0, 8, 8 },
    [FILTER] = { "umask_ext", 0, 32, 26 },
    { NULL },
};

/* The ways in which a packet touches a cache line. */
typedef enum Touch {
    READ,
    WHOLE_WRITE,
    PARTIAL_WRITE,
    MMIO_READ,
    MMIO_WRITE,
    TOUCHES,
} Touch;

/* The filters of Intel's events that count misses of each, or of PCM's. */
static const uint32_t skylake_filters[TOUCHES] = {
    0x43c33, 0x49033, 0x40033, 0x40040e33, 0x40041e33,
};
static const uint32_t filters[TOUCHES] = {
    0xc8f3fe, 0xcc43fe, 0xcd43fe, 0xc877de, 0xc87fde,
};

static unsigned model;
static bool present;
static unsigned chas;

static bool is_kind(const Pmu *pmu, const char *prefix)
{
    return !strncmp(pmu->name, prefix, strlen(prefix));
}

static bool is_cha(const Pmu *pmu)
{
    return is_kind(pmu, "uncore_cha");
}

static bool is_imc(const Pmu *pmu)
{
    return is_kind(pmu, "uncore_imc");
}

/* Linux lists some whether they are there or not. */
static bool is_there(const Pmu *pmu)
{
    return present &&
           (!is_imc(pmu) || atoi(strrchr(pmu->name, '_') + 1) < CHANNELS);
}

void uncore_probe(unsigned cpu_model)
{
    model = cpu_model;
    present = machine_has_device("pci:v00008086d00002042*") ||
              machine_has_device("pci:v00008086d00003[24]51*");
    for (int i = 0; i < machine.nr_pmus; i++) {
        chas += is_cha(&machine.pmus[i]);
    }
}

bool uncore_owns(const Pmu *pmu)
{
    return pmu->kind == PMU_UNCORE && !is_kind(pmu, "uncore_iio");
}

const Term *uncore_terms(const Pmu *pmu)
{
    if (!is_cha(pmu)) {
        return plain_terms;
    }
    return model == SKYLAKE ? skylake_cha_terms : cha_terms;
}

Pmu *uncore_draw_pmu(Dice *dice)
{
    Pmu *chosen = NULL;
    int seen = 0;

    for (int i = 0; i < machine.nr_pmus; i++) {
        Pmu *pmu = &machine.pmus[i];

        if (uncore_owns(pmu) && is_there(pmu) && !dice_below(dice, ++seen)) {
            chosen = pmu;
        }
    }
    return chosen;
}

static bool has_discovery(void)
{
    return model == SAPPHIRE_RAPIDS || model == GRANITE_RAPIDS;
}

/* Each has its own events, which are one higher for the second. */
static unsigned schedulers(void)
{
    return model == GRANITE_RAPIDS ? 2 : 1;
}

static unsigned clock_event(void)
{
    return has_discovery() ? 0x01 : 0x00;
}

/* The event, and in the second byte the bit of the umask, of an access. */
static unsigned memory_code(const Pmu *pmu, bool write)
{
    if (!is_imc(pmu)) {
        return write ? 0x1025 : 0x0424;
    }
    if (has_discovery()) {
        return write ? 0x1005 : 0x0105;
    }
    return !write ? 0x0104 : model == SKYLAKE ? 0x0404 : 0x1004;
}

void uncore_draw_event(Dice *dice, Spec *spec)
{
    Touch touch = dice_below(dice, TOUCHES);
    unsigned source = touch >= MMIO_READ ? 0x01 : 0x04;

    memset(spec->config, 0, sizeof(spec->config));
    if (dice_percent(dice, 10)) {
        bool fixed = is_imc(spec->pmu) && dice_percent(dice, 50);

        spec_set(spec, TERM_EVENT, fixed ? FIXED_CODE : clock_event());
    } else if (!is_cha(spec->pmu)) {
        spec->config[0] = memory_code(spec->pmu, dice_percent(dice, 50));
        spec->config[0] += schedulers() > 1 && dice_percent(dice, 50);
    } else {
        spec_set(spec, TERM_EVENT, TOR_INSERTS);
        spec_set(spec, UMASK, source | (model == SKYLAKE ? 0x20 : 0));
        spec_set(spec, FILTER,
                 model == SKYLAKE ? skylake_filters[touch] : filters[touch]);
    }
}

static bool is_fixed(const Spec *spec)
{
    return is_imc(spec->pmu) && spec->config[0] == FIXED_CODE;
}

/* Between the fixed counter's code and the free-running ones, any will do. */
bool uncore_is_special(const Spec *spec)
{
    return spec->config[0] == FIXED_CODE ||
           (spec_get(spec, TERM_EVENT) == FIXED_CODE &&
            spec_get(spec, UMASK) >= FREE_CLOCK);
}

bool uncore_valid(const Spec *spec)
{
    return !uncore_is_special(spec) || is_fixed(spec);
}

/* A Skylake CHA has one filter for its four counters. */
bool uncore_fits(const Event *const *events, int nr)
{
    const Spec *filtered = NULL;
    int fixed = 0;

    for (int i = 0; i < nr; i++) {
        const Spec *spec = &events[i]->spec;

        fixed += is_fixed(spec);
        if (model != SKYLAKE || !is_cha(spec->pmu) ||
            spec_get(spec, TERM_EVENT) != TOR_INSERTS) {
            continue;
        }
        if (filtered && spec_get(filtered, FILTER) != spec_get(spec, FILTER)) {
            return false;
        }
        filtered = spec;
    }
    return fixed <= 1 && nr - fixed <= 4;
}

uint64_t uncore_hertz(const Spec *spec)
{
    if (!is_there(spec->pmu) ||
        (spec_get(spec, TERM_EVENT) != clock_event() && !is_fixed(spec))) {
        return 0;
    }
    return is_imc(spec->pmu) ? IMC_HERTZ : CHA_HERTZ;
}

static bool skylake_cha_counts(const Spec *spec, Touch touch)
{
    uint32_t filter = spec_get(spec, FILTER), wanted = skylake_filters[touch];
    uint32_t opcode = wanted >> 9 & 0x3ff;

    /* Misses; local, and not in near memory; coherent or not. */
    if (!(spec_get(spec, UMASK) & 0x20) || (filter & 0x22) != 0x22 ||
        (filter ^ wanted) & BIT(30)) {
        return false;
    }
    return (filter & BIT(3)) || (filter >> 9 & 0x3ff) == opcode ||
           (filter >> 19 & 0x3ff) == opcode;
}

static bool cha_counts(const Spec *spec, Touch touch)
{
    uint32_t filter = spec_get(spec, FILTER);
    /* Misses, that are local and go to MMIO or to DRAM. */
    uint32_t needed = touch >= MMIO_READ ? 0xc2 : 0x86;

    if (spec_get(spec, TERM_EVENT) != TOR_INSERTS ||
        !(spec_get(spec, UMASK) & (touch >= MMIO_READ ? 0x01 : 0x04))) {
        return false;
    }
    if (model == SKYLAKE) {
        return skylake_cha_counts(spec, touch);
    }
    return (filter & needed) == needed &&
           (!(filter & BIT(9)) || !((filter ^ filters[touch]) >> 11 & 0x7ff));
}

/* Units take lines in turn, and whose turn it is, is not known. */
static void add_share(Range *sum, uint64_t lines, unsigned units)
{
    sum->low += lines / units;
    sum->high += divide_up(lines, units);
}

Range uncore_weigh(const Spec *spec, const Flow *flow)
{
    uint64_t all = divide_up(flow->packet, 64) * flow->packets;
    uint64_t lines[TOUCHES] = { 0 };
    unsigned code = memory_code(spec->pmu, flow->write);
    Range sum = exactly(0);

    if (!is_there(spec->pmu)) {
        return sum;
    }
    if (!is_cha(spec->pmu)) {
        if (!flow->mmio &&
            spec_get(spec, TERM_EVENT) - (code & 0xff) < schedulers() &&
            spec_get(spec, UMASK) & code >> 8) {
            add_share(&sum, all, CHANNELS * schedulers());
        }
        return sum;
    }
    if (flow->mmio) {
        lines[flow->write ? MMIO_WRITE : MMIO_READ] = all;
    } else if (flow->write) {
        lines[WHOLE_WRITE] = flow->packet / 64 * flow->packets;
        lines[PARTIAL_WRITE] = all - lines[WHOLE_WRITE];
    } else {
        lines[READ] = all;
    }
    for (Touch touch = 0; touch < TOUCHES; touch++) {
        add_share(&sum, cha_counts(spec, touch) ? lines[touch] : 0, chas);
    }
    return sum;
}
