/*
 * Random cases for the i.MX9 DDR PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>

#include "images/random/family.h"
#include "images/random/verdict.h"

enum {
    /* The driver offers this term, and ignores it. */
    COUNTER = TERM_EVENT + 1,
    AXI_ID,
    AXI_MASK,
};

static const Term terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8, .upper_shift = 16, .upper_width = 8 },
    [COUNTER] = { "counter", 0, 8, 8 },
    [AXI_ID] = { "axi_id", 1, 0, 18 },
    [AXI_MASK] = { "axi_mask", 2, 0, 18 },
    { NULL },
};

enum {
    CYCLES = 0,
    READ_BEATS = 15,
    ALL_BEATS = 16,
    FIRST_SPECIFIC = 64,
    FILTER = 73,
    COUNTERS = 11,
    CLASSES = 4,
};

/* The filter events have other names on each version, so they go by number. */
static const Name names[] = {
    { "cycles", CYCLES },
    { "ddrc_pm_0", READ_BEATS },
    { "ddrc_pm_1", ALL_BEATS },
    { "ddrc_pm_2", 17 },
    { "ddrc_pm_3", 18 },
    { "ddrc_pm_4", 19 },
    { "ddrc_pm_5", 22 },
    { "ddrc_pm_6", 23 },
    { "ddrc_pm_7", 24 },
    { "ddrc_pm_8", 25 },
    { "ddrc_pm_9", 26 },
    { "ddrc_pm_10", 27 },
    { "ddrc_ld_wiq_0", 0x240 },
    { "ddrc_qx_row_open_0", 0x440 },
    { "eddrtq_pmon_ld_rdq0", 0xa42 },
    { NULL },
};

typedef struct Variant {
    const char *name;
    /* The second version of the filters: one for each of counters 2 to 5. */
    bool v2;
    uint64_t beat, hertz;
} Variant;

static const Variant variants[] = {
    { "imx91", false, 16, 300000000 },
    { "imx93", false, 16, 466625000 },
    { "imx94", true, 32, 533250000 },
    { "imx95", true, 32, 800000000 },
};

static Variant variant;
static EventRules rules;
static bool has_reference_events;

static bool present(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
        if (part_is(0, "variant", variants[i].name)) {
            variant = variants[i];
        }
    }
    return part_is(0, "device", "imx9-ddr-pmu");
}

static bool is_too_new(void)
{
    return machine_kernel_is_before(6, 5);
}

static const char *mistake(void)
{
    if (!strcmp(variant.name, "imx94") && machine_kernel_is_before(6, 18) &&
        !pmu_read(&machine.pmus[0], "events/eddrtq_pm_rd_beat_filt0")) {
        return "it takes the i.MX94 for a 93";
    }
    return NULL;
}

static const char *probe(void)
{
    if (part_text(0, "filter")) {
        variant.v2 = part_is(0, "filter", "v2");
    }
    variant.beat = part_number(0, "bytes-per-beat", variant.beat);
    variant.hertz = part_number(0, "clock-frequency", variant.hertz);
    has_reference_events = part_switch(0, "reference-events", true);
    part_rules(0, &rules);
    return NULL;
}

static unsigned code_of(const Spec *spec)
{
    return spec_get(spec, TERM_EVENT) & 0xff;
}

/* The counter that it must have, or NONE if any but counter 0 will do. */
static int counter_of(const Spec *spec)
{
    int named = (int)(spec_get(spec, TERM_EVENT) >> 8);

    return code_of(spec) == CYCLES ? 0 : named ? named : NONE;
}

static const EventRule *rule_of(const Spec *spec)
{
    return event_rules_find(&rules, code_of(spec) < FIRST_SPECIFIC
                                        ? code_of(spec)
                                        : spec_get(spec, TERM_EVENT));
}

static bool is_filtered(const Spec *spec)
{
    if (rule_of(spec)) {
        return rule_of(spec)->words & RULE_FILTERED;
    }
    return code_of(spec) == FILTER && counter_of(spec) >= 2 &&
           counter_of(spec) <= (variant.v2 ? 5 : 4);
}

