/*
 * Events that share a PMU, or fight for it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/phase.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

/* Turns change on multiples of this since the boot, so after these tests. */
#define LONG_TURN_MS 40000
#define TURN_MS 4
#define TURNS_NS (400 * MS)
/* How far the estimate of an event that took turns may be out. */
#define TURNS_PERCENT 20

static void set_turns(unsigned ms)
{
    for (Subject *subject = subjects; subject; subject = subject->next) {
        guest_write(text(SOURCE_PATH "%s/perf_event_mux_interval_ms",
                         subject->source->name),
                    text("%u", ms));
    }
}

static void work_and_verify(const char *step)
{
    counters_work();
    counters_verify(step, PRECISION_EXACT);
}

/* With a field that the oracle lacks, a group may open and yet never fit. */
static bool can_run(Answer answer, const Request *member, bool grouped)
{
    return answer == ANSWER_UNKNOWN ? !grouped || !expect_knows(member->source)
                                    : answer == ANSWER_YES;
}

static void survey_pair(const Request *a, const Request *b, bool grouped)
{
    const Request both[] = { *a, *b };
    const char *name = phase("%s %s %s", request_spell(a),
                             grouped ? "leads" : "and then", request_spell(b));
    Answer answer =
        grouped ? expect_fit(both, 2, true) : expect_fit(b, 1, false);
    Counter *first = counter_open(a, NULL);
    Counter *second = counter_open(b, grouped ? first : NULL);

    counter_judge_open(name, answer, second->fd < 0 ? -second->fd : 0);
    if (second->fd >= 0 && can_run(answer, b, grouped)) {
        work_and_verify(name);
        counter_enable(second, false);
        work_and_verify(text("%s, second stopped", name));
        counter_enable(second, true);
        counters_forget();
        /* A waiting event gets a freed counter only at the next turn. */
        if (expect_fit(both, 2, grouped) == ANSWER_YES) {
            counter_close(first);
            work_and_verify(text("%s, first closed", name));
        }
    }
    counters_close();
}

static void survey_pairs_with(const Request *a, const Request *b)
{
    if (!expect_oops(b)) {
        survey_pair(a, b, false);
        survey_pair(a, b, true);
    }
}

static void survey_pairs(const Subject *subject)
{
    const Request *base = &subject->filtered, *plain = &subject->samples[0];

    survey_pairs_with(base, base);
    /* Events that differ in one field may or may not share its register. */
    for (int i = 0; i < source_fields(subject->source); i++) {
        const Field *field = &subject->source->fields[i];
        uint64_t value = request_get(base, field);
        Request relative = *base;

        request_set(&relative, field, value ^ 1);
        survey_pairs_with(base, &relative);
        if (field_width(field) > 8) {
            request_set(&relative, field, value ^ (field_max(field) / 2 + 1));
            survey_pairs_with(base, &relative);
        }
    }
    if (!request_equal(plain, base)) {
        survey_pairs_with(plain, base);
        survey_pairs_with(base, plain);
    }
    if (subject->clock.source) {
        survey_pairs_with(plain, &subject->clock);
        survey_pairs_with(&subject->clock, plain);
        survey_pairs_with(&subject->clock, &subject->clock);
    }
}

/* Opens events until one is too many, then frees a counter and takes it again.
 */
static void survey_crowd(const char *name, const Request *requests, int nr)
{
    Counter *opened[CROWD];
    int size = 0;
    bool room = true;

    phase("%s: open", name);
    while (size < CROWD && room) {
        room = counters_have_room(&requests[size % nr]) != ANSWER_NO;
        opened[size] = counter_open(&requests[size % nr], NULL);
        size++;
    }
    work_and_verify(phase("%s: read", name));
    phase("%s: replace one", name);
    counter_close(opened[size - 1]);
    counter_close(opened[(size - 1) / 2]);
    counter_open(&opened[(size - 1) / 2]->request, NULL);
    work_and_verify(phase("%s: read again", name));
    phase("%s: close", name);
    counters_close();
}

