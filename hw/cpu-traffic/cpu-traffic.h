/*
 * The CPUs' own loads and stores, as a source of DDR traffic
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A device that cannot be unplugged embeds a CpuTraffic, makes properties of
 * its first members and calls cpu_traffic_realize(). Reset and migration are
 * taken care of here.
 */

#ifndef HW_PMULAB_CPU_TRAFFIC_H
#define HW_PMULAB_CPU_TRAFFIC_H

#include "qemu/notify.h"
#include "hw/pmulab/cpu-traffic/llc.h"

typedef struct CpuTrafficCore CpuTrafficCore;

typedef struct CpuTraffic {
    bool enabled;
    char *cache_size;
    uint32_t line_size;
    uint16_t axi_id;

    Llc cache;
    unsigned line_shift;
    unsigned nr_cores;
    CpuTrafficCore *cores;
    Notifier poller;
} CpuTraffic;

/* Checks the properties and, if "cpu" is on, starts to watch the CPUs. */
bool cpu_traffic_realize(CpuTraffic *s, Error **errp);

#endif
