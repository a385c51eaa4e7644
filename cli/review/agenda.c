/*
 * The experiments that a change calls for
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/agenda.h"

#include "cli/check/catalog.h"
#include "cli/check/plan.h"
#include "cli/review/targets.h"

/* The seed is fixed, so that the old code's answer can be kept. */
#define RANDOM_COMMAND "random run --announce --seed=1 --first=%u --count=%u"
#define RANDOM_CASES 100
#define THOROUGH_BATCH 500
#define THOROUGH_BATCHES 2
#define SANITIZED_PERF "board.sanitize-perf=on board.memory=1GiB"
#define DEBUG_KERNEL "kernel.flavour=debug"

typedef struct Planner {
    const Change *change;
    const ReviewOptions *options;
    Agenda *agenda;
    GPtrArray *targets;
    /* The survey's sections that wait for --thorough. */
    GPtrArray *later;
    guint debug_scenarios;
    guint slow_scenarios;
} Planner;

static gboolean reaches_kernel(const Target *target)
{
    return (target->reach & (REACH_DRIVER | REACH_KERNEL)) != 0;
}

/*
 * It is many times slower. One section is enough to run the code that only
 * one variant has, and the main board does the rest.
 */
static gboolean takes_debug_kernel(const Target *target, const char *section)
{
    return reaches_kernel(target) && !g_str_has_prefix(section, "perf-") &&
           (target->is_main || g_str_equal(section, "interface"));
}

static Experiment *add_command(Planner *planner, const char *name,
                               const char *command, Observer *observe,
                               const Target *target, GPtrArray *settings)
{
    gboolean debug = strings_contain(settings, DEBUG_KERNEL);
    g_autofree char *whole = g_strconcat(name, debug ? "/debug" : "", NULL);
    Experiment *experiment = experiment_of_command(
        whole, command, observe, target->board, settings, planner->change);

    experiment->has_peers =
        !planner->options->boards && !planner->options->filter;
    g_ptr_array_add(planner->agenda->experiments, experiment);
    return experiment;
}

static gboolean takes_section(Planner *planner, const Target *target,
                              const char *name, GPtrArray *flags)
{
    gboolean thorough = planner->options->thorough;
    gboolean is_perfs = strings_contain(flags, "perf");

    /* Only perf's own list of events depends on both perf and the kernel. */
    if (!reaches_kernel(target) && !g_str_has_prefix(name, "perf-")) {
        return FALSE;
    }
    if ((!thorough && strings_contain(flags, "thorough")) ||
        (!thorough && is_perfs && !(target->reach & REACH_PERF))) {
        if (!strings_contain(planner->later, name)) {
            strings_add(planner->later, "%s", name);
        }
        return FALSE;
    }
    return thorough || target->is_main || !strings_contain(flags, "once");
}

static void add_section(Planner *planner, const Fact *section,
                        const Target *target, gboolean debug)
{
    g_autoptr(GPtrArray) flags = board_split_words(section->value, NULL);
    g_autoptr(GPtrArray) settings = split_words(debug ? DEBUG_KERNEL : "");
    g_autofree char *name = g_strconcat("survey/", section->key, NULL);
    g_autofree char *command = g_strconcat("survey run ", section->key, NULL);

    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];

        if (g_str_has_prefix(flag, "set=") ||
            g_str_has_prefix(flag, debug ? "debug-set=" : "plain-set=")) {
            strings_add(settings, "%s", strchr(flag, '=') + 1);
        }
    }
    if (takes_section(planner, target, section->key, flags)) {
        add_command(planner, name, command, observe_survey, target, settings)
            ->trace = strings_contain(flags, "trace");
    }
}

static void add_survey(Planner *planner, const Facts *sections, gboolean debug)
{
    for (guint i = 0; i < sections->list->len; i++) {
        const Fact *section = sections->list->pdata[i];

        for (guint j = 0; j < planner->targets->len; j++) {
            const Target *target = planner->targets->pdata[j];

            if (!debug || takes_debug_kernel(target, section->key)) {
                add_section(planner, section, target, debug);
            }
        }
    }
}

