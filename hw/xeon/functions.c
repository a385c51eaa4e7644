/*
 * Xeon IIO: the PCI functions that describe the machine to software
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * They hold only the registers that Linux or Intel PCM reads, with the
 * read-only values that firmware would have left there.
 */

#include "qemu/osdep.h"
#include "hw/pci/pci_bus.h"
#include "hw/pmulab/xeon/discovery.h"
#include "hw/pmulab/xeon/functions.h"
#include "hw/pmulab/xeon/memory.h"
#include "hw/pmulab/xeon/registers.h"
#include "qapi/error.h"

#define UBOX_SLOT 0x08
#define MESH_SLOT 0x09
#define SKX_IMC_SLOT 0x0a
#define UNCORE_SLOT 0x0b
#define SPR_PCU_SLOT 0x1e

#define MESH_DEVICE_ID 0x09a2
#define SKX_BUSES_DEVICE_ID 0x2016
#define SKX_IMC_DEVICE_ID 0x2040
#define SPR_BUSES_DEVICE_ID 0x09a6
#define SPR_M2M_DEVICE_ID 0x324a
#define SPR_PCU_DEVICE_ID 0x3258

/* UBOX */
REG32(CPUNODEID, 0xc0)
REG32(GIDNIDMAP, 0xd4)
#define NODE_ID_BITS 3

/* Mesh to IIO */
REG32(SAD_CONTROL_CFG, 0x3f4)
FIELD(SAD_CONTROL_CFG, SOCKET, 0, 4)
FIELD(SAD_CONTROL_CFG, STACK_ID, 4, 3)

/* Skylake's copy of its MSR. */
REG32(CPUBUSNO, 0xcc)

/* Sapphire Rapids has a byte for each "CPU bus", and a bit if that is valid. */
REG32(SPR_CPUBUSNO, 0x190)
REG32(SPR_CPUBUSNO_VALID, 0x1a0)

/* The power controller says how large the die is, and which CHAs it has. */
REG32(CAPID4, 0x94)
FIELD(CAPID4, CHOP, 6, 2)
REG32(CAPID6, 0x9c)

typedef struct XeonDie {
    unsigned chop;
    /* The CPU bus of each stack, or -1. */
    int8_t cpu_buses[XEON_MAX_STACKS];
} XeonDie;

static const XeonDie xeon_medium_die = {
    1, { 0, 1, 2, 8, 4, 5, -1, -1, -1, -1, 3, -1 }
};
static const XeonDie xeon_large_die = {
    3, { 8, 0, 1, 9, 2, 10, 3, 4, 11, 5, -1, -1 }
};

static const RegmapField xeon_sad_fields[] = {
    REGMAP_FIELD(SAD_CONTROL_CFG, SOCKET),
    REGMAP_FIELD(SAD_CONTROL_CFG, STACK_ID),
    {},
};

static const XeonFunctionKind xeon_ubox = {
    .name = "ubox",
    .registers[0] = { "CPUNODEID", A_CPUNODEID, 4, regmap_number, 1 },
    .registers[1] = { "GIDNIDMAP", A_GIDNIDMAP, 4, regmap_number, 1 },
};

static const XeonFunctionKind xeon_mesh = {
    .name = "mesh",
    .registers[0] = { "SAD_CONTROL_CFG", A_SAD_CONTROL_CFG, 4, xeon_sad_fields,
                      1 },
};

static const XeonFunctionKind xeon_skx_buses = {
    .name = "buses",
    .registers[0] = { "CPUBUSNO", A_CPUBUSNO, 4, regmap_number, 2, 4 },
};

static const XeonFunctionKind xeon_spr_buses = {
    .name = "buses",
    .registers[0] = { "CPUBUSNO", A_SPR_CPUBUSNO, 4, regmap_number, 4, 4 },
    .registers[1] = { "CPUBUSNO_VALID", A_SPR_CPUBUSNO_VALID, 4, regmap_number,
                      1 },
};

