/*
 * One scenario on one board
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/check/trial.h"

#include "cli/check/catalog.h"
#include "cli/check/range.h"
#include "cli/check/verdict.h"
#include "cli/vm/guest.h"

#define CMDLINE "kernel.cmdline="
#define DEFAULT_TIMEOUT 180
#define LIGHT_LINES 200

/* What a model counted when format 1 was new, for a script that relies on it.
 */
static void add_former_settings(const Scenario *scenario, GPtrArray *settings)
{
    for (guint i = 0; i < families()->len && *scenario->format == '1'; i++) {
        GKeyFile *file = ((Family *)families()->pdata[i])->file;
        g_autofree char *pattern =
            g_key_file_get_value(file, "format-1", "script", NULL);

        if (pattern && g_regex_match_simple(pattern, scenario->text,
                                            G_REGEX_MULTILINE, 0)) {
            g_ptr_array_add(
                settings, g_key_file_get_value(file, "format-1", "set", NULL));
        }
    }
}

/* Without its own words, a scenario would test something else. */
static char *join_cmdline(GPtrArray *own, const char *given)
{
    for (guint i = own->len; g_str_has_prefix(given, CMDLINE) && i--;) {
        if (g_str_has_prefix(own->pdata[i], CMDLINE)) {
            return g_strjoin(" ", own->pdata[i], given + strlen(CMDLINE), NULL);
        }
    }
    return g_strdup(given);
}

/* The user's settings come last, and so win. */
static char **merge_settings(const Scenario *scenario, char **given)
{
    GPtrArray *settings = strings_new();

    add_former_settings(scenario, settings);
    if (scenario->cpus) {
        strings_add(settings, "board.cpus=%s", scenario->cpus);
    }
    if (scenario->flavour) {
        strings_add(settings, "kernel.flavour=%s", scenario->flavour);
    }
    for (guint i = 0; i < scenario->settings->len; i++) {
        g_ptr_array_add(settings, g_strdup(scenario->settings->pdata[i]));
    }
    for (char **setting = given; setting && *setting; setting++) {
        g_ptr_array_add(settings, join_cmdline(scenario->settings, *setting));
    }
    return (char **)g_ptr_array_free(settings, FALSE);
}

Trial *trial_new(const Scenario *scenario, const char *board, Subject *subject)
{
    const RunOptions *options = subject_options(subject);
    g_autofree char *board_name = g_path_get_basename(board);
    Trial *trial = g_new0(Trial, 1);

    trial->scenario = scenario;
    trial->board = g_strdup(board);
    trial->name = g_strdup_printf("%s (%s)", scenario->name, board_name);
    trial->subject = subject;
    trial->options = *options;
    trial->options.settings = merge_settings(scenario, options->settings);
    trial->options.deterministic = g_strcmp0(scenario->clock, "host") != 0;
    if (options->timeout == 0) {
        trial->options.timeout = scenario->timeout
                                     ? g_ascii_strtod(scenario->timeout, NULL)
                                     : DEFAULT_TIMEOUT;
    }
    trial->excuses = strings_new();
    trial->results = results_parse("");
    return trial;
}

void trial_free(Trial *trial)
{
    g_clear_pointer(&trial->bench, bench_free);
    g_clear_pointer(&trial->outcome, outcome_free);
    results_free(trial->results);
    g_strfreev(trial->options.settings);
    g_ptr_array_unref(trial->excuses);
    g_free(trial->board);
    g_free(trial->name);
    g_free(trial->reason);
    g_free(trial->kept);
    g_free(trial);
}

void trial_set_verdict(Trial *trial, Verdict verdict, char *reason)
{
    g_free(trial->reason);
    trial->verdict = verdict;
    trial->reason = reason;
}

static gboolean skip(Trial *trial, char *reason)
{
    g_clear_pointer(&trial->bench, bench_free);
    trial_set_verdict(trial, VERDICT_SKIP, reason);
    return TRUE;
}

static void add_excuses(Trial *trial, const Scenario *scenario)
{
    for (guint i = 0; i < scenario->excuses->len; i++) {
        strings_add(trial->excuses, "%s", (char *)scenario->excuses->pdata[i]);
    }
}

