/*
 * What every open event should have counted
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The oracle follows the steps as perf's interface defines them, and makes no
 * system calls of its own on events. A count is exact unless the event counts
 * time, or had to take turns on a counter; then it has a range.
 */

#ifndef RANDOM_ORACLE_H
#define RANDOM_ORACLE_H

#include "images/random/event.h"
#include "images/random/step.h"

/* NULL unless the event is open. */
Event *oracle_find(int index);
/* Forgets the rivals of the last case. */
void oracle_begin(void);

/* The CPU to give perf_event_open() for @step. */
int oracle_choose_cpu(const Step *step);
/* Judges the result of perf_event_open(): a descriptor or a negative errno. */
void oracle_open(const Step *step, int cpu, int result, uint64_t start);
void oracle_close(Event *event);
void oracle_enable(Event *event, bool enable, bool group);
void oracle_reset(Event *event, uint64_t start);
/* Judges a read begun at @start. @reading is NULL if it gave end of file. */
void oracle_read(Event *event, const Reading *reading, uint64_t start);
void oracle_watch(Event *event);
void oracle_rival(const Step *step);
void oracle_misbehave(Mishap mishap, uint64_t delay);
void oracle_power_off(void);
void oracle_traffic(const Flow *flow);
/* Traffic that no step sent may have added up to @most to any event. */
void oracle_stray(uint64_t most);
/* Time has passed in which nothing was started or stopped. */
void oracle_wait(uint64_t ns);
void oracle_offline(int cpu);
bool oracle_driver_in_use(void);
/* Whether an open software event has shared a group with an uncore one. */
bool oracle_pmu_holds_software(void);

#endif
