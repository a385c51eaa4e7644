/*
 * The traffic generator's transfers, and how they share its link
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_TRAFFIC_TRANSFER_H
#define HW_PMULAB_TRAFFIC_TRANSFER_H

#include "hw/pmulab/traffic/request.h"
#include "hw/pmulab/traffic/stream.h"
#include "migration/vmstate.h"

#define TRANSFERS_MAX 128

/* One request in flight: its whole packets, and perhaps a short last one. */
typedef struct Transfer {
    /* A TrafficStatus. The rest has meaning only while it is RUNNING. */
    uint8_t status;
    uint8_t flow_count;
    uint16_t flows[2];
    /* Its bytes, with each packet rounded up to the link's width. */
    uint64_t load;
    /* How long it takes with the link to itself, and at its present share. */
    int64_t alone;
    int64_t shared;
} Transfer;

typedef struct Transfers {
    /* The link: bytes a second, and bytes that it moves at a time. */
    uint64_t peak;
    uint32_t width;

    TrafficSink sink;
    /* Fires when the next transfer ends. */
    QEMUTimer *timer;
    unsigned running;
    Transfer all[TRANSFERS_MAX];
} Transfers;

extern const VMStateDescription vmstate_transfers;

void transfers_init(Transfers *transfers, TrafficLink link, uint64_t peak,
                    uint32_t width);
void transfers_destroy(Transfers *transfers);
void transfers_reset(Transfers *transfers);

/*
 * Moves @size bytes as transfer @index, in packets like those of @shape, over
 * at least @over nanoseconds. The transfer must not be running. Its status
 * says what came of it.
 */
void transfers_start(Transfers *transfers, unsigned index,
                     const TrafficFlow *shape, uint64_t size, uint64_t over);
void transfers_cancel(Transfers *transfers, unsigned index);

/* These two settle the stream. */
TrafficStatus transfers_status(Transfers *transfers, unsigned index);

/* The nanoseconds that it still needs if nothing holds it back; 0 if none. */
int64_t transfers_time_left(Transfers *transfers, unsigned index);

#endif