static void draw_filter_event(Dice *dice, Spec *spec)
{
    spec_set(spec, TERM_EVENT,
             (2 + dice_below(dice, variant.v2 ? 4 : 3)) << 8 | FILTER);
}

static void draw_event(Dice *dice, int requester, Step *step)
{
    static const uint32_t masks[] = { 0, 0xf, 0x3f0, 0x3ff, 0x3fffe };
    const EventRule *rule = part_draw_rule(dice, &rules);
    Spec *spec = &step->spec;

    spec->pmu = &machine.pmus[0];
    if (rule) {
        spec_set(spec, TERM_EVENT, rule->code);
    } else if (dice_percent(dice, 50)) {
        draw_filter_event(dice, spec);
    } else {
        spec_set(spec, TERM_EVENT,
                 names[dice_below(dice, ARRAY_SIZE(names) - 1)].code);
    }
    if (counter_of(spec) == NONE && dice_percent(dice, 25)) {
        spec_set(spec, TERM_EVENT,
                 (1 + dice_below(dice, COUNTERS - 1)) << 8 | code_of(spec));
    }
    /* Equal filters, even on plain events, keep clear of the findings. */
    if (is_filtered(spec) || dice_percent(dice, variant.v2 ? 10 : 80)) {
        spec_set(spec, AXI_ID, requester);
        spec_set(spec, AXI_MASK,
                 dice_percent(dice, variant.v2 ? 30 : 75)
                     ? 0x3ffff
                     : dice_pick(dice, masks));
    }
}

static void draw_relative(Dice *dice, Spec *spec)
{
    draw_filter_event(dice, spec);
    if (dice_percent(dice, 25)) {
        spec_set(spec, AXI_ID, spec_get(spec, AXI_ID) ^ 1);
    }
}

static void draw_overflow(Dice *dice, const Spec *target, Traffic *traffic)
{
    bool reach = !machine.host_clock && dice_percent(dice, 60);

    (void)target;
    /* A counter overflows at 2^31 beats. */
    traffic->bytes = reach ? variant.beat * (BIT(31) + BIT(27)) : GIB;
    traffic->packet = 64;
}

static bool valid(const Spec *spec)
{
    return counter_of(spec) < COUNTERS;
}

static bool same_filter(const Spec *a, const Spec *b)
{
    uint64_t mask = spec_get(a, AXI_MASK);

    return mask == spec_get(b, AXI_MASK) &&
           spec_get(a, AXI_ID) == spec_get(b, AXI_ID);
}

static bool filters_agree(const Event *const *events, int nr)
{
    const Spec *first = NULL;

    for (int i = 0; i < nr && !variant.v2; i++) {
        const Spec *spec = &events[i]->spec;

        if (is_filtered(spec) && first && !same_filter(first, spec)) {
            return false;
        }
        first = is_filtered(spec) ? spec : first;
    }
    return true;
}

static bool counters_suffice(const Event *const *events, int nr)
{
    uint64_t taken = 0;

    for (int i = 0; i < nr; i++) {
        int counter = counter_of(&events[i]->spec);

        if (counter >= COUNTERS || (counter != NONE && taken & BIT(counter))) {
            return false;
        }
        taken |= counter == NONE ? 0 : BIT(counter);
    }
    return nr - (int)(taken & 1) < COUNTERS;
}

static bool fits(const Event *const *events, int nr)
{
    return counters_suffice(events, nr) && filters_agree(events, nr);
}

static bool is_switched_off(const Spec *spec)
{
    return !has_reference_events && code_of(spec) != CYCLES &&
           code_of(spec) < FIRST_SPECIFIC;
}

static uint64_t hertz(const Spec *spec)
{
    const EventRule *rule = is_switched_off(spec) ? NULL : rule_of(spec);

    return code_of(spec) == CYCLES || (rule && rule->words & RULE_CLOCK)
               ? variant.hertz
               : 0;
}

