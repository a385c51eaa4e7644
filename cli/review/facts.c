/*
 * What one run of a guest showed, in a form that can be compared
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/facts.h"

const char *const fact_kind_names[FACT_KINDS] = {
    [FACT_INTERFACE] = "interface", [FACT_COUNT] = "count",
    [FACT_CHECK] = "check",         [FACT_DETAIL] = "detail",
    [FACT_ACCESSES] = "registers",  [FACT_TROUBLE] = "failure",
    [FACT_OPEN_BUG] = "open bug",
};

static void fact_free(void *data)
{
    Fact *fact = data;

    g_free(fact->key);
    g_free(fact->value);
    g_free(fact);
}

Facts *facts_new(void)
{
    Facts *facts = g_new0(Facts, 1);

    facts->list = g_ptr_array_new_with_free_func(fact_free);
    facts->items = strings_new();
    facts->culprits = strings_new();
    for (int kind = 0; kind < FACT_KINDS; kind++) {
        facts->by_key[kind] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    return facts;
}

void facts_free(Facts *facts)
{
    for (int kind = 0; kind < FACT_KINDS; kind++) {
        g_hash_table_unref(facts->by_key[kind]);
    }
    g_ptr_array_unref(facts->list);
    g_ptr_array_unref(facts->items);
    g_ptr_array_unref(facts->culprits);
    g_free(facts->why);
    g_free(facts);
}

void facts_add(Facts *facts, FactKind kind, const char *key, const char *value)
{
    g_autofree char *stem = printable(key, -1);
    Fact *fact = g_new(Fact, 1);

    *fact = (Fact){ kind, g_strdup(stem), printable(value, -1) };
    for (guint n = 2; facts_get(facts, kind, fact->key); n++) {
        g_free(fact->key);
        fact->key = g_strdup_printf("%s (%u)", stem, n);
    }
    g_ptr_array_add(facts->list, fact);
    g_hash_table_insert(facts->by_key[kind], fact->key, fact->value);
}

const char *facts_get(const Facts *facts, FactKind kind, const char *key)
{
    return g_hash_table_lookup(facts->by_key[kind], key);
}

void facts_cut_short(Facts *facts, Extent extent, const char *why)
{
    g_free(facts->why);
    facts->extent = extent;
    facts->why = printable(why, -1);
}
