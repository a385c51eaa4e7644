/*
 * The events and metrics that perf lists
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "images/survey/counter.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/perf.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

#define METRIC_WAIT_MS 10

/* An object of `perf list --json`. A member that it lacks is "". */
typedef struct Entry {
    const char *unit, *event, *metric, *encoding, *formula, *scale, *summary;
    struct Entry *next;
} Entry;

static void unescape(char *string)
{
    char *out = string;

    for (; *string; string++) {
        string += string[0] == '\\' && string[1];
        *out++ = *string;
    }
    *out = '\0';
}

/* perf prints each member on a line of its own, as "NAME": "VALUE". */
static void entry_read_member(Entry *entry, char *line)
{
    const struct {
        const char *start;
        const char **member;
    } members[] = {
        { "\t\"Unit\": \"", &entry->unit },
        { "\t\"EventName\": \"", &entry->event },
        { "\t\"MetricName\": \"", &entry->metric },
        { "\t\"Encoding\": \"", &entry->encoding },
        { "\t\"MetricExpr\": \"", &entry->formula },
        { "\t\"ScaleUnit\": \"", &entry->scale },
        { "\t\"BriefDescription\": \"", &entry->summary },
    };

    for (int i = 0; i < LENGTH(members); i++) {
        if (starts_with(line, members[i].start)) {
            *strrchr(line, '"') = '\0';
            line += strlen(members[i].start);
            unescape(line);
            *members[i].member = line;
            return;
        }
    }
}

static Entry *entries_read(void)
{
    char *rest = perf_run("perf list", "list --json");
    Entry *first = NULL, *last = NULL;

    while (rest) {
        char *line = strsep(&rest, "\n");

        if (line[0] == '{') {
            Entry *entry = allocate(sizeof(*entry));

            *entry = (Entry){ "", "", "", "", "", "", "", NULL };
            *(last ? &last->next : &first) = entry;
            last = entry;
        } else if (last) {
            entry_read_member(last, line);
        }
    }
    return first;
}

/*
 * Reads "PMU/TERMS/" as a request to the subject of that kind. Its source is
 * NULL if there is none. Returns what is wrong with the terms, or NULL.
 */
static const char *read_spelt(Request *request, const char *spelt,
                              const char *separator)
{
    List parts = list_split(spelt, separator);
    const Subject *subject =
        parts.length == 2 ? subject_of_kind(source_kind(parts.items[0])) : NULL;

    *request = subject ? request_new(subject->source) : (Request){ 0 };
    if (!subject) {
        return NULL;
    }
    request->cpu = subject->samples[0].cpu;
    return request_parse(request, parts.items[1]);
}

static const char *measure_spelt(const char *key, const char *spelt,
                                 const char *separator)
{
    Request request;
    const char *problem = read_spelt(&request, spelt, separator);

    if (problem) {
        fact_check(key, problem);
    } else if (request.source) {
        request_complete(&request);
        counter_measure(&request, key);
    }
    return problem;
}

static void survey_event(const Entry *entry)
{
    const char *key = text("perf list: %s", entry->event);
    /* The names that come from sysfs are counted in another section. */
    const char *problem = strchr(entry->event, '/')
                              ? NULL
                              : measure_spelt(key, entry->encoding, "/");

    /*
     * One entry of a PMU only lists its fields, so a new field changes it. And
     * nobody can rely on an encoding that does not open.
     */
    if (strstr(entry->event, "/modifier")) {
        fact_detail(text("%s is", key), entry->encoding);
    } else if (!problem) {
        fact_interface(text("%s is", key),
                       text("%s %s", entry->encoding, entry->scale));
    }
    fact_detail(text("%s means", key), entry->summary);
}

/* The names in a formula, such as unc_iio_clockticks and pmu@read,id=1@. */
static List formula_events(const char *formula)
{
    List words = list_split(formula, " ()+*/"), events = { 0 };

    for (int i = 0; i < words.length; i++) {
        unescape(words.items[i]);
        if (isalpha(words.items[i][0])) {
            list_add(&events, words.items[i]);
        }
    }
    return events;
}

static void survey_metric(const Entry *entry)
{
    const char *key = text("perf list: metric %s", entry->metric);
    List events = formula_events(entry->formula);

    fact_interface(key, text("%s %s", entry->formula, entry->scale));
    for (int i = 0; i < events.length; i++) {
        if (strchr(events.items[i], '@')) {
            measure_spelt(text("%s: %s", key, events.items[i]), events.items[i],
                          "@");
        }
    }
}

void survey_perf_list(void)
{
    for (const Entry *entry = entries_read(); entry; entry = entry->next) {
        if (*entry->metric) {
            survey_metric(entry);
        } else {
            survey_event(entry);
        }
    }
    log_report("listed events");
}

