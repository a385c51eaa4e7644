/*
 * Which requests are refused, and with which error
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Every leader here is disabled, so that nothing reaches the hardware.
 */

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "images/survey/constraints.h"
#include "images/survey/counter.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/requests.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

/* Enough to run off the end of whatever holds a group's events. */
#define SWOLLEN_GROUP 64
/* Every value is tried in a filter that is no wider than this. */
#define NARROW_FIELD 4

static void try_attr(const Request *request, const char *what,
                     struct perf_event_attr attr, int pid, int cpu)
{
    int fd;

    attr.disabled = 1;
    fd = attr_open(&attr, pid, cpu, -1);
    fact_interface(text("%s: %s", request->source->kind, what),
                   guest_outcome(fd < 0 ? -fd : 0));
    if (fd >= 0) {
        close(fd);
    }
}

static void survey_attributes(const Request *request)
{
    const struct perf_event_attr plain = request_attr(request);
    int cpus = __builtin_popcountll(guest_read_cpus(CPU_PATH "possible"));
    struct perf_event_attr attr;

#define TRY(member, value)                \
    (attr = plain, attr.member = (value), \
     try_attr(request, #member "=" #value, attr, -1, request->cpu))
    TRY(sample_period, 1);
    TRY(sample_period, 100000);
    TRY(sample_type, PERF_SAMPLE_IDENTIFIER);
    TRY(read_format, PERF_FORMAT_GROUP);
    TRY(inherit, 1);
    TRY(pinned, 1);
    TRY(exclusive, 1);
    TRY(exclude_user, 1);
    TRY(exclude_kernel, 1);
    TRY(exclude_hv, 1);
    TRY(exclude_idle, 1);
    TRY(exclude_host, 1);
    TRY(exclude_guest, 1);
    TRY(precise_ip, 1);
#undef TRY
    attr = plain;
    attr.freq = 1;
    attr.sample_freq = 100;
    try_attr(request, "sample_freq=100", attr, -1, request->cpu);
    try_attr(request, "for a task", plain, 0, -1);
    try_attr(request, "for a task on one CPU", plain, 0, request->cpu);
    try_attr(request, "for no task and no CPU", plain, -1, -1);
    for (int cpu = 0; cpu <= cpus; cpu++) {
        try_attr(request, text("on CPU %d", cpu), plain, -1, cpu);
    }
}

static void try_value(Request request, const Field *field, uint64_t value)
{
    request_set(&request, field, value);
    counter_judge_open(text("open %s", request_spell(&request)),
                       expect_fit(&request, 1, false),
                       request_try(&request, -1));
}

static void survey_field(const Request *request, const Field *field, int narrow)
{
    if (field_width(field) <= narrow) {
        for (uint64_t value = 0; value <= field_max(field); value++) {
            try_value(*request, field, value);
        }
        return;
    }
    try_value(*request, field, 0);
    try_value(*request, field, 1);
    try_value(*request, field, field_max(field) / 2 + 1);
    try_value(*request, field, field_max(field) - 1);
    try_value(*request, field, field_max(field));
}

static void survey_fields(const Request *request, bool in_depth)
{
    Source *source = request->source;

    for (int i = 0; i < source_fields(source); i++) {
        const Field *field = &source->fields[i];

        survey_field(request, field,
                     !in_depth     ? 1
                     : field->word ? NARROW_FIELD
                                   : NARROW_CODE);
    }
}

void survey_requesters(Source *source, const Request *sample)
{
    List functions = guest_glob(PCI_PATH "0000:*");
    Request bare = request_new(source);

    bare.config[0] = sample->config[0];
    for (int i = 0; i < source_fields(source); i++) {
        const Field *field = &source->fields[i];

        for (int j = 0; field_width(field) == 16 && j < functions.length; j++) {
            int requester = guest_requester(functions.items[j]);

            /* And two neighbours: the next function, and a distant slot. */
            try_value(bare, field, requester);
            try_value(bare, field, requester ^ 1);
            try_value(bare, field, requester ^ 16 << 3);
        }
    }
}

static int open_foreign(uint32_t type, int cpu, int group)
{
    /* Event 0 is cpu-clock, or the CPU's cycles. */
    struct perf_event_attr attr = { .type = type, .disabled = group < 0 };

    return attr_open(&attr, -1, cpu, group);
}

static int outcome_of(int fd)
{
    if (fd < 0) {
        return -fd;
    }
    close(fd);
    return 0;
}

/* The same event on another PMU of the driver; its source is NULL if none. */
static Request on_other_pmu(Request request)
{
    Source *other = sources;

    while (other && (other == request.source ||
                     strcmp(other->kind, request.source->kind))) {
        other = other->next;
    }
    request.source = other;
    return request;
}

typedef struct Group {
    const char *name;
    /* The leader is the first, and it may be another PMU's. */
    int fds[CROWD + 2];
    int nr_fds;
    Request requests[CROWD + 1];
    int nr_requests;
    /*
     * The driver refused a member that fits. What follows would describe
     * another group once that is fixed, so it is left out.
     */
    bool spoilt;
} Group;

static void group_close(Group *group)
{
    while (group->nr_fds) {
        close(group->fds[--group->nr_fds]);
    }
}

/* Judges adding @request. With @keep it stays, if it is rightly accepted. */
static bool group_offer(Group *group, const Request *request, bool keep)
{
    int leader = group->nr_fds ? group->fds[0] : -1;
    Answer answer;
    int fd;

    if (group->spoilt) {
        return false;
    }
    fd = request_open(request, leader, leader >= 0);
    group->requests[group->nr_requests] = *request;
    answer = expect_fit(group->requests, group->nr_requests + 1, true);
    counter_judge_open(text("%s: after %d, add %s", group->name,
                            group->nr_requests, request_spell(request)),
                       answer, fd < 0 ? -fd : 0);
    if (fd < 0 || !keep || answer == ANSWER_NO) {
        group->spoilt = keep && fd < 0 && answer == ANSWER_YES;
        outcome_of(fd);
        return false;
    }
    group->fds[group->nr_fds++] = fd;
    group->nr_requests++;
    return true;
}

static void group_offer_strangers(Group *group)
{
    const char *key =
        text("%s: after %d, add", group->name, group->nr_requests);
    Request other = on_other_pmu(group->requests[0]);
    int cpu = group->requests[0].cpu, leader = group->fds[0];

    fact_interface(text("%s cpu-clock", key),
                   guest_outcome(outcome_of(
                       open_foreign(PERF_TYPE_SOFTWARE, cpu, leader))));
    fact_interface(text("%s cycles", key),
                   guest_outcome(outcome_of(
                       open_foreign(PERF_TYPE_HARDWARE, cpu, leader))));
    if (other.source) {
        fact_interface(text("%s another PMU's event", key),
                       guest_outcome(request_try(&other, leader)));
    }
}

/* With an @at of 0 cpu-clock leads the group, and with 1 it comes second. */
static void survey_mixed_group(const Subject *subject, const char *name, int at)
{
    Group group = { .name = text("%s: %s", subject->source->kind, name) };

    for (int i = 0; i < subject->nr_samples; i++) {
        if (group.nr_fds == at) {
            group.fds[at] =
                open_foreign(PERF_TYPE_SOFTWARE, subject->samples[0].cpu,
                             at ? group.fds[0] : -1);
            group.nr_fds += group.fds[at] >= 0;
        }
        if (group_offer(&group, &subject->samples[i], true)) {
            group_offer(&group, &group.requests[0], false);
            group_offer(&group, &subject->samples[i], false);
            group_offer_strangers(&group);
        }
    }
    if (subject->clock.source && group_offer(&group, &subject->clock, true)) {
        group_offer(&group, &subject->clock, false);
    }
    /* A driver may notice a group's size only with a further member. */
    for (int i = 0; i < subject->nr_samples; i++) {
        int fd = request_open(&subject->samples[i], group.fds[0], true);

        if (fd >= 0 && group.nr_fds < LENGTH(group.fds)) {
            group.fds[group.nr_fds++] = fd;
        } else {
            outcome_of(fd);
        }
    }
    group_close(&group);
}

static void survey_uniform_group(const Subject *subject)
{
    const Request *request = &subject->samples[0];
    Group group = { .name = text("%s: copies", request->source->kind) };

    while (group.nr_requests < CROWD && group_offer(&group, request, true)) {
        continue;
    }
    if (subject->clock.source) {
        group_offer(&group, &subject->clock, false);
    }
    group_close(&group);
}

/* A filter may clash with the leader's, or only with another member's. */
static void survey_rival_members(const Subject *subject)
{
    Source *source = subject->source;

    for (int plain_leader = 0; plain_leader < 2; plain_leader++) {
        Group group = { .name = text("%s: filters %s", source->kind,
                                     plain_leader ? "of members"
                                                  : "of leader and member") };

        if (plain_leader) {
            group_offer(&group, &subject->samples[0], true);
        }
        group_offer(&group, &subject->filtered, true);
        for (int i = 0; i < source_fields(source); i++) {
            const Field *field = &source->fields[i];
            Request rival = subject->filtered;

            request_set(&rival, field, request_get(&rival, field) ^ 1);
            group_offer(&group, &rival, false);
        }
        group_close(&group);
    }
}

static void survey_foreign_leaders(const Request *request)
{
    for (int software_first = 0; software_first < 2; software_first++) {
        int leader = software_first
                         ? open_foreign(PERF_TYPE_SOFTWARE, request->cpu, -1)
                         : -1;
        int cycles = open_foreign(PERF_TYPE_HARDWARE, request->cpu, leader);

        if (cycles >= 0) {
            fact_interface(
                text("%s: in a group with %s", request->source->kind,
                     software_first ? "cpu-clock and cycles" : "cycles"),
                guest_outcome(
                    request_try(request, software_first ? leader : cycles)));
        }
        outcome_of(cycles);
        outcome_of(leader);
    }
}

/* A driver may not count a member that is off, and is not told when it is on.
 */
static void survey_swollen_group(const Request *request)
{
    const char *key = text("%s: disabled copies", request->source->kind);
    int fds[SWOLLEN_GROUP], size = 0;

    while (size < SWOLLEN_GROUP &&
           (fds[size] = request_open(request, size ? fds[0] : -1, false)) >=
               0) {
        size++;
    }
    for (int i = 1; i < size; i++) {
        ioctl(fds[i], PERF_EVENT_IOC_ENABLE, 0);
    }
    fact_detail(key, text("%d open", size));
    if (size) {
        facts_deliver();
        fact_detail(text("%s, enabled, and one more", key),
                    guest_outcome(request_try(request, fds[0])));
    }
    while (size) {
        close(fds[--size]);
    }
}

static void survey_subject(const Subject *subject)
{
    survey_attributes(&subject->samples[0]);
    survey_fields(&subject->samples[0], true);
    survey_foreign_leaders(&subject->samples[0]);
    survey_mixed_group(subject, "group", -1);
    survey_mixed_group(subject, "group led by cpu-clock", 0);
    survey_mixed_group(subject, "group with cpu-clock", 1);
    survey_uniform_group(subject);
    survey_swollen_group(&subject->samples[0]);
    survey_rival_members(subject);
    /* Only PCIe's PMUs bind event codes to counters. */
    if (workload.pcie) {
        survey_constraints(&subject->samples[0]);
    }
}

void survey_requests(void)
{
    List kinds = { 0 };

    for (Source *source = sources; source; source = source->next) {
        const Subject *subject = subject_of_kind(source->kind);

        if (subject && workload.pcie) {
            survey_requesters(source, &subject->samples[0]);
        }
        if (subject && subject->source == source) {
            survey_subject(subject);
        } else if (!subject && !list_has(&kinds, source->kind)) {
            List names = source_events(source);
            Request request = request_new(source);

            request_parse(&request, names.length ? names.items[0] : "");
            survey_attributes(&request);
            survey_fields(&request, false);
            list_add(&kinds, source->kind);
        }
    }
    log_report("requests");
}
