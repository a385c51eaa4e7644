/*
 * A finding's reproducer for someone who has the board and no pmulab
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/finding/standalone.h"

#include "cli/base/child.h"
#include "cli/check/verdict.h"

/* A line of shell or C that takes in one of our files. */
#define INCLUSION "^(?:\\. |#include \")(families/[\\w/.]+)\"?$"
/* What a file that is taken in says of itself. */
#define HEADING "\\A(/\\*(?s:.*?)\\*/\n|(#.*\n)+)\n"
#define MACHINE_KEYS \
    "^# (boards|cpus|flavour|set|kernels|kernel-symptom|timeout):"

static void append_whole(GString *text, const char *source)
{
    g_autoptr(GPtrArray) lines = split_lines(source);
    g_autoptr(GRegex) inclusion = g_regex_new(INCLUSION, 0, 0, NULL);
    g_autofree char *top = data_path(".");

    for (guint i = 0; i < lines->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;

        if (g_regex_match(inclusion, lines->pdata[i], 0, &match)) {
            g_autofree char *path = g_match_info_fetch(match, 1);
            g_autofree char *part = read_note(top, path);
            g_autofree char *body = text_erase(part, HEADING);

            append_whole(text, body);
        } else {
            g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
        }
    }
}

static gboolean read_source(Standalone *standalone, const Finding *finding,
                            GError **error)
{
    g_autofree char *script = read_note(finding->folder, "reproducer.sh");
    g_autofree char *program = read_note(finding->folder, "reproducer.c");
    GString *text;

    if (!script && !program) {
        return fail(error, "%s has no reproducer", finding->folder);
    }
    text = g_string_new(NULL);
    append_whole(text, script ? script : program);
    standalone->text = g_string_free(text, FALSE);
    standalone->name = g_strconcat(finding->id, script ? ".sh" : ".c", NULL);
    return TRUE;
}

static gboolean make_program(Standalone *standalone, const Arch *arch,
                             GError **error)
{
    const char *folder = standalone->scratch->path;
    g_autofree char *source = g_build_filename(folder, standalone->name, NULL);
    g_autofree char *compiler = g_strconcat(arch->tool_prefix, "gcc", NULL);
    const char *const argv[] = { compiler,  "-O2",      "-Wall", "-Werror",
                                 "-static", "-pthread", "-o",    "reproducer",
                                 source,    NULL };
    g_autoptr(GBytes) output = NULL;

    standalone->copies[0] = g_build_filename(folder, "reproducer", NULL);
    if (g_str_has_suffix(source, ".sh")) {
        return write_file(standalone->copies[0], standalone->text, -1, error);
    }
    if (write_file(source, standalone->text, -1, error)) {
        output = child_output(folder, argv, NULL, error);
    }
    return output != NULL;
}

static char *write_scenario(const Finding *finding, const Scenario *own)
{
    g_autoptr(GPtrArray) lines = split_lines(own->text);
    g_autofree char *variables = strings_quote(finding->variables);
    GString *text = g_string_new("# format: 2\n");

    for (guint i = 0; i < lines->len; i++) {
        if (g_regex_match_simple(MACHINE_KEYS, lines->pdata[i], 0, 0)) {
            g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
        }
    }
    g_string_append_printf(
        text,
        "\nchmod +x /root/reproducer\n"
        "verdict=$(env %s /root/reproducer 2>&1)\n"
        "expect_match 'the reproducer' \"status $?: $verdict\" '^status 0'\n",
        variables);
    return g_string_free(text, FALSE);
}

Standalone *standalone_new(const Finding *finding, const Trial *trial,
                           GError **error)
{
    g_autoptr(Standalone) standalone = g_new0(Standalone, 1);
    g_autofree char *script = write_scenario(finding, trial->scenario);

    standalone->scratch = cache_scratch(error);
    if (!standalone->scratch || !read_source(standalone, finding, error) ||
        !make_program(standalone, trial->bench->board->arch, error)) {
        return NULL;
    }
    standalone->scenario = scenario_parse(script, standalone->name, error);
    return standalone->scenario ? g_steal_pointer(&standalone) : NULL;
}

void standalone_free(Standalone *standalone)
{
    g_free(standalone->name);
    g_free(standalone->text);
    g_clear_pointer(&standalone->scenario, scenario_free);
    g_clear_pointer(&standalone->scratch, locked_folder_free);
    g_free(standalone->copies[0]);
    g_free(standalone);
}

gboolean standalone_shows_fault(const Trial *trial)
{
    const Check *check = results_first_failure(trial->results);

    if (trial->scenario->kernel_symptom && trial_failed(trial) &&
        verdict_shows_symptom(trial)) {
        return TRUE;
    }
    return check && check->actual &&
           g_str_has_prefix(check->actual, "status 1: ") &&
           strstr(check->actual, "FAULT: ");
}
