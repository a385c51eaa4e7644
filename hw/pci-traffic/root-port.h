/*
 * Finding PCI Express root ports
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Call these under the big QEMU lock, once the machine has all its devices:
 * from a machine-init-done notifier or later.
 */

#ifndef HW_PMULAB_PCI_TRAFFIC_ROOT_PORT_H
#define HW_PMULAB_PCI_TRAFFIC_ROOT_PORT_H

#include "hw/pci/pci_device.h"

/* The PCIDevice of every root port, in order of BDF. */
const GPtrArray *pci_root_ports(void);

/*
 * The root port above the function @bdf, such as a flow's requester, by the
 * bus numbers that the guest has assigned. NULL if no port leads to that bus.
 */
PCIDevice *pci_root_port_of(uint16_t bdf);

#endif
