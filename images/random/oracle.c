/*
 * What every open event should have counted
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include <string.h>

#include "images/random/family.h"
#include "images/random/oracle.h"
#include "images/random/verdict.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare */
#define FOR_EACH_EVENT(event)                                         \
    for (Event *event = events; event < events + MAX_EVENTS; event++) \
        if (event->open)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The generator waits at least this long for a PMU that stands still. */
#define HELD_DELAY (100 * MILLISECOND)

/* A flow needs this many packets to count as steady. */
#define PACED_PACKETS 1000

static Event events[MAX_EVENTS];
static unsigned last_origin;
/* For each PMU, the sockets on which a rival is at work. */
static uint64_t rivals[MAX_PMUS];

/* How the PMU misbehaves now. */
static bool losing_interrupts, all_ones;
static uint64_t interrupt_delay;
/* The driver's idea of the registers is wrong until it has no event left. */
static bool out_of_step;

Event *oracle_find(int index)
{
    return index != NONE && events[index].open ? &events[index] : NULL;
}

void oracle_begin(void)
{
    memset(rivals, 0, sizeof(rivals));
    if (family->begin_case) {
        family->begin_case();
    }
}

static bool is_uncore(const Event *event)
{
    return event->spec.pmu->kind == PMU_UNCORE;
}

static bool same_box(const Event *a, const Event *b)
{
    return a->spec.pmu == b->spec.pmu &&
           machine.socket[a->cpu] == machine.socket[b->cpu];
}

static void notice(Action action, Event *subject)
{
    if (!family->notice || !is_uncore(subject)) {
        return;
    }
    FOR_EACH_EVENT(other)
    {
        if (other->active && same_box(subject, other)) {
            family->notice(action, subject, other);
        }
    }
}

static void check_contention(Event *event)
{
    const Event *wanted[MAX_EVENTS];
    int nr = 0;

    if (rivals[event->spec.pmu - machine.pmus] &
        BIT(machine.socket[event->cpu])) {
        event->contended = event->disturbed = true;
    }
    FOR_EACH_EVENT(other)
    {
        if ((other->active || other->moved_disabled) &&
            same_box(event, other)) {
            wanted[nr++] = other;
        }
    }
    /* A member waits for its leader's turn. */
    event->contended |= !family->fits(wanted, nr) || event->leader->contended;
}

/* Marks what the PMU's present misbehaviour may do to @event. */
static void expose(Event *event)
{
    Interval *interval = &event->interval;

    event->garbled |= out_of_step;
    if (family->waits_for_interrupt) {
        interval->stalled |= losing_interrupts || interrupt_delay > HELD_DELAY;
        if (interrupt_delay > interval->delay) {
            interval->delay = interrupt_delay;
        }
    }
}

/* Works out what a step has started and stopped. */
static void reschedule(void)
{
    bool changed[MAX_EVENTS] = { false };

    for (int i = 0; i < MAX_EVENTS; i++) {
        Event *event = &events[i];
        bool active = event->open && event->enabled && event->leader->enabled;

        changed[i] = event->active != active;
        event->active = active;
        /* The kernel may restart any event now, which rearms its trigger. */
        event->fired = false;
    }
    for (int i = 0; i < MAX_EVENTS; i++) {
        if (events[i].active && is_uncore(&events[i])) {
            check_contention(&events[i]);
        }
        if (changed[i]) {
            notice(events[i].active ? ACTION_START : ACTION_STOP, &events[i]);
        }
    }
}

static Event *find_leader(const Step *step)
{
    Event *member = oracle_find(step->leader);

    return member ? member->leader : NULL;
}

int oracle_choose_cpu(const Step *step)
{
    Event *leader = find_leader(step);
    int owner;

    if (step->spec.pmu->kind == PMU_UNCORE) {
        return step->cpu;
    }
    /* Nothing redirects other events, so go where they can form a group. */
    owner = leader ? leader->cpu : pmu_owner(&machine.pmus[0], step->cpu);
    return owner == NONE ? step->cpu : owner;
}

/* Lists the hardware events of @event's group, itself last. */
static int list_group(const Event *event, bool with_disabled,
                      const Event **group)
{
    int nr = 0;

    FOR_EACH_EVENT(other)
    {
        if (other->leader == event->leader &&
            other->spec.pmu->kind != PMU_SOFTWARE &&
            (with_disabled || other->enabled || other == event->leader)) {
            group[nr++] = other;
        }
    }
    group[nr++] = event;
    return nr;
}

