/*
 * The kernel's log, as facts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_LOG_H
#define SURVEY_LOG_H

void log_open(void);
/* Passes over all that has been logged so far. */
void log_skip(void);

/*
 * Gives a fact for each distinct line logged since the last call, and sends out
 * the facts so far. If the kernel printed a backtrace, that is the only fact.
 */
void log_report(const char *step);

/*
 * The host takes a warning in another function for a new one. Where unmodified
 * drivers warn, that would fail a patch for a new name. After this call, the
 * log gives a check for each warning by its step and number.
 */
void log_judge_warnings(void);
/* Gives such a check for a crash in @step, and passes over its log. */
void log_crash(const char *step);
/* As log_report(), for a step in which a warning is the usual answer. */
void log_report_warnings_due(const char *step);

#endif
