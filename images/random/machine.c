/*
 * The guest as sysfs shows it: PMUs, CPUs, PCI devices and the driver
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "images/random/machine.h"
#include "images/random/verdict.h"

#define PMU_FOLDER "/sys/bus/event_source/devices/"
#define CPU_FOLDER "/sys/devices/system/cpu/"

/* The status of misbehave and suspend-resume on a machine without the means. */
#define EXIT_CANNOT_DO 3

Machine machine = {
    .software = { "software", PMU_SOFTWARE, .type = PERF_TYPE_SOFTWARE },
    .core = { "cpu", PMU_CORE, .type = PERF_TYPE_HARDWARE },
    .generation = 1,
};

const char *sysfs_read(const char *format, ...)
{
    static char text[256];
    char path[PATH_MAX];
    va_list args;
    ssize_t length;
    int fd;

    va_start(args, format);
    vsnprintf(path, sizeof(path), format, args);
    va_end(args);
    fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }
    length = read(fd, text, sizeof(text) - 1);
    close(fd);
    if (length < 0) {
        return NULL;
    }
    text[length] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return text;
}

const char *pmu_read(const Pmu *pmu, const char *file)
{
    return sysfs_read(PMU_FOLDER "%s/%s", pmu->name, file);
}

/* Reads a list such as "0,2-3". */
static uint64_t parse_cpus(const char *text)
{
    uint64_t cpus = 0;

    while (text && *text) {
        char *end;
        unsigned long first = strtoul(text, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

        for (; first <= last && first < MAX_CPUS; first++) {
            cpus |= BIT(first);
        }
        text = *end == ',' ? end + 1 : NULL;
    }
    return cpus;
}

static bool pmu_refresh(Pmu *pmu)
{
    const char *type;

    if (pmu->kind != PMU_UNCORE || pmu->generation == machine.generation) {
        return true;
    }
    type = pmu_read(pmu, "type");
    if (!type) {
        return false;
    }
    pmu->type = atoi(type);
    pmu->cpumask = parse_cpus(pmu_read(pmu, "cpumask"));
    pmu->generation = machine.generation;
    return true;
}

uint32_t pmu_type(Pmu *pmu)
{
    pmu_refresh(pmu);
    return pmu->type;
}

int pmu_owner(Pmu *pmu, int cpu)
{
    pmu_refresh(pmu);
    for (int owner = 0; owner < machine.nr_cpus; owner++) {
        if ((pmu->cpumask & BIT(owner)) &&
            machine.socket[owner] == machine.socket[cpu]) {
            return owner;
        }
    }
    return -1;
}

Pmu *machine_find_pmu(const char *name)
{
    for (int i = 0; i < machine.nr_pmus; i++) {
        if (!strcmp(name, machine.pmus[i].name)) {
            return &machine.pmus[i];
        }
    }
    if (!strcmp(name, machine.software.name)) {
        return &machine.software;
    }
    return strcmp(name, machine.core.name) ? NULL : &machine.core;
}

const Function *machine_find_function(uint16_t bdf)
{
    for (int i = 0; i < machine.nr_functions; i++) {
        if (machine.functions[i].bdf == bdf) {
            return &machine.functions[i];
        }
    }
    return NULL;
}

bool machine_ignores(const char *name)
{
    for (char *const *each = machine.ignored; each && *each; each++) {
        if (!strcmp(*each, name)) {
            return true;
        }
    }
    return false;
}

static bool probe_pmus(void)
{
    char pattern[128];
    glob_t found;

    snprintf(pattern, sizeof(pattern), PMU_FOLDER "%s", machine.driver->pmus);
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        return false;
    }
    for (size_t i = 0; i < found.gl_pathc && machine.nr_pmus < MAX_PMUS; i++) {
        const char *name = basename(found.gl_pathv[i]);

        if (!machine_ignores(name)) {
            Pmu *pmu = &machine.pmus[machine.nr_pmus++];

            snprintf(pmu->name, sizeof(pmu->name), "%s", name);
        }
    }
    globfree(&found);
    return true;
}

/* Each die has counters of its own. They are numbered in order of CPU. */
static int find_die(int cpu)
{
    const char *text =
        sysfs_read(CPU_FOLDER "cpu%d/topology/die_cpus_list", cpu);
    uint64_t others = parse_cpus(text) & (BIT(cpu) - 1);

    if (others) {
        return machine.socket[__builtin_ctzll(others)];
    }
    return cpu ? machine.socket[cpu - 1] + 1 : 0;
}

static void probe_cpus(void)
{
    uint64_t present = parse_cpus(sysfs_read(CPU_FOLDER "present"));

    machine.nr_cpus = __builtin_popcountll(present);
    machine.online = parse_cpus(sysfs_read(CPU_FOLDER "online"));
    for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
        machine_set_online(cpu, true);
        if (machine.driver->per_socket) {
            machine.socket[cpu] = find_die(cpu);
        }
    }
}

