/*
 * The drivers' line coverage, from the kernel's gcov
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_CHECK_COVERAGE_H
#define CLI_CHECK_COVERAGE_H

#include "cli/vm/task.h"

typedef struct Coverage Coverage;

/* Some lines of code, and how many of those ran. */
typedef struct Tally {
    guint lines;
    guint ran;
} Tally;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Adds the counters that a guest of @bench sent. */
gboolean coverage_add(Coverage *coverage, const Bench *bench,
                      const Outcome *outcome, GError **error);

/* Whether any line of this path in the kernel tree was measured. */
gboolean coverage_has(const Coverage *coverage, const char *path);
/* Whether that line is code which never ran. */
gboolean coverage_missed(const Coverage *coverage, const char *path,
                         guint number);

/* Of the lines from @first to @last. */
Tally coverage_tally(const Coverage *coverage, const char *path, guint first,
                     guint last);

/* A summary, and the lines that @patched changed and nothing ran. */
char *coverage_summarize(const Coverage *coverage, const Patched *patched,
                         GError **error);

gboolean coverage_write_lcov(const Coverage *coverage, const char *path,
                             GError **error);

#endif