static bool mixes_pmus(const Event *event)
{
    const Event *group[MAX_EVENTS];

    list_group(event, true, group);
    return event->spec.pmu->kind != PMU_SOFTWARE &&
           group[0]->spec.pmu != event->spec.pmu;
}

static bool group_fits(const Event *event, bool with_disabled)
{
    const Event *group[MAX_EVENTS];

    return family->fits(group, list_group(event, with_disabled, group));
}

/* Why the kernel must refuse @event, which is not open yet; or NULL. */
static const char *reason_to_refuse(const Event *event)
{
    if (event->flags & FLAGS_UNSUPPORTED) {
        return "it samples, follows a task or excludes a mode";
    }
    if (is_uncore(event) && family->valid && !family->valid(&event->spec)) {
        return "its terms are invalid";
    }
    if (event->orphan) {
        return NULL;
    }
    if (mixes_pmus(event)) {
        return "its group mixes hardware PMUs";
    }
    if (event->cpu != event->leader->cpu) {
        return "its leader is on another CPU";
    }
    if (event->leader != event && (event->flags & FLAG_PINNED)) {
        return "only a leader can be pinned";
    }
    /* By x86's convention, disabled members take no room until enabled. */
    if (is_uncore(event) && !group_fits(event, false)) {
        return "its group can never be on the PMU";
    }
    return NULL;
}

/* Given no reason to refuse, whether the kernel is also bound to accept. */
static bool must_accept(const Event *event, int cpu)
{
    const Pmu *home = event->leader->home;

    return is_uncore(event) && !event->orphan && (machine.online & BIT(cpu)) &&
           (!home || home == event->spec.pmu) &&
           !spec_has_reserved_bits(&event->spec) && group_fits(event, true);
}

static void judge_open(const Event *event, int cpu, int result)
{
    const char *reason = reason_to_refuse(event);
    const Event *group[MAX_EVENTS];
    const char *finding = NULL;

    if (result < 0 && reason) {
        tally->refusals++;
    }
    if (result < 0 ? reason || !must_accept(event, cpu) : !reason) {
        return;
    }
    if (family->explain_open && is_uncore(event) && !mixes_pmus(event) &&
        !(event->flags & FLAGS_UNSUPPORTED)) {
        /* An acceptance is judged without the disabled members. */
        finding = family->explain_open(
            group, list_group(event, result < 0, group), result >= 0);
    }
    if (result < 0) {
        verdict_wrong(finding, "refused", "%c is valid, but was refused: %s",
                      event->name, strerror(-result));
    } else {
        verdict_wrong(finding, "accepted", "%c was opened, although %s",
                      event->name, reason);
    }
}

void oracle_open(const Step *step, int cpu, int result, uint64_t start)
{
    Event *event = &events[step->event];
    Event *leader = find_leader(step);
    Pmu *pmu = step->spec.pmu;
    int owner = pmu->kind == PMU_UNCORE ? pmu_owner(pmu, cpu) : cpu;

    *event = (Event){
        .fd = result,
        .name = 'a' + step->event,
        .spec = step->spec,
        .flags = step->flags,
        .cpu = owner == NONE ? cpu : owner,
        .leader = leader ? leader : event,
        .origin = leader ? leader->origin : ++last_origin,
        .home = leader ? leader->home : NULL,
        .enabled = !(step->flags & FLAG_DISABLED),
        .orphan = owner == NONE || (leader && leader->orphan),
        .moved_disabled = leader && leader->moved_disabled,
        .interval.start = start,
    };
    judge_open(event, cpu, result);
    if (result < 0) {
        return;
    }
    event->open = true;
    expose(event);
    FOR_EACH_EVENT(member)
    {
        if (member->leader == event->leader && pmu->kind != PMU_SOFTWARE) {
            member->home = pmu;
        }
    }
    reschedule();
}

void oracle_close(Event *event)
{
    event->open = false;
    FOR_EACH_EVENT(member)
    {
        if (member->leader == event) {
            member->leader = member;
            /* It is free to run, but the kernel does not go and start it. */
            member->contended |= !member->active;
        }
    }
    out_of_step &= all_ones || oracle_driver_in_use();
    reschedule();
}

void oracle_enable(Event *event, bool enable, bool group)
{
    FOR_EACH_EVENT(member)
    {
        if (group ? member->leader == event->leader : member == event) {
            member->enabled = enable;
        }
    }
    reschedule();
}

