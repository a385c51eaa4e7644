/*
 * Open events, and what each should have counted
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/fact.h"

#define MAX_OPEN 32

/* A clock is measured over at least this long, and to this many percent. */
#define CLOCK_NS (20 * MS)
#define CLOCK_PERCENT 5
/* It is also halted for a moment whenever the PMU is reprogrammed. */
#define CLOCK_SLACK_NS (2 * MS)
/* Its rate is timed for this long, and is the nominal one within this share. */
#define CLOCK_RATE_NS (150 * MS)
#define CLOCK_RATE_ERROR 0.005

/* No event counts more for a word than its bytes, or it and a header. */
#define MOST_PER_WORD 4

typedef struct Sample {
    uint64_t count, running;
} Sample;

static Counter *counters;

void counter_judge_open(const char *key, Answer answer, int error)
{
    if (answer == ANSWER_UNKNOWN) {
        fact_interface(key, guest_outcome(error));
    } else if (answer == ANSWER_YES) {
        fact_check(key, error ? text("expected to open, but refused with %s",
                                     guest_outcome(error))
                              : NULL);
    } else if (error) {
        fact_check(key, NULL);
        fact_interface(text("%s: error", key), guest_outcome(error));
    } else {
        fact_check(key, "expected a refusal, but it opened");
    }
}

Counter *counter_open(const Request *request, Counter *leader)
{
    Counter *counter = allocate(sizeof(*counter));
    Counter **link = &counters;

    counter->fd = request_open(request, leader ? leader->fd : -1, true);
    counter->request = *request;
    counter->leader = leader ? leader : counter;
    counter->enabled = true;
    while (*link) {
        link = &(*link)->next;
    }
    if (counter->fd >= 0) {
        *link = counter;
    }
    return counter;
}

void counter_enable(Counter *counter, bool enabled)
{
    counter->enabled = enabled;
    ioctl(counter->fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE,
          0);
}

void counter_close(Counter *counter)
{
    Counter **link = &counters;

    if (counter->fd < 0) {
        return;
    }
    while (*link != counter) {
        link = &(*link)->next;
    }
    *link = counter->next;
    close(counter->fd);
    counter->fd = -1;
    for (Counter *member = counters; member; member = member->next) {
        if (member->leader == counter) {
            member->leader = member;
        }
    }
}

void counters_close(void)
{
    while (counters) {
        counter_close(counters);
    }
}

static bool counter_is_on(const Counter *counter)
{
    return counter->enabled && counter->leader->enabled;
}

/* A PMU with one CPU has one set of counters, whichever CPU is asked. */
static bool share_counters(const Request *a, const Request *b)
{
    return a->source == b->source &&
           (a->cpu == b->cpu || __builtin_popcountll(a->source->cpus) == 1);
}

/* Whether the enabled counters of @box's PMU fit, with @box itself if @add. */
static Answer counters_fit(const Request *box, bool add)
{
    Request requests[MAX_OPEN];
    bool grouped = !add;
    int nr = 0;

    for (Counter *counter = counters; counter && nr < MAX_OPEN - 1;
         counter = counter->next) {
        if (counter_is_on(counter) && share_counters(&counter->request, box)) {
            requests[nr++] = counter->request;
            grouped &= counter->leader == counters;
        }
    }
    if (add) {
        requests[nr++] = *box;
    }
    return expect_fit(requests, nr, grouped);
}

Answer counters_have_room(const Request *request)
{
    return counters_fit(request, true);
}

void counters_send(const Burst *bursts, int nr)
{
    for (int i = 0; i < nr; i++) {
        workload_send(&bursts[i]);
    }
    for (Counter *counter = counters; counter; counter = counter->next) {
        if (counter_is_on(counter)) {
            Expected gain = expect_count(&counter->request, bursts, nr);

            counter->expected.low += gain.low;
            counter->expected.high += gain.high;
        }
    }
}

void counters_work(void)
{
    counters_send(workload.bursts, workload.length);
    for (Counter *counter = counters; counter; counter = counter->next) {
        if (expect_hertz(&counter->request)) {
            guest_sleep(CLOCK_NS);
            break;
        }
    }
}

void counters_allow_strays(void)
{
    int64_t words = workload_surplus();

    for (Counter *counter = counters; counter; counter = counter->next) {
        counter->expected.high += words > 0 ? words * MOST_PER_WORD : 0;
    }
}

void counters_allow_pause(uint64_t ns)
{
    for (Counter *counter = counters; counter; counter = counter->next) {
        counter->excused_ns += ns;
    }
}

/* What it has gained since the last call. */
static Sample counter_read(Counter *counter)
{
    Sample now, gain = { 0 };

    if (read(counter->fd, &now, sizeof(now)) == sizeof(now)) {
        gain.count = now.count - counter->count;
        gain.running = now.running - counter->running;
        counter->count = now.count;
        counter->running = now.running;
    }
    return gain;
}

