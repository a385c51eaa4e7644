/*
 * Loading and unloading, unbinding, CPU hotplug and suspend
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/phase.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

#define PCI_COMMAND 4
#define LONGEST_TIMER_NS (65000 * MS)

/* What the machine had the last time that the driver was unloaded. */
static List unloaded;

static void note_unloaded(void)
{
    unloaded = driver_resources();
}

static void report_cpumasks(const char *step)
{
    uint64_t online = guest_read_cpus(CPU_PATH "online");

    for (const Source *source = sources; source; source = source->next) {
        const char *key = text("%s: cpumask of %s", step, source->name);
        const char *mask = source_read(source, "cpumask");

        fact_detail(key, mask ? mask : "unreadable");
        fact_check(text("%s is online", key),
                   source->cpus && !(source->cpus & ~online)
                       ? NULL
                       : text("it is '%s'", mask ? mask : ""));
    }
    driver_report_interrupts(step);
}

/* The links to the devices that the driver is bound to. */
static List bound_devices(void)
{
    return guest_glob(text("/sys/module/%s/drivers/*/*/driver", driver_name()));
}

static char *parent_of(const char *path)
{
    return text("%.*s", (int)(strrchr(path, '/') - path), path);
}

static void report_pci_command(const char *step, const char *device)
{
    size_t size;
    const char *config =
        guest_read_bytes(text(PCI_PATH "%s/config", device), &size);

    if (config && size > PCI_COMMAND) {
        fact_detail(text("%s: PCI command of %s", step, device),
                    text("%#x", config[PCI_COMMAND]));
    }
}

void survey_reload(void)
{
    List loaded, held;
    int error;

    if (subjects) {
        counter_open(&subjects->samples[0], NULL);
        error = driver_unload();
        fact_check("the driver stays while an event is open",
                   error ? NULL : "it was unloaded");
        facts_deliver();
        counters_close();
    }
    driver_reload("reload", note_unloaded);
    loaded = driver_resources();
    held = list_without(&loaded, &unloaded);
    for (int i = 0, copy = 1; i < held.length; i++) {
        copy = i && !strcmp(held.items[i], held.items[i - 1]) ? copy + 1 : 1;
        fact_detail(text("the driver holds %s (%d)", held.items[i], copy),
                    "yes");
    }
    report_cpumasks("reload");
    subjects_verify("reload");
}

static void check_nothing_left(void)
{
    List now = driver_resources();
    List left = list_without(&now, &unloaded);

    fact_check("unloading leaves nothing behind",
               left.length ? list_join(&left, "; ") : NULL);
    /* A timer that is still armed will call code that has gone. */
    facts_deliver();
    guest_sleep(LONGEST_TIMER_NS);
}

void survey_unbind(void)
{
    List links = bound_devices();

    for (int i = 0; i < links.length; i++) {
        const char *path = parent_of(links.items[i]);
        const char *device = basename(path), *folder = parent_of(path);
        const char *step;

        report_pci_command("bound", device);
        if (access(text("%s/unbind", folder), F_OK) < 0) {
            continue;
        }
        step = phase("unbind %s", device);
        fact_interface(step, guest_outcome(guest_write(
                                 text("%s/unbind", folder), device)));
        report_pci_command("unbound", device);
        step = phase("bind %s", device);
        fact_interface(
            step, guest_outcome(guest_write(text("%s/bind", folder), device)));
        phase_end();
    }
    subjects_refresh();
    subjects_verify("bound again");
    driver_reload("last reload", check_nothing_left);
}

/* A parameter may be meant to change what counts, so no count is judged. */
static void survey_setting(const char *setting)
{
    const char *step = text("a load with %s", setting);
    int error;

    facts_deliver();
    phase("wait, %s", step);
    error = driver_load_from(driver_module(), setting);
    phase_end();
    sources_scan();
    fact_interface(step, guest_outcome(error));
    fact_detail(text("%s: PMUs", step), sources_describe());
    if (!error) {
        driver_unload();
    }
    log_report(step);
}

/* Every type of parameter takes 0 and 1. */
void survey_parameters(void)
{
    List entries = module_info(driver_module()), names = { 0 };

    for (int i = 0; i < entries.length; i++) {
        if (starts_with(entries.items[i], "parmtype=")) {
            list_add(&names, list_split(entries.items[i], "=:").items[1]);
        }
    }
    if (!names.length) {
        return;
    }
    driver_unload();
    for (int i = 0; i < names.length; i++) {
        survey_setting(text("%s=0", names.items[i]));
        survey_setting(text("%s=1", names.items[i]));
    }
    driver_load();
    subjects_refresh();
}

/* Whether the PMU has another CPU for the events that are now on @cpu. */
static bool has_successor(int cpu)
{
    uint64_t others =
        guest_read_cpus(CPU_PATH "online") & ~(UINT64_C(1) << cpu);

    for (int other = 0; other < 64; other++) {
        if ((others >> other & 1) &&
            guest_socket_of(other) == guest_socket_of(cpu)) {
            return true;
        }
    }
    return false;
}

