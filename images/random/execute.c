/*
 * Carrying out steps on the real kernel
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "images/random/bystander.h"
#include "images/random/execute.h"
#include "images/random/family.h"
#include "images/random/oracle.h"
#include "images/random/verdict.h"

/* A step has hung once it is this far beyond the time that it asked for. */
#define PATIENCE (60 * SECOND)

/*
 * The most 4-byte words that the guest's drivers move over the PCIe links, for
 * each function: to move its interrupts, and to suspend and resume it.
 */
#define HOTPLUG_WORDS 64
#define SUSPEND_WORDS 8192

static bool in_case, moved, misbehaving;
/* The PMU may have missed a write that stopped a counter. */
static bool left_running;
static uint64_t interrupt_delay;
/* The event to read throughout the next traffic step. */
static int watched = NONE;

static void open_event(const Step *step)
{
    Event *member = oracle_find(step->leader);
    uint64_t start = machine_now();
    int cpu = oracle_choose_cpu(step);
    int fd = spec_open(&step->spec, pmu_type(step->spec.pmu), step->flags, cpu,
                       member ? member->leader->fd : -1);

    oracle_open(step, cpu, fd < 0 ? -errno : fd, start);
}

static bool avoids_stale_counters(void)
{
    return family->hangs_on_stale_counters && !verdict_is_strict();
}

static void stop_stale_counters(void)
{
    if (left_running && !misbehaving && !oracle_driver_in_use()) {
        machine_misbehave("reset", NULL);
        left_running = false;
    }
}

static void close_event(Event *event)
{
    close(event->fd);
    oracle_close(event);
    stop_stale_counters();
}

static void read_event(Event *event)
{
    uint64_t start = machine_now();
    Reading reading;
    ssize_t length = read(event->fd, &reading, sizeof(reading));

    if (length < 0) {
        verdict_wrong(NULL, "error", "reading %c: %s", event->name,
                      strerror(errno));
    }
    oracle_stray(flow_take_stray(0));
    oracle_read(event, length ? &reading : NULL, start);
}

static void control_event(Event *event, unsigned long request, bool group)
{
    if (ioctl(event->fd, request, group ? PERF_IOC_FLAG_GROUP : 0) != 0) {
        verdict_wrong(NULL, "error", "ioctl on %c: %s", event->name,
                      strerror(errno));
    }
}

static void act_on_event(const Step *step, Event *event)
{
    bool group = step->flags & FLAG_GROUP;
    uint64_t start = machine_now();

    switch (step->verb) {
    case STEP_CLOSE:
        close_event(event);
        break;
    case STEP_ENABLE:
        control_event(event, PERF_EVENT_IOC_ENABLE, group);
        oracle_enable(event, true, group);
        break;
    case STEP_DISABLE:
        control_event(event, PERF_EVENT_IOC_DISABLE, group);
        oracle_enable(event, false, group);
        break;
    case STEP_RESET:
        control_event(event, PERF_EVENT_IOC_RESET, false);
        oracle_reset(event, start);
        break;
    case STEP_WATCH:
        watched = step->event;
        break;
    case STEP_SKEW:
        event->last.count -= step->number;
        break;
    default:
        read_event(event);
        break;
    }
}

static void send_traffic(const Traffic *traffic)
{
    Event *event = oracle_find(watched);
    Flow flows[MAX_FLOWS];
    uint64_t start, reads = 0;
    int nr;

    watched = NONE;
    if (event) {
        oracle_watch(event);
        bystander_start_watcher(event->fd);
    }
    start = machine_now();
    nr = flow_send(traffic, flows);
    if (traffic->latency >= BIT(63)) {
        /* Traffic that passes while a driver reloads a counter is lost. */
        machine_sleep((machine.host_clock ? 100 : 2) * MILLISECOND +
                      interrupt_delay);
    }
    oracle_wait(machine_now() - start);
    if (event) {
        reads = bystander_stop_watcher();
    }
    for (int i = 0; i < nr; i++) {
        flows[i].reads = reads;
        oracle_traffic(&flows[i]);
    }
}

static bool is_last_of_socket(int cpu)
{
    for (int other = 0; other < machine.nr_cpus; other++) {
        if (other != cpu && (machine.online & BIT(other)) &&
            machine.socket[other] == machine.socket[cpu]) {
            return false;
        }
    }
    return true;
}

static bool avoids_offline(int cpu)
{
    if (!family->is_fatal_offline || verdict_is_strict() ||
        !is_last_of_socket(cpu)) {
        return false;
    }
    for (int i = 0; i < MAX_EVENTS; i++) {
        const Event *event = oracle_find(i);

        if (event && event->cpu == cpu &&
            family->is_fatal_offline(&event->spec)) {
            return true;
        }
    }
    return bystander_has_rival(family->is_fatal_offline);
}

static void act_on_cpu(Verb verb, int cpu)
{
    if (verb == STEP_MOVE) {
        machine_run_on(cpu);
        moved = true;
    } else if (verb == STEP_OFFLINE) {
        if (family->open_races_with_offline && !verdict_is_strict()) {
            bystander_stop_rivals();
        }
        /* The kernel may refuse: the last CPU, or CPU 0 on x86. */
        if ((machine.online & BIT(cpu)) && !avoids_offline(cpu) &&
            machine_set_online(cpu, false)) {
            oracle_offline(cpu);
        }
    } else if (!machine_set_online(cpu, true)) {
        verdict_wrong(NULL, "hotplug", "CPU %d does not come back", cpu);
    }
    oracle_stray(
        flow_take_stray((uint64_t)HOTPLUG_WORDS * machine.nr_functions));
}

