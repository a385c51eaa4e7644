/*
 * The PMUs, fields and named events that a change adds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/novelty.h"

/* A PMU, an event, a number, which way a count is off, and which call fails. */
#define PARTICULARS " ?\\S*[_/\\d]\\S*| (less|more|once|on CPU)\\b"
#define INHERITED ", as elsewhere in the old code"

typedef struct Merger {
    Facts *merged;
    const Facts *old;
    const Facts *as_before;
    GPtrArray *new_items;
    /* The shapes of the old code's wrong checks. */
    GHashTable *old_faults;
    gboolean has_new_culprit;
} Merger;

GPtrArray *novelty_find(const Facts *old, const Facts *whole)
{
    GPtrArray *items = strings_new();

    if (old->extent == EXTENT_NONE || !old->items->len) {
        return items;
    }
    for (guint i = 0; i < whole->items->len; i++) {
        const char *item = whole->items->pdata[i];
        g_autofree char *kind = g_strndup(item, strcspn(item, "/"));

        /* A new kind stands for its files. */
        if (!strings_contain(old->items, item) &&
            !strings_contain(items, kind)) {
            strings_add(items, "%s", item);
        }
    }
    return items;
}

static gboolean names_pmu(const char *key, GPtrArray *items)
{
    g_auto(GStrv) words = g_strsplit_set(key, " :/", -1);

    for (char **word = words; *word; word++) {
        if (strings_contain(items, *word)) {
            return TRUE;
        }
    }
    return FALSE;
}

/* A field or an event is named between the slashes of PMU/TERM,TERM=VALUE/. */
static gboolean names_file(const char *key, GPtrArray *items)
{
    const char *slash = strchr(key, '/');
    g_auto(GStrv) terms = g_strsplit_set(slash ? slash : "", "/,=", -1);

    for (guint i = 0; i < items->len; i++) {
        const char *file = strrchr(items->pdata[i], '/');

        if (file && g_strv_contains((const char *const *)terms, file + 1)) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_wrong(const Fact *fact)
{
    return fact->kind == FACT_CHECK && !g_str_equal(fact->value, FACT_OK);
}

/* What it has in common with the same fault of another event. */
static char *shape_of(const Fact *check)
{
    g_autofree char *text =
        g_strconcat(" ", check->key, " ", check->value, NULL);

    return text_erase(text, PARTICULARS);
}

/*
 * A new PMU shares the driver's bugs, and a new allocation its error paths. The
 * change is not to blame for those. Nothing tells whose a leak is, so it is.
 */
static gboolean is_inherited(const Merger *merger, const Fact *check)
{
    g_autofree char *shape = shape_of(check);

    if (facts_get(merger->old, FACT_CHECK, check->key) ||
        g_regex_match_simple(merger->has_new_culprit
                                 ? ": (leak|leftover|crash|warning) \\d+$"
                                 : ": (leak|leftover) \\d+$",
                             check->key, 0, 0)) {
        return FALSE;
    }
    return g_hash_table_contains(merger->old_faults, shape);
}

static void take(const Merger *merger, const Fact *fact)
{
    if (is_wrong(fact) && is_inherited(merger, fact)) {
        g_autofree char *excused = g_strconcat(fact->value, INHERITED, NULL);

        facts_add(merger->merged, FACT_DETAIL, fact->key, excused);
    } else {
        facts_add(merger->merged, fact->kind, fact->key, fact->value);
    }
}

/* What is only about an old PMU follows from the survey's other choices. */
static gboolean is_news(const Merger *merger, const Fact *fact)
{
    const char *known = facts_get(merger->as_before, fact->kind, fact->key);

    if (fact->kind == FACT_TROUBLE) {
        return !known;
    }
    if (names_pmu(fact->key, merger->old->items) &&
        !names_pmu(fact->key, merger->new_items) &&
        !names_file(fact->key, merger->new_items)) {
        return FALSE;
    }
    if (is_wrong(fact)) {
        return !known || g_str_equal(known, FACT_OK);
    }
    return !known && (fact->kind == FACT_INTERFACE || fact->kind == FACT_COUNT);
}

static gboolean has_new_culprit(const Facts *facts, const Facts *old)
{
    for (guint i = 0; i < facts->culprits->len; i++) {
        if (!strings_contain(old->culprits, facts->culprits->pdata[i])) {
            return TRUE;
        }
    }
    return FALSE;
}

static GHashTable *list_faults(const Facts *facts)
{
    GHashTable *shapes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < facts->list->len; i++) {
        if (is_wrong(facts->list->pdata[i])) {
            g_hash_table_add(shapes, shape_of(facts->list->pdata[i]));
        }
    }
    return shapes;
}

Facts *novelty_merge(const Facts *old, const Facts *as_before,
                     const Facts *whole)
{
    g_autoptr(GPtrArray) items = novelty_find(old, whole);
    g_autoptr(GHashTable) old_faults = list_faults(old);
    const Facts *shorter =
        as_before->extent == EXTENT_WHOLE ? whole : as_before;
    const Merger merger = {
        .merged = facts_new(),
        .old = old,
        .as_before = as_before,
        .new_items = items,
        .old_faults = old_faults,
        .has_new_culprit =
            has_new_culprit(as_before, old) || has_new_culprit(whole, old),
    };

    for (guint i = 0; i < as_before->list->len; i++) {
        take(&merger, as_before->list->pdata[i]);
    }
    for (guint i = 0; i < whole->list->len; i++) {
        if (is_news(&merger, whole->list->pdata[i])) {
            take(&merger, whole->list->pdata[i]);
        }
    }
    merger.merged->progress = as_before->progress;
    merger.merged->seconds = as_before->seconds;
    if (shorter->extent != EXTENT_WHOLE) {
        facts_cut_short(merger.merged, shorter->extent, shorter->why);
    }
    return merger.merged;
}
