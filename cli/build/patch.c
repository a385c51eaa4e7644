/*
 * Patches, applied to private copies of the files they touch
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/build/patch.h"

#include "cli/base/child.h"
#include "cli/build/diff.h"
#include "cli/build/mailbox.h"
#include "cli/build/patch-text.h"
#include "cli/build/series.h"

/* Copies @path from the tree to both sides of the stage, once. */
static gboolean stage_path(Patched *patched, const char *tree, const char *path,
                           GError **error)
{
    g_autofree char *canonical = g_canonicalize_filename(path, "/tree");
    g_autofree char *original = g_build_filename(tree, path, NULL);
    g_autofree char *content = NULL;
    struct stat info;
    gsize length;

    if (!g_str_has_prefix(canonical, "/tree/") ||
        !g_str_equal(canonical + strlen("/tree/"), path) ||
        strchr(path, '\n')) {
        return fail(error, "%s is not a path inside the kernel tree", path);
    }
    if (strings_contain(patched->paths, path)) {
        return TRUE;
    }
    g_ptr_array_add(patched->paths, g_strdup(path));
    if (stat(original, &info) < 0) {
        return TRUE;
    }
    if (!g_file_get_contents(original, &content, &length, error)) {
        return FALSE;
    }
    for (const char *side = "ab"; *side; side++) {
        g_autofree char *copy =
            g_strdup_printf("%s/%c/%s", patched->stage->path, *side, path);
        g_autofree char *folder = g_path_get_dirname(copy);

        if (!make_folder(folder, error) ||
            !write_file(copy, content, (gssize)length, error)) {
            return FALSE;
        }
        chmod(copy, (info.st_mode & 0777) | S_IWUSR);
    }
    return TRUE;
}

static gboolean apply_diff(Patched *patched, const char *tree, const Diff *diff,
                           GError **error)
{
    g_autofree char *after = g_build_filename(patched->stage->path, "b", NULL);
    g_autoptr(GPtrArray) paths = diff_paths(diff, patched->stage->path, error);

    if (!paths) {
        return FALSE;
    }
    for (guint i = 0; i < paths->len; i++) {
        if (!stage_path(patched, tree, paths->pdata[i], error)) {
            return FALSE;
        }
    }
    return make_folder(after, error) && diff_apply(diff, after, error);
}

static gboolean apply_file(Patched *patched, const char *tree,
                           const PatchFile *file, gboolean aloud,
                           GError **error)
{
    guint count = file->diffs->len;

    for (guint i = 0; i < count; i++) {
        const Mail *mail =
            file->diffs->pdata[file->reverse ? count - 1 - i : i];
        const char *name = mail->subject ? mail->subject : mail->file;
        const Diff diff = diff_for_tree(mail->diff, file->reverse, tree);

        if (!apply_diff(patched, tree, &diff, error)) {
            g_prefix_error(error, "%s %s: ", name,
                           file->reverse ? "cannot be reverted"
                                         : "does not apply");
            if (mail->subject) {
                g_prefix_error(error, "%s: ", mail->file);
            }
            return FALSE;
        }
        if (aloud) {
            say("%s %s", file->reverse ? "reverted" : "applied", name);
        }
        strings_add(patched->subjects, file->reverse ? "Revert \"%s\"" : "%s",
                    name);
    }
    return TRUE;
}

/* Reads the files that are new, and adds them to @fresh. */
static gboolean read_files(GPtrArray *files, GPtrArray *fresh, GError **error)
{
    g_autoptr(GPtrArray) applied = g_ptr_array_new();
    g_autoptr(GPtrArray) reverted = g_ptr_array_new();

    for (guint i = 0; i < files->len; i++) {
        PatchFile *file = files->pdata[i];

        if (!file->diffs) {
            const char *name = patch_text_name(file->path);
            g_autoptr(GPtrArray) mails = mailbox_read(file->path, error);

            file->diffs = mails ? series_choose(mails, name, error) : NULL;
            g_ptr_array_add(fresh, file);
        }
        if (!file->diffs) {
            return FALSE;
        }
        g_ptr_array_extend(file->reverse ? reverted : applied, file->diffs,
                           NULL, NULL);
    }
    return series_check_whole(applied, fresh->len > 0, error) &&
           series_check_whole(reverted, fresh->len > 0, error);
}

Patched *patched_new(const char *tree, GPtrArray *files, GError **error)
{
    g_autoptr(Patched) patched = g_new0(Patched, 1);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();

    patched->paths = strings_new();
    patched->subjects = strings_new();
    patched->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)g_array_unref);
    patched->stage = cache_scratch(error);
    if (!patched->stage || !read_files(files, fresh, error)) {
        return NULL;
    }
    for (guint i = 0; i < files->len; i++) {
        const PatchFile *file = files->pdata[i];

        if (!apply_file(patched, tree, file,
                        g_ptr_array_find(fresh, file, NULL), error)) {
            return NULL;
        }
    }
    strings_sort(patched->paths);
    return g_steal_pointer(&patched);
}

void patched_free(Patched *patched)
{
    g_clear_pointer(&patched->stage, locked_folder_free);
    g_ptr_array_unref(patched->paths);
    g_ptr_array_unref(patched->subjects);
    g_hash_table_unref(patched->lines);
    g_free(patched);
}

char *patched_file(const Patched *patched, const char *path)
{
    return patched && strings_contain(patched->paths, path)
               ? g_build_filename(patched->stage->path, "b", path, NULL)
               : NULL;
}

/* @formats are options that make diff print only the numbers of lines. */
static GArray *find_lines(const Patched *patched, const char *path,
                          const char *formats, GError **error)
{
    g_autofree char *before = g_build_filename("a", path, NULL);
    g_autofree char *after = g_build_filename("b", path, NULL);
    /* diff's status 1 only says that the files differ. */
    g_autofree char *script = g_strconcat(
        "diff -N ", formats, " -- \"$0\" \"$1\"; [ $? -lt 2 ]", NULL);
    const char *argv[] = { "sh", "-c", script, before, after, NULL };
    g_autoptr(GBytes) output =
        child_output(patched->stage->path, argv, NULL, error);
    g_autoptr(GPtrArray) words = NULL;
    g_autofree char *text = NULL;
    GArray *lines;

    if (!output) {
        return NULL;
    }
    text = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    words = split_words(text);
    lines = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < words->len; i++) {
        guint line = g_ascii_strtoull(words->pdata[i], NULL, 10);

        g_array_append_val(lines, line);
    }
    return lines;
}

static GArray *recall_lines(const Patched *patched, const char *path,
                            const char *formats, GError **error)
{
    g_autofree char *key = g_strconcat(formats, path, NULL);
    GArray *lines = g_hash_table_lookup(patched->lines, key);

    if (!lines && (lines = find_lines(patched, path, formats, error))) {
        g_hash_table_insert(patched->lines, g_steal_pointer(&key), lines);
    }
    return lines ? g_array_ref(lines) : NULL;
}

GArray *patched_lines(const Patched *patched, const char *path, GError **error)
{
    return recall_lines(patched, path,
                        "--unchanged-line-format= --old-line-format= "
                        "--new-line-format='%dn '",
                        error);
}

GArray *patched_gaps(const Patched *patched, const char *path, GError **error)
{
    return recall_lines(patched, path,
                        "--unchanged-group-format= --changed-group-format= "
                        "--new-group-format= --old-group-format='%dE '",
                        error);
}