static const Entry *entry_of_event(const Entry *entries, const char *name)
{
    while (entries && strcasecmp(entries->event, name) != 0) {
        entries = entries->next;
    }
    return entries;
}

static bool is_subject_event(const Entry *entries, const char *name)
{
    const Entry *entry;

    if (strchr(name, '@')) {
        return subject_of_kind(source_kind(list_split(name, "@").items[0]));
    }
    entry = entry_of_event(entries, name);
    return entry && subject_of_kind(source_kind(entry->unit));
}

/* With -x, the fields are the count, its unit, the event, two times, a metric.
 */
static void report_metric_row(const char *key, char *row, bool timed,
                              bool stray)
{
    const char *fields[6];

    for (int i = 0; i < LENGTH(fields); i++) {
        fields[i] = row ? strsep(&row, ";") : "";
    }
    if (!*fields[2] || !strcmp(fields[2], "duration_time")) {
        return;
    }
    key = text("%s: %s", key, fields[2]);
    if (strcmp(fields[4], "100.00")) {
        fact_detail(key, "takes turns");
    } else if (stray) {
        fact_detail(key, "is not in the listed formula");
    } else if (!timed) {
        fact_count(key, text("%s, giving %s", fields[0], fields[5]));
    } else {
        fact_count(key, strtod(fields[0], NULL) > 0 ? "some" : fields[0]);
    }
}

/* A formula spells PMU/TERMS/ as PMU@TERMS@. */
static bool is_row_of(const char *row, const List *events)
{
    for (int i = 0; i < events->length; i++) {
        List parts = list_split(events->items[i], "@");

        if (parts.length == 2 &&
            strstr(row, text(";%s/%s/;", parts.items[0], parts.items[1]))) {
            return true;
        }
    }
    return false;
}

/* perf lists one of two metrics that share a name, and counts both. */
static bool is_stray(const char *row, const List *rows, const List *events)
{
    int listed = 0;

    for (int i = 0; i < rows->length; i++) {
        listed += is_row_of(rows->items[i], events);
    }
    return listed == events->length && !is_row_of(row, events);
}

static Answer counts_time(const Entry *entries, const char *name)
{
    const Entry *entry = entry_of_event(entries, name);
    Request request;

    if (strcasestr(name, "time") || strcasestr(name, "clock") ||
        strstr(name, "@cycles@")) {
        return ANSWER_YES;
    }
    if (read_spelt(&request, entry ? entry->encoding : name, "/@") ||
        !request.source || !expect_knows(request.source)) {
        return ANSWER_UNKNOWN;
    }
    return expect_hertz(&request) ? ANSWER_YES : ANSWER_NO;
}

/* Whether the value depends on time, and so cannot be compared. */
static Answer is_timed(const Entry *entries, const List *events)
{
    Answer all = ANSWER_NO;

    for (int i = 0; i < events->length && all != ANSWER_YES; i++) {
        Answer one = counts_time(entries, events->items[i]);

        all = one == ANSWER_NO ? all : one;
    }
    return all;
}

static List metric_rows(const char *key, const Entry *entry, int ms)
{
    return list_split(
        perf_run(key, text("stat -a -x ; -M %s -- survey workload %d",
                           entry->metric, ms)),
        "\n");
}

/* A clock that the oracle does not know shows in a longer run. */
static bool grows_with_time(const char *key, const Entry *entry,
                            const List *rows)
{
    List later = metric_rows(text("%s, slowly", key), entry, METRIC_WAIT_MS);

    for (int i = 0; i < rows->length && i < later.length; i++) {
        if (strtod(rows->items[i], NULL) != strtod(later.items[i], NULL)) {
            return true;
        }
    }
    return false;
}

void survey_perf_metrics(void)
{
    const Entry *entries = entries_read();
    List done = { 0 };

    for (const Entry *entry = entries; entry; entry = entry->next) {
        const char *key = text("perf stat -M %s", entry->metric);
        List events = formula_events(entry->formula), rows;
        bool ours = false, timed;
        Answer answer;

        for (int i = 0; i < events.length && !ours; i++) {
            ours = is_subject_event(entries, events.items[i]);
        }
        if (!ours || list_has(&done, entry->metric)) {
            continue;
        }
        list_add(&done, entry->metric);
        rows = metric_rows(key, entry, 0);
        answer = is_timed(entries, &events);
        timed = answer == ANSWER_UNKNOWN ? grows_with_time(key, entry, &rows)
                                         : answer == ANSWER_YES;
        for (int i = 0; i < rows.length; i++) {
            report_metric_row(key, text("%s", rows.items[i]), timed,
                              is_stray(rows.items[i], &rows, &events));
        }
    }
    log_report("metrics");
}
