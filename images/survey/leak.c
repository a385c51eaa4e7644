/*
 * Memory that is never freed
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/leak.h"
#include "images/survey/log.h"
#include "images/survey/requests.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

#define KMEMLEAK "/sys/kernel/debug/kmemleak"

#define CLASS_BRIDGE "0x06"
#define VENDOR_QEMU "0x1234"

/* kmemleak reports no object that is younger than five seconds. */
#define LEAK_AGE_NS (6000 * MS)

typedef struct Culprit {
    pid_t process;
    const char *step;
    struct Culprit *next;
} Culprit;

static Culprit *culprits;

void leaks_open(void)
{
    guest_write(KMEMLEAK, "scan=off");
    guest_write(KMEMLEAK, "stack=off");
}

void leaks_blame(pid_t process, const char *step)
{
    Culprit *culprit = allocate(sizeof(*culprit));

    *culprit = (Culprit){ process, step, culprits };
    culprits = culprit;
}

/* The step of the process that a line of kmemleak's names, or else @key. */
static const char *find_step(const char *line, const char *key)
{
    const char *mention = strstr(line, ", pid ");
    pid_t process = mention ? atoi(mention + strlen(", pid ")) : 0;

    for (const Culprit *culprit = culprits; culprit; culprit = culprit->next) {
        if (culprit->process == process) {
            return culprit->step;
        }
    }
    return key;
}

/* An object's first line has its size, and the second its process. */
static void report_leaks(const List *lines, const char *key)
{
    List seen = { 0 };

    for (int i = 0; i + 1 < lines->length; i++) {
        const char *size = strstr(lines->items[i], "(size ");
        const char *step = size ? find_step(lines->items[i + 1], key) : NULL;

        /* A size can change with a harmless patch, so only stderr has it. */
        if (step && !list_has(&seen, text("%s %s", step, size))) {
            list_add(&seen, text("%s %s", step, size));
            fact_mishap(text("%s: leak", step),
                        "objects of one size are never freed");
        }
    }
    fact_check(text("%s: leak 1", key), NULL);
    for (const Culprit *culprit = culprits; culprit; culprit = culprit->next) {
        if (culprit->step) {
            fact_check(text("%s: leak 1", culprit->step), NULL);
        }
    }
}

void leaks_check(const char *key)
{
    List lines;

    guest_sleep(LEAK_AGE_NS);
    /* An object is reported once two scans have found it unchanged. */
    for (int scan = 0; scan < 2; scan++) {
        if (guest_write(KMEMLEAK, "scan")) {
            fact_detail(key, "unknown: the kernel has no leak detector");
            return;
        }
    }
    lines = list_split(guest_read(KMEMLEAK), "\n");
    report_leaks(&lines, key);
    for (int i = 0; i < lines.length; i++) {
        fprintf(stderr, "%s\n", lines.items[i]);
    }
    guest_write(KMEMLEAK, "clear");
}

void survey_leaks(void)
{
    leaks_open();
    /* Twice, since the last load's pointers can outlive it in freed memory. */
    for (int round = 1; round <= 2; round++) {
        driver_reload(text("load %d", round), NULL);
        for (Subject *subject = subjects; subject; subject = subject->next) {
            Counter *leader = counter_open(&subject->samples[0], NULL);

            for (int i = 0; i < subject->nr_samples; i++) {
                counter_open(&subject->samples[i], leader);
            }
            counters_close();
        }
    }
    driver_unload();
    leaks_check("loading, counting and unloading");
    driver_load();
    subjects_refresh();
}

/* One of the board's functions that nothing uses, unlike the bench's own. */
static bool is_spare(const char *path)
{
    const char *vendor = guest_read(text("%s/vendor", path));
    const char *class = guest_read(text("%s/class", path));

    if (!vendor || !class || starts_with(class, CLASS_BRIDGE)) {
        return false;
    }
    for (int i = 0; i < workload.length; i++) {
        if (workload.bursts[i].requester == guest_requester(path)) {
            return true;
        }
    }
    return access(text("%s/driver", path), F_OK) < 0 &&
           strcmp(vendor, VENDOR_QEMU) != 0;
}

/* A reference that was never dropped keeps a removed device in memory. */
void survey_device_references(void)
{
    List paths = guest_glob(PCI_PATH "0000:*");
    const char *step = "removing devices";

    if (!workload.pcie) {
        return;
    }
    driver_load();
    subjects_refresh();
    for (Subject *subject = subjects; subject; subject = subject->next) {
        survey_requesters(subject->source, &subject->samples[0]);
    }
    driver_unload();
    for (int i = 0; i < paths.length; i++) {
        if (is_spare(paths.items[i])) {
            guest_write(text("%s/remove", paths.items[i]), "1");
        }
    }
    leaks_check(step);
    log_report(step);
}