/* They run the code that reads a machine's description, as no other does. */
static gboolean add_irregular_boards(Planner *planner, const Facts *sections,
                                     GError **error)
{
    g_autoptr(GPtrArray) targets = targets_irregular(planner->change, error);

    for (guint i = 0; targets && i < sections->list->len; i++) {
        const Fact *section = sections->list->pdata[i];
        g_autoptr(GPtrArray) flags = board_split_words(section->value, NULL);

        for (guint j = 0; j < targets->len; j++) {
            if (strings_contain(flags, "irregular")) {
                add_section(planner, section, targets->pdata[j], FALSE);
            }
        }
    }
    return targets != NULL;
}

/* Its counts are those of the plain perf, so only its reports are compared. */
static void add_sanitized(Planner *planner, const Facts *sections)
{
    g_autoptr(GPtrArray) settings = split_words(SANITIZED_PERF);

    for (guint i = 0; i < sections->list->len; i++) {
        const char *section = ((Fact *)sections->list->pdata[i])->key;
        g_autofree char *name = g_strconcat("sanitizers/", section, NULL);
        g_autofree char *command =
            g_strconcat("sanitized survey run ", section, NULL);

        for (guint j = 0; j < planner->targets->len; j++) {
            const Target *target = planner->targets->pdata[j];

            if (target->is_main && (target->reach & REACH_PERF) &&
                g_str_has_prefix(section, "perf-")) {
                add_command(planner, name, command, observe_sanitizers, target,
                            settings);
            }
        }
    }
}

static void add_random(Planner *planner, guint first, guint count,
                       gboolean debug)
{
    g_autoptr(GPtrArray) settings = split_words(debug ? DEBUG_KERNEL : "");
    g_autofree char *command = g_strdup_printf(RANDOM_COMMAND, first, count);
    g_autofree char *name =
        g_strdup_printf("random/%u-%u", first, first + count - 1);

    for (guint i = 0; i < planner->targets->len; i++) {
        const Target *target = planner->targets->pdata[i];

        if (reaches_kernel(target)) {
            add_command(planner, name, command, observe_random, target,
                        settings);
        }
    }
}

static void add_long_random(Planner *planner)
{
    for (guint i = 0; i < THOROUGH_BATCHES; i++) {
        add_random(planner, RANDOM_CASES + i * THOROUGH_BATCH, THOROUGH_BATCH,
                   FALSE);
    }
    add_random(planner, 0, RANDOM_CASES, TRUE);
}

static gboolean tests_driver(const Scenario *scenario, const Family *family)
{
    g_autofree char *ours = scenario_shipped_folder();
    g_autofree char *folder = g_strconcat(ours, family->name, "/", NULL);

    /* Those of perf's own bugs only borrow a board. */
    if (!g_str_has_prefix(scenario->path, folder)) {
        return FALSE;
    }
    /* The random experiments stand in for the slices of random cases. */
    return scenario->bug || !g_str_has_prefix(scenario->name, "random/");
}

static gboolean add_scenario(Planner *planner, const Scenario *scenario,
                             const char *board, GError **error)
{
    const ReviewOptions *options = planner->options;
    const Family *family = targets_family(board, error);
    gboolean debug = g_strcmp0(scenario->flavour, "debug") == 0;
    Reach reach;

    if (!family) {
        return FALSE;
    }
    reach = reach_of_paths(planner->change->patched->paths, family);
    if (!tests_driver(scenario, family)) {
        reach &= ~REACH_DRIVER;
    }
    if (!reach || (debug && reach == REACH_PERF) ||
        (options->boards &&
         !g_strv_contains((const char *const *)options->boards, board))) {
        return TRUE;
    }
    if (!options->thorough && debug) {
        planner->debug_scenarios++;
    } else if (!options->thorough && g_strcmp0(scenario->suite, "slow") == 0) {
        planner->slow_scenarios++;
    } else {
        g_ptr_array_add(
            planner->agenda->experiments,
            experiment_of_scenario(scenario, board, planner->change));
    }
    return TRUE;
}

