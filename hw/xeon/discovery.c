/*
 * Xeon IIO: the table in which a socket lists its boxes of counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * From Sapphire Rapids on, software reads where each box is from a table in a
 * BAR. An entry gives an MSR, a physical address or a PCI function.
 */

#include "qemu/osdep.h"
#include "hw/pci/pcie.h"
#include "hw/pmulab/xeon/discovery.h"
#include "hw/pmulab/xeon/memory.h"
#include "qemu/units.h"

#define DISCOVERY_DEVFN PCI_DEVFN(0x0a, 0)
#define DISCOVERY_DEVICE_ID 0x09a7

/* A designated vendor-specific capability names the table's BAR. */
#define DVSEC_START PCI_CONFIG_SPACE_SIZE
#define DVSEC_SIZE 0x10
#define DVSEC_ID_PMON 1
REG32(DVSEC_HEADER1, DVSEC_START + 0x4)
FIELD(DVSEC_HEADER1, VENDOR, 0, 16)
FIELD(DVSEC_HEADER1, LENGTH, 20, 12)
REG32(DVSEC_ID, DVSEC_START + 0x8)
REG32(DVSEC_BIR, DVSEC_START + 0xc)

/* Firmware has no room for a BAR this large below 4 GiB. */
#define HIGH_BAR_SIZE (4 * GiB)

/* The table's entries. */
#define ENTRY_WORDS 4
#define UNIT_TYPE_CHA 0
#define UNIT_TYPE_IIO 1
#define UNIT_TYPE_IMC 6
#define UNIT_TYPE_M2M 7
#define TABLE_UNITS (XEON_MAX_STACKS + XEON_MAX_CHAS + 2 * XEON_CHANNELS)
FIELD(GLOBAL0, STRIDE, 8, 8)
FIELD(GLOBAL0, MAX_UNITS, 16, 10)
FIELD(UNIT0, NUM_REGS, 0, 8)
FIELD(UNIT0, CTL_OFFSET, 8, 8)
FIELD(UNIT0, BIT_WIDTH, 16, 8)
FIELD(UNIT0, CTR_OFFSET, 24, 8)
FIELD(UNIT0, STATUS_OFFSET, 32, 8)
FIELD(UNIT0, ACCESS, 62, 2)
FIELD(UNIT1, PCI_OFFSET, 0, 12)
FIELD(UNIT1, PCI_BDF, 12, 16)
FIELD(UNIT2, BOX_TYPE, 0, 16)
FIELD(UNIT2, BOX_ID, 16, 16)

static const RegmapField xeon_global_fields[] = {
    REGMAP_FIELD(GLOBAL0, STRIDE),
    REGMAP_FIELD(GLOBAL0, MAX_UNITS),
    {},
};

static const RegmapField xeon_unit_layout_fields[] = {
    REGMAP_FIELD(UNIT0, NUM_REGS),
    REGMAP_FIELD(UNIT0, CTL_OFFSET),
    REGMAP_FIELD(UNIT0, BIT_WIDTH),
    REGMAP_FIELD(UNIT0, CTR_OFFSET),
    REGMAP_FIELD(UNIT0, STATUS_OFFSET),
    REGMAP_FIELD(UNIT0, ACCESS),
    {},
};

static const RegmapField xeon_unit_box_fields[] = {
    REGMAP_FIELD(UNIT2, BOX_TYPE),
    REGMAP_FIELD(UNIT2, BOX_ID),
    {},
};

/* Name, offset, size, fields, copies and stride. */
static const RegmapRegister xeon_table_registers[] = {
    { "GLOBAL0", 0x00, 8, xeon_global_fields, 1 },
    { "GLOBAL1", 0x08, 8, regmap_number, 1 },
    { "GLOBAL2", 0x10, 8, regmap_number, 1 },
    { "UNIT0", 0x20, 8, xeon_unit_layout_fields, TABLE_UNITS, 0x20 },
    { "UNIT1", 0x28, 8, regmap_number, TABLE_UNITS, 0x20 },
    { "UNIT2", 0x30, 8, xeon_unit_box_fields, TABLE_UNITS, 0x20 },
};

typedef enum XeonAccess {
    XEON_ACCESS_MSR,
    XEON_ACCESS_MMIO,
    XEON_ACCESS_PCI,
} XeonAccess;

typedef struct XeonEntry {
    unsigned type;
    unsigned id;
    XeonAccess access;
    /* Of its box control, and the others' distances from that. */
    uint64_t address;
    unsigned control;
    unsigned counter;
    unsigned status;
} XeonEntry;

