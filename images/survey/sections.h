/*
 * The parts that sections are made of; docs/survey.md describes each
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_SECTIONS_H
#define SURVEY_SECTIONS_H

/* main.c. A part calls this if the kernel can take no more. */
_Noreturn void section_abandon(const char *why);

/* interface.c */
void survey_sysfs(void);
void survey_module(void);

/* events.c */
void survey_named_events(void);
void survey_other_pmus(void);

/* requests.c */
void survey_requests(void);

/* programming.c */
void survey_programming(void);

/* sharing.c */
void survey_sharing(void);
void survey_turns(void);

/* overflow.c */
void survey_overflow(void);

/* lifecycle.c */
void survey_reload(void);
void survey_unbind(void);
void survey_parameters(void);
void survey_hotplug(void);
void survey_suspend(void);

/* misbehaviour.c */
void survey_stale_registers(void);
void survey_bad_interrupts(void);
void survey_absent_hardware(void);

/* leak.c */
void survey_leaks(void);
void survey_device_references(void);

/* probe.c */
void survey_registrations(void);
void survey_leaks_of_failures(void);
void survey_own_allocations(void);
void survey_all_allocations(void);

/* perf-list.c */
void survey_perf_list(void);
void survey_perf_metrics(void);

/* perf-stat.c */
void survey_perf_stat(void);

/* perf-iostat.c */
void survey_perf_iostat(void);

#endif
