/*
 * HiSilicon PCIe PMU: one counter set, with its event and its filters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/log.h"
#include "hw/pmulab/hisi/counter-set.h"
#include "hw/pmulab/traffic/counter.h"
#include "hw/registerfields.h"
#include "migration/vmstate.h"

FIELD(EVENT_CTRL, EVENT, 0, 16)
FIELD(EVENT_CTRL, ENABLE, 20, 1)
FIELD(EVENT_CTRL, RESET, 22, 1)
FIELD(EVENT_CTRL, THR_EN, 26, 1)
FIELD(EVENT_CTRL, THR_MODE, 27, 1)
FIELD(EVENT_CTRL, THR_LEN, 28, 4)
FIELD(EVENT_CTRL, TARGET_IS_BDF, 32, 1)
FIELD(EVENT_CTRL, LEN_MODE, 34, 2)
FIELD(EVENT_CTRL, TARGET, 36, 16)
FIELD(EVENT_CTRL, TRIG_EN, 52, 1)
FIELD(EVENT_CTRL, TRIG_MODE, 53, 1)
FIELD(EVENT_CTRL, TRIG_LEN, 56, 4)

#define CONTROL(set, field) FIELD_EX64((set)->control, EVENT_CTRL, field)

#define LEN_MODE_PAYLOAD 1
#define LEN_MODE_HEADER 2

#define COUNTER_BITS 64
#define DW_BYTES 4
#define HEADER_DW 3

typedef enum TlpType {
    TLP_WRITE,
    TLP_READ,
    TLP_COMPLETION,
} TlpType;

typedef struct Event {
    uint16_t code;
    const char *name;
    /* CNT and EXT_CNT are delay and packets if set, else words and time. */
    bool latency;
    /* The CPU made the request, not the device. */
    bool mmio;
    TlpType type;
} Event;

static const Event events[] = {
    { 0x0010, "rx_mwr_latency", .type = TLP_WRITE, .latency = true },
    { 0x0210, "rx_mrd_latency", .type = TLP_READ, .latency = true },
    { 0x0011, "tx_mrd_latency", .type = TLP_READ, .latency = true,
      .mmio = true },
    { 0x0104, "rx_mwr_flux", .type = TLP_WRITE },
    { 0x0804, "rx_mrd_flux", .type = TLP_READ },
    { 0x1005, "tx_cpl_flux", .type = TLP_COMPLETION },
    { 0x0105, "tx_mwr_flux", .type = TLP_WRITE, .mmio = true },
    { 0x0405, "tx_mrd_flux", .type = TLP_READ, .mmio = true },
    { 0x2004, "rx_cpl_flux", .type = TLP_COMPLETION, .mmio = true },
};

/*
 * The TLPs of one type that one packet of a flow makes, in link order: @count
 * with a Length field of @length DW, then one of @tail DW unless that is 0.
 * Only a read with several completions makes more than one.
 */
typedef struct Tlps {
    uint32_t count;
    uint32_t length;
    uint32_t tail;
} Tlps;

static const Event *event_find(uint64_t control)
{
    for (int i = 0; i < ARRAY_SIZE(events); i++) {
        if (events[i].code == FIELD_EX64(control, EVENT_CTRL, EVENT)) {
            return &events[i];
        }
    }
    return NULL;
}

static uint32_t words(uint64_t bytes)
{
    return DIV_ROUND_UP(bytes, DW_BYTES);
}

static Tlps tlps_of(const TrafficFlow *flow, TlpType type)
{
    if (type == TLP_COMPLETION && flow->completion &&
        flow->completion < flow->packet) {
        return (Tlps){ flow->packet / flow->completion, words(flow->completion),
                       words(flow->packet % flow->completion) };
    }
    return (Tlps){ 1, words(flow->packet), 0 };
}

static const Event *running_event(const HisiCounterSet *set)
{
    return CONTROL(set, ENABLE) ? event_find(set->control) : NULL;
}

