/*
 * Loads in which an allocation or a registration fails
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/gate.h"
#include "images/survey/leak.h"
#include "images/survey/log.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

#define FAILSLAB "/sys/kernel/debug/failslab/"
#define OWN_FAIL_NTH "/proc/self/fail-nth"
#define PANIC_ON_OOPS "/proc/sys/kernel/panic_on_oops"

/* Modules lie within this distance of one another, and the kernel does not. */
#define MODULE_SPAN (UINT64_C(8) << 20)

/*
 * An allocation is the driver's if the module is among so many of its callers.
 * The first takes in little more than its own; the second, those of whatever it
 * registers too.
 */
#define NEAR_CALLERS "5"
#define FAR_CALLERS "8"

#define NEVER 1000000
/* Of guest time, which passes at once while nothing runs. */
#define HANG_SECONDS 60

/* The error nearest to success, which a wrong comparison misses first. */
#define GIVES_ERROR (-EPERM)
#define GIVES_NULL 0

typedef struct Registration {
    const char *job;
    const char *functions;
    long result;
    /* Drivers often warn of this failure, and go on. */
    bool warns;
} Registration;

/*
 * Facts name the job and not the function, so that a patch can change from one
 * form of a call to another.
 */
static const Registration registrations[] = {
    { "registering the driver",
      "__pci_register_driver __platform_driver_register", GIVES_ERROR, false },
    { "enabling the device", "pci_enable_device pcim_enable_device",
      GIVES_ERROR, false },
    { "claiming the registers",
      "devm_*ioremap_resource* pcim_iomap_region* pci*_request_*region*",
      GIVES_ERROR, false },
    { "mapping the registers",
      "ioremap ioremap_prot devm_ioremap pci_ioremap_bar pci*_iomap",
      GIVES_NULL, false },
    { "making a name", "*kasprintf *kstrdup", GIVES_NULL, false },
    /* Hotplug threads do this, and fail-nth reaches only its own process. */
    { "allocating for a CPU", "*kmalloc*_node*", GIVES_NULL, false },
    { "getting an ID", "ida_alloc_range idr_alloc", GIVES_ERROR, false },
    { "finding the interrupt",
      "of_irq_get platform_get_irq* pci_alloc_irq_vectors*", GIVES_ERROR,
      false },
    { "requesting the interrupt", "*request_threaded_irq", GIVES_ERROR, false },
    { "setting up the hotplug state", "__cpuhp_setup_state*", GIVES_ERROR,
      false },
    { "joining the hotplug state", "__cpuhp_state_add_instance*", GIVES_ERROR,
      false },
    { "registering the PMU", "*perf_pmu_register", GIVES_ERROR, false },
    { "reading PCI configuration", "pci_read_config_dword", GIVES_ERROR,
      false },
    { "reading an MSR", "rdmsr[lq]_on_cpu", GIVES_ERROR, false },
    { "routing the interrupt", "irq_set_affinity*", GIVES_ERROR, true },
};

/* Loads that fail in one way. */
typedef struct Series {
    const char *step;
    bool warns;
    /* The PMUs that a sound load does not have. */
    List strangers;
} Series;

typedef struct Load {
    pid_t process;
    bool hung, survived;
    int error;
    /* The allocations that were still to go before one failed. */
    int to_go;
} Load;

/* The machine with the driver loaded, and after the last unload. */
static List sound_pmus, resources;

static void wake(int signal)
{
    (void)signal;
}

static bool ends_in_time(pid_t child)
{
    bool ended;

    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = wake }, NULL);
    alarm(HANG_SECONDS);
    ended = waitpid(child, NULL, 0) == child;
    alarm(0);
    return ended;
}

