/*
 * Xeon IIO: the counters of one stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Nothing ticks, and there is no timer, since the counters raise no interrupt.
 * Every register access first brings the stack up to date under its old
 * settings.
 */

#include "qemu/osdep.h"
#include "hw/pmulab/traffic/counter.h"
#include "hw/pmulab/xeon/stack.h"
#include "hw/registerfields.h"
#include "qemu/log.h"
#include "trace.h"

FIELD(CTL, EV_SEL, 0, 8)
FIELD(CTL, UMASK, 8, 8)
FIELD(CTL, RST, 17, 1)
FIELD(CTL, EDGE_DET, 18, 1)
FIELD(CTL, OV_EN, 20, 1)
FIELD(CTL, EN, 22, 1)
FIELD(CTL, INVERT, 23, 1)
FIELD(CTL, THRESH, 24, 12)

/* The variant gives the width of CH_MASK and the place of FC_MASK. */
#define CH_MASK_SHIFT 36
#define FC_MASK_BITS 3
#define FC_MASK_ALL 7

#define CTL_NOT_MODELLED                                          \
    (R_CTL_EDGE_DET_MASK | R_CTL_OV_EN_MASK | R_CTL_INVERT_MASK | \
     R_CTL_THRESH_MASK)

#define EVENT_CLOCKTICKS 0x01
#define WORD_BYTES 4