/* The set's event, if it is running and @flow is of its kind and target. */
static const Event *matching_event(const HisiCounterSet *set,
                                   const TrafficFlow *flow)
{
    const Event *event = running_event(set);
    uint16_t port;

    if (!event || event->mmio != flow->mmio ||
        (event->type == TLP_WRITE) != flow->write) {
        return NULL;
    }
    port = hisi_topology_port_bit(set->topology, flow->requester);
    if (!CONTROL(set, TARGET_IS_BDF)) {
        return port & CONTROL(set, TARGET) ? event : NULL;
    }
    /* The BDF filter is documented for flux only; latency gets nothing. */
    if (port && !event->latency && flow->requester == CONTROL(set, TARGET)) {
        return event;
    }
    return NULL;
}

static bool awaits_trigger(const HisiCounterSet *set, const Event *event)
{
    return !event->latency && CONTROL(set, TRIG_EN) && !set->triggered;
}

static bool fires_trigger(const HisiCounterSet *set, uint32_t length)
{
    uint32_t limit = 1u << CONTROL(set, TRIG_LEN);

    return CONTROL(set, TRIG_MODE) ? length < limit : length > limit;
}

static bool passes_threshold(const HisiCounterSet *set, uint32_t length)
{
    uint32_t limit = 1u << CONTROL(set, THR_LEN);

    if (!CONTROL(set, THR_EN)) {
        return true;
    }
    return CONTROL(set, THR_MODE) ? length < limit : length >= limit;
}

static uint64_t tlp_flux(const HisiCounterSet *set, TlpType type,
                         uint32_t length)
{
    uint64_t flux = 0;

    if (!passes_threshold(set, length)) {
        return 0;
    }
    if (CONTROL(set, LEN_MODE) & LEN_MODE_HEADER) {
        flux += HEADER_DW;
    }
    if (CONTROL(set, LEN_MODE) & LEN_MODE_PAYLOAD && type != TLP_READ) {
        flux += length;
    }
    return flux;
}

static uint64_t packet_flux(const HisiCounterSet *set, TlpType type,
                            const TrafficFlow *flow)
{
    Tlps tlps = tlps_of(flow, type);

    return tlps.count * tlp_flux(set, type, tlps.length) +
           (tlps.tail ? tlp_flux(set, type, tlps.tail) : 0);
}

static void add(HisiCounterSet *set, uint64_t *counter, uint64_t each,
                uint64_t times)
{
    set->overflowed |= counter_add(counter, COUNTER_BITS, times, each);
}

static uint64_t headroom(uint64_t counter)
{
    return counter_until_overflow(counter, COUNTER_BITS);
}

void hisi_counter_set_add_packets(HisiCounterSet *set, const TrafficFlow *flow,
                                  uint64_t packets)
{
    const Event *event = matching_event(set, flow);

    if (!event || !packets) {
        return;
    }
    if (event->latency) {
        add(set, &set->cnt, flow->latency, packets);
        add(set, &set->ext_cnt, 1, packets);
        return;
    }
    if (awaits_trigger(set, event)) {
        Tlps tlps = tlps_of(flow, event->type);

        /* Counting starts with the TLP that fires, not after it. */
        if (!fires_trigger(set, tlps.length)) {
            if (!tlps.tail || !fires_trigger(set, tlps.tail)) {
                return;
            }
            add(set, &set->cnt, tlp_flux(set, event->type, tlps.tail), 1);
            packets--;
        }
        set->triggered = true;
    }
    add(set, &set->cnt, packet_flux(set, event->type, flow), packets);
}

void hisi_counter_set_add_ticks(HisiCounterSet *set, uint64_t ticks)
{
    const Event *event = running_event(set);

    /* Time is taken to wait for neither traffic nor the trigger. */
    if (event && !event->latency) {
        add(set, &set->ext_cnt, 1, ticks);
    }
}

static uint64_t weigh_trigger(const TrafficFlow *flow, void *set)
{
    const Event *event = matching_event(set, flow);
    Tlps tlps;

    if (!event) {
        return 0;
    }
    tlps = tlps_of(flow, event->type);
    return fires_trigger(set, tlps.length) ||
           (tlps.tail && fires_trigger(set, tlps.tail));
}

static uint64_t weigh_cnt(const TrafficFlow *flow, void *set)
{
    const Event *event = matching_event(set, flow);

    if (!event) {
        return 0;
    }
    return event->latency ? flow->latency : packet_flux(set, event->type, flow);
}

static uint64_t weigh_packet(const TrafficFlow *flow, void *set)
{
    return matching_event(set, flow) != NULL;
}