/* In a child, which an oops may kill. An @nth of 0 fails no allocation. */
static Load load_failing(const Module *module, int nth)
{
    static Load *shared;
    pid_t child;

    if (!shared) {
        shared = guest_shared_memory(sizeof(*shared));
    }
    *shared = (Load){ 0 };
    facts_deliver();
    child = guest_fork();
    if (child == 0) {
        const char *to_go;

        guest_write(OWN_FAIL_NTH, text("%d", nth));
        shared->error = driver_load_from(module, "");
        to_go = guest_read(OWN_FAIL_NTH);
        shared->to_go = to_go ? atoi(to_go) : 0;
        shared->survived = true;
        _exit(0);
    }
    shared->hung = !ends_in_time(child);
    shared->process = child;
    return *shared;
}

/* Looks into whatever PMUs a load has made. Returns a description of them. */
static const char *visit_pmus(Series *series)
{
    int pmus = 0, files = 0;

    sources_scan();
    for (Source *source = sources; source; source = source->next) {
        Request request = request_new(source);

        request_try(&request, -1);
        if (!list_has(&sound_pmus, source->name)) {
            list_add_once(&series->strangers, source->name);
        }
        files += guest_glob(text(SOURCE_PATH "%s/*", source->name)).length;
        pmus++;
    }
    return text("%d PMUs with %d files", pmus, files);
}

/* Loads and unloads, and returns what became of the load. */
static const char *try_load(Series *series, const Module *module, int nth)
{
    Load load = load_failing(module, nth);
    const char *outcome;
    List before = resources, extra;

    /* As after an oops in a hotplug thread. No later load would return. */
    if (load.hung) {
        fact_check(text("%s: the load returns", series->step), "it hangs");
        section_abandon("a load hangs");
    }
    /* What a crash leaks would hide other leaks of the same size. */
    leaks_blame(load.process, load.survived ? series->step : NULL);
    if (!load.survived) {
        log_crash(series->step);
        driver_abandon();
        resources = driver_resources();
        return "a crash";
    }
    outcome = text("%s, %s", guest_outcome(load.error), visit_pmus(series));
    if (!load.error) {
        driver_unload();
    }
    (series->warns ? log_report_warnings_due : log_report)(series->step);
    resources = driver_resources();
    extra = list_without(&resources, &before);
    /* The kernel now has pointers into a module that is gone, or half there. */
    if (extra.length) {
        fact_mishap(text("%s: leftover", series->step),
                    list_join(&extra, "; "));
        facts_deliver();
    }
    return outcome;
}

static void series_end(Series *series)
{
    static const char *const mishaps[] = { "crash", "leftover", "warning" };

    /* These count only if there was no such mishap. */
    for (int i = 0; i < LENGTH(mishaps); i++) {
        fact_check(text("%s: %s 1", series->step, mishaps[i]), NULL);
    }
    fact_check(text("%s: the load returns", series->step), NULL);
    list_sort(&series->strangers);
    fact_check(text("%s: every PMU has its usual name", series->step),
               series->strangers.length
                   ? text("found %s", list_join(&series->strangers, " "))
                   : NULL);
}

static void failures_begin(void)
{
    leaks_open();
    sound_pmus = list_split(sources_describe(), " ");
    guest_write(PANIC_ON_OOPS, "0");
    driver_unload();
    resources = driver_resources();
    log_skip();
}

static void failures_end(const char *what)
{
    const char *expected = list_join(&sound_pmus, " ");
    const char *step = text("after %s", what);

    guest_write(PANIC_ON_OOPS, "1");
    driver_load();
    subjects_refresh();
    fact_check(text("%s: the driver has the same PMUs", step),
               strcmp(expected, sources_describe())
                   ? text("expected %s, found %s", expected, sources_describe())
                   : NULL);
    subjects_verify(step);
    log_report(step);
}

static List imports_matching(const char *patterns)
{
    List imports = module_imports(driver_module());
    List wanted = list_split(patterns, " "), found = { 0 };

    for (int i = 0; i < imports.length; i++) {
        for (int j = 0; j < wanted.length; j++) {
            if (fnmatch(wanted.items[j], imports.items[i], 0) == 0) {
                list_add_once(&found, imports.items[i]);
            }
        }
    }
    return found;
}

