/*
 * Random cases for the i.MX8 DDR PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include <string.h>

#include "images/random/family.h"
#include "images/random/verdict.h"

enum {
    AXI_ID = TERM_EVENT + 1,
    AXI_MASK,
    AXI_PORT,
    AXI_CHANNEL
};

static const Term terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8 },
    [AXI_ID] = { "axi_id", 1, 0, 16 },
    [AXI_MASK] = { "axi_mask", 1, 16, 16 },
    [AXI_PORT] = { "axi_port", 2, 0, 3 },
    [AXI_CHANNEL] = { "axi_channel", 2, 3, 1 },
    { NULL },
};

enum {
    CYCLES = 0x00,
    REFRESH = 0x37,
    AXID_READ = 0x41,
    AXID_WRITE = 0x42
};

static const Name names[] = {
    { "cycles", CYCLES },
    { "read-accesses", 0x04 },
    { "write-accesses", 0x05 },
    { "read-command", 0x20 },
    { "write-command", 0x21 },
    { "read-cycles", 0x2a },
    { "write-cycles", 0x2b },
    { "read", 0x35 },
    { "write", 0x38 },
    { "read-queue-depth", 0x08 },
    { "write-queue-depth", 0x09 },
    { "read-modify-write-command", 0x22 },
    { "read-write-transition", 0x30 },
    { "precharge", 0x31 },
    { "activate", 0x32 },
    { "perf-mwr", 0x34 },
    { "read-activate", 0x36 },
    { "refresh", REFRESH },
    { "selfresh", 0x01 },
    { "axid-read", AXID_READ },
    { "axid-write", AXID_WRITE },
    { NULL },
};

typedef enum Measure {
    BURSTS,
    DATA_CYCLES,
    COMMANDS,
    FILTERED,
    PARTIAL_COMMANDS,
    PARTIAL_CYCLES,
    ROWS,
    TURNAROUNDS,
} Measure;

#define ROW_BYTES 2048
#define REFRESH_HERTZ 256000

/* Any other code counts nothing. */
static const struct {
    int read, write;
    Measure measure;
} measures[] = {
    { 0x04, 0x05, BURSTS },
    { 0x2a, 0x2b, DATA_CYCLES },
    { 0x20, 0x21, COMMANDS },
    { 0x35, 0x38, COMMANDS },
    { AXID_READ, AXID_WRITE, FILTERED },
    { 0x08, 0x09, DATA_CYCLES },
    { NONE, 0x34, PARTIAL_COMMANDS },
    { NONE, 0x22, PARTIAL_CYCLES },
    { 0x31, 0x31, ROWS },
    { 0x32, 0x32, ROWS },
    { 0x36, NONE, ROWS },
    { NONE, 0x30, TURNAROUNDS },
};

typedef enum Filter {
    FILTER_NONE,
    FILTER_SHARED,
    FILTER_PER_COUNTER,
} Filter;

typedef struct Variant {
    const char *name;
    const char *compatible;
    Filter filter;
    bool counts_bytes;
    uint64_t bytes_per_cycle, hertz;
    /* It sees all bursts, but has only cycles and the axid events. */
    bool on_bus;
} Variant;

static const Variant variants[] = {
    { "imx8mq", "fsl,imx8mq-ddr-pmu", FILTER_SHARED, false, 16, 800000000,
      false },
    { "imx8mm", "fsl,imx8mm-ddr-pmu", FILTER_SHARED, false, 16, 750000000,
      false },
    { "imx8mn", "fsl,imx8mn-ddr-pmu", FILTER_SHARED, false, 8, 800000000,
      false },
    { "imx8mp", "fsl,imx8mp-ddr-pmu", FILTER_SHARED, true, 16, 1000000000,
      false },
    { "imx8dxl", "fsl,imx8dxl-ddr-pmu", FILTER_PER_COUNTER, false, 8, 600000000,
      false },
    /* It comes after the DXL, which is compatible with it. */
    { "imx8qxp", "fsl,imx8-ddr-pmu", FILTER_NONE, false, 16, 600000000, false },
    { "imx8dxl-db", "fsl,imx8dxl-db-pmu", FILTER_PER_COUNTER, false, 8,
      456000000, true },
};

