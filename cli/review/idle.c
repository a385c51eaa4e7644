/*
 * The parts of a driver that nothing which ran refers to
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/idle.h"

GPtrArray *idle_read_driver(const Kernel *kernel)
{
    g_autofree char *folder =
        g_build_filename(kernel->driver_build, "source", NULL);
    g_autoptr(GPtrArray) names = list_folder(folder);
    GPtrArray *outlines = g_ptr_array_new_with_free_func(outline_free);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path =
            g_build_filename(kernel->driver->folder, names->pdata[i], NULL);
        g_autofree char *text = read_note(folder, names->pdata[i]);

        if (text && driver_owns(kernel->driver, path)) {
            g_ptr_array_add(outlines, outline_new(path, text));
        }
    }
    return outlines;
}

/* Adds to @found the users that it lacks. Returns whether there is any user. */
static gboolean add_users(GPtrArray *found, const Definition *used,
                          GPtrArray *outlines)
{
    gboolean any = FALSE;

    for (guint i = 0; i < outlines->len; i++) {
        GPtrArray *definitions = ((Outline *)outlines->pdata[i])->definitions;

        for (guint j = 0; j < definitions->len; j++) {
            Definition *user = definitions->pdata[j];

            if (!definition_uses(user, used)) {
                continue;
            }
            any = TRUE;
            if (!g_ptr_array_find(found, user, NULL)) {
                g_ptr_array_add(found, user);
            }
        }
    }
    return any;
}

gboolean idle_is(const Definition *definition, GPtrArray *outlines,
                 const Coverage *coverage)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    g_ptr_array_add(found, (void *)definition);
    for (guint i = 0; i < found->len; i++) {
        const Definition *next = found->pdata[i];
        Tally tally = coverage_tally(coverage, next->outline->path, next->first,
                                     next->last);

        if (tally.ran) {
            return FALSE;
        }
        /* A function that was not compiled is judged by its callers. */
        if (!(next->is_function && tally.lines) &&
            !add_users(found, next, outlines)) {
            return FALSE;
        }
    }
    return TRUE;
}
