/*
 * Finding and reading board files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/config/board.h"

#include "cli/config/family.h"

#define SUFFIX ".board"
#define BASE_DEPTH_LIMIT 8

static char *name_of(const char *path)
{
    char *name = g_path_get_basename(path);

    if (g_str_has_suffix(name, SUFFIX)) {
        name[strlen(name) - strlen(SUFFIX)] = '\0';
    }
    return name;
}

static GPtrArray *names_in(const char *folder)
{
    g_autoptr(GPtrArray) paths = families_files(folder, SUFFIX);
    GPtrArray *names = strings_new();

    for (guint i = 0; i < paths->len; i++) {
        g_ptr_array_add(names, name_of(paths->pdata[i]));
    }
    strings_sort(names);
    return names;
}

GPtrArray *board_names(void)
{
    return names_in("boards");
}

GPtrArray *board_irregular_names(void)
{
    return names_in("scenarios");
}

/* A board that only a scenario needs lies beside it, and is not listed. */
static char *find_shipped(const char *name)
{
    static const char *const folders[] = { "boards", "scenarios", "bugs" };

    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(GPtrArray) paths = families_files(folders[i], SUFFIX);

        for (guint j = 0; j < paths->len; j++) {
            g_autofree char *found = name_of(paths->pdata[j]);

            if (g_ascii_strcasecmp(found, name) == 0) {
                return g_strdup(paths->pdata[j]);
            }
        }
    }
    return NULL;
}

gboolean board_is_shipped(const char *name)
{
    g_autofree char *path = find_shipped(name);

    return path != NULL;
}

static char *find_board(const char *name, const char *folder, GError **error)
{
    g_autofree char *path = find_shipped(name);

    if (!path) {
        path = folder && !g_path_is_absolute(name)
                   ? g_build_filename(folder, name, NULL)
                   : g_strdup(name);
        if (!strchr(name, '/') && !g_file_test(path, G_FILE_TEST_EXISTS)) {
            fail(error, "no board is called '%s'; see `pmulab boards`", name);
            return NULL;
        }
    }
    return g_steal_pointer(&path);
}

static void entry_free(void *entry)
{
    g_strfreev(entry);
}

/*
 * Returns { group, key, value, origin } for each setting. GKeyFile is given one
 * line at a time, because it does not say where in a file anything is.
 */
static GPtrArray *read_entries(const char *text, const char *path,
                               GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *group = NULL;
    guint groups = 0;

    for (guint i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        g_autofree char *origin = g_strdup_printf("%s:%u", path, i + 1);
        g_autofree char *framed =
            g_strconcat(*line == '[' ? "" : "[g]\n", line, NULL);
        g_autoptr(GKeyFile) file = g_key_file_new();
        g_autofree char *name = NULL;
        g_auto(GStrv) keys = NULL;
        char *entry[5] = { NULL };

        if (!*line || *line == '#' || *line == ';') {
            continue;
        }
        if (!g_key_file_load_from_data(file, framed, -1,
                                       G_KEY_FILE_KEEP_TRANSLATIONS, NULL) ||
            (*line != '[' && !group)) {
            fail(error, "%s: expected %s", origin,
                 group ? "[GROUP] or KEY=VALUE" : "[board]");
            return NULL;
        }
        if (*line == '[') {
            g_free(group);
            group = g_strstrip(g_key_file_get_start_group(file));
            if (++groups > BOARD_GROUP_LIMIT) {
                fail(error, "%s: more than %d groups", origin,
                     BOARD_GROUP_LIMIT);
                return NULL;
            }
            continue;
        }
        keys = g_key_file_get_keys(file, "g", NULL, NULL);
        name = g_strjoin(".", group, keys[0], NULL);
        if (!keys[0] || !g_hash_table_add(seen, g_ascii_strdown(name, -1))) {
            fail(error, "%s: %s is set twice", origin, name);
            return NULL;
        }
        entry[0] = g_strdup(group);
        entry[1] = g_strdup(keys[0]);
        entry[2] = g_key_file_get_value(file, "g", keys[0], NULL);
        entry[3] = g_steal_pointer(&origin);
        g_ptr_array_add(entries, g_memdup2(entry, sizeof(entry)));
    }
    return g_steal_pointer(&entries);
}

static char **find_entry(GPtrArray *entries, const char *key)
{
    for (guint i = 0; i < entries->len; i++) {
        char **entry = entries->pdata[i];

        if (g_ascii_strcasecmp(entry[0], "board") == 0 &&
            g_ascii_strcasecmp(entry[1], key) == 0) {
            return entry;
        }
    }
    return NULL;
}

static gboolean merge(Board *board, const char *text, const char *path,
                      int depth, GError **error)
{
    g_autoptr(GPtrArray) entries = read_entries(text, path, error);
    char **format = entries ? find_entry(entries, "format") : NULL;
    char **base = entries ? find_entry(entries, "base") : NULL;

    if (!entries) {
        return FALSE;
    }
    if (!format) {
        return fail(error, "%s:1: [board] needs format=1", path);
    }
    if (!g_str_equal(format[2], "1")) {
        return fail(error, "%s: format '%s' is unknown; this pmulab reads 1",
                    format[3], format[2]);
    }
    if (base) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *base_path = NULL;
        g_autofree char *base_text = NULL;

        if (depth == BASE_DEPTH_LIMIT) {
            return fail(error, "%s: board.base goes more than %d deep", base[3],
                        BASE_DEPTH_LIMIT);
        }
        if (!(base_path = find_board(base[2], folder, error)) ||
            !(base_text = read_text(base_path, BOARD_SIZE_LIMIT, error))) {
            g_prefix_error(error, "%s: board.base: ", base[3]);
            return FALSE;
        }
        if (!merge(board, base_text, base_path, depth + 1, error)) {
            return FALSE;
        }
    }
    for (guint i = 0; i < entries->len; i++) {
        char **entry = entries->pdata[i];

        if (!board_store(board, entry[0], entry[1], entry[2], entry[3],
                         error)) {
            return FALSE;
        }
    }
    return TRUE;
}

Board *board_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(Board) board = g_new0(Board, 1);

    board->name = name_of(path);
    board->file = g_key_file_new();
    board->origins =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return merge(board, text, path, 0, error) ? g_steal_pointer(&board) : NULL;
}

Board *board_load(const char *name, GError **error)
{
    g_autofree char *path = find_board(name, NULL, error);
    g_autofree char *text =
        path ? read_text(path, BOARD_SIZE_LIMIT, error) : NULL;

    return text ? board_parse(text, path, error) : NULL;
}