static const XeonFunctionKind xeon_capabilities = {
    .name = "pcu",
    .registers[0] = { "CAPID4", A_CAPID4, 4, regmap_number, 1 },
    .registers[1] = { "CAPID6", A_CAPID6, 4, regmap_number, 1 },
};

/* It has a unit's registers, or only opens a slot for other functions. */
static const XeonFunctionKind xeon_plain = { .name = "plain" };

/* A socket, while its functions are made. */
typedef struct XeonSite {
    XeonOwner owner;
    const XeonVariant *variant;
    const XeonSocket *socket;
    unsigned index;
    /* Its lowest and highest root bus, and a bit for each of its stacks. */
    PCIBus *first;
    PCIBus *last;
    uint32_t stacks;
} XeonSite;

static XeonSite xeon_site(const XeonTopology *topology,
                          const XeonVariant *variant, unsigned index,
                          Object *owner)
{
    XeonSite site = { { owner, topology->misbehaviour },
                      variant,
                      &topology->sockets[index],
                      index };

    for (unsigned i = 0; i < variant->stacks; i++) {
        PCIBus *root = site.socket->roots[i];

        if (!root) {
            continue;
        }
        site.stacks |= BIT(i);
        if (!site.first || pci_bus_num(root) < pci_bus_num(site.first)) {
            site.first = root;
        }
        if (!site.last || pci_bus_num(root) > pci_bus_num(site.last)) {
            site.last = root;
        }
    }
    return site;
}

static void xeon_function_set(XeonFunction *function, unsigned offset,
                              uint32_t value)
{
    pci_set_long(PCI_DEVICE(function)->config + offset, value);
}

static bool xeon_ubox_create(const XeonSite *site, const XeonTopology *topology,
                             Error **errp)
{
    const XeonVariant *variant = site->variant;
    XeonFunction *ubox = xeon_function_create(
        &site->owner, variant->ubox_on_first_bus ? site->first : site->last,
        PCI_DEVFN(UBOX_SLOT, 0), &xeon_ubox, variant->ubox_id, errp);
    uint32_t map = 0;

    if (!ubox) {
        return false;
    }
    for (unsigned i = 0; i < topology->socket_count; i++) {
        map = deposit32(map, i * NODE_ID_BITS, NODE_ID_BITS,
                        topology->node_ids[i]);
    }
    xeon_function_set(ubox, A_CPUNODEID, topology->node_ids[site->index]);
    xeon_function_set(ubox, A_GIDNIDMAP, map);
    return true;
}

static bool xeon_mesh_create(const XeonSite *site, PCIBus *root, unsigned slot,
                             unsigned stack_id, Error **errp)
{
    XeonFunction *mesh =
        xeon_function_create(&site->owner, root, PCI_DEVFN(slot, 0), &xeon_mesh,
                             MESH_DEVICE_ID, errp);
    uint32_t value = FIELD_DP32(0, SAD_CONTROL_CFG, SOCKET, site->index);

    if (!mesh) {
        return false;
    }
    xeon_function_set(mesh, A_SAD_CONTROL_CFG,
                      FIELD_DP32(value, SAD_CONTROL_CFG, STACK_ID, stack_id));
    return true;
}

bool xeon_functions_create(XeonTopology *topology, const XeonVariant *variant,
                           unsigned index, Object *owner, Error **errp)
{
    XeonSite site = xeon_site(topology, variant, index, owner);
    XeonSocket *socket = &topology->sockets[index];

    for (unsigned i = 0; variant->mesh_ids && i < variant->stacks; i++) {
        if (socket->roots[i] &&
            !xeon_mesh_create(&site, socket->roots[i], MESH_SLOT,
                              variant->mesh_ids[i], errp)) {
            return false;
        }
    }
    if (variant->ubox_id && socket->ubox &&
        !xeon_ubox_create(&site, topology, errp)) {
        return false;
    }
    if (!variant->discovery) {
        return true;
    }
    /* Linux takes the table's socket from ACPI, which has none for bus 00. */
    socket->discovery = xeon_discovery_create(&site.owner, site.last, variant,
                                              site.stacks, socket->table, errp);
    return socket->discovery;
}

