/*
 * Xeon IIO: the table in which a socket lists its boxes of counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_XEON_DISCOVERY_H
#define HW_PMULAB_XEON_DISCOVERY_H

#include "hw/pmulab/xeon/function.h"
#include "hw/pmulab/xeon/topology.h"

/* The error names a property of socket number @socket. */
bool xeon_discovery_check(const XeonTableOptions *options, unsigned socket,
                          Error **errp);

/*
 * Creates the function that has it, from @options that passed that check. It
 * lists the stacks with a bit in @stacks.
 */
XeonFunction *xeon_discovery_create(const XeonOwner *owner, PCIBus *bus,
                                    const XeonVariant *variant, uint32_t stacks,
                                    XeonTableOptions options, Error **errp);

/*
 * Lists the CHAs too, and the units of @memory and @m2ms. Any of those may be
 * NULL.
 */
void xeon_discovery_add_uncore(XeonFunction *function, XeonFunction *memory,
                               XeonFunction *const m2ms[XEON_CHANNELS]);

#endif
