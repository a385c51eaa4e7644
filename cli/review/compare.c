/*
 * What differs between the facts of two runs, and what that means
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/compare.h"

#include "images/protocol.h"

#define NO_EFFECT EFFECTS

typedef struct Pair {
    const Facts *before;
    const Facts *after;
    /*
     * How many facts each has, up to the last check that they agree on. Both
     * came that far, however they ended.
     */
    guint shared_before;
    guint shared_after;
} Pair;

static gboolean is_ok(const char *check)
{
    return g_strcmp0(check, FACT_OK) == 0;
}

static gboolean is_wrong(const char *check)
{
    return check && !is_ok(check);
}

static guint count_shared(const Facts *ours, const Facts *theirs)
{
    if (ours->extent == EXTENT_NONE || theirs->extent == EXTENT_NONE) {
        return 0;
    }
    for (guint count = ours->list->len; count; count--) {
        const Fact *fact = ours->list->pdata[count - 1];

        if (fact->kind == FACT_CHECK &&
            !g_strcmp0(fact->value, facts_get(theirs, FACT_CHECK, fact->key))) {
            return count;
        }
    }
    return 0;
}

/* Positive if the changed code came further past the shared facts. */
static int compare_progress(const Pair *pair)
{
    guint64 before = pair->before->progress - pair->shared_before;
    guint64 after = pair->after->progress - pair->shared_after;

    return (after > before) - (after < before);
}

/* Whether the changed code ran into work that the old code never reached. */
static gboolean came_further(const Pair *pair)
{
    return pair->before->extent == EXTENT_PART && compare_progress(pair) > 0;
}

static Effect judge_changed(const Pair *pair, const Delta *delta)
{
    switch (delta->kind) {
    case FACT_INTERFACE:
    case FACT_COUNT:
        return is_wrong(facts_get(pair->before, FACT_CHECK, delta->key)) &&
                       is_ok(facts_get(pair->after, FACT_CHECK, delta->key))
                   ? EFFECT_FIX
                   : EFFECT_REGRESSION;
    case FACT_CHECK:
        return is_ok(delta->before)  ? EFFECT_REGRESSION
               : is_ok(delta->after) ? EFFECT_FIX
                                     : EFFECT_DIFFERENCE;
    case FACT_TROUBLE:
    case FACT_OPEN_BUG:
        return NO_EFFECT;
    default:
        return EFFECT_DIFFERENCE;
    }
}

static Effect judge_removed(const Pair *pair, const Delta *delta)
{
    switch (delta->kind) {
    case FACT_INTERFACE:
    case FACT_COUNT:
        return judge_changed(pair, delta);
    case FACT_TROUBLE:
    case FACT_OPEN_BUG:
        return EFFECT_FIX;
    default:
        return EFFECT_DIFFERENCE;
    }
}

static gboolean is_new_count(const Pair *pair, const char *key)
{
    return facts_get(pair->after, FACT_COUNT, key) &&
           !facts_get(pair->before, FACT_COUNT, key);
}

/* The old code has @reached the place of this fact, or else ended sooner. */
static Effect judge_added(const Pair *pair, const Delta *delta,
                          gboolean reached)
{
    if (delta->kind == FACT_TROUBLE) {
        return came_further(pair) ? EFFECT_DIFFERENCE : EFFECT_REGRESSION;
    }
    if (delta->kind == FACT_OPEN_BUG ||
        (delta->kind == FACT_CHECK && is_wrong(delta->after))) {
        return reached ? EFFECT_REGRESSION : EFFECT_DIFFERENCE;
    }
    if (!reached ||
        (delta->kind == FACT_CHECK && is_new_count(pair, delta->key))) {
        return NO_EFFECT;
    }
    return delta->kind == FACT_DETAIL || delta->kind == FACT_ACCESSES
               ? EFFECT_DIFFERENCE
               : EFFECT_ADDITION;
}

