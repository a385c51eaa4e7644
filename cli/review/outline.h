/*
 * A C file as definitions that name one another
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * This relies on the kernel's coding style, and is no parser of C.
 */

#ifndef CLI_REVIEW_OUTLINE_H
#define CLI_REVIEW_OUTLINE_H

#include "cli/base/base.h"

/* A macro, type, variable or function. */
typedef struct Definition {
    /* What others call it. An enum goes by each of its words. */
    GPtrArray *names;
    /* The set of the words in its code. */
    GHashTable *words;
    /* Its lines, which count from 1. */
    guint first;
    guint last;
    gboolean is_function;
    const struct Outline *outline;
} Definition;

typedef struct Outline {
    char *path;
    /* Each line without its comments and outer blanks. */
    GPtrArray *code;
    GPtrArray *definitions;
} Outline;

Outline *outline_new(const char *path, const char *text);
void outline_free(void *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* The definition that has that line, or NULL. */
const Definition *outline_find(const Outline *outline, guint number);
/* Whether that line has more than comments and blanks. */
gboolean outline_has_code(const Outline *outline, guint number);

/* Whether @user names @used, and is not just a declaration of it. */
gboolean definition_uses(const Definition *user, const Definition *used);

#endif