typedef struct Box {
    Variant variant;
    EventRules rules;
    bool refreshes;
} Box;

/* The DRAM controllers' PMUs, which are taken to be alike; and the bus's. */
static Box controller, bus;
static int controllers;

static const Box *box_of(const Pmu *pmu)
{
    return strstr(pmu->name, "_db") ? &bus : &controller;
}

static const Variant *variant_of(const Spec *spec)
{
    return &box_of(spec->pmu)->variant;
}

static const EventRule *rule_of(const Spec *spec)
{
    return event_rules_find(&box_of(spec->pmu)->rules,
                            spec_get(spec, TERM_EVENT));
}

static void derive(const Variant *base, int index)
{
    Box *box = base->on_bus ? &bus : &controller;
    Variant *variant = &box->variant;

    if (variant->name) {
        return;
    }
    *variant = *base;
    if (part_text(index, "filter")) {
        variant->filter = part_is(index, "filter", "none") ? FILTER_NONE
                          : part_is(index, "filter", "per-counter")
                              ? FILTER_PER_COUNTER
                              : FILTER_SHARED;
        variant->counts_bytes = part_is(index, "filter", "shared-bytes");
    }
    variant->bytes_per_cycle =
        part_number(index, "bytes-per-cycle", base->bytes_per_cycle);
    variant->hertz = part_number(index, "clock-frequency", base->hertz);
    box->refreshes = !base->on_bus && part_switch(index, "refresh", true);
    part_rules(index, &box->rules);
}

static bool present(void)
{
    for (int index = 0; part_is(index, "device", "imx8-ddr-pmu"); index++) {
        for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
            if (part_is(index, "variant", variants[i].name)) {
                derive(&variants[i], index);
            }
        }
    }
    /* A machine can have one built in, of which no board file speaks. */
    for (size_t i = 0; i < ARRAY_SIZE(variants) && !part_text(0, "device");
         i++) {
        char pattern[48];

        snprintf(pattern, sizeof(pattern), "of:*C%s*", variants[i].compatible);
        if (machine_has_device(pattern)) {
            derive(&variants[i], 0);
        }
    }
    return controller.variant.name || bus.variant.name;
}

/* An older driver binds to a DXL too, but takes it for a QXP. */
static const char *mistake(void)
{
    if (controller.variant.filter == FILTER_PER_COUNTER &&
        machine_kernel_is_before(6, 8) &&
        !pmu_read(&machine.pmus[0], "caps/super_filter")) {
        return "it predates the DXL";
    }
    return NULL;
}

static const char *probe(void)
{
    for (int i = 0; i < machine.nr_pmus; i++) {
        controllers += box_of(&machine.pmus[i]) == &controller;
    }
    if (bus.variant.name && controllers == machine.nr_pmus &&
        !machine_kernel_is_before(6, 19)) {
        return "the driver has registered no PMU for the DRAM block's bus";
    }
    return NULL;
}

static bool is_cycles(const Spec *spec)
{
    return spec_get(spec, TERM_EVENT) == CYCLES;
}

static bool is_filtered(const Spec *spec)
{
    if (rule_of(spec)) {
        return rule_of(spec)->words & RULE_FILTERED;
    }
    return spec_get(spec, TERM_EVENT) == AXID_READ ||
           spec_get(spec, TERM_EVENT) == AXID_WRITE;
}

