/*
 * The kernel's log, as facts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "images/protocol.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"

/* A hexadecimal number with this many digits is taken for an address. */
#define ADDRESS_DIGITS 16

/* Timing or instrumentation decides whether these appear, or in what form. */
static const char *const timed_lines[] = {
    "callbacks suppressed",
    "clocksource:",
    "hrtimer:",
    "random:",
    "sched: ",
    "tsc:",
    "perf: interrupt took",
    "kmemleak: ",
    "gcov: ",
    "psci: CPU",
    "NOHZ tick-stop",
    "Freezing",
    "Filesystems sync",
    "Restarting tasks",
    "done.",
    "no longer affine",
    "nvme nvme",
    /* x86 tells where a program died. That it did is a fact of its own. */
    "]: segfault at ",
    "traps: ",
    "Code: ",
};

static int log_fd;
static regex_t report_start;
static bool judges_warnings;

void log_open(void)
{
    log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (log_fd < 0) {
        err(1, "cannot open /dev/kmsg");
    }
    if (regcomp(&report_start, "^" KERNEL_REPORT, REG_EXTENDED | REG_NOSUB)) {
        errx(1, "cannot compile the pattern of a kernel's report");
    }
    log_skip();
}

void log_skip(void)
{
    lseek(log_fd, 0, SEEK_END);
}

static bool is_timed(const char *line)
{
    for (int i = 0; i < LENGTH(timed_lines); i++) {
        if (strstr(line, timed_lines[i])) {
            return true;
        }
    }
    return false;
}

static bool is_time_unit(const char *word)
{
    static const char *const units[] = { "ns", "us", "ms", "sec", "jiffies" };

    word += *word == ' ';
    for (int i = 0; i < LENGTH(units); i++) {
        if (starts_with(word, units[i])) {
            return true;
        }
    }
    return false;
}

/* Replaces each duration and address with "~". */
static void drop_numbers(char *line)
{
    char *out = line;

    while (*line) {
        size_t hex = strspn(line, "0123456789abcdef");
        size_t decimal = isdigit(*line) ? strspn(line, "0123456789.") : 0;

        if (hex == ADDRESS_DIGITS) {
            line += hex;
            *out++ = '~';
        } else if (decimal && is_time_unit(line + decimal)) {
            line += decimal;
            *out++ = '~';
        } else {
            *out++ = *line++;
        }
    }
    *out = '\0';
}

static bool is_warning(const char *line)
{
    return regexec(&report_start, line, 0, NULL, 0) == 0;
}

/* Each is "LEVEL,...;TEXT". */
static List log_read(void)
{
    List records = { 0 };
    char record[2048];
    ssize_t length;

    while ((length = read(log_fd, record, sizeof(record) - 1)) > 0 ||
           errno == EPIPE) {
        record[length > 0 ? length : 0] = '\0';
        record[strcspn(record, "\n")] = '\0';
        if (strchr(record, ';')) {
            list_add(&records, record);
        }
    }
    return records;
}

/* Names the innermost function of a module in the first backtrace. */
static void print_culprit(const List *records)
{
    for (int i = 0; i < records->length; i++) {
        const char *line = strchr(records->items[i], ';') + 1;
        const char *end = strstr(line, "+0x");
        const char *name = end;

        /* A question mark is for a guess, and brackets are for a module. */
        if (!end || !strstr(end, " [") || strstr(line, "? ")) {
            continue;
        }
        while (name > line && !strchr(" :", name[-1])) {
            name--;
        }
        printf("culprit\t%.*s\n", (int)strcspn(name, ".+"), name);
        return;
    }
}

void log_crash(const char *step)
{
    List records = log_read();

    fact_mishap(text("%s: crash", step), "the kernel crashed");
    print_culprit(&records);
}

static void report(const char *step, bool judge)
{
    List records = log_read();
    bool backtrace = false, warned = false;

    for (int i = 0; i < records.length; i++) {
        const char *line = strchr(records.items[i], ';') + 1;

        warned |= is_warning(line);
        backtrace |= warned || strcasestr(line, "call trace:");
    }
    /* The heap's layout decides how many of a step's second frees are seen. */
    if (judge && warned) {
        fact_mishap(text("%s: warning", step), "the kernel warned");
        print_culprit(&records);
    }
    /* Its registers and offsets never repeat. */
    if (backtrace) {
        fact_detail(text("log, %s", step), "a backtrace");
    }
    for (int i = 0; i < records.length && !backtrace; i++) {
        char *line = strchr(records.items[i], ';') + 1;

        if (!is_timed(line)) {
            drop_numbers(line);
            fact_detail(text("log, %s: %s", step, line),
                        text("level %d", atoi(records.items[i]) % 8));
        }
    }
    fflush(stdout);
}

void log_report(const char *step)
{
    report(step, judges_warnings);
}

void log_report_warnings_due(const char *step)
{
    report(step, false);
}

void log_judge_warnings(void)
{
    judges_warnings = true;
}
