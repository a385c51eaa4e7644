/*
 * Judging a trial that has run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_CHECK_VERDICT_H
#define CLI_CHECK_VERDICT_H

#include "cli/check/trial.h"
#include "cli/vm/kernel-log.h"

/* Sets its verdict and reason from its outcome and results. */
void verdict_give(Trial *trial);

/* Whether it failed in the very way that the scenario describes. */
gboolean verdict_shows_symptom(const Trial *trial);

/* Whether its open bug accounts for that report, or for that failed check. */
gboolean verdict_excuses_report(const Trial *trial, const KernelReport *report);
gboolean verdict_excuses_check(const Trial *trial, const Check *check);

#endif
