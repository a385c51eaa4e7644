/*
 * The rules of docs/review.md, by which a difference gets its meaning
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/compare.h"

/*
 * A side is words such as "count:a=1". "part=N" ends its work early after N
 * steps, and "skipped" skips it.
 */
typedef struct Rule {
    const char *name;
    const char *before;
    const char *after;
    /* A letter for each delta: broken, fixed, added or different. */
    const char *effects;
} Rule;

static const Rule rules[] = {
    { "same", "count:a=1 check:b=no", "check:b=no count:a=1", "" },
    { "interface/changed", "interface:a=1", "interface:a=2", "b" },
    { "interface/removed", "interface:a=1", "", "b" },
    { "interface/added", "", "interface:a=1", "a" },
    { "count/changed", "count:a=1", "count:a=2", "b" },
    { "count/corrected", "count:a=1 check:a=no", "count:a=2 check:a=ok", "ff" },
    { "count/still-wrong", "count:a=1 check:a=no", "count:a=2 check:a=no",
      "b" },
    { "count/added", "", "check:a=ok count:a=2", "a" },
    { "count/added-wrong", "", "count:a=2 check:a=no", "ab" },
    { "count/second-with-one-key", "count:a=1 count:a=1", "count:a=1 count:a=2",
      "b" },
    { "check/added", "", "check:a=ok", "a" },
    { "check/broken", "check:a=ok", "check:a=no", "b" },
    { "check/fixed", "check:a=no", "check:a=ok", "f" },
    { "check/wrong-otherwise", "check:a=no", "check:a=worse", "d" },
    { "detail/changed", "detail:a=1", "detail:a=2", "d" },
    { "registers/changed", "registers:a=1", "registers:a=2", "d" },
    { "failure/new", "", "failure:a=1", "b" },
    { "failure/gone", "failure:a=1", "", "f" },
    { "failure/reworded", "failure:a=1", "failure:a=2", "" },
    { "failure/exchanged", "failure:a=1", "failure:b=1", "bf" },
    { "end/early", "count:a=1", "part=0", "b" },
    { "end/early-is-no-fix", "failure:a=1", "part=0", "b" },
    { "end/earlier", "part=5", "part=4", "b" },
    { "end/alike", "part=5", "part=5", "" },
    { "end/later", "part=5", "part=6 failure:a=1", "dd" },
    { "end/reached", "part=5", "count:a=1", "f" },
    { "end/alike-with-a-new-fault", "check:z=ok part=1",
      "check:a=no check:z=ok part=2", "b" },
    { "end/alike-with-a-new-report", "check:z=ok part=1",
      "count:a=1 check:z=ok part=2 failure:b=1", "ab" },
    { "end/alike-with-a-file-renamed", "interface:a=1 check:z=ok part=2",
      "interface:b=1 check:z=ok part=2", "ab" },
    { "end/alike-with-less-said", "detail:a=1 check:z=ok part=2",
      "check:z=ok part=1", "d" },
    { "end/earlier-with-more-said", "check:y=ok check:z=ok part=2",
      "count:a=1 count:b=1 check:y=ok part=3", "aab" },
    { "end/reached-past-a-fault", "check:y=ok check:z=no part=2",
      "check:y=ok check:a=no check:z=ok", "dff" },
    { "skip/new", "count:a=1", "skipped", "b" },
    { "skip/gone", "skipped", "count:a=1", "a" },
    { "skip/gone-and-fails", "skipped", "failure:a=1", "ba" },
    { "skip/gone-with-an-old-fault", "check:z=ok skipped",
      "check:a=no check:z=ok", "da" },
    { "skip/alike", "skipped", "skipped", "" },
};

static Facts *read_side(const char *text)
{
    g_autoptr(GPtrArray) words = split_words(text);
    Facts *facts = facts_new();

    for (guint i = 0; i < words->len; i++) {
        g_auto(GStrv) parts = g_strsplit_set(words->pdata[i], ":=", -1);
        int kind = 0;

        if (g_str_equal(parts[0], "skipped")) {
            facts_cut_short(facts, EXTENT_NONE, "no such PMU");
        } else if (g_str_equal(parts[0], "part")) {
            facts_cut_short(facts, EXTENT_PART, "the kernel died");
            facts->progress = g_ascii_strtoull(parts[1], NULL, 10);
        } else {
            while (!g_str_equal(parts[0], fact_kind_names[kind])) {
                g_assert_cmpint(++kind, <, FACT_KINDS);
            }
            facts_add(facts, kind, parts[1], parts[2]);
        }
    }
    return facts;
}

static void test_rule(const void *data)
{
    static const char letters[EFFECTS] = {
        [EFFECT_REGRESSION] = 'b',
        [EFFECT_FIX] = 'f',
        [EFFECT_ADDITION] = 'a',
        [EFFECT_DIFFERENCE] = 'd',
    };
    const Rule *rule = data;
    g_autoptr(Facts) before = read_side(rule->before);
    g_autoptr(Facts) after = read_side(rule->after);
    g_autoptr(GArray) deltas = compare_facts(before, after);
    g_autoptr(GString) effects = g_string_new(NULL);

    for (guint i = 0; i < deltas->len; i++) {
        g_string_append_c(effects,
                          letters[g_array_index(deltas, Delta, i).effect]);
    }
    g_assert_cmpstr(effects->str, ==, rule->effects);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autofree char *path = g_strconcat("/compare/", rules[i].name, NULL);

        g_test_add_data_func(path, &rules[i], test_rule);
    }
    return g_test_run();
}
