/*
 * The integrated I/O (IIO) stacks of every socket of an Intel Xeon server
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Each socket has several stacks. A stack is a PCIe root bus, whose root ports
 * are its "parts", and a box of counters. The box has four programmable 48-bit
 * counters, CTR, each with a control, CTL, that chooses an event and the parts
 * to count it on. BOX_CTL freezes or clears them together. Beside them are
 * free-running counters, of the clock and of each part's bandwidth, which
 * software can only read. Nothing here interrupts: a counter wraps, and the
 * driver polls often enough to notice.
 *
 * All of these are MSRs. Every socket has the same numbers, so the CPU that
 * makes an access decides which socket answers. To learn which root bus is
 * which stack, software reads an MSR or some PCI functions, by generation.
 *
 * One device stands for all sockets, and this file wires its stacks to the MSRs
 * and to the traffic stream. stack.c has the counters, registers.c their map,
 * topology.c the buses, functions.c the PCI functions, and variant.c all that
 * differs between generations. With uncore=on, uncore.c follows the traffic on
 * from the stacks to memory.
 */

#include "qemu/osdep.h"
#include "hw/pmulab/xeon/msr.h"
#include "hw/pci/pcie_port.h"
#include "hw/pmulab/misbehave/misbehaviour.h"
#include "hw/pmulab/pci-traffic/root-port.h"
#include "hw/pmulab/traffic/wiring.h"
#include "hw/pmulab/xeon/functions.h"
#include "hw/pmulab/xeon/registers.h"
#include "hw/pmulab/xeon/stack.h"
#include "hw/pmulab/xeon/topology.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "system/reset.h"
#include "system/system.h"
#include "trace.h"

static const RegmapField xeon_bus_number_fields[] = {
    REGMAP_FIELD(CPU_BUS_NUMBER, BUSES),
    REGMAP_FIELD(CPU_BUS_NUMBER, VALID),
    {},
};

static const RegmapRegister xeon_bus_number = {
    "CPU_BUS_NUMBER",
    .size = 8,
    .fields = xeon_bus_number_fields,
    .copies = 1,
};

static const RegmapField xeon_global_control_fields[] = {
    REGMAP_FIELD(GLOBAL_CTL, FRZ_ALL),
    {},
};

static const RegmapRegister xeon_global_control = {
    "GLOBAL_CTL",
    .size = 8,
    .fields = xeon_global_control_fields,
    .copies = 1,
};

static const char *const xeon_socket_names[XEON_MAX_SOCKETS] = {
    "socket0", "socket1", "socket2", "socket3",
    "socket4", "socket5", "socket6", "socket7",
};

#define TYPE_XEON_IIO "xeon-iio"
OBJECT_DECLARE_SIMPLE_TYPE(XeonIio, XEON_IIO)

/* Adjacent MSRs of a run, from @index on. The accessing CPU selects the socket.
 */
typedef struct XeonClaim {
    XeonIio *iio;
    unsigned stack;
    XeonRegister kind;
    unsigned index;
} XeonClaim;

struct XeonIio {
    DeviceState parent_obj;

    char *variant_name;
    XeonTopology topology;
    XeonChoices choices;
    bool has_uncore;
    XeonLocality locality;
    Misbehaviour misbehaviour;

    XeonVariant variant;
    /* Of its name, for saved state. */
    uint32_t variant_crc;
    const RegmapRegister *registers;
    XeonClaim claims[XEON_MAX_STACKS][XEON_REGISTER_KINDS][XEON_MAX_PARTS];
    TrafficSink sink;
    Wiring wiring;
    /* From a root port's PCIDevice to its XeonStack. */
    GHashTable *ports;

    /* Socket by socket. */
    XeonStack *stacks;
    uint32_t stack_count;
    /* One for each socket, or none. */
    XeonUncore *uncores;
    uint32_t uncore_count;
    /* Each socket's global control. */
    bool frozen[XEON_MAX_SOCKETS];
};

static XeonStack *xeon_iio_stack(XeonIio *iio, unsigned socket, unsigned number)
{
    return &iio->stacks[socket * iio->variant.stacks + number];
}

