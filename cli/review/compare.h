/*
 * What differs between the facts of two runs, and what that means
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_REVIEW_COMPARE_H
#define CLI_REVIEW_COMPARE_H

#include "cli/review/facts.h"

/* The gravest comes first. */
typedef enum Effect {
    EFFECT_REGRESSION,
    EFFECT_FIX,
    EFFECT_ADDITION,
    EFFECT_DIFFERENCE,
    EFFECTS,
} Effect;

/* Its strings belong to the facts. A value is NULL on a side that lacks it. */
typedef struct Delta {
    Effect effect;
    FactKind kind;
    const char *key;
    const char *before;
    const char *after;
} Delta;

/* Each Delta. docs/review.md states the rules. */
GArray *compare_facts(const Facts *before, const Facts *after);

/*
 * A driver that takes its part for another is right there only by luck. If both
 * sides do, this turns the broken checks and requests among @deltas into
 * differences. Files, counts and failures stay broken.
 */
void compare_excuse_luck(const Facts *before, const Facts *after,
                         GArray *deltas);

#endif
