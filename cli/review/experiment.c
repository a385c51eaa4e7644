/*
 * One piece of work on one board, before and after a change
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/experiment.h"

#include "cli/check/failure.h"
#include "cli/review/memo.h"
#include "cli/review/novelty.h"
#include "cli/review/reach.h"
#include "cli/vm/guest.h"

/* The Xeon's probe-all takes minutes on the debug kernel and a fast host. */
#define COMMAND_TIMEOUT "3600"
/* The changed code may take so many seconds, and so many times as long. */
#define HANG_SECONDS 10
#define HANG_FACTOR 10

Experiment *experiment_of_scenario(const Scenario *scenario, const char *board,
                                   const Change *change)
{
    Experiment *experiment = g_new0(Experiment, 1);

    experiment->name = g_strdup(scenario->name);
    experiment->observe = observe_scenario;
    experiment->command = strings_new();
    experiment->before.trial = trial_new(scenario, board, change->before);
    experiment->after.trial = trial_new(scenario, board, change->after);
    return experiment;
}

Experiment *experiment_of_command(const char *name, const char *command,
                                  Observer *observe, const char *board,
                                  GPtrArray *settings, const Change *change)
{
    g_autofree char *text =
        g_strdup_printf("# format: 1\n# title: %s\n# boards: any\n"
                        "# timeout: " COMMAND_TIMEOUT "\n%s\n",
                        name, command);
    Scenario *header = scenario_parse(text, "review", NULL);
    Experiment *experiment;

    g_free(header->name);
    header->name = g_strdup(name);
    for (guint i = 0; settings && i < settings->len; i++) {
        strings_add(header->settings, "%s", (char *)settings->pdata[i]);
    }
    experiment = experiment_of_scenario(header, board, change);
    experiment->header = header;
    experiment->observe = observe;
    g_ptr_array_extend_and_steal(experiment->command, split_words(command));
    return experiment;
}

static void side_clear(Side *side)
{
    trial_free(side->trial);
    g_clear_pointer(&side->facts, facts_free);
}

void experiment_free(void *data)
{
    Experiment *experiment = data;

    side_clear(&experiment->before);
    side_clear(&experiment->after);
    g_clear_pointer(&experiment->header, scenario_free);
    g_clear_pointer(&experiment->deltas, g_array_unref);
    g_clear_pointer(&experiment->command_as_before, g_ptr_array_unref);
    g_clear_pointer(&experiment->whole, facts_free);
    g_ptr_array_unref(experiment->command);
    g_free(experiment->name);
    g_free(experiment->memo);
    g_free(experiment->obstacle);
    g_free(experiment);
}

/* A changed driver or perf is instrumented, if it can be, to tell which lines
 * ran. */
static gboolean prepare_side(Experiment *experiment, Trial *trial,
                             const Change *change, GError **error)
{
    g_autoptr(Board) board =
        bench_load_board(trial->board, &trial->options, FALSE, NULL);
    g_autofree char *driver =
        board ? board_get(board, "board", "driver") : NULL;
    const Family *family = driver ? family_of_driver(driver) : NULL;

    experiment->family = family;
    if (family && !board->sanitized_perf &&
        reach_of_paths(change->patched->paths, family) &
            (REACH_DRIVER | REACH_PERF)) {
        const Kernel *kernel =
            subject_kernel(trial->subject, board, DRIVER_WITH_COVERAGE, error);

        if (!kernel) {
            return FALSE;
        }
        trial->coverage = kernel->driver_build != NULL;
    }
    return trial_prepare(trial, error);
}

gboolean experiment_prepare(Experiment *experiment, const Change *change,
                            GError **error)
{
    Trial *before = experiment->before.trial;

    if (!prepare_side(experiment, experiment->after.trial, change, error)) {
        return FALSE;
    }
    if (!prepare_side(experiment, before, change, error)) {
        g_prefix_error(error, "before the change: ");
        return FALSE;
    }
    before->coverage = FALSE;
    if (before->bench) {
        experiment->memo = memo_key(before, experiment->command);
    }
    return TRUE;
}

static gboolean ended_by(const Trial *trial, Ending ending)
{
    return trial->outcome && trial->outcome->ending == ending;
}