uint64_t xeon_functions_bus_number(const XeonSocket *socket)
{
    uint64_t value = FIELD_DP64(0, CPU_BUS_NUMBER, VALID, socket->bus_valid);

    for (unsigned i = 0; i < R_CPU_BUS_NUMBER_BUSES_LENGTH / BITS_PER_BYTE;
         i++) {
        if (socket->roots[i]) {
            value = deposit64(value, i * BITS_PER_BYTE, BITS_PER_BYTE,
                              pci_bus_num(socket->roots[i]));
        }
    }
    return value;
}

static bool xeon_slot_is_free(PCIBus *bus, unsigned slot)
{
    for (unsigned i = 0; i < PCI_FUNC_MAX; i++) {
        if (bus->devices[PCI_DEVFN(slot, i)]) {
            return false;
        }
    }
    return true;
}

/* The address is known to be free, so this cannot fail. */
static XeonFunction *xeon_site_add(const XeonSite *site, PCIBus *bus, int devfn,
                                   const XeonFunctionKind *kind,
                                   uint16_t device_id)
{
    return xeon_function_create(&site->owner, bus, devfn, kind, device_id,
                                &error_abort);
}

static XeonFunction *xeon_capabilities_add(const XeonSite *site, int devfn)
{
    const XeonUncoreVariant *uncore = &site->variant->uncore;
    XeonFunction *function = xeon_site_add(
        site, site->last, devfn, &xeon_capabilities, uncore->capabilities_id);

    xeon_function_set(function, A_CAPID6, BIT(uncore->chas) - 1);
    return function;
}

/* Without a UBOX, Linux would take these for another socket's. */
static void xeon_skx_add_uncore(const XeonSite *site, XeonUncore *uncore)
{
    uint64_t buses = xeon_functions_bus_number(site->socket);
    XeonFunction *function;

    if (!site->socket->ubox) {
        return;
    }
    if (!site->first->devices[PCI_DEVFN(UBOX_SLOT, 2)]) {
        function = xeon_site_add(site, site->first, PCI_DEVFN(UBOX_SLOT, 2),
                                 &xeon_skx_buses, SKX_BUSES_DEVICE_ID);
        pci_set_quad(PCI_DEVICE(function)->config + A_CPUBUSNO, buses);
    }
    if (xeon_slot_is_free(site->last, UNCORE_SLOT)) {
        xeon_capabilities_add(site, PCI_DEVFN(UNCORE_SLOT, 0));
    }
    if (!xeon_slot_is_free(site->last, SKX_IMC_SLOT)) {
        return;
    }
    xeon_site_add(site, site->last, PCI_DEVFN(SKX_IMC_SLOT, 0), &xeon_plain,
                  SKX_IMC_DEVICE_ID);
    for (unsigned i = 0; i < XEON_CHANNELS; i++) {
        unsigned number = 2 + 4 * i;

        function =
            xeon_site_add(site, site->last, PCI_DEVFN(SKX_IMC_SLOT, number),
                          &xeon_plain, SKX_IMC_DEVICE_ID + number);
        function->unit = &uncore->channels[i];
    }
}

static void xeon_icx_add_uncore(const XeonSite *site, XeonUncore *uncore)
{
    if (!site->socket->ubox || !xeon_slot_is_free(site->last, UNCORE_SLOT)) {
        return;
    }
    xeon_memory_create(&site->owner, site->last, PCI_DEVFN(UNCORE_SLOT, 0),
                       uncore);
    if (site->variant->uncore.capabilities_id) {
        xeon_capabilities_add(site, PCI_DEVFN(UNCORE_SLOT, 1));
    }
}

