/*
 * The changed lines that no experiment ran
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/unrun.h"

#include "cli/review/idle.h"

#define REMOVED_TEXT "(what was removed after this line)"

/* One changed file. The last two are NULL unless it is a driver's. */
typedef struct Search {
    const char *path;
    const Coverage *coverage;
    GPtrArray *outlines;
    const Outline *outline;
} Search;

static void line_free(void *data)
{
    UnrunLine *line = data;

    g_free(line->text);
    g_free(line);
}

static int compare_lines(const void *a, const void *b)
{
    const UnrunLine *one = *(UnrunLine *const *)a;
    const UnrunLine *other = *(UnrunLine *const *)b;
    int order = strcmp(one->path, other->path);

    return order ? order : (int)one->number - (int)other->number;
}

static void add_line(Unrun *unrun, const char *path, guint number,
                     const char *text)
{
    const UnrunLine line = { path, number, g_strstrip(printable(text, -1)) };

    g_ptr_array_add(unrun->lines, g_memdup2(&line, sizeof(line)));
}

/* Whether an idle definition has both of these lines. */
static gboolean is_idle(const Search *search, guint first, guint last)
{
    const Definition *definition =
        search->outline ? outline_find(search->outline, first) : NULL;

    return definition && last <= definition->last &&
           idle_is(definition, search->outlines, search->coverage);
}

static gboolean is_unrun(const Search *search, guint number)
{
    return coverage_missed(search->coverage, search->path, number) ||
           (is_idle(search, number, number) &&
            outline_has_code(search->outline, number));
}

static gboolean add_lines(Unrun *unrun, const Patched *patched,
                          const Search *search, GError **error)
{
    g_autoptr(GArray) changed = patched_lines(patched, search->path, error);
    g_autoptr(GArray) gaps =
        changed ? patched_gaps(patched, search->path, error) : NULL;
    g_autofree char *file = patched_file(patched, search->path);
    g_autofree char *source = read_note(file, NULL);
    g_autoptr(GPtrArray) code = split_lines(source);

    if (!gaps) {
        return FALSE;
    }
    for (guint i = 0; i < changed->len; i++) {
        guint number = g_array_index(changed, guint, i);

        if (number <= code->len && is_unrun(search, number)) {
            add_line(unrun, search->path, number, code->pdata[number - 1]);
        }
    }
    for (guint i = 0; i < gaps->len; i++) {
        guint number = g_array_index(gaps, guint, i);

        if (is_idle(search, number, number + 1)) {
            add_line(unrun, search->path, number, REMOVED_TEXT);
        }
    }
    return TRUE;
}

static Search search_for(const char *path, const Coverage *coverage,
                         GHashTable *drivers)
{
    const Family *family = family_of_source(path);
    Search search = { .path = path, .coverage = coverage };

    search.outlines =
        family ? g_hash_table_lookup(drivers, family->driver) : NULL;
    for (guint i = 0; search.outlines && i < search.outlines->len; i++) {
        const Outline *outline = search.outlines->pdata[i];

        if (g_str_equal(outline->path, path)) {
            search.outline = outline;
        }
    }
    return search;
}

Unrun *unrun_find(const Patched *patched, const Coverage *coverage,
                  GHashTable *drivers, GError **error)
{
    g_autoptr(Unrun) unrun = g_new0(Unrun, 1);

    unrun->lines = g_ptr_array_new_with_free_func(line_free);
    unrun->unmeasured = strings_new();
    for (guint i = 0; i < patched->paths->len; i++) {
        const char *path = patched->paths->pdata[i];
        const Search search = search_for(path, coverage, drivers);

        if (search.outline || coverage_has(coverage, path)) {
            unrun->measured++;
            if (!add_lines(unrun, patched, &search, error)) {
                return NULL;
            }
        } else if (g_str_has_suffix(path, ".c")) {
            strings_add(unrun->unmeasured, "%s", path);
        }
    }
    g_ptr_array_sort(unrun->lines, compare_lines);
    return g_steal_pointer(&unrun);
}

void unrun_free(Unrun *unrun)
{
    g_ptr_array_unref(unrun->lines);
    g_ptr_array_unref(unrun->unmeasured);
    g_free(unrun);
}