static void run_command(const Experiment *experiment, Side *side,
                        GPtrArray *command)
{
    Trial *trial = side->trial;
    const Task task = { .bench = trial->bench,
                        .options = &trial->options,
                        .command = (char **)command->pdata,
                        .unattended = TRUE,
                        .trace = experiment->trace,
                        .coverage = trial->coverage };

    g_clear_pointer(&side->facts, facts_free);
    g_clear_pointer(&trial->outcome, outcome_free);
    side->facts = facts_new();
    if (!trial->bench) {
        facts_cut_short(side->facts, EXTENT_NONE, trial->reason);
        return;
    }
    if (experiment->header) {
        trial->outcome = guest_run(&task);
    } else {
        trial_run(trial);
    }
    side->facts->seconds = trial_seconds(trial);
    if (!ended_by(trial, ENDING_CANCELLED)) {
        experiment->observe(trial, side->facts);
    }
}

static void run_side(const Experiment *experiment, Side *side)
{
    run_command(experiment, side, experiment->command);
}

/* What kept the guest from testing anything, or NULL. */
static char *find_obstacle(const Trial *trial, const char *when)
{
    g_autofree char *trouble = NULL;

    if (!trial->outcome || !outcome_is_inconclusive(trial->outcome) ||
        ended_by(trial, ENDING_CANCELLED) ||
        trial->verdict == VERDICT_EXPECTED_FAILURE) {
        return NULL;
    }
    trouble = outcome_trouble(trial->outcome);
    return g_strdup_printf("%s, %s the change: %s", trial->name, when, trouble);
}

/* A failure that chance may have caused would hide the changed code's. */
static gboolean will_repeat(const Side *side)
{
    const Trial *trial = side->trial;

    return trial->outcome && !ended_by(trial, ENDING_TIMEOUT) &&
           (trial->options.deterministic || trial->verdict == VERDICT_PASS);
}

/* Returns whether there are facts to compare with. */
static gboolean learn_before(Experiment *experiment)
{
    Side *before = &experiment->before;

    before->facts = experiment->memo ? memo_load(experiment->memo) : NULL;
    experiment->remembered = before->facts != NULL;
    if (experiment->remembered) {
        return TRUE;
    }
    run_side(experiment, before);
    experiment->obstacle = find_obstacle(before->trial, "before");
    if (experiment->obstacle || ended_by(before->trial, ENDING_CANCELLED)) {
        return FALSE;
    }
    if (will_repeat(before)) {
        memo_store(experiment->memo, before->facts);
    }
    return TRUE;
}

/* A hang must not cost the whole timeout, nor a busy host look like a hang. */
static void run_after(Experiment *experiment)
{
    Trial *after = experiment->after.trial;
    double whole = after->options.timeout;
    double brief =
        HANG_SECONDS + HANG_FACTOR * experiment->before.facts->seconds;

    if (subject_options(after->subject)->timeout == 0 &&
        experiment->before.facts->extent == EXTENT_WHOLE) {
        after->options.timeout = MIN(whole, brief);
    }
    run_side(experiment, &experiment->after);
    if (!ended_by(after, ENDING_TIMEOUT) || after->options.timeout == whole) {
        return;
    }
    run_side(experiment, &experiment->before);
    if (experiment->before.facts->seconds * HANG_FACTOR > brief) {
        after->options.timeout = whole;
        run_side(experiment, &experiment->after);
    }
}

static void add_words(GPtrArray *words, GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        strings_add(words, "%s", (char *)more->pdata[i]);
    }
}

/* The whole run's log and coverage are kept, unless the other did not end. */
static void run_as_before(Experiment *experiment)
{
    Side *after = &experiment->after;
    g_autoptr(GPtrArray) items =
        novelty_find(experiment->before.facts, after->facts);
    g_autoptr(Outcome) outcome = NULL;
    g_autoptr(Facts) as_before = NULL;
    GPtrArray *command;

    if (!items->len || !ended_by(after->trial, ENDING_EXIT)) {
        return;
    }
    command = experiment->command_as_before = strings_new();
    add_words(command, experiment->command);
    strings_add(command, "--without");
    add_words(command, items);
    experiment->whole = g_steal_pointer(&after->facts);
    outcome = g_steal_pointer(&after->trial->outcome);
    run_command(experiment, after, command);
    if (ended_by(after->trial, ENDING_EXIT)) {
        outcome_free(after->trial->outcome);
        after->trial->outcome = g_steal_pointer(&outcome);
    }
    as_before = after->facts;
    after->facts =
        novelty_merge(experiment->before.facts, as_before, experiment->whole);
}

