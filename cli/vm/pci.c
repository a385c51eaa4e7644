/*
 * The PCI functions of a running machine
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/vm/pci.h"

#include "cli/topology/pci.h"

/* @parent is a root bus or a bridge. */
static void add_children(GPtrArray *functions, JsonObject *parent)
{
    JsonNode *node = json_object_get_member(parent, "devices");
    JsonArray *children = node ? json_node_get_array(node) : NULL;

    for (guint i = 0; children && i < json_array_get_length(children); i++) {
        g_ptr_array_add(functions, json_array_get_object_element(children, i));
    }
}

GPtrArray *pci_functions(JsonNode *answer)
{
    JsonArray *roots = json_node_get_array(answer);
    GPtrArray *functions = g_ptr_array_new();

    for (guint i = 0; i < json_array_get_length(roots); i++) {
        add_children(functions, json_array_get_object_element(roots, i));
    }
    for (guint i = 0; i < functions->len; i++) {
        JsonNode *bridge =
            json_object_get_member(functions->pdata[i], "pci_bridge");

        if (bridge) {
            add_children(functions, json_node_get_object(bridge));
        }
    }
    return functions;
}

guint pci_requester(JsonObject *function)
{
    return json_object_get_int_member(function, "bus") << 8 |
           json_object_get_int_member(function, "slot") << 3 |
           json_object_get_int_member(function, "function");
}

char *pci_spell(guint requester)
{
    return g_strdup_printf(PCI_ADDRESS, requester >> 8, requester >> 3 & 31,
                           requester & 7);
}
