/*
 * Xeon IIO: which root bus belongs to which stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/boards.h"
#include "hw/core/cpu.h"
#include "hw/pci/pci_bus.h"
#include "hw/pci/pci_device.h"
#include "hw/pci/pci_host.h"
#include "hw/pmulab/xeon/discovery.h"
#include "hw/pmulab/xeon/functions.h"
#include "hw/pmulab/xeon/topology.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/bitmap.h"
#include "system/numa.h"

#define MAX_NODE_ID 7

/* Expanders are functions of bus 00, packed eight to a slot from here. */
#define FIRST_EXPANDER PCI_DEVFN(0x10, 0)

/* The topology in numbers, checked before any device is created. */
typedef struct XeonPlan {
    XeonBuses buses[XEON_MAX_SOCKETS];
} XeonPlan;

unsigned xeon_socket_of(const CPUState *cpu)
{
    const CpuInstanceProperties *place =
        &current_machine->possible_cpus->cpus[cpu->cpu_index].props;

    return place->socket_id * current_machine->smp.dies + place->die_id;
}

static bool xeon_plan_buses(XeonPlan *plan, const XeonTopology *topology,
                            const XeonVariant *variant, Error **errp)
{
    DECLARE_BITMAP(taken, PCI_BUS_MAX) = {};

    for (unsigned s = 0; s < topology->socket_count; s++) {
        const char *list = topology->sockets[s].bus_list;
        const int *buses = plan->buses[s].of;
        g_autofree char *problem = NULL;

        if (list) {
            problem = xeon_buses_parse(list, variant->stacks, &plan->buses[s]);
        } else {
            plan->buses[s] =
                xeon_buses_default(variant->name, s, topology->socket_count);
        }
        if (problem) {
            error_setg(errp, "property 'socket%u-buses' %s", s, problem);
            return false;
        }
        for (unsigned i = 0; i < variant->stacks; i++) {
            if (buses[i] != XEON_NO_BUS && test_and_set_bit(buses[i], taken)) {
                error_setg(errp,
                           "property 'socket%u-buses' has bus %02x, which "
                           "another stack has too",
                           s, buses[i]);
                return false;
            }
        }
    }
    return true;
}

static bool xeon_settle_node_ids(XeonTopology *topology, Error **errp)
{
    unsigned long taken = 0;

    for (unsigned s = 0; s < topology->socket_count; s++) {
        uint8_t id = topology->sockets[s].node_id;

        if (id == XEON_NODE_ID_DEFAULT) {
            id = s;
        }
        if (id > MAX_NODE_ID) {
            error_setg(errp, "property 'socket%u-node-id' must be 0 to %u", s,
                       MAX_NODE_ID);
            return false;
        }
        if (test_and_set_bit(id, &taken)) {
            error_setg(errp,
                       "property 'socket%u-node-id' is %u, which another "
                       "socket has too",
                       s, id);
            return false;
        }
        topology->node_ids[s] = id;
    }
    return true;
}

/* Refuses a property that would have no effect on this machine. */
static bool xeon_check_socket(const XeonTopology *topology,
                              const XeonVariant *variant, unsigned s,
                              Error **errp)
{
    const XeonSocket *socket = &topology->sockets[s];
    const struct {
        const char *name;
        bool set;
        bool applies;
    } properties[] = {
        { "buses", socket->bus_list, true },
        { "node-id", socket->node_id != XEON_NODE_ID_DEFAULT,
          variant->ubox_id },
        { "ubox", !socket->ubox, variant->ubox_id },
        { "bus-valid", !socket->bus_valid, variant->bus_msr },
        { "table-device-id",
          socket->table.device_id != XEON_TABLE_DEVICE_ID_DEFAULT,
          variant->discovery },
        { "table-bar", socket->table.bar, variant->discovery },
        { "table-high", socket->table.high, variant->discovery },
        { "table-valid", !socket->table.valid, variant->discovery },
        { "table-telemetry", socket->table.telemetry, variant->discovery },
        { "table-stride", socket->table.stride != XEON_TABLE_STRIDE_DEFAULT,
          variant->discovery },
        { "table-extra", socket->table.extra, variant->discovery },
    };

    if (!xeon_discovery_check(&socket->table, s, errp)) {
        return false;
    }
    for (size_t i = 0; i < ARRAY_SIZE(properties); i++) {
        if (properties[i].set && s >= topology->socket_count) {
            error_setg(errp,
                       "property 'socket%u-%s' is set, but the machine has no "
                       "socket %u",
                       s, properties[i].name, s);
            return false;
        }
        if (properties[i].set && !properties[i].applies) {
            error_setg(errp, "property 'socket%u-%s' does not apply to %s", s,
                       properties[i].name, variant->name);
            return false;
        }
    }
    return true;
}

