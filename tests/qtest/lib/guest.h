/*
 * A booted guest, for qtests that run beside the real driver
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The guest runs on the host's clock, so qtest_clock_step() and the traffic
 * helpers that use it are not available. $PMULAB names the pmulab program.
 */

#ifndef TESTS_QTEST_PMULAB_LIB_GUEST_H
#define TESTS_QTEST_PMULAB_LIB_GUEST_H

#include "bench.h"

typedef struct Guest {
    /* For registers, traffic_start() and the ledger. */
    QTestState *qts;
    int console;
    /* What the console has printed that nobody has consumed yet. */
    GString *unread;
} Guest;

/* Boots to a shell. @args follow "pmulab qemu": a board, and any options. */
Guest *guest_boot(const char *args);
void guest_quit(Guest *guest);

/* Runs a shell command that must succeed. The caller frees its output. */
char *guest_run(Guest *guest, const char *command);

/* Starts "perf stat -a -x, @args", and returns once it is counting. */
void guest_perf_begin(Guest *guest, const char *args);

/* Ends that perf, and returns what it printed; the caller frees it. */
char *guest_perf_end(Guest *guest);

/* Waits until the traffic from traffic_start() has ended. */
void guest_wait_for_traffic(Guest *guest);

typedef struct PerfCount {
    /* Whether perf printed "<not supported>" or "<not counted>" instead. */
    bool missing;
    uint64_t value;
    double percent_running;
} PerfCount;

/* Finds in @output the count of the event that was given "name=@name". */
PerfCount guest_perf_count(const char *output, const char *name);

/* Checks that this event was counted, and came to @value. */
void guest_perf_assert(const char *output, const char *name, uint64_t value);

#endif
