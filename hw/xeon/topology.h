/*
 * Xeon IIO: which root bus belongs to which stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_XEON_TOPOLOGY_H
#define HW_PMULAB_XEON_TOPOLOGY_H

#include "hw/pmulab/misbehave/misbehaviour.h"
#include "hw/pmulab/xeon/variant.h"

#define XEON_NODE_ID_DEFAULT UINT8_MAX
#define XEON_TABLE_DEVICE_ID_DEFAULT 0x09a7
#define XEON_TABLE_STRIDE_DEFAULT 4

/* How a socket offers its discovery table. */
typedef struct XeonTableOptions {
    uint16_t device_id;
    uint8_t bar;
    bool high;
    bool valid;
    bool telemetry;
    /* In words, from entry to entry. */
    uint8_t stride;
    char *extra;
} XeonTableOptions;

/* Each die of a package that has several is a socket of its own here. */
typedef struct XeonSocket {
    /* Properties */
    char *bus_list;
    uint8_t node_id;
    bool bus_valid;
    bool ubox;
    XeonTableOptions table;

    /* NULL for a stack that is absent. */
    PCIBus *roots[XEON_MAX_STACKS];
    /* NULL unless the variant has a discovery table. */
    struct XeonFunction *discovery;
} XeonSocket;

typedef struct XeonTopology {
    XeonSocket sockets[XEON_MAX_SOCKETS];
    uint32_t socket_count;
    uint8_t node_ids[XEON_MAX_SOCKETS];
    /* The owner's, which the PCI functions share. */
    Misbehaviour *misbehaviour;
} XeonTopology;

unsigned xeon_socket_of(const CPUState *cpu);

/*
 * Checks the sockets' properties against the machine, then creates, as
 * children of @owner, an expander for each root bus other than 00 and the
 * variant's PCI functions. The bus of stack N on socket S is "socketS-iioN".
 */
bool xeon_topology_build(XeonTopology *topology, const XeonVariant *variant,
                         Object *owner, Error **errp);

#endif
