/*
 * Random cases for the Xeon IIO boxes and their free-running counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "families/xeon/oracle-uncore.h"
#include "images/random/verdict.h"

enum {
    UMASK = TERM_EVENT + 1,
    EDGE,
    INVERT,
    THRESH,
    CH_MASK,
    FC_MASK
};

/* As on Skylake; probe() widens ch_mask for the others. */
static Term terms[] = {
    [TERM_EVENT] = { "event", 0, 0, 8 }, [UMASK] = { "umask", 0, 8, 8 },
    [EDGE] = { "edge", 0, 18, 1 },       [INVERT] = { "inv", 0, 23, 1 },
    [THRESH] = { "thresh", 0, 24, 12 },  [CH_MASK] = { "ch_mask", 0, 36, 8 },
    [FC_MASK] = { "fc_mask", 0, 44, 3 }, { NULL },
};

static const Name names[] = { { NULL } };

enum {
    CLOCK = 0x01,
    DEVICE_DATA = 0x83,
    DEVICE_REQUESTS = 0x84,
    WHOLE_REQUESTS = 0x85,
    CPU_DATA = 0xc0,
    CPU_REQUESTS = 0xc1,
    /* Not modelled, but bound to counters 2 and 3. */
    BUFFER_OCCUPANCY = 0xd5,
};

enum {
    UMASK_WRITE = 0x01,
    UMASK_READ = 0x04,
    UMASK_ANSWER = 0x80
};

/* The umask of port 0's free-running counter of inbound bandwidth. */
#define FREE_IN 0x20

typedef struct Variant {
    const char *name;
    unsigned model;
    /* The slot of the root port that is part 0. */
    unsigned first_slot;
    unsigned parts;
    uint64_t hertz, bytes_per_tick;
    /* The umask of port 0's outbound bandwidth, or 0. */
    unsigned free_out;
    /* How many free-running counters there are from 0x10, 0x20 and 0x30. */
    unsigned free_counters[3];
    bool has_answers;
    /* The CPU's "read" data event counts what devices read instead. */
    bool counts_completions;
} Variant;

#define GHZ 1000000000

static const Variant variants[] = {
    { "skx", SKYLAKE, 0, 4, GHZ, 4, 0x24, { 1, 8, 8 }, false, false },
    { "icx", 0x6a, 2, 8, GHZ / 2, 32, 0, { 1, 8, 0 }, true, true },
    { "icx", 0x6c, 2, 8, GHZ / 2, 32, 0, { 1, 8, 0 }, true, true },
    { "snr", 0x86, 0, 8, GHZ / 2, 32, 0, { 1, 8, 0 }, true, true },
    { "spr", SAPPHIRE_RAPIDS, 1, 8, GHZ, 32, 0x30, { 1, 8, 8 }, true, false },
    { "emr", SAPPHIRE_RAPIDS, 1, 8, GHZ, 32, 0x30, { 1, 8, 8 }, true, false },
    { "gnr", GRANITE_RAPIDS, 2, 8, GHZ, 32, 0x30, { 1, 8, 8 }, false, false },
    { "srf", GRANITE_RAPIDS, 2, 8, GHZ, 32, 0x30, { 1, 8, 8 }, false, false },
};

static Variant derived;
static const Variant *const variant = &derived;
static EventRules rules;
/* The requests, like the data, are bound to two counters. */
static bool binds_requests;

/* Where each PCI function's traffic is counted. */
typedef struct Place {
    int stack, socket, part;
} Place;

static Place places[MAX_FUNCTIONS];

/* For each PMU, the N of its name, and whether it is a free-running one. */
static struct {
    int stack;
    bool free_running;
} boxes[MAX_PMUS];

static bool is_free_running(const Pmu *pmu)
{
    return boxes[pmu - machine.pmus].free_running;
}

static const Term *own_terms(const Pmu *pmu)
{
    return uncore_owns(pmu) ? uncore_terms(pmu) : NULL;
}

