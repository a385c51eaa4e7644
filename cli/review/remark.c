/*
 * One difference, with every experiment that showed it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/remark.h"

#include "cli/base/child.h"

const char *const remark_headings[EFFECTS] = {
    [EFFECT_REGRESSION] = "Broken",
    [EFFECT_FIX] = "Fixed",
    [EFFECT_ADDITION] = "Added",
    [EFFECT_DIFFERENCE] = "Different",
};

const char *const remark_names[EFFECTS] = {
    [EFFECT_REGRESSION] = "regressions",
    [EFFECT_FIX] = "fixes",
    [EFFECT_ADDITION] = "additions",
    [EFFECT_DIFFERENCE] = "differences",
};

static void remark_free(void *data)
{
    Remark *remark = data;

    g_free(remark->diff);
    g_ptr_array_unref(remark->experiments);
    g_free(remark);
}

void remarks_init(Remarks *remarks)
{
    for (int effect = 0; effect < EFFECTS; effect++) {
        remarks->of[effect] = g_ptr_array_new_with_free_func(remark_free);
    }
    remarks->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void remarks_clear(Remarks *remarks)
{
    for (int effect = 0; effect < EFFECTS; effect++) {
        g_ptr_array_unref(remarks->of[effect]);
    }
    g_hash_table_unref(remarks->by_name);
}

static gboolean write_side(const LockedFolder *place, const char *name,
                           const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(place->path, name, NULL);

    return write_file(path, text ? text : "", -1, error);
}

static char *diff_sides(const Delta *delta, GError **error)
{
    /* diff's status 1 only says that the files differ. */
    const char *argv[] = { "sh", "-c", "diff -U2 a b; [ $? -lt 2 ]", NULL };
    g_autoptr(LockedFolder) place = cache_scratch(error);
    g_autoptr(GBytes) output = NULL;
    g_autofree char *text = NULL;

    if (!place || !write_side(place, "a", delta->before, error) ||
        !write_side(place, "b", delta->after, error) ||
        !(output = child_output(place->path, argv, NULL, error))) {
        return NULL;
    }
    text = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    return text_erase(text ? text : "",
                      "\\A--- .*\n\\+\\+\\+ .*\n@@.*\n|(?<=\n@@).*");
}

gboolean remarks_add(Remarks *remarks, Experiment *experiment, GError **error)
{
    for (guint i = 0; i < experiment->deltas->len; i++) {
        const Delta *delta = &g_array_index(experiment->deltas, Delta, i);
        g_autofree char *name =
            g_strdup_printf("%d %d %s", delta->effect, delta->kind, delta->key);
        Remark *remark = g_hash_table_lookup(remarks->by_name, name);

        if (remark) {
            g_ptr_array_add(remark->experiments, experiment);
            continue;
        }
        remark = g_new(Remark, 1);
        *remark = (Remark){ *delta, NULL, g_ptr_array_new() };
        g_ptr_array_add(remark->experiments, experiment);
        g_ptr_array_add(remarks->of[delta->effect], remark);
        g_hash_table_insert(remarks->by_name, g_steal_pointer(&name), remark);
        if (delta->kind == FACT_ACCESSES &&
            !(remark->diff = diff_sides(delta, error))) {
            return FALSE;
        }
    }
    return TRUE;
}

char *remark_title(const Delta *delta)
{
    return g_strconcat(delta->kind == FACT_ACCESSES   ? "register accesses: "
                       : delta->kind == FACT_OPEN_BUG ? "the open bug "
                                                      : "",
                       delta->key, NULL);
}

static void add_value(GString *text, const char *label, const char *value,
                      const char *absent)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(value ? value : absent));
    g_autoptr(GString) indented = g_string_new(trimmed);

    g_string_replace(indented, "\n", "\n        ", 0);
    g_string_append_printf(text, "%-7s %s\n", label, indented->str);
}

char *remark_values(const Remark *remark)
{
    const Delta *delta = &remark->delta;
    gboolean is_fault =
        delta->kind == FACT_TROUBLE || delta->kind == FACT_OPEN_BUG;
    GString *text = g_string_new(remark->diff);

    if (remark->diff) {
        return g_string_free(text, FALSE);
    }
    if (delta->before || !(is_fault || delta->effect == EFFECT_ADDITION)) {
        add_value(text, "before:", delta->before, "(absent)");
    }
    if (delta->after || !is_fault) {
        add_value(text, "after:", delta->after, "(absent)");
    }
    return g_string_free(text, FALSE);
}

char *remark_places(const Remark *remark, guint limit)
{
    GPtrArray *experiments = remark->experiments;
    GString *text = g_string_new(NULL);
    const char *last = NULL;

    for (guint i = 0; i < MIN(experiments->len, limit); i++) {
        const Experiment *experiment = experiments->pdata[i];

        if (g_strcmp0(last, experiment->name) == 0) {
            g_string_append(text, ", ");
        } else {
            g_string_append_printf(text, "%s%s on ", last ? "; " : "",
                                   experiment->name);
        }
        g_string_append(text, experiment_board(experiment));
        last = experiment->name;
    }
    if (experiments->len > limit) {
        g_string_append_printf(text, ", and %u more", experiments->len - limit);
    }
    return g_string_free(text, FALSE);
}

char *remark_rerun(const Remark *remark)
{
    const Experiment *first = remark->experiments->pdata[0];
    g_autofree char *command = experiment_rerun(first, &remark->delta);
    /* facts_add() numbers the facts that share a key. */
    g_autofree char *key = text_erase(remark->delta.key, " \\(\\d+\\)$");
    g_autofree char *quoted = g_shell_quote(key);

    /* The survey prints hundreds of facts. */
    return first->observe == observe_survey && remark->delta.kind <= FACT_DETAIL
               ? g_strdup_printf("%s | grep -F -- %s", command, quoted)
               : g_steal_pointer(&command);
}