static XeonStack *xeon_claim_stack(const XeonClaim *claim, const CPUState *cpu)
{
    return xeon_iio_stack(claim->iio, xeon_socket_of(cpu), claim->stack);
}

static uint64_t xeon_claim_read(void *opaque, CPUState *cpu, uint32_t offset)
{
    const XeonClaim *claim = opaque;
    XeonStack *stack = xeon_claim_stack(claim, cpu);
    RegmapAccess access = regmap_select(claim->iio->registers, claim->kind,
                                        claim->index + offset);
    uint64_t value = UINT64_MAX;

    if (misbehaviour_answers(&claim->iio->misbehaviour)) {
        value = xeon_stack_read(stack, &access);
    }
    REGMAP_TRACE(TRACE_XEON_IIO_READ, trace_xeon_iio_read, stack->name, &access,
                 value, false);
    return value;
}

static void xeon_claim_write(void *opaque, CPUState *cpu, uint32_t offset,
                             uint64_t value)
{
    const XeonClaim *claim = opaque;
    XeonStack *stack = xeon_claim_stack(claim, cpu);
    RegmapAccess access = regmap_select(claim->iio->registers, claim->kind,
                                        claim->index + offset);

    REGMAP_TRACE(TRACE_XEON_IIO_WRITE, trace_xeon_iio_write, stack->name,
                 &access, value, true);
    if (misbehaviour_answers(&claim->iio->misbehaviour)) {
        xeon_stack_write(stack, &access, value);
    }
}

static const X86MSROps xeon_claim_ops = {
    .read = xeon_claim_read,
    .write = xeon_claim_write,
};

static uint64_t xeon_iio_bus_number_read(void *opaque, CPUState *cpu,
                                         uint32_t offset)
{
    XeonIio *iio = opaque;
    unsigned socket = xeon_socket_of(cpu);
    RegmapAccess access = regmap_select(&xeon_bus_number, 0, 0);
    uint64_t value = UINT64_MAX;

    if (misbehaviour_answers(&iio->misbehaviour)) {
        value = xeon_functions_bus_number(&iio->topology.sockets[socket]);
    }
    REGMAP_TRACE(TRACE_XEON_IIO_READ, trace_xeon_iio_read,
                 xeon_socket_names[socket], &access, value, false);
    return value;
}

static void xeon_iio_bus_number_write(void *opaque, CPUState *cpu,
                                      uint32_t offset, uint64_t value)
{
    const char *name = xeon_socket_names[xeon_socket_of(cpu)];
    RegmapAccess access = regmap_select(&xeon_bus_number, 0, 0);

    REGMAP_TRACE(TRACE_XEON_IIO_WRITE, trace_xeon_iio_write, name, &access,
                 value, true);
    regmap_refuse(&access, name);
}

static const X86MSROps xeon_iio_bus_number_ops = {
    .read = xeon_iio_bus_number_read,
    .write = xeon_iio_bus_number_write,
};

static uint64_t xeon_iio_global_read(void *opaque, CPUState *cpu,
                                     uint32_t offset)
{
    XeonIio *iio = opaque;
    unsigned socket = xeon_socket_of(cpu);
    RegmapAccess access = regmap_select(&xeon_global_control, 0, 0);
    uint64_t value = misbehaviour_answers(&iio->misbehaviour)
                         ? iio->frozen[socket]
                         : UINT64_MAX;

    REGMAP_TRACE(TRACE_XEON_IIO_READ, trace_xeon_iio_read,
                 xeon_socket_names[socket], &access, value, false);
    return value;
}

static void xeon_iio_global_write(void *opaque, CPUState *cpu, uint32_t offset,
                                  uint64_t value)
{
    XeonIio *iio = opaque;
    unsigned socket = xeon_socket_of(cpu);
    RegmapAccess access = regmap_select(&xeon_global_control, 0, 0);

    REGMAP_TRACE(TRACE_XEON_IIO_WRITE, trace_xeon_iio_write,
                 xeon_socket_names[socket], &access, value, true);
    if (!misbehaviour_answers(&iio->misbehaviour)) {
        return;
    }
    for (unsigned i = 0; i < iio->variant.stacks; i++) {
        xeon_stack_settle(xeon_iio_stack(iio, socket, i));
    }
    if (iio->has_uncore) {
        xeon_uncore_settle(&iio->uncores[socket]);
    }
    iio->frozen[socket] = FIELD_EX64(value, GLOBAL_CTL, FRZ_ALL);
}