/* What one burst adds to a filter event, or a board's own, if it matches. */
static uint64_t weigh_burst(const Spec *spec, const Flow *flow)
{
    int counter = counter_of(spec);

    if (rule_of(spec)) {
        return part_weigh(rule_of(spec), flow);
    }
    if (flow->write != (counter == (variant.v2 ? 2 : 3))) {
        return 0;
    }
    return variant.v2 || counter == 4 ? divide_up(flow->packet, variant.beat)
                                      : 1;
}

static Range weigh_reference(unsigned code, const Flow *flow)
{
    static const unsigned reads[CLASSES] = { 17, 19, 23, 25 };
    static const unsigned both[CLASSES] = { 18, 22, 24, 26 };
    uint64_t beats = divide_up(flow->packet, variant.beat);
    uint64_t commands = divide_up(beats, 2) * flow->packets;

    if (code == ALL_BEATS || (code == READ_BEATS && !flow->write)) {
        return exactly((unsigned __int128)beats * flow->packets);
    }
    for (int i = 0; i < CLASSES; i++) {
        /* Whose turn it is, is not known. */
        if (code == both[i] || (code == reads[i] && !flow->write)) {
            return (Range){ commands / CLASSES, divide_up(commands, CLASSES) };
        }
    }
    return exactly(0);
}

static Range weigh(Event *event, const Flow *flow)
{
    const Spec *spec = &event->spec;
    uint64_t compared = spec_get(spec, AXI_MASK) & (variant.v2 ? 0x3ff : ~0U);

    if (is_switched_off(spec) ||
        (is_filtered(spec) &&
         (flow->requester ^ spec_get(spec, AXI_ID)) & compared)) {
        return exactly(0);
    }
    if (is_filtered(spec) || rule_of(spec)) {
        return exactly((unsigned __int128)weigh_burst(spec, flow) *
                       flow->packets);
    }
    return weigh_reference(code_of(spec), flow);
}

/* Known findings */

enum {
    /* V1: a filter event, or a plain one, has written another filter. */
    MARK_CONFLICT = 1 << 0,
    MARK_OVERWRITTEN = 1 << 1,
    /* V2: a plain event may have turned off the read filters. */
    MARK_FILTER_OFF = 1 << 2,
    MARK_READ_IN_TRAFFIC = 1 << 3,
};

/* Indexes of an interval's risks. */
enum {
    /* What a wrong filter may have cost it, or added. */
    RISK_LOST,
    RISK_GAINED,
    /* What it may have lost while being cleared. */
    RISK_CLEARED,
};

/*
 * Of the events that this case has started: the names of those that take the
 * lowest free counter, the counters that the others name, and those of the
 * counters that a plain event names.
 */
static uint64_t roaming, named, named_by_plain;

static void begin_case(void)
{
    roaming = named = named_by_plain = 0;
}

/* Whether an event that names no counter can have been put on @counter. */
static bool may_roam_to(int counter)
{
    uint64_t below = named & (BIT(counter) - 2);

    return counter && roaming &&
           __builtin_popcountll(roaming) + __builtin_popcountll(below) >=
               counter;
}

static bool may_be_displaced(void)
{
    for (int counter = 1; counter < COUNTERS; counter++) {
        if (named & BIT(counter) && may_roam_to(counter)) {
            return true;
        }
    }
    return false;
}

/* Starting an event adds all the others again, in an order of perf's own. */
static void mark_filter(Event *event, const Event *beside)
{
    if (!is_filtered(&event->spec)) {
        return;
    }
    if (!variant.v2 && !same_filter(&event->spec, &beside->spec)) {
        event->marks |=
            is_filtered(&beside->spec) ? MARK_CONFLICT : MARK_OVERWRITTEN;
    }
    if (variant.v2 && counter_of(&event->spec) > 2 &&
        (named_by_plain & 0x38 || may_roam_to(3))) {
        event->marks |= MARK_FILTER_OFF;
    }
}