static Pmu *find_pmu(int stack, bool free_running)
{
    for (int i = 0; i < machine.nr_pmus && stack != NONE; i++) {
        if (boxes[i].stack == stack && boxes[i].free_running == free_running) {
            return &machine.pmus[i];
        }
    }
    return NULL;
}

static const Place *find_place(uint16_t bdf)
{
    return &places[machine_find_function(bdf) - machine.functions];
}

static int first_cpu(int socket)
{
    for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
        if (machine.socket[cpu] == socket) {
            return cpu;
        }
    }
    return NONE;
}

/* With no mapping files, as on Sapphire Rapids, see whether the box counts. */
static bool box_counts(Pmu *pmu, int cpu, const Function *function)
{
    Traffic traffic = { .write = true,
                        .requester = function->bdf,
                        .bytes = 64 };
    Spec spec = { .pmu = pmu };
    Reading reading = { 0 };
    Flow flows[MAX_FLOWS];
    int fd;

    spec_set(&spec, TERM_EVENT, DEVICE_DATA);
    spec_set(&spec, UMASK, UMASK_WRITE);
    spec_set(&spec, CH_MASK, 0xff);
    spec_set(&spec, FC_MASK, 7);
    fd = spec_open(&spec, pmu_type(pmu), 0, cpu, -1);
    if (fd < 0) {
        return false;
    }
    flow_send(&traffic, flows);
    if (read(fd, &reading, sizeof(reading)) != sizeof(reading)) {
        reading.count = 0;
    }
    close(fd);
    return reading.count;
}

static bool has_mapping(void)
{
    for (int i = 0; i < machine.nr_pmus; i++) {
        if (pmu_read(&machine.pmus[i], "die0")) {
            return true;
        }
    }
    return false;
}

static bool box_watches(Pmu *pmu, int socket, const Function *function)
{
    char file[16], bus[16];
    const char *text;

    if (!has_mapping()) {
        return box_counts(pmu, first_cpu(socket), function);
    }
    snprintf(file, sizeof(file), "die%d", socket);
    snprintf(bus, sizeof(bus), "0000:%02x", function->root_port >> 8);
    text = pmu_read(pmu, file);
    return text && !strcmp(text, bus);
}

static Place locate(const Function *function)
{
    unsigned part = (function->root_port >> 3 & 31) - variant->first_slot;

    /* A port of the chipset. */
    if (function->root_port >> 8 == 0 && part >= variant->parts) {
        return (Place){ NONE, NONE, 0 };
    }
    for (int socket = 0; first_cpu(socket) != NONE; socket++) {
        for (int i = 0; i < machine.nr_pmus; i++) {
            if (boxes[i].stack != NONE && !boxes[i].free_running &&
                box_watches(&machine.pmus[i], socket, function)) {
                return (Place){ boxes[i].stack, socket, (int)part };
            }
        }
    }
    errx(EXIT_CANNOT_RUN, "no IIO stack has root bus %02x",
         function->root_port >> 8);
}

static bool present(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(variants) && !variant->name; i++) {
        char pattern[48];

        snprintf(pattern, sizeof(pattern),
                 "cpu:type:x86,ven0000fam0006mod%04X:*", variants[i].model);
        if (part_text(0, "device") ? part_is(0, "variant", variants[i].name)
                                   : machine_has_device(pattern)) {
            derived = variants[i];
        }
    }
    return variant->name;
}

static bool is_too_new(void)
{
    return variant->model == GRANITE_RAPIDS && machine_kernel_is_before(6, 8);
}

static void derive(void)
{
    derived.hertz = part_number(0, "clock-frequency", derived.hertz);
    derived.bytes_per_tick =
        part_number(0, "bandwidth-unit", derived.bytes_per_tick);
    derived.counts_completions |= part_switch(0, "c0-completions", false);
    binds_requests = variant->model == GRANITE_RAPIDS &&
                     !part_switch(0, "requests-anywhere", false);
    part_rules(0, &rules);
}

/* The board's own rule for an event of a stack, or NULL. */
static const EventRule *rule_of(const Spec *spec)
{
    return is_free_running(spec->pmu)
               ? NULL
               : event_rules_find(&rules, spec->config[0] & 0xffff);
}