static void draw_event(Dice *dice, int requester, Step *step)
{
    static const uint16_t masks[] = { 0, 0, 0, 0x1, 0xf, 0xff00, 0xffff };
    Spec *spec = &step->spec;
    const EventRule *rule;

    spec->pmu = &machine.pmus[dice_below(dice, machine.nr_pmus)];
    rule = part_draw_rule(dice, &box_of(spec->pmu)->rules);
    if (rule) {
        spec_set(spec, TERM_EVENT, rule->code);
    } else if (dice_percent(dice, 55)) {
        spec_set(spec, TERM_EVENT,
                 names[dice_below(dice, ARRAY_SIZE(names) - 1)].code);
    } else {
        spec_set(spec, TERM_EVENT, AXID_READ + dice_below(dice, 2));
    }
    /* A filter on another event must make no difference. */
    if (is_filtered(spec) || dice_percent(dice, 10)) {
        spec_set(spec, AXI_ID, requester);
        spec_set(spec, AXI_MASK, dice_pick(dice, masks));
        if (variant_of(spec)->filter == FILTER_PER_COUNTER ||
            dice_percent(dice, 5)) {
            spec_set(spec, AXI_CHANNEL, dice_percent(dice, 30));
            spec_set(spec, AXI_PORT, dice_percent(dice, 10));
        }
    }
}

static void draw_relative(Dice *dice, Spec *spec)
{
    spec_set(spec, TERM_EVENT, AXID_READ + dice_below(dice, 2));
    if (dice_percent(dice, 25)) {
        spec_set(spec, AXI_ID, spec_get(spec, AXI_ID) ^ 1);
    }
}

static void draw_overflow(Dice *dice, const Spec *target, Traffic *traffic)
{
    bool data_cycles = !machine.host_clock && dice_percent(dice, 30);

    (void)target;
    traffic->bytes = (data_cycles ? 70 : 5) * GIB;
    traffic->packet = 64;
}

static bool filters_agree(const Event *const *events, int nr)
{
    const Spec *first = NULL;

    for (int i = 0; i < nr; i++) {
        const Spec *spec = &events[i]->spec;

        if (!is_filtered(spec) || variant_of(spec)->filter != FILTER_SHARED) {
            continue;
        }
        if (!first) {
            first = spec;
        } else if ((uint32_t)spec->config[1] != (uint32_t)first->config[1]) {
            return false;
        }
    }
    return true;
}

static bool fits(const Event *const *events, int nr)
{
    int cycles = 0;

    for (int i = 0; i < nr; i++) {
        cycles += is_cycles(&events[i]->spec);
    }
    return cycles <= 1 && nr - cycles <= 3 && filters_agree(events, nr);
}

static uint64_t hertz(const Spec *spec)
{
    const EventRule *rule = rule_of(spec);

    if (is_cycles(spec) || (rule && rule->words & RULE_CLOCK)) {
        return variant_of(spec)->hertz;
    }
    return !rule && spec_get(spec, TERM_EVENT) == REFRESH &&
                   box_of(spec->pmu)->refreshes
               ? REFRESH_HERTZ
               : 0;
}

static uint64_t weigh_filtered(const Spec *spec, const Flow *flow)
{
    uint64_t differs = flow->requester ^ spec_get(spec, AXI_ID);

    if (variant_of(spec)->filter != FILTER_NONE &&
        (differs & ~spec_get(spec, AXI_MASK))) {
        return 0;
    }
    if (variant_of(spec)->filter != FILTER_PER_COUNTER || rule_of(spec)) {
        return variant_of(spec)->counts_bytes ? flow->packet : 1;
    }
    if (spec_get(spec, AXI_PORT)) {
        return 0;
    }
    return spec_get(spec, AXI_CHANNEL)
               ? 1
               : divide_up(flow->packet, variant_of(spec)->bytes_per_cycle);
}

static Range times(Range range, uint64_t factor)
{
    return (Range){ range.low * factor, range.high * factor };
}

/* Where the first of them lies in its turn, or in its row, is not known. */
static Range share(Range range, uint64_t divisor)
{
    return (Range){ range.low / divisor, (range.high + divisor - 1) / divisor };
}

static Range bursts_seen(const Spec *spec, const Flow *flow)
{
    return share(exactly(flow->packets),
                 variant_of(spec)->on_bus ? 1 : controllers);
}

