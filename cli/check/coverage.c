/*
 * Line coverage of the drivers and of perf, from gcov
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/check/coverage.h"

#include <json-glib/json-glib.h>
#include <unistd.h>

#include "cli/base/child.h"
#include "cli/base/output.h"

typedef struct Line {
    guint64 count;
    gboolean is_code;
    /* In a function that matches its driver's focus. */
    gboolean in_focus;
} Line;

struct Coverage {
    /* A path in the kernel tree to a GArray of Line, indexed by number. */
    GTree *files;
};

static int compare_paths(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

static void lines_free(void *lines)
{
    g_array_unref(lines);
}

Coverage *coverage_new(void)
{
    Coverage *coverage = g_new(Coverage, 1);

    coverage->files = g_tree_new_full(compare_paths, NULL, g_free, lines_free);
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    g_tree_unref(coverage->files);
    g_free(coverage);
}

/*
 * The path in the kernel tree of what gcov calls @file, or NULL if it is not
 * measured. Of perf, a header is not: only some of its users are instrumented.
 */
static char *find_source(const Driver *driver, JsonObject *object,
                         const char *file)
{
    static const char view[] = "/src/tools/";
    g_autofree char *whole = g_canonicalize_filename(
        file,
        json_object_get_string_member(object, "current_working_directory"));
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *path = g_build_filename(driver->folder, name, NULL);
    const char *tools = g_strrstr(whole, view);

    if (g_str_has_prefix(json_object_get_string_member(object, "data_file"),
                         "perf-")) {
        return tools && g_str_has_suffix(file, ".c")
                   ? g_strconcat("tools/", tools + strlen(view), NULL)
                   : NULL;
    }
    return driver_owns(driver, path) ? g_steal_pointer(&path) : NULL;
}

static void add_file(Coverage *coverage, const Driver *driver,
                     JsonObject *object, JsonObject *file)
{
    g_autofree char *path = find_source(
        driver, object, json_object_get_string_member(file, "file"));
    g_autoptr(GRegex) focus = path && driver->focus && driver_owns(driver, path)
                                  ? g_regex_new(driver->focus, 0, 0, NULL)
                                  : NULL;
    JsonArray *records = json_object_get_array_member(file, "lines");
    GArray *lines;

    if (!path) {
        return;
    }
    lines = g_tree_lookup(coverage->files, path);
    if (!lines) {
        lines = g_array_new(FALSE, TRUE, sizeof(Line));
        g_tree_insert(coverage->files, g_steal_pointer(&path), lines);
    }
    for (guint i = 0; i < json_array_get_length(records); i++) {
        JsonObject *record = json_array_get_object_element(records, i);
        guint number = json_object_get_int_member(record, "line_number");
        const char *function = json_object_get_string_member_with_default(
            record, "function_name", "");
        Line *line;

        g_array_set_size(lines, MAX(lines->len, number + 1));
        line = &g_array_index(lines, Line, number);
        line->count += MAX(json_object_get_int_member(record, "count"), 0);
        line->is_code = TRUE;
        line->in_focus |= focus && g_regex_match(focus, function, 0, NULL);
    }
}

/* gcov prints a line of JSON for each object. */
static gboolean add_object(Coverage *coverage, const Driver *driver,
                           const char *json, GError **error)
{
    g_autoptr(JsonNode) root = json_from_string(json, error);
    JsonArray *files;

    if (!root) {
        return FALSE;
    }
    files = json_object_get_array_member(json_node_get_object(root), "files");
    for (guint i = 0; i < json_array_get_length(files); i++) {
        add_file(coverage, driver, json_node_get_object(root),
                 json_array_get_object_element(files, i));
    }
    return TRUE;
}

/* Puts the compiler's notes beside the counters, and names them in @argv. */
static gboolean link_notes(const char *build, const LockedFolder *scratch,
                           GPtrArray *argv, GError **error)
{
    g_autoptr(GPtrArray) names = list_folder(build);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *from = g_build_filename(build, names->pdata[i], NULL);
        g_autofree char *to =
            g_build_filename(scratch->path, names->pdata[i], NULL);

        if (!g_str_has_suffix(from, ".gcno")) {
            continue;
        }
        if (symlink(from, to) < 0) {
            return fail_errno(error, "cannot create %s", to);
        }
        strings_add(argv, "%s", (char *)names->pdata[i]);
    }
    return TRUE;
}

