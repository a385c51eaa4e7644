/*
 * What a review makes of the two surveys of a change that adds a PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/compare.h"
#include "cli/review/novelty.h"

#define OLD_ITEMS "ddr0 ddr ddr/format/event"
#define NEW_ITEMS OLD_ITEMS " ddr/format/also db0 db db/format/event"

/* A side is entries such as "check|KEY|VALUE" or "culprit|NAME", and ";". */
typedef struct Case {
    const char *name;
    const char *old;
    const char *as_before;
    const char *whole;
    /* A letter for each delta: broken, fixed, added or different. */
    const char *effects;
} Case;

static const Case cases[] = {
    { "other-draws", "count|ddr0/a/|1", "count|ddr0/a/|1",
      "count|ddr0/b/|2;check|ddr0/b/|no", "" },
    { "old-pmu-changes", "count|ddr0/a/|1", "count|ddr0/a/|2", "", "b" },
    { "new-count", "", "", "count|db0/a/|1;check|db0/a/|ok", "a" },
    { "new-field", "", "", "interface|open ddr0/also=1/|accepted", "a" },
    { "listed-event", "", "", "check|perf list: reads|refused", "b" },
    { "new-fault", "", "", "check|db0/a/: stop|counted 1", "b" },
    { "inherited-fault", "check|ddr0/b/: stop|counted 22",
      "check|ddr0/b/: stop|counted 22", "check|db0/a/: stop|counted 1", "d" },
    { "fault-in-another-step", "check|ddr0/b/: start|counted 22",
      "check|ddr0/b/: start|counted 22", "check|db0/a/: stop|counted 1", "b" },
    { "report", "", "", "failure|WARNING|text", "b" },
    { "early-end", "", "", "part", "b" },
    { "same-crash-again", "check|x: crash 1|no;culprit|init",
      "check|x: crash 1|no;check|x: crash 2|no;culprit|init", "", "d" },
    { "crash-elsewhere", "check|x: crash 1|no;culprit|init",
      "check|x: crash 1|no;check|x: crash 2|no;culprit|db_init", "", "b" },
    { "another-leak", "check|x: leak 1|no",
      "check|x: leak 1|no;check|x: leak 2|no", "", "b" },
    { "leak-of-new-pmu", "check|x: leak 1|ok", "check|x: leak 1|ok",
      "check|x: leak 1|no", "b" },
};

static Facts *read_side(const char *text, const char *items)
{
    g_auto(GStrv) entries = g_strsplit(text, ";", -1);
    Facts *facts = facts_new();

    g_ptr_array_extend_and_steal(facts->items, split_words(items));
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "|", -1);

        if (g_str_equal(parts[0], "part")) {
            facts_cut_short(facts, EXTENT_PART, "the kernel died");
        } else if (g_str_equal(parts[0], "culprit")) {
            strings_add(facts->culprits, "%s", parts[1]);
        }
        for (int kind = 0; kind < FACT_KINDS; kind++) {
            if (g_str_equal(parts[0], fact_kind_names[kind])) {
                facts_add(facts, kind, parts[1], parts[2]);
            }
        }
    }
    return facts;
}

static void test_case(const void *data)
{
    const Case *each = data;
    g_autoptr(Facts) old = read_side(each->old, OLD_ITEMS);
    g_autoptr(Facts) as_before = read_side(each->as_before, OLD_ITEMS);
    g_autoptr(Facts) whole = read_side(each->whole, NEW_ITEMS);
    g_autoptr(Facts) merged = novelty_merge(old, as_before, whole);
    g_autoptr(GArray) deltas = compare_facts(old, merged);
    g_autoptr(GString) effects = g_string_new(NULL);

    for (guint i = 0; i < deltas->len; i++) {
        g_string_append_c(effects,
                          "bfad"[g_array_index(deltas, Delta, i).effect]);
    }
    g_assert_cmpstr(effects->str, ==, each->effects);
}

static void test_items(void)
{
    g_autoptr(Facts) old = read_side("", OLD_ITEMS);
    g_autoptr(Facts) whole = read_side("", NEW_ITEMS);
    g_autoptr(GPtrArray) items = novelty_find(old, whole);
    g_autofree char *names = strings_join(items, " ");

    g_assert_cmpstr(names, ==, "ddr/format/also db0 db");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/novelty/items", test_items);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/novelty/", cases[i].name, NULL);

        g_test_add_data_func(path, &cases[i], test_case);
    }
    return g_test_run();
}
