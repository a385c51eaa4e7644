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
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "qemu/units.h"

#define DISCOVERY_DEVFN PCI_DEVFN(0x0a, 0)

/* A designated vendor-specific capability names the table's BAR. */
#define DVSEC_START PCI_CONFIG_SPACE_SIZE
#define DVSEC_SIZE 0x10
#define DVSEC_ID_PMON 1
#define DVSEC_ID_TELEMETRY 2
REG32(DVSEC_HEADER1, 0x4)
FIELD(DVSEC_HEADER1, VENDOR, 0, 16)
FIELD(DVSEC_HEADER1, LENGTH, 20, 12)
REG32(DVSEC_ID, 0x8)
REG32(DVSEC_BIR, 0xc)

/* Telemetry has the BAR after the table's, and this offset. It is empty. */
#define TELEMETRY_OFFSET 0xf00

#define LOW_BAR_SIZE (4 * KiB)
/* Firmware has no room for a BAR this large below 4 GiB. */
#define HIGH_BAR_SIZE (4 * GiB)

/* The table's entries. */
#define ENTRY_WORDS 3
#define TABLE_REGISTERS (2 * ENTRY_WORDS)
#define MAX_STRIDE 8
#define MAX_EXTRA 16
#define UNIT_TYPE_CHA 0
#define UNIT_TYPE_IIO 1
#define UNIT_TYPE_IMC 6
#define UNIT_TYPE_M2M 7
#define TABLE_UNITS \
    (XEON_MAX_STACKS + XEON_MAX_CHAS + 2 * XEON_CHANNELS + MAX_EXTRA)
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

QEMU_BUILD_BUG_ON((1 + TABLE_UNITS) * MAX_STRIDE * sizeof(uint64_t) >
                  LOW_BAR_SIZE);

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

/* The entries that the property table-extra spells out. */
typedef struct XeonExtra {
    uint64_t entries[MAX_EXTRA][ENTRY_WORDS];
    unsigned count;
} XeonExtra;

typedef struct XeonDiscovery {
    const XeonVariant *variant;
    uint32_t stacks;
    bool valid;
    unsigned stride;
    XeonExtra extra;
    bool has_chas;
    XeonFunction *memory;
    XeonFunction *m2ms[XEON_CHANNELS];

    /* The global entry, and one for each of the units. */
    uint64_t table[1 + TABLE_UNITS][MAX_STRIDE];
    unsigned units;
    RegmapRegister registers[TABLE_REGISTERS];
    MemoryRegion telemetry;
} XeonDiscovery;

static const XeonFunctionKind xeon_discovery = {
    .name = "discovery",
    .registers[0] = { "DVSEC_ID", DVSEC_START + A_DVSEC_ID, 4, regmap_number,
                      1 },
    .registers[1] = { "DVSEC_BIR", DVSEC_START + A_DVSEC_BIR, 4, regmap_number,
                      1 },
};

static const XeonFunctionKind xeon_discovery_with_telemetry = {
    .name = "discovery",
    .registers[0] = { "DVSEC_ID", DVSEC_START + A_DVSEC_ID, 4, regmap_number, 2,
                      DVSEC_SIZE },
    .registers[1] = { "DVSEC_BIR", DVSEC_START + A_DVSEC_BIR, 4, regmap_number,
                      2, DVSEC_SIZE },
};

static bool xeon_extra_parse_entry(const char *text, uint64_t *entry)
{
    g_auto(GStrv) words = g_strsplit(text, ":", -1);
    bool parsed = g_strv_length(words) == ENTRY_WORDS;

    for (unsigned i = 0; parsed && i < ENTRY_WORDS; i++) {
        parsed = parse_uint_full(g_strstrip(words[i]), 16, &entry[i]) == 0;
    }
    return parsed;
}

/* Returns what is wrong with @text, which the caller frees, or NULL. */
static char *xeon_extra_parse(const char *text, XeonExtra *extra)
{
    g_auto(GStrv) entries = g_strsplit(text ? text : "", ";", -1);

    extra->count = 0;
    for (char **entry = entries; *entry; entry++) {
        if (!*g_strstrip(*entry)) {
            continue;
        }
        if (extra->count == MAX_EXTRA) {
            return g_strdup_printf("has more than %d entries", MAX_EXTRA);
        }
        if (!xeon_extra_parse_entry(*entry, extra->entries[extra->count++])) {
            return g_strdup_printf("has '%s', which is not three hexadecimal "
                                   "words with colons between them",
                                   *entry);
        }
    }
    return NULL;
}

bool xeon_discovery_check(const XeonTableOptions *options, unsigned socket,
                          Error **errp)
{
    /* A BAR of 64 bits takes the next one too. */
    unsigned last_bar = PCI_ROM_SLOT - 1 - options->high - options->telemetry;
    XeonExtra extra;
    g_autofree char *problem = xeon_extra_parse(options->extra, &extra);

    if (options->bar > last_bar) {
        error_setg(errp, "property 'socket%u-table-bar' must be 0 to %u",
                   socket, last_bar);
        return false;
    }
    if (options->stride < ENTRY_WORDS || options->stride > MAX_STRIDE) {
        error_setg(errp, "property 'socket%u-table-stride' must be %d to %d",
                   socket, ENTRY_WORDS, MAX_STRIDE);
        return false;
    }
    if (problem) {
        error_setg(errp, "property 'socket%u-table-extra' %s", socket, problem);
        return false;
    }
    return true;
}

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
    for (unsigned i = 0; i < discovery->extra.count; i++) {
        memcpy(discovery->table[++discovery->units],
               discovery->extra.entries[i], ENTRY_WORDS * sizeof(uint64_t));
    }
    global[0] = FIELD_DP64(0, GLOBAL0, STRIDE, discovery->stride);
    global[0] = FIELD_DP64(global[0], GLOBAL0, MAX_UNITS, discovery->units);
    global[1] = discovery->valid ? XEON_GLOBAL_CONTROL_MSR : 0;
}

