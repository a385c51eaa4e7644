/*
 * Patches, applied to private copies of the files they touch
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_BUILD_PATCH_H
#define CLI_BUILD_PATCH_H

#include "cli/cache/cache.h"
#include "cli/config/options.h"

typedef struct Patched {
    /* The paths that the patches change, create or delete, in order. */
    GPtrArray *paths;
    /* What was applied, in order: each mail's subject, or the file's name. */
    GPtrArray *subjects;
    /* The changed files before and after, in a/ and b/, if they exist. */
    LockedFolder *stage;
    /* What patched_lines() and patched_gaps() have found. */
    GHashTable *lines;
} Patched;

/*
 * Applies each PatchFile in turn. @tree is only read. A file's first use reads
 * it, says what it applies, and keeps those mails in its "diffs".
 */
Patched *patched_new(const char *tree, GPtrArray *files, GError **error);
void patched_free(Patched *patched);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patched, patched_free)

/* Where the patched copy of @path is, or NULL. @patched may be NULL. */
char *patched_file(const Patched *patched, const char *path);

/* The numbers of the lines of the patched @path that are new, as guint. */
GArray *patched_lines(const Patched *patched, const char *path, GError **error);
/* Those after which it has only lost lines. */
GArray *patched_gaps(const Patched *patched, const char *path, GError **error);

#endif
