/*
 * Threads that use the PMU while a case's own steps run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

#include "images/random/bystander.h"
#include "images/random/spec.h"
#include "images/random/verdict.h"

#define MAX_RIVALS 8
#define RIVAL_ROUNDS 150

typedef struct Bystander {
    pthread_t thread;
    sem_t stop;
    /* A rival's event, or the watcher's descriptor. */
    Spec spec;
    uint32_t type;
    int cpu, fd;
    uint64_t reads;
} Bystander;

static Bystander rivals[MAX_RIVALS], watcher;
static int nr_rivals;

/* Returns false if told to stop meanwhile. */
static bool pause_for(Bystander *self, uint64_t ns)
{
    uint64_t end = machine_now() + ns;
    struct timespec until = { end / SECOND, end % SECOND };

    return sem_clockwait(&self->stop, CLOCK_MONOTONIC, &until) != 0;
}

static bool read_once(int fd)
{
    Reading reading;

    return read(fd, &reading, sizeof(reading)) == sizeof(reading);
}

static void *run_rival(void *opaque)
{
    Bystander *self = opaque;
    bool wanted = true;

    /* Some 70 ms in all, which outlasts a CPU going offline. */
    for (int i = 0; wanted && i < RIVAL_ROUNDS; i++) {
        int fd = spec_open(&self->spec, self->type, 0, self->cpu, -1);

        wanted = pause_for(self, i % 4 * i * 2 * MICROSECOND);
        if (fd >= 0) {
            read_once(fd);
            close(fd);
        }
        wanted = wanted && pause_for(self, i % 3 * i * 3 * MICROSECOND);
    }
    return NULL;
}

static void *run_watcher(void *opaque)
{
    Bystander *self = opaque;
    uint64_t period = 100 * MICROSECOND;

    while (pause_for(self, period) && read_once(self->fd)) {
        self->reads++;
        period += period / 4;
    }
    return NULL;
}

static void start(Bystander *self, void *(*run)(void *))
{
    pthread_attr_t attr;
    cpu_set_t anywhere;

    /* Do not inherit the CPU that a "move" step chose. */
    CPU_ZERO(&anywhere);
    for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
        CPU_SET(cpu, &anywhere);
    }
    pthread_attr_init(&attr);
    pthread_attr_setaffinity_np(&attr, sizeof(anywhere), &anywhere);
    sem_init(&self->stop, 0, 0);
    errno = pthread_create(&self->thread, &attr, run, self);
    if (errno) {
        err(EXIT_CANNOT_RUN, "cannot start a thread");
    }
    pthread_attr_destroy(&attr);
}

static void stop(Bystander *self)
{
    sem_post(&self->stop);
    pthread_join(self->thread, NULL);
    sem_destroy(&self->stop);
}

void bystander_start_rival(const Step *step)
{
    Bystander *rival;

    if (nr_rivals == MAX_RIVALS) {
        bystander_stop_rivals();
    }
    rival = &rivals[nr_rivals++];
    rival->spec = step->spec;
    rival->type = pmu_type(step->spec.pmu);
    rival->cpu = step->cpu;
    start(rival, run_rival);
}

bool bystander_has_rival(bool (*matches)(const Spec *spec))
{
    for (int i = 0; i < nr_rivals; i++) {
        if (matches(&rivals[i].spec)) {
            return true;
        }
    }
    return false;
}

void bystander_stop_rivals(void)
{
    while (nr_rivals) {
        stop(&rivals[--nr_rivals]);
    }
}

void bystander_start_watcher(int fd)
{
    watcher.fd = fd;
    watcher.reads = 0;
    start(&watcher, run_watcher);
}

uint64_t bystander_stop_watcher(void)
{
    stop(&watcher);
    return watcher.reads;
}
