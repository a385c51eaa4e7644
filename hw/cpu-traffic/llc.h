/*
 * The tags of a write-back last-level cache that several CPU threads share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_CPU_TRAFFIC_LLC_H
#define HW_PMULAB_CPU_TRAFFIC_LLC_H

#include "migration/vmstate.h"

#define LLC_WAYS 8

typedef struct LlcSet LlcSet;

typedef struct Llc {
    uint32_t nr_sets;
    LlcSet *sets;
} Llc;

/* What an access made the cache do to memory. */
enum {
    LLC_FETCHED = 1,
    LLC_WROTE_BACK = 2,
};

extern const VMStateDescription vmstate_llc;

/* @lines is a power of two, and at least LLC_WAYS. */
void llc_init(Llc *cache, uint32_t lines);

/* Forgets every line, dirty or not. No access may be under way. */
void llc_invalidate(Llc *cache);

/* @line is a physical address divided by the line size. Thread-safe. */
unsigned llc_access(Llc *cache, uint64_t line, bool store);

#endif
