/*
 * Judging a trial that has run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/check/verdict.h"

#include "cli/vm/kernel-log.h"

/* What is wrong with the run as a whole, or NULL. */
static char *find_bad_end(const Trial *trial)
{
    const Outcome *outcome = trial->outcome;

    if (outcome->ending != ENDING_EXIT) {
        return g_strdup(outcome->message);
    }
    if (outcome->output_lost) {
        return g_strdup_printf("its results exceed the limit of %d MiB",
                               (int)(TASK_OUTPUT_LIMIT / MIB));
    }
    if (outcome->status) {
        return g_strdup_printf("the script ended with status %d",
                               outcome->status);
    }
    return trial->results->ended ? NULL
                                 : g_strdup("the script never reached its end");
}

/* Why it did not pass, or NULL. */
static char *find_trouble(const Trial *trial)
{
    const Check *failure = results_first_failure(trial->results);
    char *trouble = outcome_trouble(trial->outcome);

    if (!trouble) {
        trouble = failure ? g_strdup(failure->name) : find_bad_end(trial);
    }
    if (!trouble && !trial->results->checks->len && !trial->results->skip) {
        trouble = g_strdup("the scenario checked nothing");
    }
    return trouble;
}

static gboolean is_kernel_symptom(const Scenario *scenario, const char *text)
{
    return scenario->kernel_symptom &&
           g_regex_match_simple(scenario->kernel_symptom, text, 0, 0);
}

gboolean verdict_shows_symptom(const Trial *trial)
{
    const Scenario *scenario = trial->scenario;
    const Outcome *outcome = trial->outcome;

    if (outcome->reports->len) {
        return is_kernel_symptom(scenario, outcome->log);
    }
    if (outcome->ending != ENDING_EXIT ||
        !results_first_failure(trial->results)) {
        return FALSE;
    }
    /* A scenario that describes no symptom is content with a failed check. */
    return trial->results->symptoms->len ||
           (!scenario->kernel_symptom &&
            !g_regex_match_simple("^[^#\n]*\\bsymptom\\s", scenario->text,
                                  G_REGEX_MULTILINE, 0));
}

/* Unlike a GPatternSpec's, its only special character is the star. */
static gboolean excuse_matches(const char *excuse, const char *name)
{
    g_autofree char *quoted = g_regex_escape_string(excuse, -1);
    g_autoptr(GString) pattern = g_string_new(quoted);

    g_string_replace(pattern, "\\*", ".*", 0);
    g_string_append(pattern, "\\z");
    return g_regex_match_simple(pattern->str, name, G_REGEX_ANCHORED, 0);
}

static gboolean is_excused(const Trial *trial, const Check *check)
{
    for (guint i = 0; i < trial->excuses->len; i++) {
        if (excuse_matches(trial->excuses->pdata[i], check->name)) {
            return !check->error;
        }
    }
    return FALSE;
}

gboolean verdict_excuses_report(const Trial *trial, const KernelReport *report)
{
    return trial->expect_failure &&
           is_kernel_symptom(trial->scenario, report->text);
}

gboolean verdict_excuses_check(const Trial *trial, const Check *check)
{
    return trial->expect_failure && verdict_shows_symptom(trial) &&
           is_excused(trial, check);
}

/* Format 1 need not say which check its bug fails. */
static void assume_excuses(Trial *trial)
{
    const Results *results = trial->results;
    const Check *first = results_first_failure(results);

    if (trial->excuses->len || !first || *trial->scenario->format != '1') {
        return;
    }
    for (guint i = 0; i < results->checks->len; i++) {
        const Check *check = results->checks->pdata[i];

        if (strings_contain(results->symptoms, check->name) ||
            g_str_equal(check->name, trial->scenario->expected_failure)) {
            strings_add(trial->excuses, "%s", check->name);
        }
    }
    if (!trial->excuses->len) {
        strings_add(trial->excuses, "%s", first->name);
        strings_add(results->warnings,
                    "only the first failed check is excused; name each in a "
                    "line such as '# excuses: %s'",
                    first->name);
    }
}

/* The first thing that went wrong and that the known bug does not explain. */
static char *find_unexcused(const Trial *trial)
{
    GPtrArray *reports = trial->outcome->reports;
    GPtrArray *checks = trial->results->checks;

    for (guint i = 0; i < reports->len; i++) {
        const KernelReport *report = reports->pdata[i];

        if (!verdict_excuses_report(trial, report)) {
            return g_strconcat("the guest kernel reported: ", report->headline,
                               NULL);
        }
    }
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];

        if (!check->passed && !is_excused(trial, check)) {
            return g_strdup(check->name);
        }
    }
    /* An oops ends the guest. */
    if (reports->len && trial->outcome->ending == ENDING_STOP) {
        return NULL;
    }
    return find_bad_end(trial);
}

static void judge_known_bug(Trial *trial, const char *trouble)
{
    const char *known = trial->scenario->expected_failure;
    g_autofree char *other = NULL;

    if (!trouble && subject_is_users(trial->subject)) {
        trial_set_verdict(
            trial, VERDICT_FIXED,
            g_strconcat("this open bug does not show with your code: ", known,
                        NULL));
        return;
    }
    if (!trouble) {
        trial_set_verdict(
            trial, VERDICT_UNEXPECTED_PASS,
            g_strconcat("passed, but should fail: ", known, NULL));
        return;
    }
    assume_excuses(trial);
    other = verdict_shows_symptom(trial) ? find_unexcused(trial)
                                         : g_strdup(trouble);
    if (other) {
        trial_set_verdict(trial, VERDICT_FAIL,
                          g_strconcat("not the known failure: ", other, NULL));
    } else {
        trial_set_verdict(trial, VERDICT_EXPECTED_FAILURE, g_strdup(known));
    }
}

void verdict_give(Trial *trial)
{
    const Outcome *outcome = trial->outcome;
    g_autofree char *trouble = find_trouble(trial);

    if (outcome->ending == ENDING_CANCELLED) {
        trial_set_verdict(trial, VERDICT_NONE, NULL);
    } else if (outcome_is_inconclusive(outcome) &&
               !verdict_shows_symptom(trial)) {
        trial_set_verdict(trial, VERDICT_INCONCLUSIVE,
                          g_strconcat(outcome->failed_early
                                          ? "before the driver loaded, "
                                          : "",
                                      trouble, NULL));
    } else if (!trouble && trial->results->skip) {
        trial_set_verdict(trial, VERDICT_SKIP, g_strdup(trial->results->skip));
    } else if (trial->expect_failure) {
        judge_known_bug(trial, trouble);
    } else {
        trial_set_verdict(trial, trouble ? VERDICT_FAIL : VERDICT_PASS,
                          g_strdup(trouble));
    }
}