static gboolean add_scenarios(Planner *planner, GError **error)
{
    GPtrArray *scenarios = planner->agenda->scenarios;

    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        g_autoptr(GPtrArray) boards = split_words(scenario->boards);

        for (guint j = 0; j < boards->len; j++) {
            if (!add_scenario(planner, scenario, boards->pdata[j], error)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

/* Takes @list. */
static void leave_out(Agenda *agenda, GPtrArray *list, const char *why)
{
    g_autofree char *names = strings_join(list, ", ");

    if (list->len) {
        strings_add(agenda->left_out, "%s: %s", why, names);
    }
    g_ptr_array_unref(list);
}

static void note_what_waits(Planner *planner)
{
    GPtrArray *list = strings_new();
    Reach reach = REACH_NONE;

    for (guint i = 0; i < planner->targets->len; i++) {
        reach |= ((Target *)planner->targets->pdata[i])->reach;
    }
    if (reach & REACH_PERF) {
        strings_add(list, "perf with sanitizers");
    }
    if (reach & (REACH_DRIVER | REACH_KERNEL)) {
        strings_add(list, "the debug kernel");
        strings_add(list, "longer random runs");
    }
    if (planner->debug_scenarios + planner->slow_scenarios) {
        strings_add(list, "the debug and slow scenarios (%u)",
                    planner->debug_scenarios + planner->slow_scenarios);
    }
    strings_add(list, "the whole survey on every board");
    for (guint i = 0; i < planner->later->len; i++) {
        strings_add(list, "survey/%s", (char *)planner->later->pdata[i]);
    }
    leave_out(planner->agenda, list, "for --thorough");
}

static gboolean add_experiments(Planner *planner, GError **error)
{
    const Target *first = planner->targets->pdata[0];
    g_autoptr(Experiment) question =
        experiment_of_command("survey", "survey list", observe_sections,
                              first->board, NULL, planner->change);
    const Facts *sections = experiment_prepare(question, planner->change, error)
                                ? experiment_ask(question, error)
                                : NULL;

    if (!sections) {
        return FALSE;
    }
    add_survey(planner, sections, FALSE);
    add_random(planner, 0, RANDOM_CASES, FALSE);
    if (!add_scenarios(planner, error)) {
        return FALSE;
    }
    if (!planner->options->thorough) {
        note_what_waits(planner);
        return TRUE;
    }
    if (!planner->options->boards &&
        !add_irregular_boards(planner, sections, error)) {
        return FALSE;
    }
    add_survey(planner, sections, TRUE);
    add_sanitized(planner, sections);
    add_long_random(planner);
    return TRUE;
}

static gboolean keep_matching(Planner *planner, GError **error)
{
    const char *pattern = planner->options->filter;
    g_autoptr(GRegex) filter =
        g_regex_new(pattern ? pattern : "", G_REGEX_RAW, 0, error);
    GPtrArray *experiments = planner->agenda->experiments;
    guint total = experiments->len;

    if (!filter) {
        g_prefix_error(error, "--filter: ");
        return FALSE;
    }
    for (guint i = total; i--;) {
        const Experiment *experiment = experiments->pdata[i];

        if (!g_regex_match(filter, experiment->after.trial->name, 0, NULL)) {
            g_ptr_array_remove_index(experiments, i);
        }
    }
    if (experiments->len < total) {
        strings_add(planner->agenda->left_out,
                    "for --filter: %u of %u experiments",
                    total - experiments->len, total);
    }
    return experiments->len ||
           fail(error, "--filter: none of the %u experiments matches", total);
}

static gboolean keep_shard(Planner *planner, Shard *shard, GError **error)
{
    GPtrArray *experiments = planner->agenda->experiments;
    guint total = experiments->len;

    for (guint i = 0; i < experiments->len;) {
        if (shard_takes(shard)) {
            i++;
        } else {
            g_ptr_array_remove_index(experiments, i);
        }
    }
    if (experiments->len < total) {
        strings_add(planner->agenda->left_out,
                    "for the other shards: %u of %u experiments",
                    total - experiments->len, total);
    }
    return experiments->len ||
           fail(error, "--shard: there are only %u experiments", total);
}

static gboolean prepare_all(Planner *planner, GPtrArray *unbuilt,
                            GError **error)
{
    GPtrArray *experiments = planner->agenda->experiments;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        const Bench *bench;

        if (!experiment_prepare(experiment, planner->change, error)) {
            return FALSE;
        }
        if (interruption()) {
            return fail(error, "interrupted");
        }
        bench = experiment->after.trial->bench;
        bench = bench ? bench : experiment->before.trial->bench;
        if (bench && g_hash_table_add(seen, (void *)bench->kernel)) {
            reach_remove_built(unbuilt, bench);
        }
    }
    return subject_check_sources(planner->change->before, error) &&
           subject_check_sources(planner->change->after, error);
}

static gboolean find_newcomers(Planner *planner, GError **error)
{
    Agenda *agenda = planner->agenda;

    agenda->newcomers = newcomers_find(agenda->experiments, planner->targets,
                                       planner->change, error);
    for (guint i = 0; agenda->newcomers && i < agenda->newcomers->len; i++) {
        strings_add(agenda->left_out, "no board has %s",
                    ((Newcomer *)agenda->newcomers->pdata[i])->what);
    }
    return agenda->newcomers != NULL;
}

static GPtrArray *list_code(const Patched *patched)
{
    GPtrArray *paths = strings_new();

    for (guint i = 0; i < patched->paths->len; i++) {
        if (!reach_is_prose(patched->paths->pdata[i])) {
            strings_add(paths, "%s", (char *)patched->paths->pdata[i]);
        }
    }
    return paths;
}

static gboolean plan(Planner *planner, Shard *shard, GError **error)
{
    const ReviewOptions *options = planner->options;
    g_autoptr(GPtrArray) unbuilt = list_code(planner->change->patched);
    guint code = unbuilt->len;
    g_autofree char *names = strings_join(unbuilt, ", ");

    if (!code) {
        return TRUE;
    }
    if (planner->targets->len &&
        !(add_experiments(planner, error) && keep_matching(planner, error) &&
          keep_shard(planner, shard, error) &&
          prepare_all(planner, unbuilt, error) &&
          find_newcomers(planner, error))) {
        return FALSE;
    }
    /* A shard may lack the board that builds a file. */
    if (options->shard && planner->targets->len &&
        planner->agenda->experiments->len < planner->targets->len) {
        return TRUE;
    }
    if (unbuilt->len == code) {
        return fail(error, "%s builds what the change touches: %s",
                    options->boards ? "no board of --board" : "no board",
                    names);
    }
    leave_out(planner->agenda, g_steal_pointer(&unbuilt), "not built");
    return TRUE;
}

Agenda *agenda_new(const Change *change, const ReviewOptions *options,
                   GError **error)
{
    g_autoptr(GPtrArray) unreached = strings_new();
    g_autoptr(GPtrArray) later = strings_new();
    g_autoptr(GPtrArray) targets = NULL;
    Agenda *agenda = g_new0(Agenda, 1);
    Planner planner = { change, options, agenda, .later = later };
    Shard shard;

    agenda->experiments = g_ptr_array_new_with_free_func(experiment_free);
    agenda->left_out = strings_new();
    agenda->scenarios = catalog_load(NULL, error);
    if (agenda->scenarios && shard_parse(options->shard, &shard, error)) {
        planner.targets = targets = targets_choose(
            change, options, agenda->scenarios, unreached, error);
    }
    if (!targets || !plan(&planner, &shard, error)) {
        agenda_free(agenda);
        return NULL;
    }
    leave_out(agenda, g_steal_pointer(&unreached), "out of the change's reach");
    return agenda;
}

void agenda_free(Agenda *agenda)
{
    g_ptr_array_unref(agenda->experiments);
    g_ptr_array_unref(agenda->left_out);
    g_clear_pointer(&agenda->scenarios, g_ptr_array_unref);
    g_clear_pointer(&agenda->newcomers, g_ptr_array_unref);
    g_free(agenda);
}