static const char *try_gated(Series *series, const Registration *registration,
                             int nth)
{
    List names = imports_matching(registration->functions);
    Module module =
        gate_module(driver_module(), &names, registration->result, nth);
    const char *outcome = try_load(series, &module, 0);

    free(module.bytes);
    return outcome;
}

static int count_calls(const List *names)
{
    Module module = gate_module(driver_module(), names, 0, GATE_NO_CALL);
    int error = driver_load_from(&module, "");
    int calls = gate_calls(driver_name());
    const char *problem = NULL;

    if (error) {
        problem = guest_outcome(error);
    } else if (calls < 0) {
        problem = "sysfs has no notes";
    }
    fact_check("the driver's calls can be failed", problem);
    driver_unload();
    log_skip();
    free(module.bytes);
    return calls;
}

/* A later call has more to undo. A patch may add one, so no fact numbers it. */
static void fail_in_turn(const Registration *registration, int calls)
{
    Series series = { .step = text("%s fails once", registration->job),
                      .warns = registration->warns };

    for (int nth = 1; nth <= calls; nth++) {
        fact_detail(
            text("%s: %s", series.step, try_gated(&series, registration, nth)),
            "happens");
    }
    series_end(&series);
}

void survey_registrations(void)
{
    failures_begin();
    for (int i = 0; i < LENGTH(registrations); i++) {
        const Registration *registration = &registrations[i];
        List names = imports_matching(registration->functions);
        Series series = { .step = text("%s fails", registration->job),
                          .warns = registration->warns };
        int calls;

        if (!names.length) {
            continue;
        }
        calls = count_calls(&names);
        fact_detail(series.step,
                    try_gated(&series, registration, GATE_EVERY_CALL));
        series_end(&series);
        if (calls > 1) {
            fail_in_turn(registration, calls);
        }
    }
    failures_end("failed registrations");
}

/* Returns false if the kernel cannot fail the allocations of one module. */
static bool injection_open(const char *callers)
{
    const char *start =
        guest_read(text("/sys/module/%s/sections/.text", driver_name()));
    uint64_t address = start ? strtoull(start, NULL, 0) : 0;

    return address && access(OWN_FAIL_NTH, W_OK) == 0 &&
           !guest_write(FAILSLAB "require-start",
                        text("%#" PRIx64, address - MODULE_SPAN)) &&
           !guest_write(FAILSLAB "require-end",
                        text("%#" PRIx64, address + MODULE_SPAN)) &&
           !guest_write(FAILSLAB "stacktrace-depth", callers) &&
           !guest_write(FAILSLAB "ignore-gfp-wait", "N") &&
           !guest_write(FAILSLAB "verbose", "0");
}

/*
 * The kernel's caches make the number of allocations vary, so no fact names one
 * by its place. The facts are the set of things that happen.
 */
static void survey_allocations(const char *callers)
{
    const char *step = "an allocation fails";
    Series series = { .step = step };
    int total;

    if (!injection_open(callers)) {
        fact_detail(step, "never: the kernel cannot inject that");
        return;
    }
    failures_begin();
    total = NEVER - load_failing(driver_module(), NEVER).to_go;
    fact_check("the driver's allocations can be failed",
               total ? NULL : "it makes none");
    driver_unload();
    log_skip();

    for (int nth = 1; nth <= total; nth++) {
        fact_detail(
            text("%s: %s", step, try_load(&series, driver_module(), nth)),
            "happens");
    }
    series_end(&series);
    failures_end("failed allocations");
}

void survey_own_allocations(void)
{
    survey_allocations(NEAR_CALLERS);
}

void survey_all_allocations(void)
{
    survey_allocations(FAR_CALLERS);
}

void survey_leaks_of_failures(void)
{
    driver_unload();
    leaks_check("failed loads");
}