static const char *probe(void)
{
    derive();
    if (variant->model != SKYLAKE) {
        terms[CH_MASK].width = 12;
        terms[FC_MASK].shift = 48;
    }
    for (int i = 0; i < machine.nr_pmus; i++) {
        const char *name = machine.pmus[i].name;

        boxes[i].stack =
            uncore_owns(&machine.pmus[i]) ? NONE : atoi(strrchr(name, '_') + 1);
        boxes[i].free_running = strstr(name, "free_running");
    }
    uncore_probe(variant->model);
    for (int i = 0; i < machine.nr_functions; i++) {
        places[i] = machine.functions[i].bridge ? (Place){ NONE, NONE, 0 }
                                                : locate(&machine.functions[i]);
    }
    return NULL;
}

static void draw_free_running(Dice *dice, int part, Spec *spec)
{
    bool out = variant->free_out && dice_percent(dice, 40);

    if (dice_percent(dice, 20)) {
        part = dice_below(dice, variant->parts);
    }
    spec_set(spec, TERM_EVENT, FIXED_CODE);
    spec_set(spec, UMASK,
             dice_percent(dice, 15) ? FREE_CLOCK
             : out                  ? variant->free_out + part
                                    : FREE_IN + (unsigned)part);
}

static void draw_selection(Dice *dice, Spec *spec)
{
    static const uint8_t events[] = {
        DEVICE_DATA, DEVICE_DATA,      DEVICE_DATA,     CPU_DATA,
        CPU_DATA,    DEVICE_REQUESTS,  DEVICE_REQUESTS, CPU_REQUESTS,
        CLOCK,       BUFFER_OCCUPANCY, WHOLE_REQUESTS,
    };
    static const uint8_t umasks[] = { UMASK_WRITE, UMASK_READ,
                                      UMASK_WRITE | UMASK_READ };
    const EventRule *rule = part_draw_rule(dice, &rules);
    unsigned event = dice_pick(dice, events);

    if (rule) {
        spec_set(spec, TERM_EVENT, rule->code);
        spec_set(spec, UMASK, rule->code >> 8);
        return;
    }
    spec_set(spec, TERM_EVENT, event);
    spec_set(spec, UMASK, dice_pick(dice, umasks));
    if ((event == DEVICE_DATA || event == DEVICE_REQUESTS) &&
        dice_percent(dice, 15)) {
        spec_set(spec, UMASK, UMASK_ANSWER);
    }
}

static void draw_event(Dice *dice, int requester, Step *step)
{
    const Place *place = find_place(requester);
    Spec *spec = &step->spec;

    spec->pmu = find_pmu(place->stack, dice_percent(dice, 15));
    if (dice_percent(dice, 15)) {
        spec->pmu = uncore_draw_pmu(dice) ?: spec->pmu;
    }
    if (!spec->pmu || dice_percent(dice, 4)) {
        spec->pmu = &machine.pmus[dice_below(dice, machine.nr_pmus)];
    }
    if (place->socket != NONE && machine.socket[step->cpu] != place->socket &&
        dice_percent(dice, 95)) {
        step->cpu = first_cpu(place->socket);
    }
    if (uncore_owns(spec->pmu)) {
        uncore_draw_event(dice, spec);
        return;
    }
    if (is_free_running(spec->pmu)) {
        draw_free_running(dice, place->part, spec);
        return;
    }
    draw_selection(dice, spec);
    spec_set(spec, CH_MASK,
             dice_percent(dice, 60) ? BIT(place->part)
                                    : dice_below(dice, BIT(variant->parts)));
    spec_set(spec, FC_MASK, dice_percent(dice, 95) ? 7 : 0);
}

static void draw_relative(Dice *dice, Spec *spec)
{
    if (uncore_owns(spec->pmu)) {
        uncore_draw_event(dice, spec);
    } else if (!is_free_running(spec->pmu) && dice_percent(dice, 70)) {
        draw_selection(dice, spec);
    }
}