static RegmapAccess xeon_discovery_decode(const XeonDiscovery *discovery,
                                          hwaddr offset, unsigned size)
{
    return regmap_decode(discovery->registers, ARRAY_SIZE(discovery->registers),
                         offset, size);
}

static void xeon_discovery_lay_out(XeonDiscovery *discovery)
{
    unsigned step = discovery->stride * sizeof(uint64_t);
    /* Name, offset, size, fields, copies and stride. */
    const RegmapRegister registers[TABLE_REGISTERS] = {
        { "GLOBAL0", 0x00, 8, xeon_global_fields, 1 },
        { "GLOBAL1", 0x08, 8, regmap_number, 1 },
        { "GLOBAL2", 0x10, 8, regmap_number, 1 },
        { "UNIT0", step + 0x00, 8, xeon_unit_layout_fields, TABLE_UNITS, step },
        { "UNIT1", step + 0x08, 8, regmap_number, TABLE_UNITS, step },
        { "UNIT2", step + 0x10, 8, xeon_unit_box_fields, TABLE_UNITS, step },
    };

    memcpy(discovery->registers, registers, sizeof(registers));
}

/* The table is like memory: it takes any size, and reads 0 past its end. */
static uint64_t xeon_discovery_read(void *opaque, hwaddr offset, unsigned size)
{
    XeonFunction *function = opaque;
    XeonDiscovery *discovery = function->state;
    RegmapAccess access = xeon_discovery_decode(discovery, offset, size);
    hwaddr entry = offset / sizeof(uint64_t) / discovery->stride;
    hwaddr word = offset / sizeof(uint64_t) % discovery->stride;
    uint64_t value = 0;

    xeon_discovery_fill(discovery);
    if (entry < ARRAY_SIZE(discovery->table)) {
        value = extract64(discovery->table[entry][word],
                          offset % sizeof(uint64_t) * BITS_PER_BYTE,
                          size * BITS_PER_BYTE);
    }
    return xeon_function_answer(function, &access, value);
}

static void xeon_discovery_write(void *opaque, hwaddr offset, uint64_t value,
                                 unsigned size)
{
    XeonFunction *function = opaque;
    RegmapAccess access = xeon_discovery_decode(function->state, offset, size);

    xeon_function_refuse(function, &access, value);
}

static const MemoryRegionOps xeon_discovery_ops = {
    .read = xeon_discovery_read,
    .write = xeon_discovery_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 8 },
    .impl = { .min_access_size = 1, .max_access_size = 8 },
};

static void xeon_discovery_add_capability(PCIDevice *dev, uint16_t offset,
                                          uint32_t id, uint32_t bir)
{
    uint32_t header = 0;

    pcie_add_capability(dev, PCI_EXT_CAP_ID_DVSEC, 1, offset, DVSEC_SIZE);
    header = FIELD_DP32(header, DVSEC_HEADER1, VENDOR, PCI_VENDOR_ID_INTEL);
    header = FIELD_DP32(header, DVSEC_HEADER1, LENGTH, DVSEC_SIZE);
    pci_set_long(dev->config + offset + A_DVSEC_HEADER1, header);
    pci_set_long(dev->config + offset + A_DVSEC_ID, id);
    pci_set_long(dev->config + offset + A_DVSEC_BIR, bir);
}

static void xeon_discovery_add_telemetry(XeonFunction *function, uint8_t bar)
{
    XeonDiscovery *discovery = function->state;
    PCIDevice *dev = PCI_DEVICE(function);

    memory_region_init(&discovery->telemetry, OBJECT(dev), "xeon-iio-telemetry",
                       LOW_BAR_SIZE);
    pci_register_bar(dev, bar, PCI_BASE_ADDRESS_MEM_TYPE_32,
                     &discovery->telemetry);
    xeon_discovery_add_capability(dev, DVSEC_START, DVSEC_ID_TELEMETRY,
                                  TELEMETRY_OFFSET | bar);
}

XeonFunction *xeon_discovery_create(const XeonOwner *owner, PCIBus *bus,
                                    const XeonVariant *variant, uint32_t stacks,
                                    XeonTableOptions options, Error **errp)
{
    XeonFunction *function = xeon_function_create(
        owner, bus, DISCOVERY_DEVFN,
        options.telemetry ? &xeon_discovery_with_telemetry : &xeon_discovery,
        options.device_id, errp);
    XeonDiscovery discovery = { variant, stacks, options.valid,
                                options.stride };
    g_autofree char *problem =
        xeon_extra_parse(options.extra, &discovery.extra);
    uint16_t offset = DVSEC_START;
    PCIDevice *dev;

    g_assert(!problem);
    if (!function) {
        return NULL;
    }
    dev = PCI_DEVICE(function);
    xeon_discovery_lay_out(&discovery);
    function->state = g_memdup2(&discovery, sizeof(discovery));
    if (options.telemetry) {
        xeon_discovery_add_telemetry(function, options.bar + 1 + options.high);
        offset += DVSEC_SIZE;
    }
    xeon_discovery_add_capability(dev, offset, DVSEC_ID_PMON, options.bar);
    memory_region_init_io(&function->bar, OBJECT(dev), &xeon_discovery_ops,
                          function, "xeon-iio-discovery",
                          options.high ? HIGH_BAR_SIZE : LOW_BAR_SIZE);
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