/* The old kernel came as far as the driver, and the changed one did not. */
static gboolean broke_boot(const Experiment *experiment)
{
    const Trial *before = experiment->before.trial;
    const Trial *after = experiment->after.trial;

    return after->outcome && after->outcome->failed_early && before->bench &&
           !g_str_equal(before->bench->kernel->image,
                        after->bench->kernel->image);
}

void experiment_run(Experiment *experiment)
{
    Side *before = &experiment->before;
    Side *after = &experiment->after;

    if (!learn_before(experiment)) {
        return;
    }
    run_after(experiment);
    run_as_before(experiment);
    if (ended_by(before->trial, ENDING_CANCELLED) ||
        ended_by(after->trial, ENDING_CANCELLED)) {
        return;
    }
    experiment->obstacle = find_obstacle(before->trial, "before");
    if (broke_boot(experiment)) {
        g_autofree char *trouble = outcome_trouble(after->trial->outcome);

        facts_cut_short(after->facts, EXTENT_PART, trouble);
    } else if (!experiment->obstacle) {
        experiment->obstacle = find_obstacle(after->trial, "after");
    }
    /* Work that neither side finishes in time says nothing about either. */
    if (!experiment->obstacle && ended_by(before->trial, ENDING_TIMEOUT) &&
        ended_by(after->trial, ENDING_TIMEOUT) &&
        before->trial->verdict != VERDICT_EXPECTED_FAILURE) {
        experiment->obstacle = g_strdup_printf(
            "%s times out with and without the change", after->trial->name);
    }
    if (!experiment->obstacle) {
        experiment->deltas = compare_facts(before->facts, after->facts);
        if (experiment->has_peers) {
            compare_excuse_luck(before->facts, after->facts,
                                experiment->deltas);
        }
    }
}

const Facts *experiment_ask(Experiment *experiment, GError **error)
{
    const Side *side = &experiment->before;

    if (learn_before(experiment) && side->facts->extent != EXTENT_WHOLE) {
        side = &experiment->after;
        run_side(experiment, &experiment->after);
    }
    if (experiment->obstacle) {
        fail(error, "%s", experiment->obstacle);
    } else if (side->facts->extent != EXTENT_WHOLE) {
        fail(error, "%s: %s", experiment_board(experiment), side->facts->why);
    } else if (ended_by(side->trial, ENDING_CANCELLED)) {
        fail(error, "interrupted");
    } else {
        return side->facts;
    }
    return NULL;
}

const char *experiment_board(const Experiment *experiment)
{
    const char *board = experiment->after.trial->board;
    const char *slash = strrchr(board, '/');

    return slash ? slash + 1 : board;
}

Effect experiment_effect(const Experiment *experiment)
{
    GArray *deltas = experiment->deltas;
    Effect gravest = EFFECTS;

    for (guint i = 0; deltas && i < deltas->len; i++) {
        gravest = MIN(gravest, g_array_index(deltas, Delta, i).effect);
    }
    return gravest;
}

gboolean experiment_hung(const Experiment *experiment)
{
    return experiment_effect(experiment) == EFFECT_REGRESSION &&
           ended_by(experiment->after.trial, ENDING_TIMEOUT);
}

gboolean experiment_died(const Experiment *experiment)
{
    const Trial *after = experiment->after.trial;

    return experiment_effect(experiment) == EFFECT_REGRESSION &&
           after->outcome && !ended_by(after, ENDING_EXIT);
}

static GPtrArray *command_of_delta(const Experiment *experiment,
                                   const Delta *delta)
{
    const Facts *whole = experiment->whole;

    if (whole && g_strcmp0(facts_get(whole, delta->kind, delta->key),
                           delta->after) != 0) {
        return experiment->command_as_before;
    }
    return experiment->command;
}

char *experiment_rerun(const Experiment *experiment, const Delta *delta)
{
    const Trial *trial = experiment->after.trial;
    g_autoptr(GPtrArray) words = strings_new();
    RunOptions untimed = trial->options;

    if (!experiment->header) {
        return failure_rerun(trial);
    }
    untimed.timeout = 0;
    g_ptr_array_add(words, failure_program());
    strings_add(words, "run");
    strings_add(words, "%s", trial->board);
    strings_add(words, "--deterministic");
    options_spell(&untimed, words);
    strings_add(words, "--");
    add_words(words, command_of_delta(experiment, delta));
    return strings_quote(words);
}