void oracle_reset(Event *event, uint64_t start)
{
    notice(ACTION_READ, event);
    event->last.count = 0;
    event->interval =
        (Interval){ .start = start, .moved = event->interval.moved };
    expose(event);
}

void oracle_watch(Event *event)
{
    notice(ACTION_WATCH, event);
}

void oracle_rival(const Step *step)
{
    if (step->spec.pmu->kind == PMU_UNCORE) {
        rivals[step->spec.pmu - machine.pmus] |= BIT(machine.socket[step->cpu]);
        reschedule();
    }
}

void oracle_misbehave(Mishap mishap, uint64_t delay)
{
    if (mishap == MISHAP_OFF) {
        losing_interrupts = all_ones = false;
        interrupt_delay = 0;
    } else if (mishap == MISHAP_DELAY_INTERRUPT) {
        interrupt_delay = delay;
    }
    losing_interrupts |= mishap == MISHAP_LOSE_INTERRUPT;
    all_ones |= mishap == MISHAP_ALL_ONES;
    out_of_step = all_ones || (out_of_step && oracle_driver_in_use());
    FOR_EACH_EVENT(event)
    {
        expose(event);
    }
}

/* No driver sets its registers again, which is a known finding of each. */
void oracle_power_off(void)
{
    out_of_step |= !verdict_is_strict() && oracle_driver_in_use();
    FOR_EACH_EVENT(event)
    {
        expose(event);
    }
}

static Range add_flow(Event *event, const Flow *flow)
{
    Interval *interval = &event->interval;
    Range weight;

    event->fired &= !event->contended;
    weight = family->weigh(event, flow);
    if (event->orphan) {
        weight.low = 0;
    }
    interval->bytes += flow->packet * flow->packets;
    interval->traffic.low += weight.low;
    interval->traffic.high += weight.high;
    event->total += weight.high;
    if (flow->duration && flow->packets >= PACED_PACKETS &&
        !machine.host_clock && interval->nr_paced < MAX_PACED) {
        interval->paced[interval->nr_paced].weight = weight;
        interval->paced[interval->nr_paced++].duration = flow->duration;
    }
    notice(ACTION_TRAFFIC, event);
    return weight;
}

void oracle_traffic(const Flow *flow)
{
    Range weights[MAX_EVENTS] = { 0 };

    FOR_EACH_EVENT(event)
    {
        if (is_uncore(event) && event->active) {
            weights[event - events] = add_flow(event, flow);
        } else if (is_uncore(event) && event->moved_disabled) {
            weights[event - events] = family->weigh(event, flow);
            event->interval.unwanted += weights[event - events].high;
            event->interval.bytes += flow->packet * flow->packets;
            event->fired = false;
        }
    }
    FOR_EACH_EVENT(event)
    {
        if (family->assess && is_uncore(event) &&
            (event->active || event->moved_disabled)) {
            family->assess(event, flow, weights[event - events]);
        }
    }
}

void oracle_stray(uint64_t most)
{
    FOR_EACH_EVENT(event)
    {
        event->interval.stray += most;
        event->total += most;
        event->maybe_fired |= most > 0;
    }
}

void oracle_wait(uint64_t ns)
{
    FOR_EACH_EVENT(event)
    {
        if (!event->active) {
            event->interval.off += ns;
        } else if (!event->orphan) {
            event->interval.on += ns;
        }
    }
}

void oracle_offline(int cpu)
{
    FOR_EACH_EVENT(event)
    {
        Pmu *home = event->home;
        int owner;

        if (event->cpu != cpu || event->orphan) {
            continue;
        }
        owner = home && home->kind == PMU_UNCORE ? pmu_owner(home, cpu) : NONE;
        if (owner == NONE) {
            event->orphan = true;
        } else if (owner == cpu) {
            verdict_wrong(NULL, "hotplug", "%s stays on offline CPU %d",
                          home->name, cpu);
        } else {
            event->cpu = owner;
            event->interval.moved = true;
            event->moved_disabled |= !event->active;
        }
    }
    reschedule();
}

bool oracle_driver_in_use(void)
{
    FOR_EACH_EVENT(event)
    {
        if (is_uncore(event)) {
            return true;
        }
    }
    return false;
}

bool oracle_pmu_holds_software(void)
{
    FOR_EACH_EVENT(event)
    {
        if (!is_uncore(event) && event->home &&
            event->home->kind == PMU_UNCORE) {
            return true;
        }
    }
    return false;
}

