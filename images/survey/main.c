/*
 * survey: observes a PMU driver, so that two versions can be compared
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * docs/survey.md describes the sections and the facts that they print.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/inventory.h"
#include "images/survey/log.h"
#include "images/survey/perf.h"
#include "images/survey/phase.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

#define EXIT_USAGE 2
#define MAX_PARTS 8

/*
 * With its checks on, the allocator reports a second free and ignores it. The
 * heap would otherwise be corrupt, and every later fact a matter of luck. KASAN
 * does the same, but by default only for its first error, which may be one that
 * the old code has too.
 */
#define HEAP_CHECKS                                                  \
    "plain-set='kernel.cmdline=kmemleak=on slub_debug=F,kmalloc-*' " \
    "debug-set=kernel.cmdline=kasan_multi_shot"

/*
 * Guard bytes after each object and poison in freed ones show an overrun or a
 * use after free, with no debug kernel. Only with U, which records its users,
 * does the guard start at the size that was asked for.
 */
#define HEAP_GUARDS "plain-set=kernel.cmdline=slub_debug=FZPU,kmalloc-*"

typedef struct Section {
    const char *name;
    /* The words that tell the host when and how to run it. */
    const char *flags;
    /* It unloads the driver, so that must be a module. */
    bool unloads;
    void (*parts[MAX_PARTS])(void);
} Section;

/* The cheapest and most telling come first. */
static const Section sections[] = {
    { "interface",
      "irregular",
      false,
      { survey_sysfs, survey_module, survey_named_events, survey_requests,
        survey_other_pmus } },
    { "registers",
      "trace irregular",
      true,
      { survey_reload, survey_programming, survey_sharing, survey_turns,
        survey_overflow, survey_unbind, survey_parameters,
        survey_stale_registers } },
    { "hotplug",
      "trace set=board.cpus=4 " HEAP_GUARDS,
      true,
      { survey_hotplug } },
    { "misbehaviour",
      "trace",
      true,
      { survey_absent_hardware, survey_bad_interrupts } },
    { "suspend", "trace once", true, { survey_suspend } },
    { "probe",
      "once reports " HEAP_CHECKS,
      true,
      { survey_leaks, survey_registrations, survey_own_allocations,
        survey_leaks_of_failures, survey_device_references } },
    { "perf-list", "", false, { survey_perf_list } },
    { "perf-stat", "perf once", true, { survey_perf_stat } },
    { "perf-iostat", "once", false, { survey_perf_iostat } },
    { "perf-metrics", "once", false, { survey_perf_metrics } },
    { "probe-all",
      "thorough once reports " HEAP_CHECKS,
      true,
      { survey_all_allocations, survey_leaks_of_failures } },
};

static bool judges_warnings;

static void claim_reports(void)
{
    if (judges_warnings) {
        puts("reports judged");
    }
}

void section_abandon(const char *why)
{
    claim_reports();
    errx(EXIT_FAILURE, "%s", why);
}

static void section_run(const Section *section)
{
    static char buffer[1 << 16];

    judges_warnings = strstr(section->flags, "reports");
    setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
    guest_run_on(0);
    if (strstr(section->flags, "trace")) {
        phases_start();
    }
    if (judges_warnings) {
        log_judge_warnings();
    }
    subjects_find();
    inventory_print();
    log_open();
    fact_check("the driver has a PMU that counts",
               subjects ? NULL : text("found %s", sources_describe()));
    if (section->unloads && !driver_name()) {
        fact_detail("left out", "the driver is not a module");
    } else {
        for (int i = 0; i < MAX_PARTS && section->parts[i]; i++) {
            section->parts[i]();
            fflush(stdout);
        }
    }
    log_report("at the end");
    claim_reports();
    puts("end");
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "list")) {
        for (int i = 0; i < LENGTH(sections); i++) {
            printf("%s%s%s\n", sections[i].name, *sections[i].flags ? " " : "",
                   sections[i].flags);
        }
        return 0;
    }
    if (argc == 3 && !strcmp(argv[1], "workload")) {
        perf_workload(atoi(argv[2]));
        return 0;
    }
    if (argc < 3 || strcmp(argv[1], "run") ||
        (argc > 3 && strcmp(argv[3], "--without"))) {
        errx(EXIT_USAGE, "usage: survey list | run SECTION [--without ITEM...] "
                         "| workload MS");
    }
    inventory_hide(argc > 3 ? argv + 4 : NULL);
    for (int i = 0; i < LENGTH(sections); i++) {
        if (!strcmp(argv[2], sections[i].name)) {
            section_run(&sections[i]);
            return 0;
        }
    }
    errx(EXIT_USAGE, "no section is called '%s'; see 'survey list'", argv[2]);
}