static const X86MSROps xeon_iio_global_ops = {
    .read = xeon_iio_global_read,
    .write = xeon_iio_global_write,
};

/* Other units' MSRs lie between ours, so only adjacent ones share a claim. */
static bool xeon_iio_claim_run(XeonIio *iio, unsigned stack, XeonRegister kind,
                               Error **errp)
{
    const XeonRun *run = &iio->variant.runs[kind];
    unsigned length = run->stride ? 1 : run->count;

    for (unsigned i = 0; i < run->count; i += length) {
        XeonClaim *claim = &iio->claims[stack][kind][i];
        uint32_t msr =
            xeon_variant_msr(&iio->variant, kind, stack) + i * run->stride;

        *claim = (XeonClaim){ iio, stack, kind, i };
        if (!xeon_msr_claim(msr, length, &xeon_claim_ops, claim, errp)) {
            return false;
        }
    }
    return true;
}

static bool xeon_iio_claim_msrs(XeonIio *iio, Error **errp)
{
    const XeonVariant *variant = &iio->variant;

    for (unsigned stack = 0; stack < variant->stacks; stack++) {
        for (XeonRegister kind = 0; kind < XEON_REGISTER_KINDS; kind++) {
            if (!xeon_iio_claim_run(iio, stack, kind, errp)) {
                return false;
            }
        }
    }
    if (variant->discovery) {
        return xeon_msr_claim(XEON_GLOBAL_CONTROL_MSR, 1, &xeon_iio_global_ops,
                              iio, errp);
    }
    return !variant->bus_msr ||
           xeon_msr_claim(variant->bus_msr, 1, &xeon_iio_bus_number_ops, iio,
                          errp);
}

static void xeon_iio_count(TrafficSink *sink, const TrafficFlow *flow,
                           uint64_t packets)
{
    XeonIio *iio = container_of(sink, XeonIio, sink);
    PCIDevice *port = pci_root_port_of(flow->requester);
    XeonStack *stack = g_hash_table_lookup(iio->ports, port);
    unsigned part;

    if (!stack) {
        return;
    }
    part = PCIE_PORT(port)->port;
    xeon_stack_count_bandwidth(stack, part, flow, packets);
    /* A peer's request that stays within the stack does not come in again. */
    if (!flow->to_peer || !flow->mmio ||
        g_hash_table_lookup(iio->ports, pci_root_port_of(flow->peer)) !=
            stack) {
        xeon_stack_count_events(stack, part, flow, packets);
    }
    if (iio->has_uncore) {
        xeon_uncore_count(&iio->uncores[stack->socket], flow, packets);
    }
}

/* A root port's number is the part of its stack that it counts on. */
static bool xeon_iio_attach_ports(XeonIio *iio, XeonStack *stack, Error **errp)
{
    PCIBus *root = iio->topology.sockets[stack->socket].roots[stack->number];
    const GPtrArray *ports = pci_root_ports();
    unsigned long taken = 0;

    for (unsigned i = 0; i < ports->len; i++) {
        PCIDevice *port = g_ptr_array_index(ports, i);
        const char *name = DEVICE(port)->id ?: port->name;
        unsigned part = PCIE_PORT(port)->port;

        if (pci_get_bus(port) != root || part == XEON_NO_PART) {
            continue;
        }
        if (part >= iio->variant.parts) {
            error_setg(errp, "%s: property 'port' must be 0 to %u on %s", name,
                       iio->variant.parts - 1, iio->variant.name);
            return false;
        }
        if (test_and_set_bit(part, &taken)) {
            error_setg(errp,
                       "%s: property 'port' is %u, which another root port on "
                       "bus %02x has too",
                       name, part, pci_bus_num(root));
            return false;
        }
        g_hash_table_insert(iio->ports, port, stack);
    }
    return true;
}