static void misbehave(Mishap mishap, uint64_t delay)
{
    char time[32];

    /* A rival would keep the driver busy for longer than the oracle knows. */
    bystander_stop_rivals();
    snprintf(time, sizeof(time), "%" PRIu64 "ns", delay);
    machine_misbehave(mishap_names[mishap],
                      mishap == MISHAP_DELAY_INTERRUPT ? time : NULL);
    /* What is in flight arrives before the next step. */
    machine_sleep(interrupt_delay + MILLISECOND);
    if (mishap == MISHAP_OFF || mishap == MISHAP_DELAY_INTERRUPT) {
        interrupt_delay = delay;
    }
    misbehaving = mishap != MISHAP_OFF;
    oracle_misbehave(mishap, delay);
    left_running |= mishap == MISHAP_ALL_ONES && avoids_stale_counters();
    stop_stale_counters();
}

static void behave(void)
{
    if (misbehaving) {
        misbehave(MISHAP_OFF, 0);
    }
}

static void suspend(bool power_off)
{
    if (power_off) {
        bystander_stop_rivals();
    }
    if (!machine_suspend(power_off)) {
        verdict_wrong(NULL, "suspend", "the devices do not suspend");
    }
    if (power_off) {
        oracle_power_off();
    }
    /* The disk's driver goes on to scan for namespaces, in the background. */
    machine_sleep((machine.host_clock ? 500 : 20) * MILLISECOND);
    oracle_stray(
        flow_take_stray((uint64_t)SUSPEND_WORDS * machine.nr_functions));
}

/* Leaves the registers as firmware might, unless @stale_seed is 0. */
static bool load_driver(uint64_t stale_seed)
{
    char seed[24];

    if (stale_seed && !avoids_stale_counters()) {
        snprintf(seed, sizeof(seed), "%" PRIu64, stale_seed);
        machine_misbehave("stale", seed);
    }
    return machine_load_driver();
}

static void reload_driver(uint64_t stale_seed)
{
    const char *module = machine.driver->module;

    bystander_stop_rivals();
    behave();
    /* perf-leader-unload */
    if (oracle_pmu_holds_software() && !oracle_driver_in_use() &&
        !verdict_is_strict()) {
        return;
    }
    if (!machine_unload_driver()) {
        /* ENOENT: it is built in. */
        if (errno != ENOENT && !oracle_driver_in_use() &&
            !oracle_pmu_holds_software()) {
            verdict_wrong(NULL, "reload", "%s is idle but does not unload: %s",
                          module, strerror(errno));
        }
        tally->refusals += oracle_driver_in_use();
    } else if (oracle_driver_in_use()) {
        verdict_wrong(NULL, "reload", "%s unloaded with events open", module);
    } else if (!load_driver(stale_seed)) {
        verdict_wrong(NULL, "reload", "%s does not bring its PMUs back",
                      module);
    }
}

void execute_finish_case(void)
{
    if (!in_case) {
        return;
    }
    tally->deadline = machine_now() + PATIENCE;
    bystander_stop_rivals();
    behave();
    for (int i = 0; i < MAX_EVENTS; i++) {
        if (oracle_find(i)) {
            read_event(oracle_find(i));
        }
    }
    for (int i = 0; i < MAX_EVENTS; i++) {
        if (oracle_find(i)) {
            close_event(oracle_find(i));
        }
    }
    for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
        if (!(machine.online & BIT(cpu))) {
            act_on_cpu(STEP_ONLINE, cpu);
        }
    }
    if (moved) {
        machine_run_on(0);
    }
    tally->cases++;
    watched = NONE;
    in_case = moved = false;
}

void execute_step(const Step *step)
{
    Event *event = oracle_find(step->event);
    uint64_t asked = step->verb == STEP_SLEEP ? step->number : 0;

    if (step->verb == STEP_CASE) {
        execute_finish_case();
        verdict_begin_case(step->number);
    }
    if (!in_case) {
        /* What came before the case is in none of its counts. */
        flow_forget();
        oracle_begin();
        in_case = true;
    }
    /* Every link moves at least a byte in a nanosecond. */
    asked += step->traffic.over + step->traffic.bytes + interrupt_delay;
    tally->deadline = machine_now() + asked + PATIENCE;

    switch (step->verb) {
    case STEP_CASE:
        break;
    case STEP_OPEN:
        if (event) {
            close_event(event);
        }
        open_event(step);
        break;
    case STEP_RIVAL:
        oracle_rival(step);
        bystander_start_rival(step);
        break;
    case STEP_TRAFFIC:
        send_traffic(&step->traffic);
        break;
    case STEP_SLEEP:
        machine_sleep(step->number);
        oracle_wait(step->number);
        break;
    case STEP_MOVE:
    case STEP_OFFLINE:
    case STEP_ONLINE:
        if (event || step->event == NONE) {
            act_on_cpu(step->verb, event ? event->cpu : step->cpu);
        }
        break;
    case STEP_RELOAD:
        reload_driver(step->number);
        break;
    case STEP_MISBEHAVE:
        misbehave(step->mishap, step->number);
        break;
    case STEP_SUSPEND:
        suspend(step->power_off);
        break;
    default:
        if (event) {
            act_on_event(step, event);
        }
        break;
    }
}
