/*
 * One piece of work on one board, before and after a change
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_REVIEW_EXPERIMENT_H
#define CLI_REVIEW_EXPERIMENT_H

#include "cli/config/family.h"
#include "cli/review/change.h"
#include "cli/review/compare.h"
#include "cli/review/observe.h"

typedef struct Side {
    Trial *trial;
    Facts *facts;
} Side;

typedef struct Experiment {
    /* Such as "survey/interface", "random" or a scenario's. */
    char *name;
    Observer *observe;
    /* What the guest runs. It is empty for a scenario. */
    GPtrArray *command;
    gboolean trace;
    /* The family's other boards do this work too. */
    gboolean has_peers;
    /* The header that gives a command its trials, or NULL. */
    Scenario *header;
    Side before;
    Side after;

    /* Set by experiment_prepare(): the board's, and the key of "before". */
    const Family *family;
    char *memo;

    /* Set by experiment_run(). Both are NULL if it was called off. */
    GArray *deltas;
    /* Why the two sides cannot be compared. */
    char *obstacle;
    /*
     * If the change adds items: the command that does without them, and the
     * facts of the plain one. The side "after" has both, as novelty.h tells.
     */
    GPtrArray *command_as_before;
    Facts *whole;
    /* The facts of "before" came from the cache. */
    gboolean remembered;
} Experiment;

/* @scenario and @change must outlast it. */
Experiment *experiment_of_scenario(const Scenario *scenario, const char *board,
                                   const Change *change);
/* @command is split at blanks. Each of @settings is "group.key=value". */
Experiment *experiment_of_command(const char *name, const char *command,
                                  Observer *observe, const char *board,
                                  GPtrArray *settings, const Change *change);
void experiment_free(void *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* Builds both sides. Not for use from threads. */
gboolean experiment_prepare(Experiment *experiment, const Change *change,
                            GError **error);

/* Several threads may each run one. */
void experiment_run(Experiment *experiment);
/* For work that both sides do alike: the facts of one that can, or NULL. */
const Facts *experiment_ask(Experiment *experiment, GError **error);

/* The board's name without its folder. */
const char *experiment_board(const Experiment *experiment);
/* The gravest effect of its deltas, or EFFECTS if it has none. */
Effect experiment_effect(const Experiment *experiment);
/* Whether the change made the guest hang, or end in any way but by an exit. */
gboolean experiment_hung(const Experiment *experiment);
gboolean experiment_died(const Experiment *experiment);
/* A command line that shows @delta again, on the changed code. */
char *experiment_rerun(const Experiment *experiment, const Delta *delta);

#endif
