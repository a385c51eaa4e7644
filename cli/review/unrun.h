/*
 * The changed lines that no experiment ran
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_REVIEW_UNRUN_H
#define CLI_REVIEW_UNRUN_H

#include "cli/build/patch.h"
#include "cli/check/coverage.h"

typedef struct UnrunLine {
    const char *path;
    guint number;
    char *text;
} UnrunLine;

typedef struct Unrun {
    /* Each UnrunLine. */
    GPtrArray *lines;
    /* How many of the changed files were measured, and the other C files. */
    guint measured;
    GPtrArray *unmeasured;
} Unrun;

/*
 * @drivers has the result of idle_read_driver() for each Driver in @coverage.
 * @patched must outlast the result.
 */
Unrun *unrun_find(const Patched *patched, const Coverage *coverage,
                  GHashTable *drivers, GError **error);
void unrun_free(Unrun *unrun);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unrun, unrun_free)

#endif