static void note_counter(const Event *event)
{
    int counter = counter_of(&event->spec);

    if (counter == NONE) {
        roaming |= BIT(event->name - 'a');
    } else if (counter < COUNTERS) {
        named |= BIT(counter);
        named_by_plain |= is_filtered(&event->spec) ? 0 : BIT(counter);
    }
}

/* imx9-counter-taken, in whichever order they are added. */
static bool take_turns(const Event *events, int nr)
{
    begin_case();
    for (int i = 0; i < nr; i++) {
        note_counter(&events[i]);
    }
    return may_be_displaced();
}

static void notice(Action action, Event *subject, Event *other)
{
    if (subject == other && action == ACTION_WATCH) {
        subject->marks |= MARK_READ_IN_TRAFFIC;
    }
    note_counter(subject);
    note_counter(other);
    mark_filter(subject, other);
    mark_filter(other, subject);
    /* imx9-counter-taken: they take turns, although they would all fit. */
    if (may_be_displaced() && !verdict_is_strict()) {
        subject->contended = other->contended = true;
    }
}

static void assess(Event *event, const Flow *flow, Range weight)
{
    unsigned __int128 *risks = event->interval.risks;

    /* A rival, or one that a hotplug has enabled, may be any event. */
    if (is_filtered(&event->spec) &&
        (event->disturbed || event->interval.moved)) {
        event->marks |= variant.v2 ? MARK_FILTER_OFF : MARK_OVERWRITTEN;
    }
    if (event->marks & (MARK_CONFLICT | MARK_OVERWRITTEN | MARK_FILTER_OFF)) {
        risks[RISK_LOST] += weight.high;
        risks[RISK_GAINED] +=
            (unsigned __int128)weigh_burst(&event->spec, flow) * flow->packets;
    }
    if (event->marks & MARK_READ_IN_TRAFFIC) {
        risks[RISK_CLEARED] += family_weigh_cleared(flow, weight);
    }
}

static const char *explain_count(const Event *event, uint64_t count,
                                 Range expected)
{
    const unsigned __int128 *risks = event->interval.risks;
    bool may_gain = !variant.v2 || part_switch(0, "unfiltered-counts", false);

    if (range_has(expected, count, risks[RISK_CLEARED], 0)) {
        return "imx9-read-loss";
    }
    if (!range_has(expected, count, risks[RISK_CLEARED] + risks[RISK_LOST],
                   may_gain ? risks[RISK_GAINED] : 0)) {
        return NULL;
    }
    return variant.v2                     ? "imx9-read-filters-off"
           : event->marks & MARK_CONFLICT ? "imx9-filter-conflict"
                                          : "imx9-filter-overwritten";
}

static const char *explain_open(const Event *const *group, int nr, bool opened)
{
    if (!opened || fits(group, nr)) {
        return NULL;
    }
    return counters_suffice(group, nr) ? "imx9-filter-conflict"
                                       : "imx9-oversized-group";
}

/* imx9-counter-overrun */
static bool is_fatal(const Spec *spec)
{
    return (spec->config[0] >> terms[TERM_EVENT].upper_shift & 0xff) >=
           COUNTERS;
}

static const Family imx9 = {
    .driver = { .module = "fsl_imx9_ddr_perf", .pmus = "imx9_ddr[0-9]*" },
    .present = present,
    .is_too_new = is_too_new,
    .interrupts = true,
    .waits_for_interrupt = true,
    .counters = COUNTERS,
    .terms = terms,
    .names = names,
    .probe = probe,
    .mistake = mistake,
    .draw_event = draw_event,
    .draw_relative = draw_relative,
    .draw_overflow = draw_overflow,
    .valid = valid,
    .fits = fits,
    .hertz = hertz,
    .weigh = weigh,
    .begin_case = begin_case,
    .notice = notice,
    .assess = assess,
    .explain_count = explain_count,
    .explain_open = explain_open,
    .take_turns = take_turns,
    /* imx9-stale-storm */
    .hangs_on_stale_counters = true,
    .is_fatal = is_fatal,
};

FAMILY_REGISTER(imx9);
