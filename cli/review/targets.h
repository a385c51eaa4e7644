/*
 * The boards that a change can reach
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_REVIEW_TARGETS_H
#define CLI_REVIEW_TARGETS_H

#include "cli/review/change.h"
#include "cli/review/reach.h"

typedef struct Target {
    /* A name, or the path of the user's file. */
    char *board;
    const Family *family;
    Reach reach;
    /* Of its family's targets, it is the one that most scenarios name. */
    gboolean is_main;
} Target;

/*
 * Each Target among the boards of --board, or else among those on offer, with
 * the main ones first. The names of the others go to @unreached.
 */
GPtrArray *targets_choose(const Change *change, const ReviewOptions *options,
                          GPtrArray *scenarios, GPtrArray *unreached,
                          GError **error);

/* Each Target among the boards that are only there for scenarios. */
GPtrArray *targets_irregular(const Change *change, GError **error);

/* The family whose driver a board needs. It is an error if there is none. */
const Family *targets_family(const char *board, GError **error);

#endif
