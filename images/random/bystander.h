/*
 * Threads that use the PMU while a case's own steps run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef RANDOM_BYSTANDER_H
#define RANDOM_BYSTANDER_H

#include "images/random/step.h"

/* Opens, reads and closes @step's event over and over, for a while. */
void bystander_start_rival(const Step *step);
bool bystander_has_rival(bool (*matches)(const Spec *spec));
void bystander_stop_rivals(void);

/* Reads @fd over and over, ever more slowly, until stopped. */
void bystander_start_watcher(int fd);
/* Returns how many times it has read. */
uint64_t bystander_stop_watcher(void);

#endif
