/*
 * Xeon IIO: the counters of one stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_XEON_STACK_H
#define HW_PMULAB_XEON_STACK_H

#include "hw/pmulab/traffic/stream.h"
#include "hw/pmulab/xeon/variant.h"
#include "migration/vmstate.h"

typedef struct XeonStack {
    const XeonVariant *variant;
    unsigned socket;
    unsigned number;

    uint32_t box_control;
    uint64_t controls[XEON_COUNTERS];
    uint64_t counters[XEON_COUNTERS];
    /* Clock ticks since reset, as of the virtual time clock_time. */
    uint64_t clock;
    int64_t clock_time;
    /* Four-byte words of payload from and to the device on each part. */
    uint64_t words_in[XEON_MAX_PARTS];
    uint64_t words_out[XEON_MAX_PARTS];
} XeonStack;

extern const VMStateDescription vmstate_xeon_stack;

void xeon_stack_reset(XeonStack *stack);

/* @index counts within the run of MSRs of that kind. */
uint64_t xeon_stack_read(XeonStack *stack, XeonRegister kind, unsigned index);
void xeon_stack_write(XeonStack *stack, XeonRegister kind, unsigned index,
                      uint64_t value);

/* @packets packets of @flow have crossed the root port that is @part. */
void xeon_stack_count(XeonStack *stack, unsigned part, const TrafficFlow *flow,
                      uint64_t packets);

#endif
