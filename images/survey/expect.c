/*
 * What the family's oracle says of a request
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "images/protocol.h"
#include "images/random/family.h"
#include "images/random/verdict.h"
#include "images/survey/expect.h"
#include "images/survey/fact.h"

#define FOUND_HARDWARE "the driver has found the hardware"

static bool has_oracle;

/*
 * The oracle exits on a machine that it does not know. So a child tries it, and
 * carries on with the section if all is well. Otherwise the parent does.
 */
void expect_open(void)
{
    bool *probed = guest_shared_memory(sizeof(*probed));
    pid_t child;
    int status;

    family_find();
    child = guest_fork();
    if (child == 0) {
        const char *problem;

        verdict_init(true, false);
        problem = family_probe();
        fact_check(FOUND_HARDWARE, problem);
        has_oracle = !problem;
        if (has_oracle && family->mistake && family->mistake()) {
            fact_detail(MISTAKEN_PART, family->mistake());
        }
        *probed = true;
        return;
    }
    waitpid(child, &status, 0);
    if (*probed) {
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
    if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_DRIVER_TOO_OLD) {
        fact_check(FOUND_HARDWARE, "its PMUs do not cover the machine");
    }
}

bool expect_has_oracle(void)
{
    return has_oracle;
}

bool expect_hang_on_stale_counters(void)
{
    return family && family->hangs_on_stale_counters;
}

bool expect_knows(const Source *source)
{
    return has_oracle && machine_find_pmu(source->name);
}

static void event_init(Event *event, const Request *request)
{
    *event = (Event){
        .spec.pmu = machine_find_pmu(request->source->name),
        .cpu = request->cpu,
        .leader = event,
    };
    memcpy(event->spec.config, request->config, sizeof(request->config));
}

bool expect_oops(const Request *request)
{
    Event event;

    event_init(&event, request);
    return family && family->is_fatal && family->is_fatal(&event.spec);
}

bool expect_oops_offline(const Request *request)
{
    Event event;

    event_init(&event, request);
    return expect_knows(request->source) && family->is_fatal_offline &&
           family->is_fatal_offline(&event.spec);
}

Answer expect_fit(const Request *requests, int nr, bool grouped)
{
    const Event *group[MAX_EVENTS];
    Event events[MAX_EVENTS];

    if (!expect_knows(requests->source) || nr > MAX_EVENTS) {
        return ANSWER_UNKNOWN;
    }
    for (int i = 0; i < nr; i++) {
        event_init(&events[i], &requests[i]);
        events[i].leader = &events[grouped ? 0 : i];
        group[i] = &events[i];
        if (spec_has_reserved_bits(&events[i].spec)) {
            return ANSWER_UNKNOWN;
        }
        if (family->valid && !family->valid(&events[i].spec)) {
            return ANSWER_NO;
        }
    }
    return family->fits(group, nr) ? ANSWER_YES : ANSWER_NO;
}

bool expect_turns(const Request *requests, int nr)
{
    Event events[MAX_EVENTS];

    if (!expect_knows(requests->source) || !family->take_turns ||
        nr > MAX_EVENTS) {
        return false;
    }
    for (int i = 0; i < nr; i++) {
        event_init(&events[i], &requests[i]);
        events[i].name = 'a' + i;
    }
    return family->take_turns(events, nr);
}

uint64_t expect_hertz(const Request *request)
{
    Event event;

    if (!expect_knows(request->source)) {
        return 0;
    }
    event_init(&event, request);
    return family->hertz(&event.spec);
}

/* Also notes in @event what the known findings may do to that count. */
static Range event_weigh(Event *event, const Burst *bursts, int nr)
{
    Range sum = exactly(0);

    /* Earlier traffic may have set off a trigger. */
    event->maybe_fired = true;
    for (int i = 0; i < nr; i++) {
        Flow flow = {
            .write = bursts[i].write,
            .mmio = bursts[i].mmio,
            .requester = bursts[i].requester,
            .packet = bursts[i].packet,
            .packets = bursts[i].packets,
            .latency = bursts[i].latency,
        };
        Range range = family->weigh(event, &flow);

        if (family->assess) {
            family->assess(event, &flow, range);
        }
        sum.low += range.low;
        sum.high += range.high;
    }
    return sum;
}

Expected expect_count(const Request *request, const Burst *bursts, int nr)
{
    Event event;
    Range sum;

    if (!expect_knows(request->source)) {
        return (Expected){ 0 };
    }
    event_init(&event, request);
    sum = event_weigh(&event, bursts, nr);
    return (Expected){ sum.low, sum.high };
}

bool expect_miscount(const Request *request)
{
    Event event;
    Range sum;

    if (!expect_knows(request->source) || !family->explain_count) {
        return false;
    }
    event_init(&event, request);
    sum = event_weigh(&event, workload.bursts, workload.length);
    return (sum.low && family->explain_count(&event, sum.low - 1, sum)) ||
           family->explain_count(&event, sum.high + 1, sum);
}

bool expect_draw(Request *request)
{
    static Dice dice;
    Step step = { 0 };

    if (!has_oracle || !workload.length) {
        return false;
    }
    family->draw_event(
        &dice, workload.bursts[dice_below(&dice, workload.length)].requester,
        &step);
    request->source = source_find(step.spec.pmu->name);
    if (!request->source) {
        return false;
    }
    memcpy(request->config, step.spec.config, sizeof(request->config));
    request->cpu = pmu_owner(step.spec.pmu, step.cpu);
    return request->cpu >= 0;
}