static bool xeon_iio_find_ports(DeviceState *dev, Error **errp)
{
    XeonIio *iio = XEON_IIO(dev);

    for (unsigned i = 0; i < iio->stack_count; i++) {
        if (!xeon_iio_attach_ports(iio, &iio->stacks[i], errp)) {
            return false;
        }
    }
    return true;
}

static void xeon_iio_add_functions(Notifier *notifier, void *data)
{
    XeonIio *iio = XEON_IIO(object_resolve_path_type("", TYPE_XEON_IIO, NULL));

    for (unsigned s = 0; iio && s < iio->uncore_count; s++) {
        xeon_functions_add_uncore(&iio->topology, &iio->uncores[s], s,
                                  OBJECT(iio));
    }
}

/*
 * The earliest notifier runs last. This one must follow those of the PCI buses,
 * which would set up a new function's DMA a second time.
 */
static void xeon_iio_register_notifier(void)
{
    static Notifier machine_done = { .notify = xeon_iio_add_functions };

    qemu_add_machine_init_done_notifier(&machine_done);
}

static void xeon_iio_reset_registers(DeviceState *dev)
{
    XeonIio *iio = XEON_IIO(dev);

    for (unsigned i = 0; i < iio->stack_count; i++) {
        xeon_stack_reset(&iio->stacks[i]);
    }
    for (unsigned s = 0; s < iio->uncore_count; s++) {
        xeon_uncore_reset(&iio->uncores[s]);
    }
    memset(iio->frozen, 0, sizeof(iio->frozen));
}

/* There is no interrupt to leave pending, so a wrap is instead. */
static void xeon_iio_make_stale(DeviceState *dev, GRand *rand, bool pending)
{
    XeonIio *iio = XEON_IIO(dev);

    for (unsigned i = 0; i < iio->stack_count; i++) {
        xeon_stack_make_stale(&iio->stacks[i], rand, pending);
    }
    for (unsigned s = 0; s < iio->uncore_count; s++) {
        xeon_uncore_make_stale(&iio->uncores[s], rand);
    }
}

static const MisbehaviourOps xeon_iio_misbehaviour_ops = {
    .reset = xeon_iio_reset_registers,
    .make_stale = xeon_iio_make_stale,
    .trace = trace_xeon_iio_misbehave,
};

static bool xeon_iio_realize_uncore(XeonIio *iio, Error **errp)
{
    unsigned sockets = iio->topology.socket_count;
    const XeonLocality *locality = &iio->locality;

    if (locality->hits > 100 || locality->remote > 100) {
        error_setg(errp, "property '%s' must be 0 to 100",
                   locality->hits > 100 ? "cache-hits" : "remote-memory");
        return false;
    }
    if (locality->remote && sockets == 1) {
        error_setg(errp, "property 'remote-memory' needs a second socket");
        return false;
    }
    if (!iio->has_uncore) {
        return true;
    }
    iio->uncore_count = sockets;
    iio->uncores = g_new(XeonUncore, sockets);
    for (unsigned s = 0; s < sockets; s++) {
        iio->uncores[s] = (XeonUncore){ &iio->variant, locality,
                                        &iio->uncores[(s + 1) % sockets] };
        xeon_uncore_init(&iio->uncores[s], s, &iio->misbehaviour,
                         &iio->frozen[s]);
    }
    return xeon_uncore_claim_msrs(iio->uncores, errp);
}

