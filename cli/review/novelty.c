/*
 * The PMUs, fields and named events that a change adds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/novelty.h"

/* A PMU, an event, a number, which way a count is off, and which call failed.
 */
#define PARTICULARS " ?\\S*[_/\\d]\\S*| (less|more|once|on CPU)\\b"
#define INHERITED ", as elsewhere in the old code"

typedef struct Merger {
    Facts *merged;
    const Facts *old;
    const Facts *as_before;
    /* These find a new item, and an old PMU, in a key. */
    GRegex *new_item;
    GRegex *old_pmu;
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

/* Matches the PMUs and kinds among @items, and with @files the rest too. */
static GRegex *compile_mentions(GPtrArray *items, gboolean files)
{
    g_autoptr(GString) pattern = g_string_new("(*FAIL)");

    for (guint i = 0; i < items->len; i++) {
        const char *item = items->pdata[i];
        const char *slash = strrchr(item, '/');
        g_autofree char *name =
            g_regex_escape_string(slash ? slash + 1 : item, -1);

        if (!slash) {
            g_string_append_printf(pattern, "|\\b%s\\b", name);
        } else if (files) {
            g_string_append_printf(pattern, "|[/,]%s[=/]", name);
        }
    }
    return g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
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
    if (!g_regex_match(merger->new_item, fact->key, 0, NULL) &&
        g_regex_match(merger->old_pmu, fact->key, 0, NULL)) {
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
    g_autoptr(GRegex) new_item = compile_mentions(items, TRUE);
    g_autoptr(GRegex) old_pmu = compile_mentions(old->items, FALSE);
    g_autoptr(GHashTable) old_faults = list_faults(old);
    const Facts *shorter =
        as_before->extent == EXTENT_WHOLE ? whole : as_before;
    const Merger merger = {
        .merged = facts_new(),
        .old = old,
        .as_before = as_before,
        .new_item = new_item,
        .old_pmu = old_pmu,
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