/* The NUMA node of a socket's first CPU. */
static uint16_t xeon_socket_numa_node(unsigned socket)
{
    const CPUArchIdList *cpus = current_machine->possible_cpus;

    for (int i = 0; i < cpus->len; i++) {
        const CpuInstanceProperties *props = &cpus->cpus[i].props;

        if (props->socket_id * current_machine->smp.dies + props->die_id ==
                socket &&
            props->has_node_id &&
            props->node_id < current_machine->numa_state->num_nodes) {
            return props->node_id;
        }
    }
    return NUMA_NODE_UNASSIGNED;
}

static PCIBus *xeon_expander_create(Object *owner, PCIBus *bus0, int devfn,
                                    unsigned socket, unsigned stack, int number,
                                    Error **errp)
{
    DeviceState *dev = DEVICE(pci_new_multifunction(devfn, "pxb-pcie"));
    PCIBus *root;

    /* An expander names its bus after its ID. */
    dev->id = g_strdup_printf("socket%u-iio%u", socket, stack);
    object_property_add_child(owner, dev->id, OBJECT(dev));
    qdev_prop_set_uint8(dev, "bus_nr", number);
    qdev_prop_set_uint16(dev, "numa_node", xeon_socket_numa_node(socket));
    if (!qdev_realize_and_unref(dev, BUS(bus0), errp)) {
        return NULL;
    }

    QLIST_FOREACH(root, &bus0->child, sibling) {
        if (root->parent_dev == PCI_DEVICE(dev)) {
            return root;
        }
    }
    g_assert_not_reached();
}

bool xeon_topology_build(XeonTopology *topology, const XeonVariant *variant,
                         Object *owner, Error **errp)
{
    Object *host = object_resolve_path("/machine/q35", NULL);
    int devfn = FIRST_EXPANDER;
    XeonPlan plan;
    PCIBus *bus0;

    if (!host) {
        error_setg(errp, "xeon-iio needs the q35 machine");
        return false;
    }
    bus0 = PCI_HOST_BRIDGE(host)->bus;

    topology->socket_count =
        current_machine->smp.sockets * current_machine->smp.dies;
    if (topology->socket_count > XEON_MAX_SOCKETS) {
        error_setg(errp, "xeon-iio supports up to %u sockets, or dies in all",
                   XEON_MAX_SOCKETS);
        return false;
    }
    for (unsigned s = 0; s < XEON_MAX_SOCKETS; s++) {
        if (!xeon_check_socket(topology, variant, s, errp)) {
            return false;
        }
    }
    if (!xeon_plan_buses(&plan, topology, variant, errp) ||
        !xeon_settle_node_ids(topology, errp)) {
        return false;
    }

    for (unsigned s = 0; s < topology->socket_count; s++) {
        PCIBus **roots = topology->sockets[s].roots;

        for (unsigned i = 0; i < variant->stacks; i++) {
            int number = plan.buses[s].of[i];

            if (number == XEON_NO_BUS) {
                continue;
            }
            roots[i] = number ? xeon_expander_create(owner, bus0, devfn++, s, i,
                                                     number, errp)
                              : bus0;
            if (!roots[i]) {
                return false;
            }
        }
        if (!xeon_functions_create(topology, variant, s, owner, errp)) {
            return false;
        }
    }
    return true;
}