/* A rival must wait whichever counter the event that it clashes with is on. */
static void survey_late_rivals(const Subject *subject)
{
    for (int i = 0; i < source_fields(subject->source); i++) {
        const Field *field = &subject->source->fields[i];
        Request pair[] = { subject->filtered, subject->filtered };
        Counter *filler[CROWD];

        request_set(&pair[1], field, request_get(&pair[0], field) ^ 1);
        if (expect_fit(&pair[1], 1, false) != ANSWER_YES ||
            expect_fit(pair, 2, false) != ANSWER_NO) {
            continue;
        }
        for (int ahead = 1; ahead < CROWD; ahead++) {
            const char *step =
                phase("%s behind %d others, and then %s",
                      request_spell(&pair[0]), ahead, request_spell(&pair[1]));

            for (int j = 0; j < ahead; j++) {
                filler[j] = counter_open(&subject->samples[0], NULL);
            }
            if (counters_have_room(&pair[0]) != ANSWER_YES) {
                counters_close();
                return;
            }
            counter_open(&pair[0], NULL);
            counter_close(filler[0]);
            counter_open(&pair[1], NULL);
            work_and_verify(step);
            counters_close();
        }
    }
}

/* An event belongs to the PMU's CPU, whichever it was opened on. */
static void survey_other_cpus(const Subject *subject)
{
    uint64_t online = guest_read_cpus(CPU_PATH "online");
    const char *step = phase("%s on every CPU", subject->source->name);
    Request request = subject->samples[0];

    for (request.cpu = 0; request.cpu < 2; request.cpu++) {
        if (online >> request.cpu & 1) {
            counter_open(&request, NULL);
        }
    }
    work_and_verify(step);
    counters_close();
}

void survey_sharing(void)
{
    /* Events that took turns would make the results depend on timing. */
    set_turns(LONG_TURN_MS);
    for (Subject *subject = subjects; subject; subject = subject->next) {
        const char *name = subject->source->name;

        survey_pairs(subject);
        survey_crowd(text("%s full of one event", name), &subject->filtered, 1);
        survey_crowd(text("%s full of different events", name),
                     subject->samples, subject->nr_samples);
        survey_late_rivals(subject);
        survey_other_cpus(subject);
    }
    phase_end();
    /* The timer must run out before a shorter turn can begin. */
    guest_sleep(LONG_TURN_MS * MS);
    set_turns(TURN_MS);
    log_report("sharing");
}

/* A steady flow that @request counts. Returns what it should count of it. */
static uint64_t choose_steady_flow(const Request *request, Burst *flow)
{
    for (int i = 0; i < workload.length; i++) {
        *flow = workload.bursts[i];
        flow->packets *= 10000;
        flow->over = TURNS_NS;
        if (expect_count(request, flow, 1).low) {
            return expect_count(request, flow, 1).low;
        }
    }
    return 0;
}

static void survey_turns_of(const Subject *subject)
{
    const Request *request = &subject->samples[0];
    struct perf_event_attr attr = request_attr(request);
    struct {
        uint64_t count, enabled, running;
    } before[CROWD] = { 0 }, after;
    int fds[CROWD];
    Burst flow;
    uint64_t due = choose_steady_flow(request, &flow);
    const char *problem = NULL;

    if (!due) {
        return;
    }
    attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED;

    for (int i = 0; i < CROWD; i++) {
        fds[i] = attr_open(&attr, -1, request->cpu, -1);
    }
    for (int i = 0; i < CROWD; i++) {
        if (read(fds[i], &before[i], sizeof(after)) < 0) {
            problem = "one of them cannot be read";
        }
    }
    workload_send(&flow);
    for (int i = 0; i < CROWD && !problem; i++) {
        double share, estimate;

        if (read(fds[i], &after, sizeof(after)) < 0 ||
            after.running == before[i].running) {
            problem = "one of them never had a turn";
            break;
        }
        share = (double)(after.running - before[i].running) /
                (after.enabled - before[i].enabled);
        estimate = 100 * (after.count - before[i].count) / share / due;
        if (estimate < 100 - TURNS_PERCENT || estimate > 100 + TURNS_PERCENT) {
            problem = "a count is out of proportion to its time on a counter";
        }
    }
    for (int i = 0; i < CROWD; i++) {
        close(fds[i]);
    }
    fact_check(text("%d of %s take turns", CROWD, request_spell(request)),
               problem);
}

void survey_turns(void)
{
    for (Subject *subject = subjects; subject; subject = subject->next) {
        survey_turns_of(subject);
    }

    log_report("taking turns");
}
