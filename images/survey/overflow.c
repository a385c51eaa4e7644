/*
 * Traffic that is too much for a counter
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "images/survey/counter.h"
#include "images/survey/driver.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/overflow.h"
#include "images/survey/phase.h"
#include "images/survey/sections.h"

#define GIB (UINT64_C(1) << 30)
/* Over 2^32 beats of a 16-byte bus, and over 2^36 words of PCIe. */
#define DDR_BYTES (70 * GIB)
#define PCIE_BYTES (270 * GIB)
/* Only a sum of latencies can reach the top of 64 bits. */
#define LONG_LATENCY (UINT64_C(5) << 61)

/* Long enough for two wraps of 36 bits at 1 GHz, or of 32 bits at 600 MHz. */
#define PCIE_WAIT_NS (150000 * MS)
#define DDR_WAIT_NS (15300 * MS)

#define MANY_EVENTS 10

static Burst slow_packet(Burst burst)
{
    burst.packets = 1;
    burst.latency = workload.pcie ? LONG_LATENCY : 0;
    return burst;
}

static Burst flood(Burst burst)
{
    burst.packets = (workload.pcie ? PCIE_BYTES : DDR_BYTES) / burst.packet;
    burst.latency = 0;
    return burst;
}

/* The burst that adds most to @request, which @weight is set to. */
static Burst heaviest_burst(const Request *request, uint64_t *weight)
{
    Burst best = flood(workload.bursts[0]);

    *weight = 0;
    for (int i = 0; i < 2 * workload.length; i++) {
        Burst burst = (i & 1 ? slow_packet : flood)(workload.bursts[i / 2]);
        uint64_t count = expect_count(request, &burst, 1).low;

        if (count > *weight) {
            *weight = count;
            best = burst;
        }
    }
    return best;
}

const Request *overflow_sample(const Subject *subject)
{
    const Request *best = &subject->samples[0];
    uint64_t most = 0, weight;

    for (int i = 0; i < subject->nr_samples; i++) {
        heaviest_burst(&subject->samples[i], &weight);
        if (weight > most) {
            most = weight;
            best = &subject->samples[i];
        }
    }
    return best;
}

void overflow_send(const Request *request)
{
    uint64_t weight;
    Burst burst = heaviest_burst(request, &weight);

    counters_send(&burst, 1);
    /* Time for an interrupt to be handled. */
    guest_sleep(10 * MS);
}

static void report_interrupts_since(const char *step, unsigned long before)
{
    fact_detail(text("%s: interrupts", step),
                driver_interrupts() > before ? "some" : "none");
    driver_report_interrupts(step);
}

static void survey_flood(const Subject *subject, int copies)
{
    const Request *request = overflow_sample(subject);
    const char *name = text("overflow of %s%s", request_spell(request),
                            copies > 1 ? " on every counter" : "");
    unsigned long before = driver_interrupts();

    phase_end();
    counter_open(request, NULL);
    for (int i = 1; i < copies && counters_have_room(request) == ANSWER_YES;
         i++) {
        counter_open(request, NULL);
    }
    for (int round = 1; round <= (copies > 1 ? 1 : 2); round++) {
        phase("wait for %s, round %d", name, round);
        overflow_send(request);
        counters_verify(phase("read after %s, round %d", name, round),
                        PRECISION_ROUGH);
    }
    phase_end();
    counters_work();
    counters_verify(text("after %s", name), PRECISION_ROUGH);
    counters_close();
    report_interrupts_since(name, before);
}

static void wait_long(void)
{
    guest_sleep(workload.pcie ? PCIE_WAIT_NS : DDR_WAIT_NS);
}

static void survey_wait(const char *step, void (*open)(const Subject *))
{
    unsigned long before = driver_interrupts();

    for (Subject *subject = subjects; subject; subject = subject->next) {
        open(subject);
    }
    counters_work();
    phase("wait, %s", step);
    wait_long();
    phase_end();
    counters_work();
    counters_verify(step, PRECISION_ROUGH);
    counters_close();
    report_interrupts_since(step, before);
}

/* The first event has to start whatever watches for a wrap. */
static void open_one(const Subject *subject)
{
    counter_open(subject->clock.source ? &subject->clock : &subject->samples[0],
                 NULL);
}

void survey_overflow(void)
{
    unsigned long before;

    for (Subject *subject = subjects; subject; subject = subject->next) {
        survey_flood(subject, 1);
        survey_flood(subject, MANY_EVENTS);
    }

    survey_wait("a long wait", subject_fill);
    survey_wait("a long wait with one event", open_one);

    before = driver_interrupts();
    phase("wait with no event open");
    wait_long();
    phase_end();
    fact_check("no interrupt comes while no event is open",
               driver_interrupts() > before ? "some came" : NULL);
    log_report("overflow");
}