static void xeon_iio_realize(DeviceState *dev, Error **errp)
{
    XeonIio *iio = XEON_IIO(dev);

    if (!object_resolve_path_type("", TYPE_XEON_IIO, NULL)) {
        error_setg(errp, "one xeon-iio serves all sockets; there are two");
        return;
    }
    if (!xeon_variant_init(&iio->variant, iio->variant_name, &iio->choices,
                           errp)) {
        return;
    }
    iio->topology.misbehaviour = &iio->misbehaviour;
    if (!xeon_topology_build(&iio->topology, &iio->variant, OBJECT(dev),
                             errp)) {
        return;
    }
    if (!xeon_iio_claim_msrs(iio, errp) ||
        !xeon_iio_realize_uncore(iio, errp)) {
        return;
    }
    if (!misbehaviour_realize(&iio->misbehaviour, dev,
                              &xeon_iio_misbehaviour_ops, errp)) {
        return;
    }

    iio->registers = xeon_registers_new(&iio->variant);
    iio->variant_crc = part_checksum(iio->variant.name);
    iio->stack_count = iio->topology.socket_count * iio->variant.stacks;
    iio->stacks = g_new(XeonStack, iio->stack_count);
    for (unsigned i = 0; i < iio->stack_count; i++) {
        unsigned socket = i / iio->variant.stacks;
        unsigned number = i % iio->variant.stacks;

        iio->stacks[i] = (XeonStack){
            .variant = &iio->variant,
            .socket = socket,
            .number = number,
            .name = g_strdup_printf("socket%u-iio%u", socket, number),
            .socket_frozen = &iio->frozen[socket],
        };
    }

    iio->ports = g_hash_table_new(NULL, NULL);
    wiring_add(&iio->wiring, dev, xeon_iio_find_ports);

    iio->sink.link = TRAFFIC_LINK_PCIE;
    iio->sink.count = xeon_iio_count;
    iio->sink.timeless = true;
    traffic_stream_add_sink(&iio->sink);

    /* A device on no bus is not reset unless it asks. */
    qemu_register_resettable(OBJECT(dev));
}

static void xeon_iio_reset_hold(Object *obj, ResetType type)
{
    xeon_iio_reset_registers(DEVICE(obj));
}

static void xeon_iio_reset_exit(Object *obj, ResetType type)
{
    misbehaviour_power_on(&XEON_IIO(obj)->misbehaviour);
}

DEFINE_MISBEHAVIOUR_VMSTATE(vmstate_xeon_iio_misbehaviour, TYPE_XEON_IIO,
                            XeonIio);

static bool xeon_iio_uncore_needed(void *opaque)
{
    return XEON_IIO(opaque)->has_uncore;
}

static const VMStateField xeon_iio_uncore_fields[] = {
    VMSTATE_UINT32_EQUAL(uncore_count, XeonIio, "property 'uncore' differs"),
    VMSTATE_STRUCT_VARRAY_POINTER_UINT32(uncores, XeonIio, uncore_count,
                                         vmstate_xeon_uncore, XeonUncore),
    VMSTATE_END_OF_LIST(),
};

static const VMStateDescription vmstate_xeon_iio_uncore = {
    .name = TYPE_XEON_IIO "/uncore",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = xeon_iio_uncore_needed,
    .fields = xeon_iio_uncore_fields,
};

static bool xeon_iio_frozen_needed(void *opaque)
{
    return memchr(XEON_IIO(opaque)->frozen, true, XEON_MAX_SOCKETS);
}

static const VMStateField xeon_iio_frozen_fields[] = {
    VMSTATE_BOOL_ARRAY(frozen, XeonIio, XEON_MAX_SOCKETS),
    VMSTATE_END_OF_LIST(),
};

static const VMStateDescription vmstate_xeon_iio_frozen = {
    .name = TYPE_XEON_IIO "/frozen",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = xeon_iio_frozen_needed,
    .fields = xeon_iio_frozen_fields,
};

static const VMStateDescription *const xeon_iio_subsections[] = {
    &vmstate_xeon_iio_frozen,
    &vmstate_xeon_iio_uncore,
    &vmstate_xeon_iio_misbehaviour,
    NULL,
};

static const VMStateDescription vmstate_xeon_iio = {
    .name = TYPE_XEON_IIO,
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32_EQUAL(variant_crc, XeonIio, "the variant differs"),
            VMSTATE_UINT32_EQUAL(stack_count, XeonIio,
                                 "the number of sockets differs"),
            VMSTATE_STRUCT_VARRAY_POINTER_UINT32(stacks, XeonIio, stack_count,
                                                 vmstate_xeon_stack, XeonStack),
            VMSTATE_END_OF_LIST(),
        },
    .subsections = xeon_iio_subsections,
};