#define xeon_stack_log(stack, mask, format, ...)                      \
    qemu_log_mask(mask, "xeon-iio: socket %u stack %u: " format "\n", \
                  (stack)->socket, (stack)->number, ##__VA_ARGS__)

static const char *const register_names[XEON_REGISTER_KINDS] = {
    [XEON_BOX_CTL] = "BOX_CTL", [XEON_BOX_STATUS] = "BOX_STATUS",
    [XEON_CTL] = "CTL",         [XEON_CTR] = "CTR",
    [XEON_IOCLK] = "IOCLK",     [XEON_BW_IN] = "BW_IN",
    [XEON_BW_OUT] = "BW_OUT",   [XEON_UTIL] = "UTIL",
};

/* A counter's control register, decoded. */
typedef struct XeonSelection {
    bool enabled;
    uint8_t event;
    uint8_t umask;
    uint16_t ch_mask;
    uint8_t fc_mask;
} XeonSelection;

static XeonSelection xeon_stack_selection(const XeonStack *stack,
                                          unsigned counter)
{
    const XeonVariant *variant = stack->variant;
    uint64_t control = stack->controls[counter];
    XeonSelection selection = {
        .enabled = variant->always_enabled ? control != 0
                                           : FIELD_EX64(control, CTL, EN),
        .event = FIELD_EX64(control, CTL, EV_SEL),
        .umask = FIELD_EX64(control, CTL, UMASK),
        .ch_mask = extract64(control, CH_MASK_SHIFT, variant->ch_mask_bits),
        .fc_mask = extract64(control, variant->fc_mask_shift, FC_MASK_BITS),
    };

    return selection;
}

static bool xeon_stack_allows(const XeonStack *stack, unsigned counter,
                              uint8_t event)
{
    for (const XeonConstraint *row = stack->variant->constraints; row->event;
         row++) {
        if (row->event == event) {
            return row->counters & BIT(counter);
        }
    }
    return true;
}

/* What silicon counts on a counter that lacks the event is unknown. */
static bool xeon_stack_counting(const XeonStack *stack, unsigned counter,
                                const XeonSelection *selection)
{
    return selection->enabled &&
           !(stack->box_control & stack->variant->box->freeze) &&
           xeon_stack_allows(stack, counter, selection->event);
}

static XeonDirection xeon_flow_direction(const TrafficFlow *flow)
{
    if (flow->mmio) {
        return flow->write ? XEON_CPU_WRITE : XEON_CPU_READ;
    }
    return flow->write ? XEON_DEVICE_WRITE : XEON_DEVICE_READ;
}

/* What one packet of @flow adds. The bits of a umask add up. */
static uint64_t xeon_stack_weight(const XeonStack *stack,
                                  const XeonSelection *selection,
                                  const TrafficFlow *flow)
{
    uint64_t weight = 0;

    for (const XeonEvent *row = stack->variant->events; row->event; row++) {
        if (row->event == selection->event && (row->umask & selection->umask) &&
            row->direction == xeon_flow_direction(flow)) {
            weight += DIV_ROUND_UP((uint64_t)flow->packet, row->unit);
        }
    }
    return weight;
}

void xeon_stack_count(XeonStack *stack, unsigned part, const TrafficFlow *flow,
                      uint64_t packets)
{
    /* Payload comes in with the device's writes and the CPU's reads. */
    uint64_t *words =
        flow->write != flow->mmio ? stack->words_in : stack->words_out;

    words[part] += packets * DIV_ROUND_UP((uint64_t)flow->packet, WORD_BYTES);

    for (unsigned i = 0; i < XEON_COUNTERS; i++) {
        XeonSelection selection = xeon_stack_selection(stack, i);

        if (xeon_stack_counting(stack, i, &selection) &&
            (selection.ch_mask & BIT(part)) && selection.fc_mask) {
            counter_add(&stack->counters[i], XEON_COUNTER_BITS, packets,
                        xeon_stack_weight(stack, &selection, flow));
        }
    }
}

static void xeon_stack_settle(XeonStack *stack)
{
    int64_t now = traffic_stream_settle();
    uint64_t ticks =
        counter_ticks(stack->variant->clock_hz, stack->clock_time, now);

    stack->clock += ticks;
    stack->clock_time = now;
    for (unsigned i = 0; i < XEON_COUNTERS; i++) {
        XeonSelection selection = xeon_stack_selection(stack, i);

        if (selection.event == EVENT_CLOCKTICKS &&
            xeon_stack_counting(stack, i, &selection)) {
            counter_add(&stack->counters[i], XEON_COUNTER_BITS, ticks, 1);
        }
    }
}

static uint64_t xeon_stack_bandwidth(const XeonStack *stack, uint64_t words)
{
    return extract64(words / (stack->variant->bandwidth_unit / WORD_BYTES), 0,
                     stack->variant->free_running_bits);
}

uint64_t xeon_stack_read(XeonStack *stack, XeonRegister kind, unsigned index)
{
    uint64_t value = 0;

    xeon_stack_settle(stack);

    switch (kind) {
    case XEON_BOX_CTL:
        value = stack->box_control;
        break;
    case XEON_CTL:
        value = stack->controls[index];
        break;
    case XEON_CTR:
        value = stack->counters[index];
        break;
    case XEON_IOCLK:
        value = extract64(stack->clock, 0, stack->variant->free_running_bits);
        break;
    case XEON_BW_IN:
        value = xeon_stack_bandwidth(stack, stack->words_in[index]);
        break;
    case XEON_BW_OUT:
        value = xeon_stack_bandwidth(stack, stack->words_out[index]);
        break;
    case XEON_BOX_STATUS:
    case XEON_UTIL:
        xeon_stack_log(stack, LOG_UNIMP, "%s is not modelled and reads 0",
                       register_names[kind]);
        break;
    default:
        g_assert_not_reached();
    }

    trace_xeon_iio_read(stack->socket, stack->number, register_names[kind],
                        index, value);
    return value;
}

static void xeon_stack_check_reserved(const XeonStack *stack, XeonRegister kind,
                                      uint64_t reserved)
{
    if (reserved) {
        xeon_stack_log(stack, LOG_GUEST_ERROR,
                       "reserved bits 0x%" PRIx64 " written to %s", reserved,
                       register_names[kind]);
    }
}

static void xeon_stack_write_box(XeonStack *stack, uint64_t value)
{
    const XeonBoxBits *box = stack->variant->box;
    uint64_t kept = box->freeze | box->inert;

    trace_xeon_iio_box_control(
        stack->socket, stack->number, !!(value & box->freeze),
        !!(value & box->reset_controls), !!(value & box->reset_counters));
    xeon_stack_check_reserved(
        stack, XEON_BOX_CTL,
        value & ~(kept | box->reset_controls | box->reset_counters));

    stack->box_control = value & kept;
    if (value & box->reset_controls) {
        memset(stack->controls, 0, sizeof(stack->controls));
    }
    if (value & box->reset_counters) {
        memset(stack->counters, 0, sizeof(stack->counters));
    }
}

/* Says why an enabled counter may not count what the guest asked for. */
static void xeon_stack_check_selection(const XeonStack *stack, unsigned counter,
                                       const XeonSelection *selection)
{
    uint8_t modelled = 0;

    if (!xeon_stack_allows(stack, counter, selection->event)) {
        xeon_stack_log(stack, LOG_GUEST_ERROR,
                       "event 0x%02x does not work on counter %u",
                       selection->event, counter);
        return;
    }
    if (stack->controls[counter] & CTL_NOT_MODELLED) {
        xeon_stack_log(stack, LOG_UNIMP,
                       "edge, invert, threshold and overflow have no effect");
    }
    if (selection->event == EVENT_CLOCKTICKS) {
        return;
    }

    for (const XeonEvent *row = stack->variant->events; row->event; row++) {
        if (row->event == selection->event) {
            modelled |= row->umask;
        }
    }
    if (!modelled || (selection->umask & ~modelled)) {
        xeon_stack_log(stack, LOG_UNIMP,
                       "event 0x%02x umask 0x%02x is not modelled",
                       selection->event, selection->umask & ~modelled);
    }
    if (selection->fc_mask && selection->fc_mask != FC_MASK_ALL) {
        xeon_stack_log(stack, LOG_UNIMP, "fc_mask 0x%x is taken as 0x7",
                       selection->fc_mask);
    }
}

static void xeon_stack_write_control(XeonStack *stack, unsigned counter,
                                     uint64_t value)
{
    const XeonVariant *variant = stack->variant;
    uint64_t kept = R_CTL_EV_SEL_MASK | R_CTL_UMASK_MASK | R_CTL_EN_MASK |
                    CTL_NOT_MODELLED |
                    MAKE_64BIT_MASK(CH_MASK_SHIFT, variant->ch_mask_bits) |
                    MAKE_64BIT_MASK(variant->fc_mask_shift, FC_MASK_BITS);
    XeonSelection selection;

    xeon_stack_check_reserved(stack, XEON_CTL,
                              value & ~(kept | R_CTL_RST_MASK));
    stack->controls[counter] = value & kept;
    if (FIELD_EX64(value, CTL, RST)) {
        stack->counters[counter] = 0;
    }

    selection = xeon_stack_selection(stack, counter);
    trace_xeon_iio_control(stack->socket, stack->number, counter,
                           selection.enabled, selection.event, selection.umask,
                           selection.ch_mask, selection.fc_mask);
    if (selection.enabled) {
        xeon_stack_check_selection(stack, counter, &selection);
    }
}

void xeon_stack_write(XeonStack *stack, XeonRegister kind, unsigned index,
                      uint64_t value)
{
    trace_xeon_iio_write(stack->socket, stack->number, register_names[kind],
                         index, value);
    xeon_stack_settle(stack);

    switch (kind) {
    case XEON_BOX_CTL:
        xeon_stack_write_box(stack, value);
        break;
    case XEON_BOX_STATUS:
        /* Its bits are write-1-to-clear, and none is ever set. */
        break;
    case XEON_CTL:
        xeon_stack_write_control(stack, index, value);
        break;
    case XEON_CTR:
        stack->counters[index] = extract64(value, 0, XEON_COUNTER_BITS);
        xeon_stack_check_reserved(stack, kind, value ^ stack->counters[index]);
        break;
    default:
        xeon_stack_log(stack, LOG_GUEST_ERROR, "%s is read-only",
                       register_names[kind]);
        break;
    }
}

void xeon_stack_reset(XeonStack *stack)
{
    /* Packets from before the reset must not be counted after it. */
    int64_t now = traffic_stream_settle();

    *stack = (XeonStack){
        .variant = stack->variant,
        .socket = stack->socket,
        .number = stack->number,
        .clock_time = now,
    };
}

static int xeon_stack_post_load(void *opaque, int version_id)
{
    XeonStack *stack = opaque;

    for (unsigned i = 0; i < XEON_COUNTERS; i++) {
        if (stack->counters[i] >> XEON_COUNTER_BITS) {
            return -EINVAL;
        }
    }
    return stack->clock_time < 0 ? -EINVAL : 0;
}

const VMStateDescription vmstate_xeon_stack = {
    .name = "xeon-iio/stack",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = xeon_stack_post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32(box_control, XeonStack),
            VMSTATE_UINT64_ARRAY(controls, XeonStack, XEON_COUNTERS),
            VMSTATE_UINT64_ARRAY(counters, XeonStack, XEON_COUNTERS),
            VMSTATE_UINT64(clock, XeonStack),
            VMSTATE_INT64(clock_time, XeonStack),
            VMSTATE_UINT64_ARRAY(words_in, XeonStack, XEON_MAX_PARTS),
            VMSTATE_UINT64_ARRAY(words_out, XeonStack, XEON_MAX_PARTS),
            VMSTATE_END_OF_LIST(),
        },
};
