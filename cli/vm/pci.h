/*
 * The PCI functions of a running machine
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_VM_PCI_H
#define CLI_VM_PCI_H

#include <json-glib/json-glib.h>

/* The JsonObject of each function in @answer, which query-pci gave. */
GPtrArray *pci_functions(JsonNode *answer);
/* Its bus, device and function numbers, as one. */
guint pci_requester(JsonObject *function);
/* As in "01:00.0". */
char *pci_spell(guint requester);

#endif