static void draw_invalid(Dice *dice, Spec *spec)
{
    static const uint8_t absent[] = { 0x00, 0x11, 0x28, 0x38, 0x40 };

    if (uncore_owns(spec->pmu)) {
        spec->config[0] = FREE_IN << 8 | FIXED_CODE;
    } else if (is_free_running(spec->pmu) && dice_percent(dice, 40)) {
        draw_selection(dice, spec);
    } else {
        spec->config[0] = FIXED_CODE;
        spec_set(spec, UMASK,
                 is_free_running(spec->pmu) || dice_percent(dice, 50)
                     ? dice_pick(dice, absent)
                     : FREE_IN);
    }
}

/*
 * Only Skylake's free-running counters, of 36 bits, are within reach. That
 * takes some 20 s, so others get as much only rarely, to show that they are
 * wider.
 */
static void draw_overflow(Dice *dice, const Spec *target, Traffic *traffic)
{
    bool narrow =
        variant->model == SKYLAKE && target && is_free_running(target->pmu);
    bool wrap = !machine.host_clock && dice_percent(dice, narrow ? 30 : 1);

    traffic->bytes = (wrap ? 260 : 5) * GIB;
    traffic->packet = 256;
}

static bool valid(const Spec *spec)
{
    unsigned umask = spec_get(spec, UMASK);
    unsigned kind = umask / 0x10 - 1;

    if (uncore_owns(spec->pmu)) {
        return uncore_valid(spec);
    }
    if (!uncore_is_special(spec)) {
        return !is_free_running(spec->pmu);
    }
    return is_free_running(spec->pmu) &&
           kind < ARRAY_SIZE(variant->free_counters) &&
           umask % 0x10 < variant->free_counters[kind];
}

static bool fits_if(const Event *const *events, int nr, bool requests_bound)
{
    int low = 0, high = 0;

    if (nr && uncore_owns(events[0]->spec.pmu)) {
        return uncore_fits(events, nr);
    }
    for (int i = 0; i < nr; i++) {
        unsigned code = spec_get(&events[i]->spec, TERM_EVENT);

        low += code == DEVICE_DATA;
        high += code == CPU_DATA || code == BUFFER_OCCUPANCY;
        low += requests_bound && code == DEVICE_REQUESTS;
        high += requests_bound && code == CPU_REQUESTS;
    }
    return !nr || is_free_running(events[0]->spec.pmu) ||
           (nr <= 4 && low <= 2 && high <= 2);
}

static bool fits(const Event *const *events, int nr)
{
    return fits_if(events, nr, binds_requests);
}

static uint64_t hertz(const Spec *spec)
{
    bool clock = is_free_running(spec->pmu)
                     ? spec_get(spec, UMASK) == FREE_CLOCK
                     : spec_get(spec, TERM_EVENT) == CLOCK;

    if (uncore_owns(spec->pmu)) {
        return uncore_hertz(spec);
    }
    if (rule_of(spec)) {
        clock = rule_of(spec)->words & RULE_CLOCK;
    }
    return clock ? variant->hertz : 0;
}

static Range weigh_free_running(const Spec *spec, const Flow *flow, int part)
{
    bool inbound = flow->write != flow->mmio;
    unsigned first = inbound ? FREE_IN : variant->free_out;
    uint64_t bytes = divide_up(flow->packet, 4) * 4 * flow->packets;

    if (!first || spec_get(spec, UMASK) != first + part) {
        return exactly(0);
    }
    /* The counter may already be part of the way to its next tick. */
    return (Range){ bytes / variant->bytes_per_tick,
                    divide_up(bytes, variant->bytes_per_tick) };
}