gboolean coverage_add(Coverage *coverage, const Bench *bench,
                      const Outcome *outcome, GError **error)
{
    const Kernel *kernel = bench->kernel;
    g_autoptr(LockedFolder) scratch = NULL;
    g_autoptr(GPtrArray) argv = strings_new();
    g_autoptr(GPtrArray) objects = NULL;
    g_autoptr(GBytes) output = NULL;
    g_autofree char *text = NULL;

    if (!kernel->driver_build) {
        return TRUE;
    }
    scratch = cache_scratch(error);
    strings_add(argv, "%sgcov", bench->board->arch->tool_prefix);
    g_ptr_array_extend_and_steal(argv, split_words("--json-format --stdout"));
    if (!scratch || !outcome_write_counters(outcome, scratch->path, error) ||
        !link_notes(kernel->driver_build, scratch, argv, error) ||
        (bench->perf->build &&
         !link_notes(bench->perf->build, scratch, argv, error))) {
        return FALSE;
    }
    output = child_output(scratch->path, (const char *const *)argv->pdata, NULL,
                          error);
    if (!output) {
        g_prefix_error(error, "cannot read the coverage: ");
        return FALSE;
    }
    text = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    objects = split_lines(text);
    for (guint i = 0; i < objects->len; i++) {
        if (!add_object(coverage, kernel->driver, objects->pdata[i], error)) {
            return FALSE;
        }
    }
    return TRUE;
}

gboolean coverage_has(const Coverage *coverage, const char *path)
{
    return g_tree_lookup(coverage->files, path) != NULL;
}

static Tally tally_range(GArray *lines, guint first, guint last,
                         gboolean focus_only)
{
    Tally total = { 0 };

    for (guint i = first; lines && i < lines->len && i <= last; i++) {
        const Line *line = &g_array_index(lines, Line, i);

        if (line->is_code && (line->in_focus || !focus_only)) {
            total.lines++;
            total.ran += line->count > 0;
        }
    }
    return total;
}

static Tally tally(GArray *lines, gboolean focus_only)
{
    return tally_range(lines, 0, lines->len, focus_only);
}

Tally coverage_tally(const Coverage *coverage, const char *path, guint first,
                     guint last)
{
    return tally_range(g_tree_lookup(coverage->files, path), first, last,
                       FALSE);
}

gboolean coverage_missed(const Coverage *coverage, const char *path,
                         guint number)
{
    Tally total = coverage_tally(coverage, path, number, number);

    return total.ran < total.lines;
}

static void add_tally(GString *text, Tally total, const char *path,
                      const char *part)
{
    if (total.lines) {
        g_string_append_printf(text, "%5.1f%% %4u of %4u lines  %s%s\n",
                               100.0 * total.ran / total.lines, total.ran,
                               total.lines, path, part);
    }
}

static gboolean add_changes(GString *text, const Coverage *coverage,
                            const Patched *patched, const char *path,
                            GError **error)
{
    g_autoptr(GArray) changed = patched_lines(patched, path, error);
    g_autofree char *file = patched_file(patched, path);
    g_autofree char *source = read_note(file, NULL);
    g_auto(GStrv) code = g_strsplit(source ? source : "", "\n", -1);
    guint counted = 0, missed = 0;

    if (!changed) {
        return FALSE;
    }
    if (!coverage_has(coverage, path)) {
        g_string_append_printf(text, "%s: changed, but not measured\n", path);
        return TRUE;
    }
    for (guint i = 0; i < changed->len; i++) {
        guint number = g_array_index(changed, guint, i);

        counted += coverage_tally(coverage, path, number, number).lines;
        if (number <= g_strv_length(code) &&
            coverage_missed(coverage, path, number)) {
            g_string_append_printf(text, "%s:%u: changed, never ran: %s\n",
                                   path, number, g_strstrip(code[number - 1]));
            missed++;
        }
    }
    if (!counted) {
        g_string_append_printf(text, "%s: no changed line can be counted\n",
                               path);
    } else if (!missed) {
        g_string_append_printf(text, "%s: every changed line of code ran\n",
                               path);
    }
    return TRUE;
}

char *coverage_summarize(const Coverage *coverage, const Patched *patched,
                         GError **error)
{
    g_autoptr(GString) text = g_string_new("line coverage:\n");

    for (GTreeNode *node = g_tree_node_first(coverage->files); node;
         node = g_tree_node_next(node)) {
        GArray *lines = g_tree_node_value(node);

        add_tally(text, tally(lines, FALSE), g_tree_node_key(node), "");
        add_tally(text, tally(lines, TRUE), g_tree_node_key(node),
                  ", functions for the modelled units");
    }
    for (guint i = 0; patched && i < patched->paths->len; i++) {
        if (!add_changes(text, coverage, patched, patched->paths->pdata[i],
                         error)) {
            return NULL;
        }
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

gboolean coverage_write_lcov(const Coverage *coverage, const char *path,
                             GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (GTreeNode *node = g_tree_node_first(coverage->files); node;
         node = g_tree_node_next(node)) {
        GArray *lines = g_tree_node_value(node);
        Tally total = tally(lines, FALSE);

        g_string_append_printf(text, "TN:\nSF:%s\n",
                               (char *)g_tree_node_key(node));
        for (guint i = 0; i < lines->len; i++) {
            const Line *line = &g_array_index(lines, Line, i);

            if (line->is_code) {
                g_string_append_printf(text, "DA:%u,%lu\n", i, line->count);
            }
        }
        g_string_append_printf(text, "LF:%u\nLH:%u\nend_of_record\n",
                               total.lines, total.ran);
    }
    return output_write(path, text->str, error);
}