static Range weigh_measure(Measure measure, const Spec *spec, const Flow *flow)
{
    Range bursts = bursts_seen(spec, flow);
    Range rows = share(times(bursts, flow->packet), ROW_BYTES);
    uint64_t width = variant_of(spec)->bytes_per_cycle;
    uint64_t cycles = divide_up(flow->packet, width);
    const uint64_t per_burst[] = {
        [BURSTS] = 1,
        [DATA_CYCLES] = cycles,
        [COMMANDS] = divide_up(cycles, 4),
        [FILTERED] = weigh_filtered(spec, flow),
        [PARTIAL_COMMANDS] = flow->packet % (4 * width) != 0,
        [PARTIAL_CYCLES] = flow->packet % width != 0,
    };

    if (measure == ROWS || measure == TURNAROUNDS) {
        return times(rows, measure == ROWS ? 1 : 2);
    }
    return times(bursts, per_burst[measure]);
}

static Range weigh(Event *event, const Flow *flow)
{
    const Spec *spec = &event->spec;
    int code = (int)spec_get(spec, TERM_EVENT);

    if (is_filtered(spec) ? !weigh_filtered(spec, flow)
                          : variant_of(spec)->on_bus && !rule_of(spec)) {
        return exactly(0);
    }
    if (rule_of(spec)) {
        return times(bursts_seen(spec, flow), part_weigh(rule_of(spec), flow));
    }
    for (size_t i = 0; i < ARRAY_SIZE(measures); i++) {
        if (code == (flow->write ? measures[i].write : measures[i].read)) {
            return weigh_measure(measures[i].measure, spec, flow);
        }
    }
    return exactly(0);
}

/* Known findings */

enum {
    /* Counter 0, which gates the others, was stopped under this event. */
    MARK_FROZEN = 1 << 0,
    /* Counter 0 was restarted, so its overflow came too late to drain this. */
    MARK_UNDRAINED = 1 << 1,
    MARK_READ_IN_TRAFFIC = 1 << 2,
};

/* Indexes of an interval's risks. */
enum {
    /* What it may have lost while frozen, or while being cleared. */
    RISK_FROZEN,
    RISK_CLEARED,
    /* What it gains if it counts data cycles in place of bursts. */
    RISK_CHANNEL,
};

/* The driver tells these events by all of config, the hardware by 8 bits. */
static bool is_misread(const Spec *spec)
{
    return spec->config[0] >> 8 && (is_cycles(spec) || is_filtered(spec));
}

/* The DXL's driver copies config2 over the port and channel for writes. */
static bool is_misrouted(const Spec *spec)
{
    return variant_of(spec)->filter == FILTER_PER_COUNTER &&
           spec_get(spec, TERM_EVENT) == AXID_WRITE &&
           (spec->config[2] & 0xf00);
}

static void notice(Action action, Event *subject, Event *other)
{
    if (subject == other) {
        subject->marks |= action == ACTION_WATCH ? MARK_READ_IN_TRAFFIC : 0;
        return;
    }
    if (is_misread(&subject->spec) || is_misread(&other->spec)) {
        subject->contended = other->contended = true;
    }
    /* Starting an event restarts all the others, except pinned ones. */
    if (action == ACTION_START && (other->leader->flags & FLAG_PINNED)) {
        subject->marks |= other->marks & MARK_FROZEN;
    }
    if (!is_cycles(&subject->spec)) {
        return;
    }
    /* Clearing counter 0 after a read halts it, and so the others, briefly. */
    if (action == ACTION_WATCH) {
        other->marks |= MARK_READ_IN_TRAFFIC;
    }
    if (action == ACTION_STOP || subject->contended) {
        other->marks |= MARK_FROZEN;
    } else if (action != ACTION_TRAFFIC) {
        other->marks |= MARK_UNDRAINED;
    }
}

