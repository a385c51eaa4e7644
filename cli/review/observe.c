/*
 * Turning the outcome of a guest into facts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/observe.h"

#include "cli/check/verdict.h"
#include "cli/random/hunt.h"
#include "cli/review/registers.h"
#include "cli/vm/kernel-log.h"
#include "images/protocol.h"

/* How often a kind of report comes can follow from timing, so one stands. */
static void add_reports(const Trial *trial, Facts *facts)
{
    for (guint i = 0; i < trial->outcome->reports->len; i++) {
        const KernelReport *report = trial->outcome->reports->pdata[i];
        g_autofree char *kind = kernel_report_kind(report);
        g_autofree char *key = g_strconcat("the kernel reports ", kind, NULL);

        if (!facts_get(facts, FACT_TROUBLE, key) &&
            !verdict_excuses_report(trial, report)) {
            facts_add(facts, FACT_TROUBLE, key, report->text);
        }
    }
}

static char *last_complaint(const Outcome *outcome)
{
    return g_strchomp(g_strdup(text_tail(outcome->errors->str, 1)));
}

static void note_bad_end(const Outcome *outcome, Facts *facts)
{
    g_autofree char *complaint = last_complaint(outcome);
    g_autofree char *why = NULL;

    if (outcome->ending != ENDING_EXIT) {
        why = g_strconcat(outcome->message, outcome->hang ? "\n" : NULL,
                          outcome->hang, NULL);
    } else if (outcome->output_lost) {
        why = g_strdup("it printed more than pmulab keeps");
    } else if (outcome->status) {
        why = g_strdup_printf("it ended with status %d: %s", outcome->status,
                              complaint);
    }
    if (why) {
        facts_cut_short(facts, EXTENT_PART, why);
    }
}

static void add_survey_line(const char *line, Facts *facts)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", 3);

    if (g_strv_length(fields) == 2 && g_str_equal(fields[0], "offers")) {
        g_ptr_array_add(facts->items, printable(fields[1], -1));
    }
    if (g_strv_length(fields) == 2 && g_str_equal(fields[0], "culprit")) {
        g_ptr_array_add(facts->culprits, printable(fields[1], -1));
    }
    for (int kind = 0; kind <= FACT_DETAIL; kind++) {
        if (g_strv_length(fields) == 3 &&
            g_str_equal(fields[0], fact_kind_names[kind])) {
            facts_add(facts, kind, fields[1], fields[2]);
        }
    }
}

void observe_survey(const Trial *trial, Facts *facts)
{
    const Outcome *outcome = trial->outcome;
    g_autoptr(GPtrArray) lines = split_lines(outcome->output->str);
    g_autoptr(GPtrArray) phases = NULL;
    const Fact *first;

    /* A guest that dies can leave half a line. */
    if (lines->len && !g_str_has_suffix(outcome->output->str, "\n")) {
        g_ptr_array_remove_index(lines, lines->len - 1);
    }
    for (guint i = 0; i < lines->len; i++) {
        add_survey_line(lines->pdata[i], facts);
    }
    facts->progress = facts->list->len;
    first = facts->list->len ? facts->list->pdata[0] : NULL;
    if (!strings_contain(lines, "end")) {
        facts_cut_short(facts, EXTENT_PART, "it never reached its end");
    } else if (first && !g_str_equal(first->value, FACT_OK)) {
        g_autofree char *why =
            g_strconcat(first->key, ": ", first->value, NULL);

        facts_cut_short(facts, EXTENT_NONE, why);
    }
    note_bad_end(outcome, facts);
    /* Where unmodified drivers crash, the survey has its own checks. */
    if (!strings_contain(lines, "reports judged")) {
        add_reports(trial, facts);
    }
    if (outcome->trace && facts->extent == EXTENT_WHOLE) {
        phases = registers_phases(outcome->trace);
    }
    for (guint i = 0; phases && i < phases->len; i += 2) {
        facts_add(facts, FACT_ACCESSES, phases->pdata[i], phases->pdata[i + 1]);
    }
}

