/*
 * Showing the ledger
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/vm/truth.h"

#include <stdio.h>

#include "cli/vm/pci.h"
#include "images/traffic/master.h"

#define ROW_FORMAT "%-5s %-9s %-6s %-7s "

static guint64 number(JsonObject *row, const char *name)
{
    return json_object_get_int_member(row, name);
}

/* The narrowest master that has this AXI ID. */
static void name_master(JsonObject *row, const char *list)
{
    guint id = number(row, "requester");
    guint narrowest = G_MAXUINT;
    Master master;

    while (list && master_take(&list, &master)) {
        if (!((id ^ master.id) & ~master.mask) && master.mask < narrowest) {
            narrowest = master.mask;
            json_object_set_string_member(row, "name", master.name);
        }
    }
}

static void name_device(JsonObject *row, GPtrArray *functions)
{
    for (guint i = 0; i < functions->len; i++) {
        JsonObject *function = functions->pdata[i];
        const char *name = json_object_get_string_member(function, "qdev_id");

        if (*name && number(row, "requester") == pci_requester(function)) {
            json_object_set_string_member(row, "name", name);
        }
    }
}

void truth_add_names(JsonNode *ledger, Qemu *qemu)
{
    JsonArray *rows = json_node_get_array(ledger);
    g_autofree char *masters = board_get(qemu->board, "board", "masters");
    g_autoptr(JsonNode) answer = NULL;
    g_autoptr(GPtrArray) functions =
        qemu_command(qemu, "query-pci", NULL, &answer, NULL)
            ? pci_functions(answer)
            : NULL;

    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);

        if (g_str_equal(json_object_get_string_member(row, "link"), "ddr")) {
            name_master(row, masters);
        } else if (functions) {
            name_device(row, functions);
        }
    }
}

void truth_print_table(JsonNode *ledger)
{
    JsonArray *rows = json_node_get_array(ledger);

    fprintf(stderr, ROW_FORMAT "%7s %8s %14s %16s  %s\n", "LINK", "REQUESTER",
            "DIR", "SPACE", "PACKET", "LATENCY", "PACKETS", "BYTES", "NAME");
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        const char *link = json_object_get_string_member(row, "link");
        const char *name =
            json_object_get_string_member_with_default(row, "name", "");
        guint id = number(row, "requester");
        g_autofree char *requester = g_str_equal(link, "pcie")
                                         ? pci_spell(id)
                                         : g_strdup_printf("0x%x", id);
        g_autofree char *space =
            json_object_has_member(row, "peer")
                ? pci_spell(number(row, "peer"))
                : g_strdup(json_object_get_string_member(row, "space"));

        fprintf(stderr, ROW_FORMAT "%7lu %8lu %14lu %16lu%s%s\n", link,
                requester, json_object_get_string_member(row, "direction"),
                space, number(row, "packet"), number(row, "latency"),
                number(row, "packets"), number(row, "bytes"), *name ? "  " : "",
                name);
    }
}

char *truth_document(JsonNode *ledger)
{
    g_autofree char *text = json_to_string(ledger, TRUE);

    return g_strdup_printf("{\"format\": 1, \"ledger\": %s}\n", text);
}
