/*
 * Reading the guest's console for signs of trouble
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/kernel-log.h"

#include "images/protocol.h"

#define REPORT_PATTERN                                                  \
    "^(?:\\[[^]\n]*\\] ?)*(?:WARNING: |BUG: |kernel BUG at |UBSAN: |"   \
    "Kernel panic |Oops[: ]|Internal error: |Unable to handle kernel |" \
    "general protection fault|watchdog: BUG: |unchecked MSR access |"   \
    "INFO: task .* blocked for |rcu: INFO: .* stall).*$"

/* Bad page, died, warned, soft lock-up. */
#define BAD_TAINT (1 << 5 | 1 << 7 | 1 << 9 | 1 << 14)

/*
 * A known warning comes from one line of source. @excused maps each pattern to
 * the line that it matched first.
 */
static gboolean excuse(GHashTable *excused, const char *pattern,
                       const char *report)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "\\S+\\.[ch]:\\d+|$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *line = NULL;

    g_regex_match(regex, report, 0, &match);
    line = g_match_info_fetch(match, 0);
    if (!g_hash_table_contains(excused, pattern)) {
        g_hash_table_insert(excused, g_strdup(pattern), g_strdup(line));
    }
    return g_str_equal(g_hash_table_lookup(excused, pattern), line);
}

/* A warning runs from @start to the kernel's closing line. */
static gboolean is_known(const char *start, GHashTable *excused)
{
    const char *end = strstr(start, "---[ end trace");
    g_autofree char *report =
        g_strndup(start, end ? (gsize)(end - start) : strcspn(start, "\n"));
    g_autofree char *folder = data_path("kernel-config");
    g_autofree char *text = read_note(folder, "known-warnings");
    g_auto(GStrv) patterns = g_strsplit(text ? text : "", "\n", -1);

    for (char **pattern = patterns; *pattern; pattern++) {
        if (**pattern && **pattern != '#' &&
            g_regex_match_simple(*pattern, report, G_REGEX_ANCHORED, 0) &&
            excuse(excused, *pattern, report)) {
            return TRUE;
        }
    }
    return FALSE;
}

const char *kernel_log_find_report(const char *log, gboolean *any_known)
{
    g_autoptr(GRegex) regex =
        g_regex_new(REPORT_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) excused =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    *any_known = FALSE;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;

        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!is_known(log + start, excused)) {
            return log + start;
        }
        *any_known = TRUE;
    }
    return NULL;
}

gboolean kernel_log_taint_is_bad(guint32 taint)
{
    return (taint & BAD_TAINT) != 0;
}

char *kernel_log_init_error(const char *log)
{
    const char *text = g_strrstr(log, "\n" INIT_ERROR_PREFIX);

    if (!text) {
        return NULL;
    }
    text += strlen("\n" INIT_ERROR_PREFIX);
    return g_strndup(text, strcspn(text, "\n"));
}

const char *kernel_log_back(const char *log, const char *place, int lines)
{
    while (place > log && (place[-1] != '\n' || lines-- > 0)) {
        place--;
    }
    return place;
}
