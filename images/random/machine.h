/*
 * The guest as sysfs shows it: PMUs, CPUs, PCI devices and the driver
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef RANDOM_MACHINE_H
#define RANDOM_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "images/random/units.h"

#define MAX_CPUS 64
#define MAX_PMUS 64
#define MAX_FUNCTIONS 128

typedef enum PmuKind {
    PMU_UNCORE,
    PMU_SOFTWARE,
    PMU_CORE,
} PmuKind;

typedef struct Pmu {
    char name[48];
    PmuKind kind;
    /* Cached from sysfs; valid while generation is the machine's. */
    unsigned generation;
    uint32_t type;
    uint64_t cpumask;
} Pmu;

/* A root port, or a PCI function below one. */
typedef struct Function {
    uint16_t bdf;
    uint16_t root_port;
    bool bridge;
} Function;

typedef struct Driver {
    const char *module;
    /* A glob that matches the names of its PMUs. */
    const char *pmus;
    /* Requesters are PCI functions, not AXI IDs. */
    bool pcie;
    /* Each PMU stands for one box of counters on every socket. */
    bool per_socket;
} Driver;

typedef struct Machine {
    const Driver *driver;
    /* The family's PMUs, in order of name. */
    Pmu pmus[MAX_PMUS];
    int nr_pmus;
    /* Optional: the names to leave out of those, which end with NULL. */
    char *const *ignored;
    Pmu software, core;
    Function functions[MAX_FUNCTIONS];
    int nr_functions;
    int nr_cpus;
    int socket[MAX_CPUS];
    uint64_t online;
    /* Guest time follows the host's clock, so any step may stall. */
    bool host_clock;
    bool debug_kernel;
    /* Grows with each hotplug and reload. */
    unsigned generation;
} Machine;

extern Machine machine;

/*
 * Whether a device's or the CPU's modalias matches the glob @pattern. That does
 * not depend on any driver of ours.
 */
bool machine_has_device(const char *pattern);
bool machine_kernel_is_before(int major, int minor);

/* Fills in the machine. Returns false if @driver has registered no PMU. */
bool machine_probe(const Driver *driver);

/* Nanoseconds of guest time. */
uint64_t machine_now(void);
void machine_sleep(uint64_t ns);

/* Returns false if the kernel refuses, as it does for the last CPU. */
bool machine_set_online(int cpu, bool online);
/* Moves the calling thread, if @cpu is online. */
void machine_run_on(int cpu);
bool machine_unload_driver(void);
/* Returns false unless every PMU is back. */
bool machine_load_driver(void);
/* Runs `misbehave WORD [ARGUMENT]`, which does nothing if the PMU cannot. */
void machine_misbehave(const char *word, const char *argument);
/*
 * Suspends every device and resumes it, with the power left on. Returns false
 * if that fails; a kernel that cannot suspend does nothing.
 */
bool machine_suspend(bool power_off);

const Function *machine_find_function(uint16_t bdf);
Pmu *machine_find_pmu(const char *name);
bool machine_ignores(const char *name);

/* The first line of a sysfs file, in a static buffer; NULL if it is absent. */
const char *sysfs_read(const char *format, ...)
    __attribute__((format(printf, 1, 2)));
const char *pmu_read(const Pmu *pmu, const char *file);

uint32_t pmu_type(Pmu *pmu);
/* The CPU that serves @pmu's events opened on @cpu, or -1 if none does. */
int pmu_owner(Pmu *pmu, int cpu);

#endif
