/*
 * Running the experiments of a change, and reaching a verdict
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/review.h"

#include "cli/base/pool.h"
#include "cli/check/failure.h"
#include "cli/review/idle.h"
#include "cli/review/memo.h"

/* Each takes ten seconds or more, and the next tells nothing new. */
#define HANG_LIMIT 3
#define PROGRESS_US (60 * G_TIME_SPAN_SECOND)

const char *const review_result_names[RESULTS] = {
    [EFFECT_REGRESSION] = "broken", [EFFECT_FIX] = "fixed",
    [EFFECT_ADDITION] = "added",    [EFFECT_DIFFERENCE] = "different",
    [RESULT_SAME] = "same",         [RESULT_SKIPPED] = "skipped",
    [RESULT_NOT_RUN] = "not run",   [RESULT_OBSTACLE] = "could not run",
};

typedef struct Runner {
    Review *review;
    Coverage *coverage;
    /* Each Kernel and Perf whose lines are in it. */
    GHashTable *builds;
    /* For each Driver among those, its outlines. */
    GHashTable *drivers;
    gboolean all_ran;
    int hangs;
    guint not_run;
    int finished;
    /* When progress was last shown, in units of PROGRESS_US from the start. */
    int shown;
    gint64 began;
} Runner;

Result review_result(const Experiment *experiment)
{
    Effect effect = experiment_effect(experiment);

    if (!experiment->deltas) {
        return experiment->obstacle ? RESULT_OBSTACLE : RESULT_NOT_RUN;
    }
    return effect == EFFECTS && experiment->after.facts->extent == EXTENT_NONE
               ? RESULT_SKIPPED
               : (Result)effect;
}

gboolean review_objects(const Review *review, Effect effect)
{
    return effect == EFFECT_REGRESSION ||
           (review->options->same && effect < EFFECTS);
}

static void count_finished(Runner *runner)
{
    int finished = g_atomic_int_add(&runner->finished, 1) + 1;
    int period = (int)((g_get_monotonic_time() - runner->began) / PROGRESS_US);

    if (g_atomic_int_exchange(&runner->shown, period) < period) {
        say("%d of %u experiments have run", finished,
            runner->review->experiments->len);
    }
}

static gboolean run_experiment(void *item, void *data)
{
    Experiment *experiment = item;
    Runner *runner = data;

    experiment_run(experiment);
    count_finished(runner);
    if (experiment_hung(experiment) &&
        g_atomic_int_add(&runner->hangs, 1) + 1 >= HANG_LIMIT) {
        return FALSE;
    }
    return !experiment->obstacle &&
           !(runner->review->options->fail_fast &&
             review_objects(runner->review, experiment_effect(experiment)));
}

static void add_outlines(Runner *runner, const Kernel *kernel)
{
    if (kernel->driver_build &&
        !g_hash_table_contains(runner->drivers, kernel->driver)) {
        g_hash_table_insert(runner->drivers, (void *)kernel->driver,
                            idle_read_driver(kernel));
    }
}

/* Once every changed line has run, only another build can tell more. */
static gboolean add_coverage(Runner *runner, const Trial *trial, GError **error)
{
    Review *review = runner->review;
    g_autoptr(Unrun) unrun = NULL;
    gboolean is_new;

    if (!trial->outcome || !g_hash_table_size(trial->outcome->counters)) {
        return TRUE;
    }
    is_new = g_hash_table_add(runner->builds, (void *)trial->bench->kernel);
    is_new |= g_hash_table_add(runner->builds, (void *)trial->bench->perf);
    if (!is_new && runner->all_ran) {
        return TRUE;
    }
    if (!coverage_add(runner->coverage, trial->bench, trial->outcome, error)) {
        return FALSE;
    }
    add_outlines(runner, trial->bench->kernel);
    unrun = unrun_find(review->change->patched, runner->coverage,
                       runner->drivers, error);
    runner->all_ran = unrun && !unrun->lines->len;
    return unrun != NULL;
}

