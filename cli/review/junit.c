/*
 * A review as JUnit XML, with a case for each experiment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/report/junit.h"
#include "cli/review/reports.h"

static const Delta *find_gravest(const Experiment *experiment)
{
    const Delta *delta = &g_array_index(experiment->deltas, Delta, 0);

    while (delta->effect != experiment_effect(experiment)) {
        delta++;
    }
    return delta;
}

/* Every delta of the experiment, with its own values. */
static char *describe(const Experiment *experiment)
{
    g_autofree char *rerun =
        experiment_rerun(experiment, find_gravest(experiment));
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < experiment->deltas->len; i++) {
        const Delta *delta = &g_array_index(experiment->deltas, Delta, i);
        const Remark remark = { .delta = *delta };
        g_autofree char *title = remark_title(delta);
        g_autofree char *values = delta->kind == FACT_ACCESSES
                                      ? g_strdup("")
                                      : remark_values(&remark);

        g_string_append_printf(text, "%s: %s\n%s",
                               review_result_names[delta->effect], title,
                               values);
    }
    g_string_append_printf(text, "rerun: %s\n", rerun);
    return g_string_free(text, FALSE);
}

static void add_case(Junit *junit, const Review *review,
                     const Experiment *experiment)
{
    Result result = review_result(experiment);
    JunitResult outcome = JUNIT_PASS;
    g_autofree char *message = NULL;
    g_autofree char *detail = NULL;

    if (result < RESULT_SAME) {
        message = remark_title(find_gravest(experiment));
        detail = describe(experiment);
        if (review_objects(review, (Effect)result)) {
            outcome = JUNIT_FAILURE;
        }
    } else if (result == RESULT_OBSTACLE) {
        outcome = JUNIT_ERROR;
        message = g_strdup(experiment->obstacle);
    } else if (result != RESULT_SAME) {
        outcome = JUNIT_SKIPPED;
        message =
            g_strdup(result == RESULT_SKIPPED ? experiment->after.facts->why
                                              : review_result_names[result]);
    }
    junit_add(junit, experiment_board(experiment), experiment->name,
              trial_seconds(experiment->after.trial), outcome, message, detail);
}

gboolean review_write_junit(const Review *review, const char *path,
                            GError **error)
{
    g_auto(Junit) junit = { 0 };

    for (guint i = 0; i < review->experiments->len; i++) {
        add_case(&junit, review, review->experiments->pdata[i]);
    }
    if (review->error && !junit.count[JUNIT_ERROR]) {
        junit_add_error(&junit, review->error->message);
    } else if (!review->experiments->len) {
        /* Many readers take a report with no case for a failure. */
        junit_add(&junit, "pmulab", "the change touches no code", 0, JUNIT_PASS,
                  NULL, NULL);
    }
    return junit_write(&junit, path, error);
}