typedef struct XeonDiscovery {
    const XeonVariant *variant;
    uint32_t stacks;
    bool valid;
    bool has_chas;
    XeonFunction *memory;
    XeonFunction *m2ms[XEON_CHANNELS];

    /* The global entry, and one for each of the units. */
    uint64_t table[1 + TABLE_UNITS][ENTRY_WORDS];
    unsigned units;
} XeonDiscovery;

static const XeonFunctionKind xeon_discovery = {
    .name = "discovery",
    .registers[0] = { "DVSEC_ID", A_DVSEC_ID, 4, regmap_number, 1 },
    .registers[1] = { "DVSEC_BIR", A_DVSEC_BIR, 4, regmap_number, 1 },
};

static void xeon_discovery_list(XeonDiscovery *discovery, XeonEntry entry)
{
    uint64_t *words = discovery->table[++discovery->units];

    words[0] = FIELD_DP64(0, UNIT0, NUM_REGS, XEON_COUNTERS);
    words[0] = FIELD_DP64(words[0], UNIT0, CTL_OFFSET, entry.control);
    words[0] = FIELD_DP64(words[0], UNIT0, BIT_WIDTH, XEON_COUNTER_BITS);
    words[0] = FIELD_DP64(words[0], UNIT0, CTR_OFFSET, entry.counter);
    words[0] = FIELD_DP64(words[0], UNIT0, STATUS_OFFSET, entry.status);
    words[0] = FIELD_DP64(words[0], UNIT0, ACCESS, entry.access);
    words[1] = entry.address;
    words[2] = FIELD_DP64(0, UNIT2, BOX_TYPE, entry.type);
    words[2] = FIELD_DP64(words[2], UNIT2, BOX_ID, entry.id);
}

static void xeon_discovery_list_stack(XeonDiscovery *discovery, unsigned stack)
{
    const XeonVariant *variant = discovery->variant;
    uint32_t box = xeon_variant_msr(variant, XEON_BOX_CTL, stack);
    XeonEntry entry = { UNIT_TYPE_IIO, stack, XEON_ACCESS_MSR, box };

    entry.control = xeon_variant_msr(variant, XEON_CTL, stack) - box;
    entry.counter = xeon_variant_msr(variant, XEON_CTR, stack) - box;
    entry.status = xeon_variant_msr(variant, XEON_BOX_STATUS, stack) - box;
    xeon_discovery_list(discovery, entry);
}

/* Takes the rest of @entry from @kind. */
static void xeon_discovery_list_unit(XeonDiscovery *discovery, XeonEntry entry,
                                     const XeonUnitKind *kind)
{
    unsigned scale = entry.access == XEON_ACCESS_MSR ? XEON_MSR_BYTES : 1;
    hwaddr box = kind->registers[XEON_UNIT_BOX_CTL].offset;

    entry.address += box;
    entry.control = (kind->registers[XEON_UNIT_CTL].offset - box) / scale;
    entry.counter = (kind->registers[XEON_UNIT_CTR].offset - box) / scale;
    xeon_discovery_list(discovery, entry);
}

static void xeon_discovery_list_uncore(XeonDiscovery *discovery)
{
    const XeonUncoreVariant *uncore = &discovery->variant->uncore;

    for (unsigned i = 0; discovery->has_chas && i < uncore->chas; i++) {
        XeonEntry entry = { UNIT_TYPE_CHA, i, XEON_ACCESS_MSR,
                            uncore->cha_msr + i * uncore->cha_stride };

        xeon_discovery_list_unit(discovery, entry, uncore->cha);
    }
    for (unsigned i = 0; discovery->memory && i < XEON_CHANNELS; i++) {
        XeonEntry entry = { UNIT_TYPE_IMC, i, XEON_ACCESS_MMIO,
                            xeon_memory_channel_address(discovery->memory, i) };

        xeon_discovery_list_unit(discovery, entry, uncore->imc);
    }
    for (unsigned i = 0; i < XEON_CHANNELS && discovery->m2ms[i]; i++) {
        uint16_t bdf = pci_get_bdf(PCI_DEVICE(discovery->m2ms[i]));
        XeonEntry entry = { UNIT_TYPE_M2M, i, XEON_ACCESS_PCI,
                            FIELD_DP64(0, UNIT1, PCI_BDF, bdf) };

        xeon_discovery_list_unit(discovery, entry, uncore->m2m);
    }
}

