/*
 * Reading the guest's console for signs of trouble
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/vm/kernel-log.h"

#include "cli/config/family.h"
#include "images/protocol.h"

#define REPORT_PATTERN "^(?:\\[[^]\n]*\\] ?)*" KERNEL_REPORT ".*$"

/* The line that closes a report, or the one that opens the next. */
#define BORDER_PATTERN "---\\[ end |\\[ cut here \\]|={60}"
/* An oops ends in this, since our kernels run with oops=panic. */
#define SEQUEL "not syncing: (Oops|Fatal exception)"
#define REPORT_LIMIT 1000

#define KNOWN "known-warnings"

/* Bad page, died, warned, soft lock-up. */
#define BAD_TAINT (1 << 5 | 1 << 7 | 1 << 9 | 1 << 14)

/*
 * Whether @entry, a count and a pattern, covers @report. @seen holds each entry
 * with each line of source that it has covered.
 */
static gboolean covers(const char *entry, const char *report, GPtrArray *seen)
{
    char *pattern;
    guint64 allowed = g_ascii_strtoull(entry, &pattern, 10);
    g_autoptr(GRegex) regex = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *line = NULL;
    g_autofree char *pair = NULL;
    guint used = 0;

    if (!allowed || !g_regex_match_simple(pattern + strspn(pattern, " "),
                                          report, G_REGEX_ANCHORED, 0)) {
        return FALSE;
    }
    regex = g_regex_new("\\S+\\.[ch]:\\d+|$", G_REGEX_MULTILINE | G_REGEX_RAW,
                        0, NULL);
    g_regex_match(regex, report, 0, &match);
    line = g_match_info_fetch(match, 0);
    pair = g_strconcat(entry, line, NULL);
    if (!strings_contain(seen, pair)) {
        g_ptr_array_add(seen, g_steal_pointer(&pair));
    }
    for (guint i = 0; i < seen->len; i++) {
        used += g_str_has_prefix(seen->pdata[i], entry);
    }
    return used <= allowed;
}

static gboolean is_known(const char *report, GPtrArray *seen)
{
    for (guint i = 0; i < families()->len; i++) {
        GKeyFile *file = ((const Family *)families()->pdata[i])->file;
        g_auto(GStrv) bugs = g_key_file_get_keys(file, KNOWN, NULL, NULL);

        for (char **bug = bugs; bug && *bug; bug++) {
            g_autofree char *entry =
                g_key_file_get_value(file, KNOWN, *bug, NULL);

            if (covers(entry, report, seen)) {
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void *compile(void *pattern)
{
    return g_regex_new(
        pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static GRegex *report_regex(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, compile, REPORT_PATTERN);
}

gboolean kernel_log_starts_report(const char *line, gsize length)
{
    return g_regex_match_full(report_regex(), line, (gssize)length, 0, 0, NULL,
                              NULL);
}

/* Where @regex first matches from @from on, or else @length. */
static gsize find(GRegex *regex, const char *log, gsize length, gsize from)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;

    if (!g_regex_match_full(regex, log, (gssize)length, (int)from, 0, &match,
                            NULL)) {
        return length;
    }
    g_match_info_fetch_pos(match, 0, &start, NULL);
    return start;
}

static void report_free(void *data)
{
    KernelReport *report = data;

    g_free(report->headline);
    g_free(report->text);
    g_free(report);
}

/* Takes @text. */
static void add_report(GPtrArray *reports, gsize offset, char *text)
{
    KernelReport *report = g_new(KernelReport, 1);

    *report =
        (KernelReport){ offset, g_strndup(text, strcspn(text, "\n")), text };
    g_ptr_array_add(reports, report);
}

void kernel_log_add_report(GPtrArray *reports, const char *log,
                           const char *text)
{
    add_report(reports, strlen(log), g_strdup(text));
}

GPtrArray *kernel_log_reports(const char *log, guint32 taint)
{
    GPtrArray *reports = g_ptr_array_new_with_free_func(report_free);
    g_autoptr(GPtrArray) seen = strings_new();
    g_autoptr(GRegex) border = NULL;
    gsize length = strlen(log);
    gsize start = find(report_regex(), log, length, 0);

    if (start < length) {
        border = compile(BORDER_PATTERN);
    }
    while (start < length && reports->len < REPORT_LIMIT) {
        gsize end =
            find(border, log, length, start + strcspn(log + start, "\n"));
        g_autofree char *text = g_strndup(log + start, end - start);
        gboolean is_sequel =
            reports->len &&
            g_regex_match_simple(".*" SEQUEL, text, G_REGEX_ANCHORED, 0);

        if (!is_sequel && !is_known(text, seen)) {
            add_report(reports, start, g_steal_pointer(&text));
        }
        start = find(report_regex(), log, length, end);
    }
    if (!reports->len && !seen->len && (taint & BAD_TAINT)) {
        kernel_log_add_report(reports, log, "a fault, in its taint flags");
    }
    return reports;
}

char *kernel_report_kind(const KernelReport *report)
{
    /* The time, a warning's place, the taint, and then every number. */
    return g_strstrip(
        text_erase(report->headline,
                   "^(\\[[^]]*\\] ?)+| CPU: .*| in \\S+\\+0x.*|"
                   " \\((Not t|T)ainted[^)]*\\)|"
                   "[ :]?\\b(0x[0-9a-f]+|[0-9a-f]*\\d[0-9a-f]*|f{8,})\\b"));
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

const char *kernel_log_module(const char *log, const char *module,
                              const char *word)
{
    g_autofree char *start =
        g_strdup_printf(MODULE_PREFIX "%s.ko %s", module, word);
    const char *line = g_strrstr(log, start);

    return line ? line + strlen(start) : NULL;
}