static void add_function(const char *path, int root_port)
{
    const char *class = sysfs_read("%s/class", path);
    Function function = { .bridge = class && !strncmp(class, "0x0604", 6) };
    char pattern[PATH_MAX];
    unsigned bus, slot, number;
    glob_t found;

    if (sscanf(basename(path), "0000:%x:%x.%x", &bus, &slot, &number) != 3 ||
        strlen(basename(path)) != strlen("0000:00:00.0") ||
        (root_port < 0 && !function.bridge) ||
        machine.nr_functions == MAX_FUNCTIONS) {
        return;
    }
    function.bdf = bus << 8 | slot << 3 | number;
    function.root_port = root_port < 0 ? function.bdf : root_port;
    machine.functions[machine.nr_functions++] = function;

    snprintf(pattern, sizeof(pattern), "%s/0000:*", path);
    if (function.bridge && glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            add_function(found.gl_pathv[i], function.root_port);
        }
        globfree(&found);
    }
}

static void probe_functions(void)
{
    glob_t found;

    if (glob("/sys/class/pci_bus/*", 0, NULL, &found) != 0) {
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char path[PATH_MAX + 16], bridge[PATH_MAX];
        glob_t ports;

        /* A root bus hangs from a host bridge, named like "pci0000:00". */
        snprintf(path, sizeof(path), "%s/device", found.gl_pathv[i]);
        if (!realpath(path, bridge) || strncmp(basename(bridge), "pci", 3)) {
            continue;
        }
        snprintf(path, sizeof(path), "%s/0000:*", bridge);
        if (glob(path, 0, NULL, &ports) == 0) {
            for (size_t j = 0; j < ports.gl_pathc; j++) {
                add_function(ports.gl_pathv[j], -1);
            }
            globfree(&ports);
        }
    }
    globfree(&found);
}

bool machine_has_device(const char *pattern)
{
    bool found = false;
    glob_t files;

    if (glob("/sys/{bus/{platform,pci}/devices/*,devices/system/cpu}/modalias",
             GLOB_BRACE, NULL, &files) != 0) {
        return false;
    }
    for (size_t i = 0; i < files.gl_pathc && !found; i++) {
        const char *alias = sysfs_read("%s", files.gl_pathv[i]);

        found = alias && fnmatch(pattern, alias, 0) == 0;
    }
    globfree(&files);
    return found;
}

bool machine_kernel_is_before(int major, int minor)
{
    struct utsname names;
    char *rest;
    long first;

    uname(&names);
    first = strtol(names.release, &rest, 10);
    return first < major || (first == major && atoi(rest + 1) < minor);
}

bool machine_probe(const Driver *driver)
{
    machine.driver = driver;
    if (!probe_pmus()) {
        return false;
    }
    machine.debug_kernel = access("/proc/lockdep", F_OK) == 0;
    probe_cpus();
    if (machine.driver->pcie) {
        probe_functions();
    }
    return true;
}

uint64_t machine_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

void machine_sleep(uint64_t ns)
{
    struct timespec left = { ns / SECOND, ns % SECOND };

    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
        continue;
    }
}

static bool sysfs_write(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool done;

    if (fd < 0) {
        return false;
    }
    done = write(fd, text, strlen(text)) >= 0;
    close(fd);
    return done;
}

bool machine_set_online(int cpu, bool online)
{
    char path[64];
    bool done;

    if (!!(machine.online & BIT(cpu)) == online) {
        return true;
    }
    snprintf(path, sizeof(path), CPU_FOLDER "cpu%d/online", cpu);
    done = sysfs_write(path, online ? "1" : "0");
    if (done) {
        machine.online ^= BIT(cpu);
        machine.generation++;
    }
    return done;
}

void machine_run_on(int cpu)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    sched_setaffinity(0, sizeof(set), &set);
}

bool machine_unload_driver(void)
{
    return syscall(SYS_delete_module, machine.driver->module, O_NONBLOCK) == 0;
}

/* Returns the exit status, or -1 after a signal. */
static int run(const char *program, const char *first, const char *second)
{
    const char *argv[] = { program, first, second, NULL };
    int status;
    pid_t pid;

    if (posix_spawnp(&pid, program, NULL, NULL, (char **)argv, environ) != 0) {
        errx(EXIT_CANNOT_RUN, "cannot run %s", program);
    }
    waitpid(pid, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool machine_load_driver(void)
{
    run("modprobe", machine.driver->module, NULL);
    machine.generation++;
    for (int i = 0; i < machine.nr_pmus; i++) {
        if (!pmu_refresh(&machine.pmus[i])) {
            return false;
        }
    }
    return true;
}

void machine_misbehave(const char *word, const char *argument)
{
    int status = run("misbehave", word, argument);

    if (status != 0 && status != EXIT_CANNOT_DO) {
        errx(EXIT_CANNOT_RUN, "misbehave %s has failed", word);
    }
}

bool machine_suspend(bool power_off)
{
    int status = run("suspend-resume", power_off ? "--power-off" : NULL, NULL);

    return status == 0 || status == EXIT_CANNOT_DO;
}