/* A user's copy of one of our older scenarios names no check, but our bug. */
static gboolean find_excuses(Trial *trial, GError **error)
{
    const Scenario *scenario = trial->scenario;
    g_autoptr(GPtrArray) ours = NULL;

    add_excuses(trial, scenario);
    if (trial->excuses->len || scenario->shipped || !scenario->bug ||
        *scenario->format != '1') {
        return TRUE;
    }
    ours = catalog_load(NULL, error);
    for (guint i = 0; ours && i < ours->len; i++) {
        if (g_strcmp0(((Scenario *)ours->pdata[i])->bug, scenario->bug) == 0) {
            add_excuses(trial, ours->pdata[i]);
        }
    }
    return ours != NULL;
}

gboolean trial_prepare(Trial *trial, GError **error)
{
    const Scenario *scenario = trial->scenario;
    Board *board =
        bench_load_board(trial->board, &trial->options, FALSE, error);
    g_autoptr(GError) cause = NULL;
    g_autofree char *flavour = NULL;
    const char *release;
    char *missing;

    if (!board) {
        g_prefix_error(error, "%s: ", scenario->path);
        return FALSE;
    }
    flavour = board_get(board, "kernel", "flavour");
    if (g_strcmp0(scenario->flavour, "debug") == 0 &&
        g_strcmp0(flavour, "debug") != 0) {
        board_free(board);
        return skip(trial, g_strdup("needs kernel.flavour=debug"));
    }
    trial->bench = bench_prepare(
        board, trial->subject,
        trial->coverage ? DRIVER_WITH_COVERAGE : DRIVER_AS_NEEDED, &cause);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)) {
        return skip(trial, g_strdup(cause->message));
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    release = trial->bench->kernel->release;
    if (!range_has(scenario->kernels, release)) {
        return skip(trial, g_strdup_printf("needs a kernel %s, not %s",
                                           scenario->kernels, release));
    }
    missing = bench_missing_driver(trial->bench);
    if (missing) {
        return skip(trial, missing);
    }
    trial->expect_failure = scenario->expected_failure && !trial->strict &&
                            range_has(scenario->affects, release);
    return find_excuses(trial, error);
}

void trial_run(Trial *trial)
{
    char *command[] = { "scenario", "./" TASK_SCRIPT, NULL };
    const Task task = {
        .bench = trial->bench,
        .options = &trial->options,
        .command = command,
        .script = trial->scenario->text,
        .unattended = TRUE,
        .trace = TRUE,
        .ledger = TRUE,
        .coverage = trial->coverage,
    };

    if (!trial->bench) {
        return;
    }
    trial->outcome = guest_run(&task);
    results_free(trial->results);
    trial->results = results_parse(trial->outcome->output->str);
    verdict_give(trial);
}

gboolean trial_question_skip(Trial *trial, GError **error)
{
    Subject *unpatched = subject_unpatched(trial->subject);
    g_autoptr(Trial) before = NULL;

    if (trial->verdict != VERDICT_SKIP || !unpatched) {
        return TRUE;
    }
    before = trial_new(trial->scenario, trial->board, unpatched);
    if (!trial_prepare(before, error)) {
        return FALSE;
    }
    trial_run(before);
    if (before->verdict == VERDICT_INCONCLUSIVE) {
        return fail(error, "%s, without the patches: %s", before->name,
                    before->reason);
    }
    if (before->verdict != VERDICT_SKIP) {
        trial_set_verdict(trial, VERDICT_FAIL,
                          g_strconcat("skipped only with the patches: ",
                                      trial->reason, NULL));
    }
    return TRUE;
}

gboolean trial_failed(const Trial *trial)
{
    return trial->verdict == VERDICT_FAIL ||
           trial->verdict == VERDICT_UNEXPECTED_PASS;
}

double trial_seconds(const Trial *trial)
{
    return trial->outcome ? trial->outcome->seconds : 0;
}

void trial_lighten(Trial *trial)
{
    Outcome *outcome = trial->outcome;
    GString *errors;
    char *log;

    if (!outcome) {
        return;
    }
    log = g_strdup(text_tail(outcome->log, LIGHT_LINES));
    errors = g_string_new(text_tail(outcome->errors->str, LIGHT_LINES));
    g_free(outcome->log);
    g_string_free(outcome->errors, TRUE);
    outcome->log = log;
    outcome->errors = errors;
    g_clear_pointer(&outcome->trace, g_free);
    g_hash_table_remove_all(outcome->counters);
}
