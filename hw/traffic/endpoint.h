/*
 * The PCI functions that generated traffic can come from
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Addresses are those that the guest has given the buses. A function behind a
 * bridge that has no bus number yet has none.
 */

#ifndef HW_PMULAB_TRAFFIC_ENDPOINT_H
#define HW_PMULAB_TRAFFIC_ENDPOINT_H

bool endpoint_exists(uint16_t bdf);

/*
 * The BDF of the device named @id, or if that is NULL, the lowest BDF of an
 * endpoint behind a root port. -1 if there is none.
 */
int endpoint_first(const char *id);

#endif