/* Stacks 6 to 9 exist only on the large die. */
static const XeonDie *xeon_spr_die(const XeonSite *site)
{
    return site->stacks & MAKE_64BIT_MASK(6, 4) ? &xeon_large_die
                                                : &xeon_medium_die;
}

static void xeon_spr_add_buses(const XeonSite *site, int devfn)
{
    XeonFunction *function = xeon_site_add(
        site, site->last, devfn, &xeon_spr_buses, SPR_BUSES_DEVICE_ID);
    uint32_t valid = 0;

    for (unsigned i = 0; i < site->variant->stacks; i++) {
        PCIBus *root = site->socket->roots[i];
        int cpu_bus = (int)xeon_spr_die(site)->cpu_buses[i];

        if (!root || cpu_bus < 0) {
            continue;
        }
        valid |= BIT(cpu_bus);
        PCI_DEVICE(function)->config[A_SPR_CPUBUSNO + cpu_bus] =
            pci_bus_num(root);
        if (xeon_slot_is_free(root, 0)) {
            xeon_mesh_create(site, root, 0, cpu_bus % 8, &error_abort);
        }
    }
    xeon_function_set(function, A_SPR_CPUBUSNO_VALID, valid);
}

static void xeon_spr_add_uncore(const XeonSite *site, XeonUncore *uncore)
{
    XeonFunction *memory = NULL;
    XeonFunction *m2ms[XEON_CHANNELS] = { NULL };

    if (xeon_slot_is_free(site->last, UNCORE_SLOT)) {
        xeon_spr_add_buses(site, PCI_DEVFN(UNCORE_SLOT, 0));
        memory = xeon_memory_create(&site->owner, site->last,
                                    PCI_DEVFN(UNCORE_SLOT, 1), uncore);
        for (unsigned i = 0; i < XEON_CHANNELS; i++) {
            m2ms[i] =
                xeon_site_add(site, site->last, PCI_DEVFN(UNCORE_SLOT, 2 + i),
                              &xeon_plain, SPR_M2M_DEVICE_ID);
            m2ms[i]->unit = &uncore->m2ms[i];
        }
    }
    xeon_discovery_add_uncore(site->socket->discovery, memory, m2ms);

    if (xeon_slot_is_free(site->last, SPR_PCU_SLOT)) {
        xeon_site_add(site, site->last, PCI_DEVFN(SPR_PCU_SLOT, 0), &xeon_plain,
                      SPR_PCU_DEVICE_ID);
        xeon_function_set(
            xeon_capabilities_add(site, PCI_DEVFN(SPR_PCU_SLOT, 3)), A_CAPID4,
            FIELD_DP32(0, CAPID4, CHOP, xeon_spr_die(site)->chop));
    }
}

/* Software finds these channels only through the table. */
static void xeon_gnr_add_uncore(const XeonSite *site, XeonUncore *uncore)
{
    XeonFunction *const no_m2ms[XEON_CHANNELS] = { NULL };
    XeonFunction *memory = NULL;

    if (xeon_slot_is_free(site->last, UNCORE_SLOT)) {
        memory = xeon_memory_create(&site->owner, site->last,
                                    PCI_DEVFN(UNCORE_SLOT, 0), uncore);
    }
    xeon_discovery_add_uncore(site->socket->discovery, memory, no_m2ms);
}

void xeon_functions_add_uncore(const XeonTopology *topology, XeonUncore *uncore,
                               unsigned index, Object *owner)
{
    XeonSite site = xeon_site(topology, uncore->variant, index, owner);

    if (site.variant->uncore.m2m) {
        xeon_spr_add_uncore(&site, uncore);
    } else if (site.variant->discovery) {
        xeon_gnr_add_uncore(&site, uncore);
    } else if (site.variant->uncore.memory_id) {
        xeon_icx_add_uncore(&site, uncore);
    } else {
        xeon_skx_add_uncore(&site, uncore);
    }
}