void observe_random(const Trial *trial, Facts *facts)
{
    const Outcome *outcome = trial->outcome;
    g_autofree char *output = printable(outcome->output->str, -1);
    g_auto(Mismatch) mismatch = mismatch_read(outcome, output);
    g_autofree char *why = NULL;

    add_reports(trial, facts);
    facts->progress =
        mismatch.kind ? (guint64)(mismatch.number + 1) : G_MAXUINT64;
    if (outcome_is_clean(outcome) && outcome->status == EXIT_DRIVER_TOO_OLD) {
        why = last_complaint(outcome);
        facts_cut_short(facts, EXTENT_NONE, why);
    } else if (outcome_is_clean(outcome) && mismatch.kind) {
        g_autofree char *key =
            g_strconcat("a random case goes wrong: ", mismatch.kind, NULL);

        why = g_strdup_printf("case %" G_GINT64_FORMAT ": %s", mismatch.number,
                              mismatch.message);
        facts_add(facts, FACT_TROUBLE, key, why);
        facts_cut_short(facts, EXTENT_PART, why);
    } else {
        note_bad_end(outcome, facts);
    }
}

static void add_failed_check(const Trial *trial, const Check *check,
                             Facts *facts)
{
    g_autofree char *key =
        g_strconcat(trial->scenario->name, ": ", check->name, NULL);
    g_autofree char *value =
        check->expected && check->actual
            ? g_strdup_printf("expected %s, got %s", check->expected,
                              check->actual)
            : g_strdup(check->error ? check->error : "it fails");

    facts_add(facts, FACT_TROUBLE, key, value);
}

void observe_scenario(const Trial *trial, Facts *facts)
{
    const Scenario *scenario = trial->scenario;
    GPtrArray *checks = trial->results->checks;

    facts->progress = checks->len;
    if (trial->verdict == VERDICT_SKIP) {
        facts_cut_short(facts, EXTENT_NONE, trial->reason);
    }
    if (trial->verdict == VERDICT_FAIL) {
        add_reports(trial, facts);
        for (guint i = 0; i < checks->len; i++) {
            const Check *check = checks->pdata[i];

            if (!check->passed && !verdict_excuses_check(trial, check)) {
                add_failed_check(trial, check, facts);
            }
        }
        note_bad_end(trial->outcome, facts);
        if (!facts->list->len && facts->extent == EXTENT_WHOLE) {
            facts_add(facts, FACT_TROUBLE, scenario->name, trial->reason);
        }
    }
    /* Only a pass shows that the bug has gone. */
    if (trial->verdict == VERDICT_EXPECTED_FAILURE ||
        (trial->verdict == VERDICT_FAIL && trial->expect_failure)) {
        facts_add(facts, FACT_OPEN_BUG,
                  scenario->bug ? scenario->bug : scenario->name,
                  scenario->expected_failure);
    }
}

void observe_sanitizers(const Trial *trial, Facts *facts)
{
    g_autofree char *text = printable(trial->outcome->output->str, -1);
    g_autoptr(GRegex) regex =
        g_regex_new("^(?:.*: runtime error: |SUMMARY: AddressSanitizer: ).*$",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 0);
        /* Lines, addresses and values move with any edit. */
        g_autofree char *kind = text_erase(
            line, "^SUMMARY: | \\(.*\\+0x\\w+\\)|:\\d+| -?(0x\\w+|\\d+)\\b");

        if (!facts_get(facts, FACT_TROUBLE, kind)) {
            facts_add(facts, FACT_TROUBLE, kind, line);
        }
    }
    note_bad_end(trial->outcome, facts);
    add_reports(trial, facts);
}

void observe_sections(const Trial *trial, Facts *facts)
{
    g_autoptr(GPtrArray) lines = split_lines(trial->outcome->output->str);

    for (guint i = 0; i < lines->len; i++) {
        g_auto(GStrv) fields = g_strsplit(lines->pdata[i], " ", 2);

        if (fields[0]) {
            facts_add(facts, FACT_DETAIL, fields[0],
                      fields[1] ? fields[1] : "");
        }
    }
    note_bad_end(trial->outcome, facts);
}