static gboolean collect(Runner *runner, Experiment *experiment, GError **error)
{
    Review *review = runner->review;
    Trial *after = experiment->after.trial;
    guint known = g_hash_table_size(review->remarks.by_name);

    if (experiment->obstacle) {
        return fail(error, "%s", experiment->obstacle);
    }
    if (!experiment->deltas) {
        runner->not_run++;
        return TRUE;
    }
    if (!remarks_add(&review->remarks, experiment, error) ||
        !add_coverage(runner, after, error)) {
        return FALSE;
    }
    if (experiment->after.facts->extent == EXTENT_PART &&
        experiment_effect(experiment) != EFFECT_REGRESSION) {
        const char *why = experiment->after.facts->why;

        strings_add(review->left_out,
                    "the rest of %s, which ends early on both sides: %.*s",
                    after->name, (int)strcspn(why, "\n"), why);
    }
    /* Only the first run to show something is worth its disk space. */
    return known == g_hash_table_size(review->remarks.by_name) ||
           !review_objects(review, experiment_effect(experiment)) ||
           failure_keep(after, review->options->output, error);
}

static gboolean report_experiment(void *item, void *data)
{
    Experiment *experiment = item;
    Runner *runner = data;
    Review *review = runner->review;
    gboolean collected =
        collect(runner, experiment, review->error ? NULL : &review->error);

    trial_lighten(experiment->before.trial);
    trial_lighten(experiment->after.trial);
    return collected;
}

static gboolean is_judged(const Experiment *experiment)
{
    return experiment->deltas &&
           experiment->after.facts->extent == EXTENT_WHOLE;
}

/* Two sides that fail alike, or skip alike, prove nothing. */
static gboolean check_judged(const Review *review, GError **error)
{
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    GPtrArray *experiments = review->experiments;
    gboolean any = !experiments->len;

    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];

        any |= is_judged(experiment);
        if (experiment->observe == observe_survey && is_judged(experiment)) {
            g_hash_table_add(judged, (void *)experiment->family);
        }
    }
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];

        if (!any ||
            (experiment->observe == observe_survey && !review->options->shard &&
             !g_hash_table_contains(judged, experiment->family))) {
            return fail(error, "nothing could be compared: %s: %s",
                        experiment->after.trial->name,
                        experiment->after.facts->why);
        }
    }
    return TRUE;
}

static gboolean find_unrun(const Runner *runner, GError **error)
{
    Review *review = runner->review;

    review->unrun = unrun_find(review->change->patched, runner->coverage,
                               runner->drivers, error);
    if (review->unrun && review->unrun->unmeasured->len) {
        g_autofree char *names = strings_join(review->unrun->unmeasured, ", ");

        strings_add(review->left_out, "which lines ran in %s", names);
    }
    return review->unrun != NULL;
}

static void run_experiments(Review *review)
{
    g_autoptr(Coverage) coverage = coverage_new();
    g_autoptr(GHashTable) builds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) drivers = g_hash_table_new_full(
        NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Runner runner = { .review = review,
                      .coverage = coverage,
                      .builds = builds,
                      .drivers = drivers,
                      .began = g_get_monotonic_time() };
    const Pool pool = { review->options->jobs, run_experiment,
                        report_experiment, &runner };
    GError **error = &review->error;

    if (review->experiments->len) {
        say("running %u experiments before and after the change",
            review->experiments->len);
        pool_run(&pool, review->experiments);
        cache_prune_to_limit(MEMO_AREA);
    }
    if (runner.not_run) {
        strings_add(review->left_out, "after the first %s: %u experiments",
                    runner.hangs >= HANG_LIMIT ? "hangs" : "failure",
                    runner.not_run);
    }
    if (*error || !subject_check_programs(review->change->after, error)) {
        return;
    }
    if (review_status(review) == 0 &&
        (runner.not_run ? !fail(error, "interrupted")
                        : !check_judged(review, error))) {
        return;
    }
    /* A guest that died sent no counters, so lines would seem not to run. */
    for (guint i = 0; i < review->experiments->len; i++) {
        const Experiment *experiment = review->experiments->pdata[i];

        if (!experiment->deltas || experiment_died(experiment)) {
            return;
        }
    }
    find_unrun(&runner, error);
}

