/*
 * What one run of a guest showed, in a form that can be compared
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_REVIEW_FACTS_H
#define CLI_REVIEW_FACTS_H

#include "cli/base/base.h"

/* The first four are the survey's, and docs/survey.md describes them. */
typedef enum FactKind {
    FACT_INTERFACE,
    FACT_COUNT,
    FACT_CHECK,
    FACT_DETAIL,
    /* The register accesses of one phase, a line each. */
    FACT_ACCESSES,
    /* A kernel report or a failed check. Its value is only for reading. */
    FACT_TROUBLE,
    FACT_OPEN_BUG,
    FACT_KINDS,
} FactKind;

/* The value of a check that holds. */
#define FACT_OK "ok"

extern const char *const fact_kind_names[FACT_KINDS];

typedef struct Fact {
    FactKind kind;
    char *key;
    char *value;
} Fact;

typedef enum Extent {
    EXTENT_WHOLE,
    /* The work ended early. */
    EXTENT_PART,
    /* It was skipped. */
    EXTENT_NONE,
} Extent;

typedef struct Facts {
    /* Each Fact, in the order seen. */
    GPtrArray *list;
    GHashTable *by_key[FACT_KINDS];
    /* The PMUs, fields and named events that a survey found on offer. */
    GPtrArray *items;
    /* The functions in which its failed loads crashed or warned. */
    GPtrArray *culprits;
    Extent extent;
    /* Why it is not whole. */
    char *why;
    /* How far the work came, in units of its own; a survey's are its facts. */
    guint64 progress;
    double seconds;
} Facts;

Facts *facts_new(void);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* A key that is taken gets a number, so no fact hides another. */
void facts_add(Facts *facts, FactKind kind, const char *key, const char *value);
/* The value, or NULL. */
const char *facts_get(const Facts *facts, FactKind kind, const char *key);
void facts_cut_short(Facts *facts, Extent extent, const char *why);

#endif
