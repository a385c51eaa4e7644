/*
 * A register trace in a form that two runs can be compared in
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The guest names each phase with a mark, and an empty mark starts a stretch
 * that is not compared. Timing reaches a trace in three ways:
 *
 *  - Counts and overflow flags. The models put "~" before such a value.
 *  - The lines for overflows, interrupts and the generator, which are no
 *    accesses and can fall anywhere.
 *  - How often a timer or an interrupt handler runs while the guest waits. In
 *    a phase whose name starts with "wait", an access is kept only the first
 *    time that it follows the access before it.
 */

#include <string.h>

#include "cli/review/registers.h"
#include "hw/job/regs.h"

#define FIRST_PHASE "first load"
#define WAIT_PREFIX "wait"

typedef struct Phase {
    /* NULL in a stretch that is not compared. */
    char *name;
    GString *accesses;
    /* While waiting: the last access, and each pair seen so far. */
    char *previous;
    GHashTable *pairs;
} Phase;

static void phase_end(Phase *phase, GPtrArray *phases)
{
    if (phase->name) {
        /* One with no access is no different from one that never was. */
        if (phase->accesses->len) {
            strings_add(phases, "%s", phase->name);
            strings_add(phases, "%s", phase->accesses->str);
        }
        g_free(phase->name);
        g_string_free(phase->accesses, TRUE);
        g_free(phase->previous);
        g_clear_pointer(&phase->pairs, g_hash_table_unref);
    }
    *phase = (Phase){ 0 };
}

/* @uses counts the phases of each name, so that a repeat gets a number. */
static void phase_begin(Phase *phase, const char *name, GHashTable *uses)
{
    guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;

    if (!*name) {
        return;
    }
    g_hash_table_insert(uses, g_strdup(name), GUINT_TO_POINTER(use));
    phase->name =
        use == 1 ? g_strdup(name) : g_strdup_printf("%s (%u)", name, use);
    phase->accesses = g_string_new("");
    if (g_str_has_prefix(name, WAIT_PREFIX)) {
        phase->previous = g_strdup("");
        phase->pairs =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
}

static gboolean phase_repeats(Phase *phase, const char *access)
{
    char *pair;

    if (!phase->pairs) {
        return FALSE;
    }
    pair = g_strconcat(phase->previous, "\n", access, NULL);
    g_free(phase->previous);
    phase->previous = g_strdup(access);
    return !g_hash_table_add(phase->pairs, pair);
}

static gboolean is_timed_line(const char *line)
{
    g_autofree char *event = g_strndup(line, strcspn(line, " "));

    return g_str_has_prefix(event, "traffic_generator_") ||
           g_str_has_suffix(event, "_overflow") ||
           g_str_has_suffix(event, "_interrupt");
}

/* The first phase takes in the boot, whose CPUs start in no fixed order. */
static gboolean is_boot_line(const Phase *phase, const char *line)
{
    return g_str_equal(phase->name, FIRST_PHASE) &&
           g_str_has_prefix(line, "unknown_msr_");
}

static void drop_timed_values(char *line)
{
    char *value = line;

    while ((value = strstr(value, "=~"))) {
        const char *rest = value + strcspn(value, " ");

        value += strlen("=~");
        memmove(value, rest, strlen(rest) + 1);
    }
}

GPtrArray *registers_phases(const char *trace)
{
    g_autoptr(GHashTable) uses =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *phases = strings_new();
    Phase phase = { 0 };

    phase_begin(&phase, FIRST_PHASE, uses);
    while (*trace) {
        gsize length = strcspn(trace, "\n");
        g_autofree char *line = g_strndup(trace, length);

        trace += length + (trace[length] == '\n');
        if (g_str_has_prefix(line, JOB_MARK_PREFIX)) {
            phase_end(&phase, phases);
            phase_begin(&phase, line + strlen(JOB_MARK_PREFIX), uses);
        } else if (phase.name && *line && !is_timed_line(line) &&
                   !is_boot_line(&phase, line)) {
            drop_timed_values(line);
            if (!phase_repeats(&phase, line)) {
                g_string_append_printf(phase.accesses, "%s\n", line);
            }
        }
    }
    phase_end(&phase, phases);
    return phases;
}