static Effect judge_extent(const Pair *pair)
{
    Extent before = pair->before->extent;
    Extent after = pair->after->extent;

    if (after == EXTENT_WHOLE) {
        return before == EXTENT_PART   ? EFFECT_FIX
               : before == EXTENT_NONE ? EFFECT_ADDITION
                                       : NO_EFFECT;
    }
    if (before != after) {
        return EFFECT_REGRESSION;
    }
    if (after == EXTENT_NONE || compare_progress(pair) == 0) {
        return NO_EFFECT;
    }
    return came_further(pair) ? EFFECT_DIFFERENCE : EFFECT_REGRESSION;
}

/* Whether one of @deltas already gives @why as a failure. */
static gboolean is_told(GArray *deltas, Effect effect, const char *why)
{
    for (guint i = 0; why && i < deltas->len; i++) {
        const Delta *delta = &g_array_index(deltas, Delta, i);

        if (delta->effect == effect &&
            g_strcmp0(delta->after ? delta->after : delta->before, why) == 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static void compare_extents(const Pair *pair, GArray *deltas)
{
    const Facts *shorter = pair->after->why ? pair->after : pair->before;
    const Delta delta = { judge_extent(pair), FACT_TROUBLE,
                          shorter->extent == EXTENT_NONE
                              ? "the work is skipped"
                              : "the work ends early",
                          pair->before->why, pair->after->why };

    if (delta.effect != NO_EFFECT &&
        !is_told(deltas, delta.effect, shorter->why)) {
        g_array_append_val(deltas, delta);
    }
}

/* @reached says whether the other side came as far as @fact. */
static void compare_fact(const Pair *pair, const Fact *fact, gboolean reached,
                         GArray *deltas)
{
    Delta delta = { NO_EFFECT, fact->kind, fact->key,
                    facts_get(pair->before, fact->kind, fact->key),
                    facts_get(pair->after, fact->kind, fact->key) };

    if (!delta.before) {
        delta.effect = judge_added(pair, &delta, reached);
    } else if (!delta.after) {
        /* An early end is a delta of its own. */
        delta.effect = reached ? judge_removed(pair, &delta) : NO_EFFECT;
    } else if (!g_str_equal(delta.before, delta.after)) {
        delta.effect = judge_changed(pair, &delta);
    }
    if (delta.effect != NO_EFFECT) {
        g_array_append_val(deltas, delta);
    }
}

GArray *compare_facts(const Facts *before, const Facts *after)
{
    const Pair pair = { before, after, count_shared(before, after),
                        count_shared(after, before) };
    GArray *deltas = g_array_new(FALSE, FALSE, sizeof(Delta));

    for (guint i = 0; i < after->list->len; i++) {
        compare_fact(&pair, after->list->pdata[i],
                     before->extent == EXTENT_WHOLE || i < pair.shared_after,
                     deltas);
    }
    for (guint i = 0; i < before->list->len; i++) {
        const Fact *fact = before->list->pdata[i];

        if (!facts_get(after, fact->kind, fact->key)) {
            compare_fact(&pair, fact,
                         after->extent == EXTENT_WHOLE ||
                             i < pair.shared_before,
                         deltas);
        }
    }
    compare_extents(&pair, deltas);
    return deltas;
}

static gboolean is_about_request(const Delta *delta)
{
    return delta->kind == FACT_CHECK ||
           (delta->kind == FACT_INTERFACE &&
            !g_str_has_prefix(delta->key, "sysfs "));
}

void compare_excuse_luck(const Facts *before, const Facts *after,
                         GArray *deltas)
{
    if (!facts_get(before, FACT_DETAIL, MISTAKEN_PART) ||
        !facts_get(after, FACT_DETAIL, MISTAKEN_PART)) {
        return;
    }
    for (guint i = 0; i < deltas->len; i++) {
        Delta *delta = &g_array_index(deltas, Delta, i);

        if (delta->effect == EFFECT_REGRESSION && is_about_request(delta)) {
            delta->effect = EFFECT_DIFFERENCE;
        }
    }
}
