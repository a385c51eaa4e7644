/*
 * The lazy counters against a reference that takes one burst at a time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_PMULAB_IMX8_REFERENCE_H
#define TESTS_QTEST_PMULAB_IMX8_REFERENCE_H

#include "pmu.h"

/*
 * Does random things to a PMU that has just been reset, and compares it with
 * the reference after each. The generator's peak must be 1000000 MB/s.
 */
void reference_compare(QTestState *qts, const Soc *soc, uint32_t seed);

#endif
