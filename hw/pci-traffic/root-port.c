/*
 * Finding PCI Express root ports
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pci/pci_bus.h"
#include "hw/pmulab/pci-traffic/root-port.h"

static int collect_root_port(Object *obj, void *ports)
{
    PCIDevice *dev = (PCIDevice *)object_dynamic_cast(obj, TYPE_PCI_DEVICE);

    if (dev && dev->qdev.realized && pci_bus_is_root(pci_get_bus(dev)) &&
        pci_is_express_downstream_port(dev) &&
        pcie_cap_get_type(dev) == PCI_EXP_TYPE_ROOT_PORT) {
        g_ptr_array_add(ports, dev);
    }
    return 0;
}

static int compare_bdf(const void *a, const void *b)
{
    return pci_get_bdf(*(PCIDevice **)a) - pci_get_bdf(*(PCIDevice **)b);
}

const GPtrArray *pci_root_ports(void)
{
    /* A root complex takes no hotplug, so the list never changes. */
    static GPtrArray *ports;

    if (!ports) {
        ports = g_ptr_array_new();
        object_child_foreach_recursive(qdev_get_machine(), collect_root_port,
                                       ports);
        g_ptr_array_sort(ports, compare_bdf);
    }
    return ports;
}

PCIDevice *pci_root_port_of(uint16_t bdf)
{
    const GPtrArray *ports = pci_root_ports();
    unsigned bus = PCI_BUS_NUM(bdf);

    for (unsigned i = 0; i < ports->len; i++) {
        PCIDevice *port = ports->pdata[i];
        unsigned first = port->config[PCI_SECONDARY_BUS];
        unsigned last = port->config[PCI_SUBORDINATE_BUS];

        if (first && first <= bus && bus <= last) {
            return port;
        }
    }
    return NULL;
}
