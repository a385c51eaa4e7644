/*
 * The boards that a change can reach
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/targets.h"

#include "cli/check/scenario.h"

static void target_free(void *data)
{
    Target *target = data;

    g_free(target->board);
    g_free(target);
}

const Family *targets_family(const char *name, GError **error)
{
    g_autoptr(Board) board = board_load(name, error);
    g_autofree char *driver =
        board ? board_get(board, "board", "driver") : NULL;
    const Family *family = driver ? family_of_driver(driver) : NULL;

    if (board && !family) {
        fail(error, "%s: board.driver names none of pmulab's drivers", name);
    }
    return family;
}

static guint count_scenarios(const char *board, GPtrArray *scenarios)
{
    guint count = 0;

    for (guint i = 0; i < scenarios->len; i++) {
        g_autoptr(GPtrArray) boards =
            split_words(((Scenario *)scenarios->pdata[i])->boards);

        count += strings_contain(boards, board);
    }
    return count;
}

static void mark_main(GPtrArray *targets, const Family *family,
                      GPtrArray *scenarios)
{
    Target *best = NULL;
    guint most = 0;

    for (guint i = 0; i < targets->len; i++) {
        Target *target = targets->pdata[i];
        guint count = count_scenarios(target->board, scenarios);

        if (target->family == family && (!best || count > most)) {
            best = target;
            most = count;
        }
    }
    if (best) {
        best->is_main = TRUE;
    }
}

static int main_first(const void *a, const void *b)
{
    return (*(Target *const *)b)->is_main - (*(Target *const *)a)->is_main;
}

/* The names of those out of reach go to @unreached, unless that is NULL. */
static GPtrArray *find_reached(const Change *change, GPtrArray *boards,
                               GPtrArray *unreached, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(target_free);

    for (guint i = 0; i < boards->len; i++) {
        const char *board = boards->pdata[i];
        Target target = { .family = targets_family(board, error) };

        if (!target.family) {
            return NULL;
        }
        target.reach = reach_of_paths(change->patched->paths, target.family);
        if (target.reach) {
            target.board = g_strdup(board);
            g_ptr_array_add(targets, g_memdup2(&target, sizeof(target)));
        } else if (unreached) {
            strings_add(unreached, "%s", board);
        }
    }
    return g_steal_pointer(&targets);
}

GPtrArray *targets_choose(const Change *change, const ReviewOptions *options,
                          GPtrArray *scenarios, GPtrArray *unreached,
                          GError **error)
{
    g_autoptr(GPtrArray) boards =
        options->boards ? strings_new() : board_names();
    GPtrArray *targets;

    for (char **board = options->boards; board && *board; board++) {
        if (!strings_contain(boards, *board)) {
            strings_add(boards, "%s", *board);
        }
    }
    targets = find_reached(change, boards, unreached, error);
    if (!targets) {
        return NULL;
    }
    for (guint i = 0; i < families()->len; i++) {
        mark_main(targets, families()->pdata[i], scenarios);
    }
    g_ptr_array_sort(targets, main_first);
    return targets;
}

GPtrArray *targets_irregular(const Change *change, GError **error)
{
    g_autoptr(GPtrArray) boards = board_irregular_names();

    return find_reached(change, boards, NULL, error);
}
