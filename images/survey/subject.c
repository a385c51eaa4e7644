/*
 * The PMUs that are studied in depth, and events that make them count
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/subject.h"

#define DRAWS 300
#define MAX_CANDIDATES 1000

Subject *subjects;

static Request candidates[MAX_CANDIDATES];
static int nr_candidates;

static void candidate_add(const Request *request)
{
    if (nr_candidates < MAX_CANDIDATES) {
        candidates[nr_candidates++] = *request;
    }
}

/* With no oracle, only trying an event can tell whether it counts traffic. */
static bool counts_when_tried(const Request *request)
{
    uint64_t busy[2] = { 0 }, idle[2] = { 0 };
    int fd = request_open(request, -1, true);
    bool read_both;

    if (fd < 0) {
        return false;
    }
    counters_send(workload.bursts, workload.length);
    read_both = read(fd, busy, sizeof(busy)) > 0;
    guest_sleep(MS);
    read_both &= read(fd, idle, sizeof(idle)) > 0;
    close(fd);
    return read_both && busy[0] && idle[0] == busy[0];
}

static void candidates_try_named(void)
{
    for (Source *source = sources; source; source = source->next) {
        List names = source_events(source);

        for (int i = 0; i < names.length; i++) {
            Request request = request_new(source);

            request_parse(&request, names.items[i]);
            request_complete(&request);
            if (counts_when_tried(&request)) {
                candidate_add(&request);
            }
        }
    }
}

/* Returns whether any that it added counts traffic. */
static bool candidates_draw(bool exact)
{
    bool busy = false;

    for (int i = 0; i < DRAWS; i++) {
        Request request;
        Expected count;

        /* A sample that is wrong anyway would hide other faults. */
        if (!expect_draw(&request) ||
            expect_fit(&request, 1, false) != ANSWER_YES ||
            expect_miscount(&request)) {
            continue;
        }
        count = expect_count(&request, workload.bursts, workload.length);
        if (expect_hertz(&request)) {
            candidate_add(&request);
        } else if (count.low && (!exact || count.low == count.high)) {
            candidate_add(&request);
            busy = true;
        }
    }
    return busy;
}

static bool same_box(const Request *a, const Request *b)
{
    return a->source == b->source && a->cpu == b->cpu;
}

static int fields_in_use(const Request *request)
{
    int used = 0;

    for (int i = 0; i < source_fields(request->source); i++) {
        used += request_get(request, &request->source->fields[i]) != 0;
    }
    return used;
}

/* The candidate of this kind whose PMU and CPU the most others share. */
static const Request *busiest_box(const char *kind)
{
    const Request *best = NULL;
    int most = 0;

    for (int i = 0; i < nr_candidates; i++) {
        int shared = 0;

        if ((best && same_box(best, &candidates[i])) ||
            strcmp(candidates[i].source->kind, kind)) {
            continue;
        }
        for (int j = i; j < nr_candidates; j++) {
            shared += same_box(&candidates[i], &candidates[j]);
        }
        if (shared > most) {
            most = shared;
            best = &candidates[i];
        }
    }
    return best;
}

/* With @new_code, only if no sample has the same first word of config. */
static void subject_add_sample(Subject *subject, const Request *request,
                               bool new_code)
{
    for (int i = 0; i < subject->nr_samples; i++) {
        if (new_code ? subject->samples[i].config[0] == request->config[0]
                     : request_equal(&subject->samples[i], request)) {
            return;
        }
    }
    if (subject->nr_samples < MAX_SAMPLES) {
        subject->samples[subject->nr_samples++] = *request;
    }
}

static void subject_choose_samples(Subject *subject, const Request *box)
{
    const Request *plain = NULL, *filtered = NULL;
    const Request *busy[MAX_CANDIDATES];
    int nr = 0;

    for (int i = 0; i < nr_candidates; i++) {
        const Request *request = &candidates[i];

        if (!same_box(request, box)) {
            continue;
        }
        if (!expect_hertz(request)) {
            busy[nr++] = request;
        } else if (!subject->clock.source ||
                   fields_in_use(request) < fields_in_use(&subject->clock)) {
            subject->clock = *request;
        }
    }
    for (int i = 0, fewest = 0, most = 0; i < nr; i++) {
        int used = fields_in_use(busy[i]);

        if (!plain || used < fewest) {
            plain = busy[i];
            fewest = used;
        }
        if (!filtered || used > most) {
            filtered = busy[i];
            most = used;
        }
    }
    if (!nr) {
        return;
    }
    subject->filtered = *filtered;
    subject_add_sample(subject, plain, false);
    subject_add_sample(subject, filtered, false);
    for (int i = 0; i < 2 * nr; i++) {
        subject_add_sample(subject, busy[i % nr], i < nr);
    }
}

