/*
 * HiSilicon PCIe PMU: which core it is, and which root ports it watches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_HISI_TOPOLOGY_H
#define HW_PMULAB_HISI_TOPOLOGY_H

#include "qemu/queue.h"

typedef struct HisiTopology {
    /* The PMU's properties. The ports are device IDs. */
    uint16_t sicl;
    uint16_t core;
    char *first_port;
    char *last_port;

    /* The PMU's own ID, for messages. */
    const char *name;
    uint16_t bdf_min;
    uint16_t bdf_max;
    QSLIST_ENTRY(HisiTopology) next;
} HisiTopology;

/*
 * Finds the ports, and checks the result against the PMUs that came before.
 * The machine must have all its devices. An error names the property at fault.
 */
bool hisi_topology_resolve(HisiTopology *topology, Error **errp);

/* The port filter's bit for the traffic of @requester; 0 if not watched. */
uint16_t hisi_topology_port_bit(const HisiTopology *topology,
                                uint16_t requester);

#endif