static const Property xeon_iio_properties[] = {
    DEFINE_PROP_STRING("variant", XeonIio, variant_name),
    DEFINE_PROP_BOOL("uncore", XeonIio, has_uncore, false),
    DEFINE_PROP_UINT8("cache-hits", XeonIio, locality.hits, 0),
    DEFINE_PROP_UINT8("remote-memory", XeonIio, locality.remote, 0),
    DEFINE_PROP_BOOL("answers-anywhere", XeonIio, choices.answers_anywhere,
                     false),
    DEFINE_PROP_BOOL("c0-completions", XeonIio, choices.c0_completions, false),
    DEFINE_PROP_BOOL("bw-out-by-request", XeonIio, choices.out_by_request,
                     false),
    DEFINE_PROP_BOOL("requests-anywhere", XeonIio, choices.requests_anywhere,
                     false),
    DEFINE_PROP_UINT32("clock-frequency", XeonIio, choices.clock_hz, 0),
    DEFINE_PROP_UINT32("free-running-bits", XeonIio, choices.free_running_bits,
                       0),
    DEFINE_PROP_UINT32("bandwidth-unit", XeonIio, choices.bandwidth_unit, 0),
    DEFINE_PROP_STRING("events", XeonIio, choices.events),
    DEFINE_MISBEHAVIOUR_PROPERTIES(XeonIio),
};

/* Each socket N has these, with "socketN-" before the name. */
static const Property xeon_socket_properties[] = {
    DEFINE_PROP_STRING("buses", XeonSocket, bus_list),
    DEFINE_PROP_UINT8("node-id", XeonSocket, node_id, XEON_NODE_ID_DEFAULT),
    DEFINE_PROP_BOOL("bus-valid", XeonSocket, bus_valid, true),
    DEFINE_PROP_BOOL("ubox", XeonSocket, ubox, true),
    DEFINE_PROP_UINT16("table-device-id", XeonSocket, table.device_id,
                       XEON_TABLE_DEVICE_ID_DEFAULT),
    DEFINE_PROP_UINT8("table-bar", XeonSocket, table.bar, 0),
    DEFINE_PROP_BOOL("table-high", XeonSocket, table.high, false),
    DEFINE_PROP_BOOL("table-valid", XeonSocket, table.valid, true),
    DEFINE_PROP_BOOL("table-telemetry", XeonSocket, table.telemetry, false),
    DEFINE_PROP_UINT8("table-stride", XeonSocket, table.stride,
                      XEON_TABLE_STRIDE_DEFAULT),
    DEFINE_PROP_STRING("table-extra", XeonSocket, table.extra),
};

static void xeon_iio_class_set_props(DeviceClass *dc)
{
    static Property
        properties[ARRAY_SIZE(xeon_iio_properties) +
                   XEON_MAX_SOCKETS * ARRAY_SIZE(xeon_socket_properties)];
    Property *next = properties + ARRAY_SIZE(xeon_iio_properties);

    memcpy(properties, xeon_iio_properties, sizeof(xeon_iio_properties));
    for (unsigned s = 0; s < XEON_MAX_SOCKETS; s++) {
        for (size_t i = 0; i < ARRAY_SIZE(xeon_socket_properties); i++) {
            *next = xeon_socket_properties[i];
            next->name = g_strdup_printf("socket%u-%s", s, next->name);
            next->offset += offsetof(XeonIio, topology.sockets[s]);
            next++;
        }
    }
    device_class_set_props_n(dc, properties, ARRAY_SIZE(properties));
}

static void xeon_iio_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    dc->desc = "Intel Xeon IIO stacks and their performance counters";
    dc->realize = xeon_iio_realize;
    dc->vmsd = &vmstate_xeon_iio;
    dc->hotpluggable = false;
    xeon_iio_class_set_props(dc);
    set_bit(DEVICE_CATEGORY_MISC, dc->categories);
    RESETTABLE_CLASS(klass)->phases.hold = xeon_iio_reset_hold;
    RESETTABLE_CLASS(klass)->phases.exit = xeon_iio_reset_exit;
}

static const TypeInfo xeon_iio_types[] = {
    {
        .name = TYPE_XEON_IIO,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(XeonIio),
        .class_init = xeon_iio_class_init,
    },
};

DEFINE_TYPES(xeon_iio_types)
type_init(xeon_iio_register_notifier)