/* Whether @clock still fits when the other counters are all taken. */
static bool has_own_counter(const Subject *subject, const Request *clock)
{
    Request crowd[CROWD + 1];
    int nr = 0;

    do {
        crowd[nr++] = subject->samples[0];
    } while (nr <= CROWD && expect_fit(crowd, nr, false) == ANSWER_YES);
    crowd[nr - 1] = *clock;
    return expect_fit(crowd, nr, false) == ANSWER_YES;
}

/* A counter that only a clock can use has its own code in the driver. */
static void subject_prefer_fixed_clock(Subject *subject)
{
    const Field *field = source_field(subject->source, "event");

    if (!field || field_width(field) > NARROW_CODE ||
        (subject->clock.source && has_own_counter(subject, &subject->clock))) {
        return;
    }
    for (uint64_t code = 0; code <= field_max(field); code++) {
        Request clock = { subject->source, .cpu = subject->samples[0].cpu };

        request_set(&clock, field, code);
        if (expect_hertz(&clock) && has_own_counter(subject, &clock)) {
            subject->clock = clock;
            return;
        }
    }
}

Subject *subject_of_kind(const char *kind)
{
    Subject *subject = subjects;

    while (subject && strcmp(subject->source->kind, kind)) {
        subject = subject->next;
    }
    return subject;
}

static int candidates_of(const Subject *subject)
{
    int nr = 0;

    for (int i = 0; i < nr_candidates; i++) {
        nr += !strcmp(candidates[i].source->kind, subject->source->kind);
    }
    return nr;
}

/* Work that is done once is done on the first, which has the most to count. */
static void subject_insert(Subject *subject)
{
    Subject **link = &subjects;

    while (*link && candidates_of(*link) >= candidates_of(subject)) {
        link = &(*link)->next;
    }
    subject->next = *link;
    *link = subject;
}

void subjects_find(void)
{
    expect_open();
    sources_scan();
    workload_open();
    if (!expect_has_oracle()) {
        candidates_try_named();
    } else if (!candidates_draw(true)) {
        /* Where controllers share the traffic, no one's count is exact. */
        candidates_draw(false);
    }
    for (Source *source = sources; source; source = source->next) {
        const Request *box =
            subject_of_kind(source->kind) ? NULL : busiest_box(source->kind);
        Subject *subject;

        if (!box) {
            continue;
        }
        subject = allocate(sizeof(*subject));
        subject->source = box->source;
        subject_choose_samples(subject, box);
        if (subject->nr_samples) {
            subject_prefer_fixed_clock(subject);
            subject_insert(subject);
        }
    }
}

static void request_follow(Request *request)
{
    if (request->source && __builtin_popcountll(request->source->cpus) == 1) {
        request->cpu = request_new(request->source).cpu;
    }
}

void subjects_refresh(void)
{
    sources_scan();
    for (Subject *subject = subjects; subject; subject = subject->next) {
        request_follow(&subject->filtered);
        request_follow(&subject->clock);
        for (int i = 0; i < subject->nr_samples; i++) {
            request_follow(&subject->samples[i]);
        }
    }
}

void subject_fill(const Subject *subject)
{
    Request chosen[MAX_SAMPLES] = { subject->samples[0] };
    int nr = 1;

    if (subject->clock.source) {
        counter_open(&subject->clock, NULL);
    }
    counter_open(&chosen[0], NULL);
    for (int i = 1; i < subject->nr_samples; i++) {
        chosen[nr] = subject->samples[i];
        /* With turns, timing would decide which of them counts. */
        if (counters_have_room(&chosen[nr]) == ANSWER_YES &&
            !expect_turns(chosen, nr + 1)) {
            counter_open(&chosen[nr++], NULL);
        }
    }
}

void subjects_verify(const char *step)
{
    for (Subject *subject = subjects; subject; subject = subject->next) {
        counter_measure(
            &subject->samples[0],
            text("%s: %s", step, request_spell(&subject->samples[0])));
    }
}