int64_t hisi_counter_set_trigger_time(HisiCounterSet *set)
{
    const Event *event = running_event(set);

    if (!event || !awaits_trigger(set, event)) {
        return INT64_MAX;
    }
    return traffic_stream_time_of(TRAFFIC_LINK_PCIE, weigh_trigger, set, 1);
}

int64_t hisi_counter_set_overflow_time(HisiCounterSet *set)
{
    const Event *event = running_event(set);
    int64_t cnt, ext_cnt = INT64_MAX;

    if (!event) {
        return INT64_MAX;
    }
    if (awaits_trigger(set, event)) {
        return hisi_counter_set_trigger_time(set);
    }
    cnt = traffic_stream_time_of(TRAFFIC_LINK_PCIE, weigh_cnt, set,
                                 headroom(set->cnt));
    if (event->latency) {
        ext_cnt = traffic_stream_time_of(TRAFFIC_LINK_PCIE, weigh_packet, set,
                                         headroom(set->ext_cnt));
    }
    return MIN(cnt, ext_cnt);
}

uint64_t hisi_counter_set_overflow_ticks(const HisiCounterSet *set)
{
    const Event *event = running_event(set);

    return event && !event->latency ? headroom(set->ext_cnt) : UINT64_MAX;
}

bool hisi_counter_set_supported(const HisiCounterSet *set)
{
    return event_find(set->control) != NULL;
}

void hisi_counter_set_control(HisiCounterSet *set, uint64_t value,
                              uint64_t mask, const char *pmu)
{
    const Event *event;

    set->control = (set->control & ~mask) | (value & mask);
    if (FIELD_EX64(value & mask, EVENT_CTRL, RESET)) {
        set->cnt = 0;
        set->ext_cnt = 0;
        set->triggered = false;
    }
    if (!CONTROL(set, ENABLE)) {
        set->triggered = false;
        return;
    }

    event = event_find(set->control);
    if (!event) {
        qemu_log_mask(LOG_UNIMP, "%s: event 0x%04x is not modelled\n", pmu,
                      (unsigned)CONTROL(set, EVENT));
    } else if (!event->latency && !CONTROL(set, LEN_MODE)) {
        qemu_log_mask(LOG_GUEST_ERROR,
                      "%s: %s is enabled with the undefined length mode 0\n",
                      pmu, event->name);
    }
}

void hisi_counter_set_describe(uint64_t control, GString *text)
{
    const HisiCounterSet *set = &(HisiCounterSet){ .control = control };
    const Event *event = event_find(control);

    g_string_append_printf(
        text, " event=0x%04x(%s) enable=%u reset=%u %s=0x%x len_mode=%u",
        (unsigned)CONTROL(set, EVENT), event ? event->name : "unsupported",
        (unsigned)CONTROL(set, ENABLE), (unsigned)CONTROL(set, RESET),
        CONTROL(set, TARGET_IS_BDF) ? "bdf" : "port",
        (unsigned)CONTROL(set, TARGET), (unsigned)CONTROL(set, LEN_MODE));
    if (CONTROL(set, THR_EN)) {
        g_string_append_printf(text, " thr_len=%u thr_mode=%u",
                               (unsigned)CONTROL(set, THR_LEN),
                               (unsigned)CONTROL(set, THR_MODE));
    }
    if (CONTROL(set, TRIG_EN)) {
        g_string_append_printf(text, " trig_len=%u trig_mode=%u",
                               (unsigned)CONTROL(set, TRIG_LEN),
                               (unsigned)CONTROL(set, TRIG_MODE));
    }
}

void hisi_counter_set_reset(HisiCounterSet *set)
{
    *set = (HisiCounterSet){ .topology = set->topology, .masked = true };
}

const VMStateDescription vmstate_hisi_counter_set = {
    .name = "hisi-pcie-pmu/set",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(control, HisiCounterSet),
            VMSTATE_UINT64(cnt, HisiCounterSet),
            VMSTATE_UINT64(ext_cnt, HisiCounterSet),
            VMSTATE_BOOL(overflowed, HisiCounterSet),
            VMSTATE_BOOL(masked, HisiCounterSet),
            VMSTATE_BOOL(triggered, HisiCounterSet),
            VMSTATE_END_OF_LIST(),
        },
};