/* A clock ran at least through the waits, and at most between the two reads. */
static Range expect_time(const Event *event, uint64_t hertz)
{
    const Interval *interval = &event->interval;
    uint64_t most = machine_now() - interval->start - interval->off;
    /* It stands still for each late interrupt, of which there are few. */
    uint64_t late = interval->delay * (1 + most / (100 * MILLISECOND));
    uint64_t least = interval->on > late ? interval->on - late : 0;
    Range range = {
        (unsigned __int128)least * hertz / SECOND,
        (unsigned __int128)most * hertz / SECOND,
    };

    /* The guest's own clock is only calibrated, and interrupts take time. */
    range.low = range.low * (machine.host_clock ? 50 : 98) / 100;
    range.low = event->contended || range.low < 2 ? 0 : range.low - 2;
    range.high += range.high / 50 + 2;
    return range;
}

/*
 * An event that took turns may have missed any burst of traffic, but has its
 * share of a steady flow, give or take a tenth of that flow. The PMU stands
 * still while the turns change, which takes a debug kernel several times as
 * long.
 */
static Range expect_share(const Event *event, uint64_t on, uint64_t off)
{
    const Interval *interval = &event->interval;
    Range range = { 0, interval->traffic.high };

    for (int i = 0; i < interval->nr_paced; i++) {
        Range weight = interval->paced[i].weight;
        uint64_t whole = interval->paced[i].duration;
        uint64_t most = whole - whole / (machine.debug_kernel ? 2 : 10);

        if (off < most && !event->disturbed && !interval->delay) {
            range.low += weight.low * (most - off) / whole;
        }
        if (on < most && !interval->delay) {
            range.high -= weight.high * (most - on) / whole;
        }
    }
    return range;
}

/* What the event would have counted while disabled, had it been running. */
static unsigned __int128 expect_unwanted(const Event *event)
{
    unsigned __int128 hertz = family->hertz(&event->spec);

    if (!event->moved_disabled) {
        return 0;
    }
    return hertz ? event->interval.off * hertz / SECOND * 102 / 100 + 2
                 : event->interval.unwanted;
}

static void judge_count(const Event *event, uint64_t count, Range expected)
{
    uint64_t low = expected.low, high = expected.high;
    const char *finding = NULL;

    tally->counts++;
    tally->exact += low == high && low;
    if (range_has(expected, count, 0, 0)) {
        return;
    }
    expected.high += expect_unwanted(event);
    if (range_has(expected, count, 0, 0)) {
        finding = FINDING_MIGRATION_ENABLES;
    } else if (family->explain_count) {
        finding = family->explain_count(event, count, expected);
    }
    if (low == high) {
        verdict_wrong(finding, count < low ? "undercount" : "overcount",
                      "%c counted %" PRIu64 ", not %" PRIu64, event->name,
                      count, low);
    } else {
        verdict_wrong(finding, count < low ? "undercount" : "overcount",
                      "%c counted %" PRIu64 ", not %" PRIu64 " to %" PRIu64,
                      event->name, count, low, high);
    }
}

void oracle_read(Event *event, const Reading *reading, uint64_t start)
{
    uint64_t enabled, running, hertz;
    Range expected;
    bool excused = event->contended || event->orphan || event->moved_disabled;

    if (!is_uncore(event)) {
        return;
    }
    if (!reading) {
        /* That is how a pinned event says that it found no counter. */
        if (!excused) {
            verdict_wrong(NULL, "unscheduled", "%c cannot be read",
                          event->name);
        }
        return;
    }
    notice(ACTION_READ, event);
    enabled = reading->enabled - event->last.enabled;
    running = reading->running - event->last.running;
    if (running != enabled && !excused && !event->interval.moved) {
        verdict_wrong(NULL, "unscheduled",
                      "%c ran for %" PRIu64 " of %" PRIu64
                      " ns, with room for every event",
                      event->name, running, enabled);
    }

    /* The times of a pinned group stand still once it has found no counter. */
    if ((event->leader->flags & FLAG_PINNED) && enabled < event->interval.on) {
        enabled = event->interval.on;
    }
    hertz = family->hertz(&event->spec);
    expected = hertz ? expect_time(event, hertz)
               : event->contended
                   ? expect_share(event, running, enabled - running)
                   : event->interval.traffic;
    expected.high += event->interval.stray;
    if (event->interval.stalled) {
        expected.low = 0;
    }
    if (!event->garbled) {
        judge_count(event, reading->count - event->last.count, expected);
    }
    event->last = *reading;
    event->interval = (Interval){ .start = start };
    expose(event);
}