/* Opens a sample of each subject where it will count on @cpu's socket. */
static void open_on_socket_of(int cpu)
{
    for (Subject *subject = subjects; subject; subject = subject->next) {
        Request best = subject->samples[0];

        best.cpu = cpu;
        for (Source *source = sources; source; source = source->next) {
            for (int i = 0; i < subject->nr_samples; i++) {
                Request request = subject->samples[i];

                request.source = source;
                request.cpu = cpu;
                if (subject_of_kind(source->kind) == subject &&
                    !expect_count(&best, workload.bursts, workload.length)
                         .low &&
                    expect_fit(&request, 1, false) == ANSWER_YES) {
                    best = request;
                }
            }
        }
        counter_open(&best, NULL);
    }
}

static void set_online(const char *round, int cpu, bool online)
{
    const char *step =
        text("%s: CPU %d %s", round, cpu, online ? "online" : "offline");
    int error;

    if (!online && has_successor(cpu)) {
        open_on_socket_of(cpu);
    }
    workload_surplus();
    counters_work();
    phase("%s", step);
    error = guest_write(text(CPU_PATH "cpu%d/online", cpu), online ? "1" : "0");
    phase_end();
    fact_interface(step, guest_outcome(error));
    guest_run_on(__builtin_ctzll(guest_read_cpus(CPU_PATH "online")));
    sources_scan();
    report_cpumasks(step);
    counters_allow_strays();
    counters_work();
    counters_verify(step, PRECISION_ROUGH);
    counters_close();

    open_on_socket_of(
        online ? cpu : __builtin_ctzll(guest_read_cpus(CPU_PATH "online")));
    counters_work();
    counters_verify(text("%s, new events", step), PRECISION_EXACT);
    counters_close();
    log_report(step);
}

void survey_hotplug(void)
{
    int cpus = __builtin_popcountll(guest_read_cpus(CPU_PATH "present"));

    driver_reload("before hotplug", NULL);
    /* The last CPU refuses to go, and on x86 so does the first. */
    for (int cpu = 0; cpu < cpus; cpu++) {
        set_online("upwards", cpu, false);
    }
    driver_reload("on one CPU", NULL);
    report_cpumasks("loaded on one CPU");
    for (int cpu = 0; cpu < cpus; cpu++) {
        set_online("upwards", cpu, true);
    }
    /* One below the last owner, then that owner, then those above its heir. */
    for (int turn = 1; turn < cpus; turn++) {
        int cpu = turn == 1 ? 1 : cpus + 1 - turn;

        set_online("singly", cpu, false);
        set_online("singly", cpu, true);
    }
    /* An owner with a CPU on each side, which stays when the upper one goes. */
    for (int cpu = 0; cpu < cpus; cpu += 2) {
        set_online("in the middle", cpu, false);
        set_online("in the middle", cpu, true);
    }
    /* Its hotplug callbacks must go with it. */
    driver_unload();
    for (int cpu = 0; cpu < cpus; cpu++) {
        guest_write(text(CPU_PATH "cpu%d/online", cpu), "0");
        guest_write(text(CPU_PATH "cpu%d/online", cpu), "1");
    }
    log_report("hotplug without the driver");
}

static void suspend_and_resume(const char *step)
{
    const char *states = guest_read("/sys/power/mem_sleep");
    uint64_t began;
    int error;

    for (Subject *subject = subjects; subject; subject = subject->next) {
        /* A suspend takes every CPU but the first offline. */
        if (!subject->samples[0].cpu ||
            !expect_oops_offline(subject->samples)) {
            subject_fill(subject);
        }
    }
    /* pm_test goes as far down as it is told, and then comes straight back. */
    guest_write("/sys/module/suspend/parameters/pm_test_delay", "0");
    guest_write("/sys/power/pm_async", "0");
    error =
        guest_write("/sys/power/pm_test",
                    states && strstr(states, "[deep]") ? "core" : "platform");
    facts_deliver();
    workload_surplus();
    counters_work();
    phase("wait, %s", step);
    began = guest_now();
    error = error ? error : guest_write("/sys/power/state", "mem");
    /* A driver may stop its counters for the suspend. */
    counters_allow_pause(guest_now() - began);
    phase_end();
    fact_interface(step, guest_outcome(error));
    /* The disk's driver resets its controller in the background. */
    guest_sleep(1000 * MS);
    counters_allow_strays();
    counters_work();
    counters_verify(step, PRECISION_ROUGH);
    counters_close();
    subjects_refresh();
    report_cpumasks(step);
    subjects_verify(text("after %s", step));
    log_report(step);
}

void survey_suspend(void)
{
    driver_reload("before suspend", NULL);
    suspend_and_resume("suspend");
    guest_misbehave("--in-suspend reset");
    suspend_and_resume("suspend without power");
}