/* Firmware would do this once. Here a BAR that it names may have moved. */
static void xeon_discovery_fill(XeonDiscovery *discovery)
{
    uint64_t *global = discovery->table[0];

    discovery->units = 0;
    for (unsigned i = 0; i < discovery->variant->stacks; i++) {
        if (discovery->stacks & BIT(i)) {
            xeon_discovery_list_stack(discovery, i);
        } else {
            /* Its entry stays zero, and so void. */
            discovery->units++;
        }
    }
    xeon_discovery_list_uncore(discovery);
    global[0] = FIELD_DP64(0, GLOBAL0, STRIDE, ENTRY_WORDS);
    global[0] = FIELD_DP64(global[0], GLOBAL0, MAX_UNITS, discovery->units);
    global[1] = discovery->valid ? XEON_GLOBAL_CONTROL_MSR : 0;
}

static RegmapAccess xeon_discovery_decode(hwaddr offset, unsigned size)
{
    return regmap_decode(xeon_table_registers, ARRAY_SIZE(xeon_table_registers),
                         offset, size);
}

/* The table is like memory: it takes any size, and reads 0 past its end. */
static uint64_t xeon_discovery_read(void *opaque, hwaddr offset, unsigned size)
{
    XeonFunction *function = opaque;
    XeonDiscovery *discovery = function->state;
    RegmapAccess access = xeon_discovery_decode(offset, size);
    hwaddr word = offset / sizeof(uint64_t);
    uint64_t value = 0;

    xeon_discovery_fill(discovery);
    if (offset < sizeof(discovery->table)) {
        value = extract64(
            discovery->table[word / ENTRY_WORDS][word % ENTRY_WORDS],
            offset % sizeof(uint64_t) * BITS_PER_BYTE, size * BITS_PER_BYTE);
    }
    return xeon_function_answer(function, &access, value);
}

static void xeon_discovery_write(void *opaque, hwaddr offset, uint64_t value,
                                 unsigned size)
{
    RegmapAccess access = xeon_discovery_decode(offset, size);

    xeon_function_refuse(opaque, &access, value);
}

static const MemoryRegionOps xeon_discovery_ops = {
    .read = xeon_discovery_read,
    .write = xeon_discovery_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 8 },
    .impl = { .min_access_size = 1, .max_access_size = 8 },
};

XeonFunction *xeon_discovery_create(const XeonOwner *owner, PCIBus *bus,
                                    const XeonVariant *variant, uint32_t stacks,
                                    XeonTableOptions options, Error **errp)
{
    XeonFunction *function =
        xeon_function_create(owner, bus, DISCOVERY_DEVFN, &xeon_discovery,
                             DISCOVERY_DEVICE_ID, errp);
    XeonDiscovery discovery = { variant, stacks, options.valid };
    uint32_t header = 0;
    PCIDevice *dev;

    if (!function) {
        return NULL;
    }
    dev = PCI_DEVICE(function);
    pcie_add_capability(dev, PCI_EXT_CAP_ID_DVSEC, 1, DVSEC_START, DVSEC_SIZE);
    header = FIELD_DP32(header, DVSEC_HEADER1, VENDOR, PCI_VENDOR_ID_INTEL);
    header = FIELD_DP32(header, DVSEC_HEADER1, LENGTH, DVSEC_SIZE);
    pci_set_long(dev->config + A_DVSEC_HEADER1, header);
    pci_set_long(dev->config + A_DVSEC_ID, DVSEC_ID_PMON);
    pci_set_long(dev->config + A_DVSEC_BIR, options.bar);

    function->state = g_memdup2(&discovery, sizeof(discovery));
    memory_region_init_io(&function->bar, OBJECT(dev), &xeon_discovery_ops,
                          function, "xeon-iio-discovery",
                          options.high ? HIGH_BAR_SIZE : 4 * KiB);
    pci_register_bar(dev, options.bar,
                     options.high ? PCI_BASE_ADDRESS_MEM_TYPE_64
                                  : PCI_BASE_ADDRESS_MEM_TYPE_32,
                     &function->bar);
    return function;
}

void xeon_discovery_add_uncore(XeonFunction *function, XeonFunction *memory,
                               XeonFunction *const m2ms[XEON_CHANNELS])
{
    XeonDiscovery *discovery = function->state;

    discovery->has_chas = true;
    discovery->memory = memory;
    memcpy(discovery->m2ms, m2ms, sizeof(discovery->m2ms));
}
