/*
 * What firmware would do for a rig, and where its devices then are
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/qtest/buses.h"

#include <linux/pci_regs.h>

#include "cli/vm/pci.h"

#define DEVFNS 256
#define FUNCTIONS 8
#define BRIDGE_WINDOW MIB
#define CAPABILITY_LIMIT 48
/* QEMU's vendor capability that asks firmware to keep bus numbers free. */
#define RESERVE_BUSES 4
#define GIC_FIRST_SPI 32

typedef struct Layout {
    const char *arch;
    guint64 ecam;
    /* If not 0, the host bridge's register that says where that is. */
    guint ecam_register;
    guint64 window;
    guint64 window_end;
    /* RAM, in which each PMU has a word for its MSI. */
    guint64 mailboxes;
    guint64 platform_bus;
    /* The interrupt controller's bitmap of pending lines. */
    guint64 pending;
} Layout;

/* Of QEMU's virt and q35. */
static const Layout layouts[] = {
    { "arm64", 0x4010000000, 0, 0x10000000, 0x3eff0000, 0x40f00000, 0x0c000000,
      0x08000200 },
    { "x86_64", 0xb0000000, 0x60, 0xc0000000, 0xfec00000, 0xf00000, 0, 0 },
};

struct Buses {
    Rig *rig;
    const Layout *layout;
    /* Each name's address. GROUP.msi is the mailbox of a PMU. */
    GHashTable *places;
    guint64 free;
    guint last_bus;
    /* The first failure. From then on reads give 0, and writes do nothing. */
    GError *error;
};

static guint64 config(const Buses *buses, guint bus, guint devfn)
{
    return buses->layout->ecam + (bus << 20 | devfn << 12);
}

static guint32 get(Buses *buses, char width, guint64 address)
{
    guint64 answers[2] = { 0 };

    if (!buses->error) {
        rig_ask(buses->rig, answers, &buses->error, "read%c %lu", width,
                address);
    }
    return answers[0];
}

static void put(Buses *buses, char width, guint64 address, guint32 value)
{
    if (!buses->error) {
        rig_ask(buses->rig, NULL, &buses->error, "write%c %lu %u", width,
                address, value);
    }
}

/* Its address, or 0. */
static guint64 find_capability(Buses *buses, guint64 function, guint id)
{
    guint offset = get(buses, 'b', function + PCI_CAPABILITY_LIST);

    for (guint i = 0; offset && i < CAPABILITY_LIMIT; i++) {
        if (get(buses, 'b', function + offset) == id) {
            return function + offset;
        }
        offset = get(buses, 'b', function + offset + PCI_CAP_LIST_NEXT);
    }
    return 0;
}

static guint64 align(Buses *buses, guint64 size)
{
    buses->free = (buses->free + size - 1) & ~(size - 1);
    return buses->free;
}

/* A BAR for which there is no room below 4 GiB stays unplaced. */
static void place_bars(Buses *buses, guint64 function, guint count)
{
    for (guint64 i = 0; i < count; i++) {
        guint64 bar = function + PCI_BASE_ADDRESS_0 + 4 * i;
        guint32 mask;
        guint64 size;

        put(buses, 'l', bar, G_MAXUINT32);
        mask = get(buses, 'l', bar);
        size = (guint32) - (mask & PCI_BASE_ADDRESS_MEM_MASK);
        if (mask & PCI_BASE_ADDRESS_SPACE_IO || !size ||
            buses->free + 2 * size > buses->layout->window_end) {
            put(buses, 'l', bar, 0);
        } else {
            put(buses, 'l', bar, align(buses, size));
            buses->free += size;
        }
        i += (mask &
              (PCI_BASE_ADDRESS_SPACE_IO | PCI_BASE_ADDRESS_MEM_TYPE_MASK)) ==
             PCI_BASE_ADDRESS_MEM_TYPE_64;
    }
}

