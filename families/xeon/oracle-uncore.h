/*
 * What the Xeon's units between the stacks and memory should count
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * These are the CHAs, the memory channels and the M2M. As on our boards, no
 * cache line hits, and all memory is local.
 */

#ifndef FAMILIES_XEON_ORACLE_UNCORE_H
#define FAMILIES_XEON_ORACLE_UNCORE_H

#include "images/random/family.h"

/* CPU models. The last two also stand for the parts that are like them. */
#define SKYLAKE 0x55
#define SAPPHIRE_RAPIDS 0x8f
#define GRANITE_RAPIDS 0xad

/* The event code of the counters that count one thing only. */
#define FIXED_CODE 0xff
/* The lowest umask that names a free-running one. It is the clock's. */
#define FREE_CLOCK 0x10

/* Whether @spec, on any PMU, asks for a fixed or a free-running counter. */
bool uncore_is_special(const Spec *spec);

/* Call this first, with the CPU's model number. */
void uncore_probe(unsigned model);

/* Whether @pmu is such a unit. The calls below are for those alone. */
bool uncore_owns(const Pmu *pmu);
const Term *uncore_terms(const Pmu *pmu);

/* One of them, or NULL if the board has them off. */
Pmu *uncore_draw_pmu(Dice *dice);
void uncore_draw_event(Dice *dice, Spec *spec);

bool uncore_valid(const Spec *spec);
bool uncore_fits(const Event *const *events, int nr);
uint64_t uncore_hertz(const Spec *spec);
/* For a flow that crosses a stack of the event's socket. */
Range uncore_weigh(const Spec *spec, const Flow *flow);

#endif
