/*
 * Memory that is never freed
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_LEAK_H
#define SURVEY_LEAK_H

#include <sys/types.h>

/* Sets up the kernel's leak detector. */
void leaks_open(void);

/* Checks what has been lost since the last call. Unload the driver first. */
void leaks_check(const char *key);
/* What @process leaks is reported under @step, or not at all if that is NULL.
 */
void leaks_blame(pid_t process, const char *step);

#endif