static void scan_bus(Buses *buses, guint bus);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the board's bridges. */
static void set_up_bridge(Buses *buses, guint bus, guint64 bridge)
{
    guint secondary =
        MAX(buses->last_bus + 1, get(buses, 'b', bridge + PCI_SECONDARY_BUS));
    guint64 base = align(buses, BRIDGE_WINDOW);
    guint64 reserve = buses->rig->bench->board->has_firmware
                          ? find_capability(buses, bridge, PCI_CAP_ID_VNDR)
                          : 0;
    guint32 spare = reserve ? get(buses, 'l', reserve + RESERVE_BUSES) : 0;

    if (secondary > G_MAXUINT8) {
        return;
    }
    put(buses, 'l', bridge + PCI_PRIMARY_BUS,
        0xff << 16 | secondary << 8 | bus);
    scan_bus(buses, secondary);
    if (spare <= G_MAXUINT8 - secondary) {
        buses->last_bus = MAX(buses->last_bus, secondary + spare);
    }
    put(buses, 'b', bridge + PCI_SUBORDINATE_BUS, buses->last_bus);
    put(buses, 'l', bridge + PCI_MEMORY_BASE,
        ((align(buses, BRIDGE_WINDOW) - 1) & 0xfff00000) | base >> 16);
    /* A base above its limit shuts the prefetchable window. */
    put(buses, 'l', bridge + PCI_PREF_MEMORY_BASE, 0xfff0);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the board's bridges. */
static void scan_bus(Buses *buses, guint bus)
{
    buses->last_bus = bus;
    for (guint devfn = 0; devfn < DEVFNS && !buses->error; devfn++) {
        guint64 function = config(buses, bus, devfn);
        guint type = get(buses, 'b', function + PCI_HEADER_TYPE);
        gboolean bridge = (type & 0x7f) == PCI_HEADER_TYPE_BRIDGE;

        if (type != G_MAXUINT8) {
            place_bars(buses, function, bridge ? 2 : PCI_STD_NUM_BARS);
            if (bridge) {
                set_up_bridge(buses, bus, function);
            }
            put(buses, 'w', function + PCI_COMMAND,
                PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
        }
        if (devfn % FUNCTIONS == 0 && (type == G_MAXUINT8 || !(type & 0x80))) {
            devfn += FUNCTIONS - 1;
        }
    }
}

static void add_place(Buses *buses, const char *device, const char *suffix,
                      guint64 address)
{
    g_autofree char *name = g_strconcat(device, suffix, NULL);

    g_hash_table_insert(buses->places, g_ascii_strdown(name, -1),
                        g_memdup2(&address, sizeof(address)));
}

/* A device's bare name stands for its first memory BAR. */
static void name_function(Buses *buses, const char *device, guint64 function,
                          JsonArray *regions)
{
    add_place(buses, device, ".config", function);
    for (guint i = json_array_get_length(regions); i-- > 0;) {
        JsonObject *region = json_array_get_object_element(regions, i);
        gint64 address = json_object_get_int_member(region, "address");
        g_autofree char *suffix = g_strdup_printf(
            ".bar%ld", json_object_get_int_member(region, "bar"));

        if (address > 0) {
            add_place(buses, device, suffix, address);
            add_place(buses, device, "", address);
        }
    }
}

static JsonNode *ask_pci(Buses *buses)
{
    JsonNode *answer = NULL;

    if (!buses->error) {
        qemu_command(buses->rig->qemu, "query-pci", NULL, &answer,
                     &buses->error);
    }
    return answer;
}

static void scan_roots(Buses *buses)
{
    g_autoptr(JsonNode) answer = ask_pci(buses);
    JsonArray *roots = answer ? json_node_get_array(answer) : NULL;

    for (guint i = 0; roots && i < json_array_get_length(roots); i++) {
        scan_bus(buses, json_object_get_int_member(
                            json_array_get_object_element(roots, i), "bus"));
    }
}

static void name_functions(Buses *buses)
{
    g_autoptr(JsonNode) answer = ask_pci(buses);
    g_autoptr(GPtrArray) all = answer ? pci_functions(answer) : NULL;

    for (guint i = 0; all && i < all->len; i++) {
        JsonObject *device = all->pdata[i];
        JsonArray *regions = json_object_get_array_member(device, "regions");
        const char *group = json_object_get_string_member(device, "qdev_id");
        guint requester = pci_requester(device);
        guint64 function =
            config(buses, requester / DEVFNS, requester % DEVFNS);
        g_autofree char *bdf = pci_spell(requester);

        name_function(buses, bdf, function, regions);
        if (*group) {
            name_function(buses, group, function, regions);
        }
    }
}

static const guint64 *look_up(const Buses *buses, const char *device,
                              const char *suffix)
{
    g_autofree char *name = g_strconcat(device, suffix, NULL);

    return g_hash_table_lookup(buses->places, name);
}

static void enable_msi(Buses *buses, const char *group, guint64 function,
                       guint64 mailbox)
{
    guint64 msi = find_capability(buses, function, PCI_CAP_ID_MSI);

    if (msi) {
        guint flags = get(buses, 'w', msi + PCI_MSI_FLAGS);

        put(buses, 'l', mailbox, 0);
        put(buses, 'l', msi + PCI_MSI_ADDRESS_LO, mailbox);
        put(buses, 'w',
            msi + (flags & PCI_MSI_FLAGS_64BIT ? PCI_MSI_DATA_64
                                               : PCI_MSI_DATA_32),
            1);
        put(buses, 'w', msi + PCI_MSI_FLAGS, flags | PCI_MSI_FLAGS_ENABLE);
        add_place(buses, group, ".msi", mailbox);
    }
}

static JsonNode *ask_object(Buses *buses, const char *command, const char *path,
                            const char *property)
{
    g_autofree char *arguments =
        property
            ? g_strdup_printf("{\"path\": \"/machine/peripheral/%s\", "
                              "\"property\": \"%s\"}",
                              path, property)
            : g_strdup_printf("{\"path\": \"/machine/peripheral/%s\"}", path);
    JsonNode *result = NULL;

    if (!buses->error) {
        qemu_command(buses->rig->qemu, command, arguments, &result,
                     &buses->error);
    }
    return result;
}

/* GROUP.line is the number of its bit among the pending lines. */
static void name_platform_device(Buses *buses, const char *group)
{
    g_autoptr(JsonNode) list = ask_object(buses, "qom-list", group, NULL);
    JsonArray *properties = list ? json_node_get_array(list) : NULL;

    for (guint i = 0; list && i < json_array_get_length(properties); i++) {
        JsonObject *property = json_array_get_object_element(properties, i);
        const char *name = json_object_get_string_member(property, "name");
        const char *type = json_object_get_string_member(property, "type");
        g_autofree char *child = g_strdup_printf("%s/%s", group, name);
        g_autoptr(JsonNode) value = NULL;

        if (g_str_equal(type, "child<memory-region>") &&
            (value = ask_object(buses, "qom-get", child, "addr"))) {
            add_place(buses, group, "",
                      buses->layout->platform_bus + json_node_get_int(value));
        } else if (g_str_equal(name, "sysbus-irq[0]") &&
                   (value = ask_object(buses, "qom-get", group, name))) {
            const char *index = strrchr(json_node_get_string(value), '[');

            if (index) {
                add_place(buses, group, ".line",
                          GIC_FIRST_SPI +
                              g_ascii_strtoull(index + 1, NULL, 10));
            }
        }
    }
}

Buses *buses_set_up(Rig *rig, GError **error)
{
    const Board *board = rig->bench->board;
    const Layout *layout =
        &layouts[!g_str_equal(board->arch->name, layouts[0].arch)];
    g_autoptr(GPtrArray) pmus = board_pmus(board);
    g_autoptr(Buses) buses = g_new0(Buses, 1);

    buses->rig = rig;
    buses->layout = layout;
    buses->free = layout->window;
    buses->places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (layout->ecam_register &&
        !(rig_ask(rig, NULL, error, "outl 0xcf8 %u",
                  1U << 31 | layout->ecam_register) &&
          rig_ask(rig, NULL, error, "outl 0xcfc %lu", layout->ecam | 1))) {
        return NULL;
    }
    scan_roots(buses);
    name_functions(buses);
    for (guint i = 0; i < pmus->len; i++) {
        const guint64 *function = look_up(buses, pmus->pdata[i], ".config");

        if (function) {
            enable_msi(buses, pmus->pdata[i], *function,
                       layout->mailboxes + sizeof(guint32) * i);
        } else if (layout->platform_bus) {
            name_platform_device(buses, pmus->pdata[i]);
        }
    }
    if (buses->error) {
        g_propagate_error(error, g_steal_pointer(&buses->error));
        return NULL;
    }
    return g_steal_pointer(&buses);
}

void buses_free(Buses *buses)
{
    g_hash_table_unref(buses->places);
    g_free(buses);
}

gboolean buses_find(Buses *buses, const char *name, guint64 *address,
                    GError **error)
{
    const guint64 *place = look_up(buses, name, "");

    if (!place || g_str_has_suffix(name, ".line")) {
        return fail(error, "%s has no address called '%.60s'",
                    buses->rig->bench->board->name, name);
    }
    *address = *place;
    return TRUE;
}

gboolean buses_interrupt(Buses *buses, const char *group, guint64 *raised,
                         GError **error)
{
    const guint64 *mailbox = look_up(buses, group, ".msi");
    const guint64 *line = look_up(buses, group, ".line");

    if (mailbox) {
        *raised = get(buses, 'l', *mailbox);
        put(buses, 'l', *mailbox, 0);
    } else if (line) {
        *raised = get(buses, 'l', buses->layout->pending + *line / 32 * 4) >>
                      *line % 32 &
                  1;
    } else {
        return fail(error, "%s has no PMU called '%.60s' that can interrupt",
                    buses->rig->bench->board->name, group);
    }
    if (buses->error) {
        g_propagate_error(error, g_steal_pointer(&buses->error));
        return FALSE;
    }
    return TRUE;
}
