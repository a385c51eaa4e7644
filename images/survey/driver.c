/*
 * The driver's module, and what it holds while it is loaded
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "images/protocol.h"
#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/phase.h"
#include "images/survey/subject.h"

#define IRQ_PATH "/sys/kernel/irq/"

static const char *name;
static Module module;
/* The numbers of its interrupts. */
static List interrupts;

const char *driver_name(void)
{
    List files = name ? (List){ 0 } : guest_glob(GUEST_MODULES "/*.ko");

    for (int i = 0; i < files.length && !name; i++) {
        char *file = basename(files.items[i]);
        List imports;

        module.bytes = guest_read_bytes(files.items[i], &module.size);
        imports = module.bytes ? module_imports(&module) : (List){ 0 };
        if (list_has(&imports, "perf_pmu_register")) {
            *strrchr(file, '.') = '\0';
            for (char *dash = file; (dash = strchr(dash, '-'));) {
                *dash = '_';
            }
            name = file;
        }
    }
    return name;
}

const Module *driver_module(void)
{
    return driver_name() ? &module : NULL;
}

int driver_load_from(const Module *file, const char *parameters)
{
    return syscall(SYS_init_module, file->bytes, file->size, parameters) < 0
               ? errno
               : 0;
}

int driver_load(void)
{
    return driver_load_from(&module, "");
}

void driver_abandon(void)
{
    static int abandoned;
    const char *next = text("%02d%s", ++abandoned % 100, name + 2);

    module_rename(&module, name, next);
    name = next;
}

int driver_unload(void)
{
    /* perf's core frees its multiplexing timer without stopping it. */
    guest_sleep(20 * MS);
    return syscall(SYS_delete_module, driver_name(), O_NONBLOCK) < 0 ? errno
                                                                     : 0;
}

static void add_names(List *list, const char *what, const char *pattern)
{
    List paths = guest_glob(pattern);

    for (int i = 0; i < paths.length; i++) {
        list_add(list, text("%s %s", what, basename(paths.items[i])));
    }
}

/* Adds what follows the first colon on each line of a file. */
static void add_lines(List *list, const char *what, const char *path)
{
    List lines = list_split(guest_read(path), "\n");

    for (int i = 0; i < lines.length; i++) {
        const char *colon = strchr(lines.items[i], ':');

        if (colon) {
            list_add(list, text("%s%s", what, colon + 1));
        }
    }
}

/* Only the size and the address of the device, since the rest can move. */
static void add_mappings(List *list)
{
    List lines = list_split(guest_read("/proc/vmallocinfo"), "\n");

    for (int i = 0; i < lines.length; i++) {
        const char *address = strstr(lines.items[i], "phys=");

        if (address) {
            list_add(list,
                     text("mapping %s, %lu bytes", address,
                          strtoul(strchr(lines.items[i], ' '), NULL, 10)));
        }
    }
}

/* Each handler, as /proc/irq/NUMBER/NAME/. */
static List find_handlers(void)
{
    return guest_glob("/proc/irq/*/*/");
}

List driver_resources(void)
{
    List list = { 0 }, handlers = find_handlers();
    List vectors = guest_glob(PCI_PATH "*/msi_irqs/*");

    add_lines(&list, "hotplug state", CPU_PATH "hotplug/states");
    add_lines(&list, "address range", "/proc/iomem");
    add_mappings(&list);
    add_names(&list, "PMU", SOURCE_PATH "*");
    add_names(&list, "PCI driver", "/sys/bus/pci/drivers/*");
    add_names(&list, "platform driver", "/sys/bus/platform/drivers/*");
    for (int i = 0; i < handlers.length; i++) {
        List parts = list_split(handlers.items[i], "/");

        list_add(&list, text("interrupt handler %s", parts.items[3]));
    }
    for (int i = 0; i < vectors.length; i++) {
        List parts = list_split(vectors.items[i] + strlen(PCI_PATH), "/");

        list_add(&list, text("MSI vector of %s", parts.items[0]));
    }
    list_sort(&list);
    return list;
}

void driver_reload(const char *step, void (*between)(void))
{
    const char *before = sources_describe();
    List others, all, own;
    int error;

    phase("%s: unload", step);
    error = driver_unload();
    phase_end();
    fact_check(text("%s: the driver unloads", step),
               error ? guest_outcome(error) : NULL);
    others = find_handlers();
    if (between) {
        between();
    }

    phase("wait, %s: load", step);
    error = driver_load();
    phase_end();
    subjects_refresh();
    fact_check(text("%s: the driver loads, with the same PMUs", step),
               error ? guest_outcome(error)
               : strcmp(before, sources_describe())
                   ? text("expected %s, found %s", before, sources_describe())
                   : NULL);
    log_report(step);

    all = find_handlers();
    own = list_without(&all, &others);
    interrupts = (List){ 0 };
    for (int i = 0; i < own.length; i++) {
        list_add(&interrupts, list_split(own.items[i], "/").items[2]);
    }
}

unsigned long driver_interrupts(void)
{
    unsigned long sum = 0;

    for (int i = 0; i < interrupts.length; i++) {
        const char *path =
            text(IRQ_PATH "%s/per_cpu_count", interrupts.items[i]);
        List counts = list_split(guest_read(path), ",");

        for (int cpu = 0; cpu < counts.length; cpu++) {
            sum += strtoul(counts.items[cpu], NULL, 10);
        }
    }
    return sum;
}

void driver_report_interrupts(const char *step)
{
    uint64_t owners = 0;

    for (const Source *source = sources; source; source = source->next) {
        owners |= source->cpus;
    }
    for (int i = 0; i < interrupts.length; i++) {
        const char *folder = text("/proc/irq/%s", interrupts.items[i]);
        const char *path = text("%s/smp_affinity_list", folder);
        const char *key = text("%s: interrupt %d", step, i + 1);
        const char *cpus = guest_read(path);
        const char *spurious = guest_read(text("%s/spurious", folder));

        if (!cpus || !spurious) {
            continue;
        }
        fact_check(text("%s goes to the PMU's CPU", key),
                   guest_read_cpus(path) & ~owners ? text("it goes to %s", cpus)
                                                   : NULL);
        fact_detail(text("%s, moved by a user", key),
                    guest_outcome(guest_write(path, cpus)));
        fact_detail(text("%s, ever unclaimed", key),
                    strstr(spurious, "\nunhandled 0\n") ? "no" : "yes");
    }
}
