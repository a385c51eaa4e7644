/*
 * How the i.MX8 DDR PMU differs from one SoC to the next
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_IMX8_VARIANT_H
#define HW_PMULAB_IMX8_VARIANT_H

typedef enum Imx8Filter {
    IMX8_FILTER_NONE,
    /* One AXI ID filter for all counters. */
    IMX8_FILTER_SHARED,
    /* Each counter has its own, and a choice of port and channel. */
    IMX8_FILTER_PER_COUNTER,
} Imx8Filter;

typedef struct Imx8Variant {
    const char *name;
    /* Ends with NULL. */
    const char *compatible[3];
    uint32_t mmio_size;
    uint32_t clock_mhz;
    uint32_t bytes_per_cycle;
    Imx8Filter filter;
    bool byte_counters;
    /* Counters 1 to 3 stop when they overflow, rather than wrap. */
    bool stop_on_overflow;
    /* Counter 0 restarts from its CP field. */
    bool preload;
} Imx8Variant;

const Imx8Variant *imx8_variant_find(const char *name, Error **errp);

#endif