Review *review_run(const ReviewOptions *options)
{
    gint64 began = g_get_monotonic_time();
    Review *review = g_new0(Review, 1);

    review->options = options;
    remarks_init(&review->remarks);
    review->change = change_new(options, &review->error);
    if (review->change) {
        review->agenda = agenda_new(review->change, options, &review->error);
    }
    if (review->agenda) {
        review->experiments = g_ptr_array_ref(review->agenda->experiments);
        review->left_out = g_ptr_array_ref(review->agenda->left_out);
        run_experiments(review);
    } else {
        review->experiments = g_ptr_array_new();
        review->left_out = strings_new();
    }
    review->newcomers = review->agenda && review->agenda->newcomers
                            ? g_ptr_array_ref(review->agenda->newcomers)
                            : g_ptr_array_new();
    review->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    return review;
}

void review_free(Review *review)
{
    remarks_clear(&review->remarks);
    g_ptr_array_unref(review->experiments);
    g_ptr_array_unref(review->left_out);
    g_ptr_array_unref(review->newcomers);
    g_clear_pointer(&review->unrun, unrun_free);
    g_clear_pointer(&review->agenda, agenda_free);
    g_clear_pointer(&review->change, change_free);
    g_clear_error(&review->error);
    g_free(review);
}

Ruling review_ruling(const Review *review)
{
    gboolean differs = g_hash_table_size(review->remarks.by_name) > 0;

    if (review->remarks.of[EFFECT_REGRESSION]->len) {
        return RULING_REGRESSION;
    }
    if (differs && review->options->same) {
        return RULING_CHANGED;
    }
    return review->error ? RULING_NONE
           : differs     ? RULING_NO_REGRESSION
                         : RULING_SAME;
}

static const struct {
    const char *words;
    int status;
} rulings[] = {
    [RULING_SAME] = { "same", 0 },
    [RULING_NO_REGRESSION] = { "no regression", 0 },
    [RULING_CHANGED] = { "changed", 1 },
    [RULING_REGRESSION] = { "regression", 1 },
    [RULING_NONE] = { "no verdict", EXIT_CANNOT_RUN },
};

int review_status(const Review *review)
{
    return rulings[review_ruling(review)].status;
}

const char *review_verdict(const Review *review)
{
    return rulings[review_ruling(review)].words;
}

char *review_headline(const Review *review)
{
    g_autoptr(GPtrArray) totals = strings_new();
    g_autofree char *joined = NULL;
    char *headline;

    for (int effect = 0; effect < EFFECTS; effect++) {
        if (review->remarks.of[effect]->len) {
            strings_add(totals, "%u %s", review->remarks.of[effect]->len,
                        review_result_names[effect]);
        }
    }
    if (review_ruling(review) == RULING_SAME) {
        return g_strdup(review->experiments->len
                            ? "No regression: it behaves the same"
                            : "No regression: it changes no code");
    }
    joined = strings_join(totals, ", ");
    headline = g_strconcat(review_verdict(review), totals->len ? ": " : "",
                           joined, NULL);
    *headline = g_ascii_toupper(*headline);
    return headline;
}

GPtrArray *review_boards(const Review *review)
{
    GPtrArray *boards = strings_new();

    for (guint i = 0; i < review->experiments->len; i++) {
        const Experiment *experiment = review->experiments->pdata[i];
        const char *board = experiment_board(experiment);

        if (experiment->deltas && !strings_contain(boards, board)) {
            strings_add(boards, "%s", board);
        }
    }
    return boards;
}
