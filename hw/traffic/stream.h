/*
 * The traffic stream: flows from every source, offered to every model
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A source describes what it moves as flows and never names a model. A model
 * registers a sink and never names a source. Everything here runs under the
 * big QEMU lock, and times are nanoseconds of QEMU_CLOCK_VIRTUAL.
 */

#ifndef HW_PMULAB_TRAFFIC_STREAM_H
#define HW_PMULAB_TRAFFIC_STREAM_H

#include "qemu/queue.h"

typedef enum TrafficLink {
    TRAFFIC_LINK_DDR,
    TRAFFIC_LINK_PCIE,
} TrafficLink;

/* Equal packets, evenly spaced. A flow is plain data, and is migrated. */
typedef struct TrafficFlow {
    uint8_t link;
    /* To memory: what the requester does. With mmio: what the CPU does. */
    bool write;
    bool mmio;
    /* An AXI ID, or the BDF of the PCI function at the far end. */
    uint16_t requester;
    /* Bytes in each write, or asked for by each read request. */
    uint32_t packet;
    /* Most bytes in one completion of a PCIe read; 0 for the whole packet. */
    uint32_t completion;
    /* Cycles that each packet takes. */
    uint64_t latency;
    uint64_t count;
    int64_t start;
    /* 0 when every packet is done at start, as with real DMA. */
    int64_t duration;
} TrafficFlow;

typedef struct TrafficSink TrafficSink;

struct TrafficSink {
    /*
     * @packets more packets of @flow are done. A sink gets each packet once,
     * at the first traffic_stream_settle() at or after its time, so a model
     * settles before it reads a counter or changes what it counts.
     */
    void (*count)(TrafficSink *sink, const TrafficFlow *flow, uint64_t packets);

    /*
     * Optional: the stream is now settled up to @now. Also called when the
     * flows in flight have changed. The place to advance clock counters and
     * to rearm the overflow timer.
     */
    void (*settled)(TrafficSink *sink, int64_t now);

    /*
     * Optional: the first time after the last settle at which this sink's
     * behaviour changes by itself (it freezes, a trigger fires), or INT64_MAX.
     * A settle that passes that time stops there first.
     */
    int64_t (*deadline)(TrafficSink *sink);

    TrafficLink link;
    QLIST_ENTRY(TrafficSink) next;
};

void traffic_stream_add_sink(TrafficSink *sink);
void traffic_stream_remove_sink(TrafficSink *sink);

/* Hands every packet that is done by now to the sinks and the ledger. */
void traffic_stream_settle(void);

/* Settles, then hands over all of @flow at once; its times are ignored. */
void traffic_stream_post(const TrafficFlow *flow);

/* What one packet of @flow adds to some counter; 0 if it does not count. */
typedef uint64_t TrafficWeight(const TrafficFlow *flow, void *opaque);

/*
 * The first time at which the flows in flight on @link will have added at
 * least @amount since the last settle, or INT64_MAX if they never do.
 */
int64_t traffic_stream_time_of(TrafficLink link, TrafficWeight *weight,
                               void *opaque, uint64_t amount);

#endif