static void assess(Event *event, const Flow *flow, Range weight)
{
    const Spec *spec = &event->spec;
    unsigned __int128 *risks = event->interval.risks;

    if (event->marks & MARK_FROZEN) {
        risks[RISK_FROZEN] += weight.high;
    }
    if (event->marks & MARK_READ_IN_TRAFFIC) {
        risks[RISK_CLEARED] += family_weigh_cleared(flow, weight);
    }
    if (variant_of(spec)->filter == FILTER_PER_COUNTER &&
        spec_get(spec, TERM_EVENT) == AXID_WRITE &&
        spec_get(spec, AXI_CHANNEL)) {
        risks[RISK_CHANNEL] +=
            weight.high *
            (divide_up(flow->packet, variant_of(spec)->bytes_per_cycle) - 1);
    }
}

/* Whether @count is @expected, less @loss and a whole number of @units. */
static bool lost_whole(uint64_t unit, uint64_t count, Range expected,
                       unsigned __int128 loss)
{
    return count < expected.low && expected.high >= unit &&
           range_has(expected, count + (expected.high - count) / unit * unit,
                     loss, 0);
}

/* Whether a counter that nothing drained in time can have given @count. */
static bool overflowed(const Event *event, uint64_t count, Range expected,
                       unsigned __int128 loss)
{
    const Interval *interval = &event->interval;
    const Spec *spec = &event->spec;

    if (!variant_of(spec)->counts_bytes) {
        return lost_whole(BIT(32), count, expected, loss);
    }
    /*
     * The 8MP's stops when it has counted 4 GiB, in bytes for an axid event and
     * otherwise in bursts, of which none is more than 4 KiB.
     */
    return interval->bytes >= BIT(32) && count < expected.low &&
           count + loss >=
               (BIT(32) - 1) / (is_filtered(spec) && !rule_of(spec) ? 1 : 4096);
}

static const char *explain_count(const Event *event, uint64_t count,
                                 Range expected)
{
    const Spec *spec = &event->spec;
    const unsigned __int128 *risks = event->interval.risks;
    unsigned __int128 loss = risks[RISK_FROZEN] + risks[RISK_CLEARED];

    /* It counts something else, but never more than every byte. */
    if (is_misread(spec) || is_misrouted(spec)) {
        return count <= expected.high + event->interval.bytes
                   ? "imx8-reserved-config"
                   : NULL;
    }
    if (is_cycles(spec)) {
        return variant_of(spec)->filter == FILTER_SHARED &&
                       !variant_of(spec)->counts_bytes &&
                       lost_whole(BIT(28), count, expected, 0)
                   ? "imx8-cycles-28-bits"
                   : NULL;
    }
    if (hertz(spec) && (event->marks & MARK_FROZEN)) {
        return count < expected.low ? "imx8-cycles-stop" : NULL;
    }
    if (range_has(expected, count, loss, risks[RISK_CHANNEL])) {
        return count > expected.high ? "imx8dxl-write-channel"
               : risks[RISK_FROZEN]  ? "imx8-cycles-stop"
                                     : "imx8-read-loss";
    }
    return (event->marks & MARK_UNDRAINED) &&
                   overflowed(event, count, expected, loss)
               ? "imx8-cycles-read"
               : NULL;
}

static const char *explain_open(const Event *const *group, int nr, bool opened)
{
    for (int i = 0; i < nr; i++) {
        if (is_misread(&group[i]->spec)) {
            return "imx8-reserved-config";
        }
    }
    return opened && filters_agree(group, nr) && !fits(group, nr)
               ? "imx8-oversized-group"
               : NULL;
}

static const Family imx8 = {
    .driver = { .module = "fsl_imx8_ddr_perf", .pmus = "imx8_{ddr,db}[0-9]*" },
    .present = present,
    .interrupts = true,
    .waits_for_interrupt = true,
    .counters = 4,
    .terms = terms,
    .names = names,
    .probe = probe,
    .mistake = mistake,
    .draw_event = draw_event,
    .draw_relative = draw_relative,
    .draw_overflow = draw_overflow,
    .fits = fits,
    .hertz = hertz,
    .weigh = weigh,
    .notice = notice,
    .assess = assess,
    .explain_count = explain_count,
    .explain_open = explain_open,
};

FAMILY_REGISTER(imx8);