static Expected expect_ticks(uint64_t hertz, uint64_t ns, uint64_t excused_ns)
{
    double ticks = hertz * (ns / 1e9);
    double slack = ticks * CLOCK_PERCENT / 100 + hertz * (CLOCK_SLACK_NS / 1e9);
    double least = ticks - slack - hertz * (excused_ns / 1e9);

    return (Expected){ least > 0 ? least : 0, ticks + slack };
}

static const char *count_problem(uint64_t count, Expected expected,
                                 Precision precision)
{
    if (count - expected.low <= expected.high - expected.low) {
        return NULL;
    }
    if (precision == PRECISION_MAGNITUDE && count > expected.high) {
        return text("counted about 2^%d",
                    64 - __builtin_clzll(count / 4 * 3 | 1));
    }
    if (precision != PRECISION_EXACT || expected.low != expected.high) {
        return count < expected.low ? "counted less than was due"
                                    : "counted more than was due";
    }
    return text("expected %" PRIu64 ", counted %" PRIu64, expected.low, count);
}

/* With no oracle, a clock is whatever moves while there is no traffic. */
static bool counter_ticks(Counter *counter)
{
    guest_sleep(MS);
    return counter_read(counter).count;
}

uint64_t counter_verify(Counter *counter, const char *key, Precision precision)
{
    const Request *request = &counter->request;
    uint64_t hertz = expect_hertz(request);
    Expected expected = counter->expected;
    uint64_t excused_ns = counter->excused_ns;
    Sample gain;

    if (counter->fd < 0) {
        return 0;
    }
    gain = counter_read(counter);
    counter->expected = (Expected){ 0 };
    counter->excused_ns = 0;
    if (!expect_knows(request->source)) {
        if (precision == PRECISION_EXACT && !counter_ticks(counter)) {
            fact_count(key, text("%" PRIu64, gain.count));
        }
        return gain.count;
    }
    /* Where not all can count, the driver chooses. Turns do not change. */
    if (counter_is_on(counter) && counters_fit(request, false) != ANSWER_YES) {
        bool waits = !counter_read(counter).running;

        fact_detail(text("%s: state", key), waits ? "waits" : "counts");
        expected = waits ? (Expected){ 0 } : expected;
    } else if (counter_is_on(counter) && !gain.running) {
        fact_check(key, "there is room for it, but it got no counter");
        return gain.count;
    }
    if (hertz) {
        expected = expect_ticks(hertz, gain.running, excused_ns);
    }
    fact_check(key, count_problem(gain.count, expected, precision));
    return gain.count;
}

void counters_verify(const char *step, Precision precision)
{
    int number = 1;

    for (Counter *counter = counters; counter; counter = counter->next) {
        counter_verify(counter,
                       text("%s: event %d, %s", step, number++,
                            request_spell(&counter->request)),
                       precision);
    }
}

void counters_forget(void)
{
    for (Counter *counter = counters; counter; counter = counter->next) {
        counter_read(counter);
        counter->expected = (Expected){ 0 };
    }
}

/* A term's value may be an AXI ID, which should then have traffic too. */
static void send_from_terms(const Request *request)
{
    for (int i = 0; i < source_fields(request->source); i++) {
        const Field *field = &request->source->fields[i];
        uint64_t value = request_get(request, field);

        if (field_width(field) == 16 && value) {
            Burst bursts[] = { workload_burst_from(value, false),
                               workload_burst_from(value, true) };

            counters_send(bursts, LENGTH(bursts));
        }
    }
}

/* Within the oracle's range, earlier traffic decides what is counted. */
static const char *count_text(uint64_t count, Expected due)
{
    if (due.low == due.high || count_problem(count, due, PRECISION_EXACT)) {
        return text("%" PRIu64, count);
    }
    return text("%" PRIu64 " to %" PRIu64, due.low, due.high);
}

/*
 * From one read to the next, since an event's time starts before its counter
 * does, by as long as the kernel and the driver take.
 */
static const char *measure_rate(Counter *counter)
{
    double nominal = expect_hertz(&counter->request), rate;
    Sample gain;

    guest_sleep(CLOCK_RATE_NS);
    gain = counter_read(counter);
    rate = 1e9 * gain.count / gain.running;
    return fabs(rate / nominal - 1) < CLOCK_RATE_ERROR
               ? text("%.0f a second", nominal)
               : text("%.1e a second", rate);
}

void counter_measure(const Request *request, const char *key)
{
    Counter *counter = counter_open(request, NULL);
    bool clock = expect_hertz(request);
    Expected due;
    uint64_t count;

    if (counter->fd < 0) {
        counter_judge_open(key, ANSWER_YES, -counter->fd);
        return;
    }
    counters_send(workload.bursts, workload.length);
    if (!workload.pcie) {
        send_from_terms(request);
    }
    if (clock) {
        guest_sleep(CLOCK_RATE_NS);
    }
    due = counter->expected;
    count = counter_verify(counter, key, PRECISION_EXACT);
    if (clock) {
        fact_count(key, measure_rate(counter));
    } else if (expect_knows(request->source)) {
        fact_count(key, count_text(count, due));
    } else {
        fact_check(key, NULL);
    }
    counter_close(counter);
}