static uint64_t weigh_packet(const Spec *spec, const Flow *flow)
{
    unsigned umask = spec_get(spec, UMASK);
    bool selected = umask & (flow->write ? UMASK_WRITE : UMASK_READ);
    uint64_t words = divide_up(flow->packet, 4);
    uint64_t requests = divide_up(flow->packet, 64);
    bool answered =
        variant->has_answers && !flow->write && (umask & UMASK_ANSWER);

    if (rule_of(spec)) {
        return part_weigh(rule_of(spec), flow);
    }
    switch (spec_get(spec, TERM_EVENT)) {
    case DEVICE_DATA:
        return (flow->mmio ? answered : selected) ? words : 0;
    case WHOLE_REQUESTS:
        return variant->model != SKYLAKE && !flow->mmio && (umask & 0x01);
    case CPU_DATA:
        if (variant->counts_completions && !flow->write) {
            return selected && !flow->mmio ? words : 0;
        }
        return selected && flow->mmio ? words : 0;
    case DEVICE_REQUESTS:
        return (flow->mmio ? answered : selected) ? requests : 0;
    case CPU_REQUESTS:
        return selected && flow->mmio ? requests : 0;
    default:
        return 0;
    }
}

static Range weigh(Event *event, const Flow *flow)
{
    const Spec *spec = &event->spec;
    const Place *place = find_place(flow->requester);

    if (place->socket != machine.socket[event->cpu]) {
        return exactly(0);
    }
    if (uncore_owns(spec->pmu)) {
        return uncore_weigh(spec, flow);
    }
    if (place->stack != boxes[spec->pmu - machine.pmus].stack) {
        return exactly(0);
    }
    if (is_free_running(spec->pmu)) {
        return weigh_free_running(spec, flow, place->part);
    }
    if (!(spec_get(spec, CH_MASK) & BIT(place->part)) ||
        !spec_get(spec, FC_MASK)) {
        return exactly(0);
    }
    return exactly(weigh_packet(spec, flow) * flow->packets);
}

/* Known findings */

/* Another event may have pushed it to a counter that lacks it. */
#define MARK_CROWDED 1U

static void notice(Action action, Event *subject, Event *other)
{
    (void)action;
    if (subject != other) {
        subject->marks |= MARK_CROWDED;
        other->marks |= MARK_CROWDED;
    }
}

/* The driver tries counter 0 first. */
static bool may_be_misplaced(const Event *event)
{
    unsigned code = spec_get(&event->spec, TERM_EVENT);
    bool crowded = event->disturbed || event->marks & MARK_CROWDED;

    return binds_requests && !uncore_owns(event->spec.pmu) &&
           (code == CPU_REQUESTS || (code == DEVICE_REQUESTS && crowded));
}

static const char *explain_open(const Event *const *group, int nr, bool opened)
{
    return opened && !fits(group, nr) && fits_if(group, nr, false)
               ? "iio-request-counters"
               : NULL;
}

static const char *explain_count(const Event *event, uint64_t count,
                                 Range expected)
{
    bool lost_whole_wraps =
        count < expected.low &&
        (count - expected.low) % BIT(36) <= expected.high - expected.low;

    if (may_be_misplaced(event) && count < expected.low) {
        return "iio-request-counters";
    }
    return variant->model == SKYLAKE && is_free_running(event->spec.pmu) &&
                   lost_whole_wraps
               ? "iio-bandwidth-wrap"
               : NULL;
}

/* uncore-offline-unmapped */
static bool is_fatal_offline(const Spec *spec)
{
    return variant->model != SKYLAKE && strstr(spec->pmu->name, "_imc");
}

static const Family xeon = {
    .driver = { .module = "intel_uncore",
                .pmus = "uncore_{iio_*,cha_*,imc_[0-9]*,m2m*}",
                .pcie = true,
                .per_socket = true },
    .present = present,
    .is_too_new = is_too_new,
    .counters = 4,
    .terms = terms,
    .names = names,
    .own_terms = own_terms,
    .probe = probe,
    .draw_event = draw_event,
    .draw_relative = draw_relative,
    .draw_invalid = draw_invalid,
    .draw_overflow = draw_overflow,
    .valid = valid,
    .fits = fits,
    .hertz = hertz,
    .weigh = weigh,
    .notice = notice,
    .explain_count = explain_count,
    .explain_open = explain_open,
    .is_fatal_offline = is_fatal_offline,
};

FAMILY_REGISTER(xeon);
