/*
 * What one event at a time does to the registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "images/survey/counter.h"
#include "images/survey/fact.h"
#include "images/survey/log.h"
#include "images/survey/phase.h"
#include "images/survey/sections.h"
#include "images/survey/subject.h"

/* The page that mmap() gives has a sequence number and a copy of the count. */
static void report_page(const Counter *counter, const char *step,
                        const volatile struct perf_event_mmap_page *page)
{
    if (page != MAP_FAILED && !expect_hertz(&counter->request)) {
        fact_detail(text("%s: mapped page", step),
                    text("update %u, index %u, offset %lld", page->lock / 2,
                         page->index, page->offset));
    }
}

static void survey_life(const Request *request)
{
    const char *name = request_spell(request);
    const char *step = phase("%s: open", name);
    Counter *counter = counter_open(request, NULL);
    void *page =
        mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, counter->fd, 0);

    counter_judge_open(step, ANSWER_YES, counter->fd < 0 ? -counter->fd : 0);
    for (int i = 1; i <= 2; i++) {
        step = phase("%s: read %d", name, i);
        counters_work();
        counter_verify(counter, step, PRECISION_EXACT);
    }
    step = phase("%s: stop", name);
    counters_work();
    counter_enable(counter, false);
    counters_work();
    counter_verify(counter, step, PRECISION_EXACT);
    report_page(counter, step, page);

    step = phase("%s: start", name);
    counter_enable(counter, true);
    counters_work();
    counter_verify(counter, step, PRECISION_EXACT);
    report_page(counter, step, page);

    step = phase("%s: reset", name);
    counters_work();
    ioctl(counter->fd, PERF_EVENT_IOC_RESET, 0);
    counter->count = 0;
    counter->expected = (Expected){ 0 };
    counters_work();
    if (!expect_hertz(request)) {
        counter_verify(counter, step, PRECISION_EXACT);
    }

    phase("%s: close", name);
    munmap(page, getpagesize());
    counter_close(counter);
}

static void program(const Request *request)
{
    const char *key = phase("program %s", request_name(request));
    Answer answer = expect_fit(request, 1, false);
    int fd;

    if (expect_oops(request)) {
        fact_detail(key, "left to a known bug's scenario");
        return;
    }
    fd = request_open(request, -1, true);
    /* Nobody can rely on a bit that has no meaning yet. */
    if (answer == ANSWER_UNKNOWN) {
        fact_detail(key, guest_outcome(fd < 0 ? -fd : 0));
    } else {
        counter_judge_open(key, answer, fd < 0 ? -fd : 0);
    }
    if (fd >= 0) {
        close(fd);
    }
}

/* Puts a 1 in each empty field outside config, as far as that stays valid. */
static Request with_every_filter(Request request)
{
    for (int i = 0; i < source_fields(request.source); i++) {
        const Field *field = &request.source->fields[i];
        Request fuller = request;

        if (field->word && !request_get(&request, field)) {
            request_set(&fuller, field, 1);
            if (!expect_knows(request.source) ||
                expect_fit(&fuller, 1, false) == ANSWER_YES) {
                request = fuller;
            }
        }
    }
    return request;
}

static uint64_t bits_of_fields(Source *source, int word)
{
    uint64_t bits = 0;

    for (int i = 0; i < source_fields(source); i++) {
        bits |= source->fields[i].word == word ? source->fields[i].mask : 0;
    }
    return bits;
}

/* With @reserved, also the bits that no field has. */
static void program_each_bit(const Request *base, bool reserved)
{
    for (int word = 0; word < CONFIG_WORDS; word++) {
        uint64_t used = bits_of_fields(base->source, word);
        Request request = *base;

        for (uint64_t bit = 1; bit; bit <<= 1) {
            /* In a word with fields, the nearest bits are the likeliest. */
            bool near = word == 0 || (bit >> 1 & used);

            request.config[word] = base->config[word] ^ bit;
            if ((bit & used) || (reserved && near)) {
                program(&request);
            }
        }
        request.config[word] = base->config[word] | ~used;
        if (reserved) {
            program(&request);
        }
    }
}

/* A driver may treat the filter words differently for each event. */
static void program_reserved_filters(Request request)
{
    for (int word = 1; word < CONFIG_WORDS; word++) {
        request.config[word] |= ~bits_of_fields(request.source, word);
    }
    program(&request);
}

static void program_named(const Subject *subject, Source *source)
{
    List names = source_events(source);

    for (int i = 0; i < names.length; i++) {
        Request request = subject->filtered;

        request.source = source;
        request.config[0] = 0;
        if (!request_parse(&request, names.items[i])) {
            request = with_every_filter(request);
            program(&request);
            if (source == subject->source) {
                program_reserved_filters(request);
            }
        }
    }
}

/* Each instance, on each socket, has registers of its own. */
static void program_instances(const Subject *subject)
{
    for (Source *source = sources; source; source = source->next) {
        for (int cpu = 0; cpu < 64; cpu++) {
            Request request = subject->samples[0];

            if (subject_of_kind(source->kind) != subject ||
                !(source->cpus >> cpu & 1)) {
                continue;
            }
            request.source = source;
            request.cpu = cpu;
            program(&request);
            if (subject->clock.source) {
                request = subject->clock;
                request.source = source;
                request.cpu = cpu;
                program(&request);
            }
            /* A driver may keep a table of addresses for each kind of event. */
            if (source != subject->source && cpu == subject->samples[0].cpu) {
                program_named(subject, source);
            }
        }
    }
}

/*
 * A PMU that is not modelled counts nothing, but where the driver looks for its
 * registers still shows.
 */
static void program_stranger(Source *source)
{
    List names = source_events(source);

    for (int i = 0; i <= names.length; i++) {
        Request request = request_new(source);

        request.config[0] = 1;
        if (i < names.length) {
            request_parse(&request, names.items[i]);
        }
        program(&request);
    }
}

void survey_programming(void)
{
    for (Source *source = sources; source; source = source->next) {
        if (!subject_of_kind(source->kind)) {
            program_stranger(source);
        }
    }
    for (Subject *subject = subjects; subject; subject = subject->next) {
        Request full = with_every_filter(subject->filtered);

        survey_life(&subject->samples[0]);
        if (!request_equal(&subject->filtered, &subject->samples[0])) {
            survey_life(&subject->filtered);
        }
        if (subject->clock.source) {
            survey_life(&subject->clock);
        }
        program_named(subject, subject->source);
        program_instances(subject);
        for (int i = 0; i < subject->nr_samples; i++) {
            program(&subject->samples[i]);
        }
        program_each_bit(&full, true);
        if (!request_equal(&full, &subject->samples[0])) {
            program_each_bit(&subject->samples[0], false);
        }
    }
    phase_end();
    log_report("programming");
}
