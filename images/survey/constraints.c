/*
 * Which counters each event code may use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The largest group of a code shows how many it may use. Two codes with fewer
 * than usual have the same ones if the second cannot join that group of the
 * first. A driver may know of limits that the oracle does not, so a refusal is
 * never wrong.
 */

#include <inttypes.h>
#include <unistd.h>

#include "images/survey/constraints.h"
#include "images/survey/expect.h"
#include "images/survey/fact.h"

#define CODES (1 << NARROW_CODE)

/* As many copies of one request as a group takes. */
typedef struct Copies {
    int fds[CROWD];
    /* There is one more of these, which did not fit. */
    Request requests[CROWD + 1];
    int size;
} Copies;

/* The leader is disabled, so that nothing reaches the hardware. */
static Copies copies_open(const Request *request)
{
    Copies copies = { 0 };

    for (int i = 0; i < LENGTH(copies.requests); i++) {
        copies.requests[i] = *request;
    }
    while (copies.size < CROWD) {
        int fd = request_open(request, copies.size ? copies.fds[0] : -1,
                              copies.size > 0);

        if (fd < 0) {
            break;
        }
        copies.fds[copies.size++] = fd;
    }
    return copies;
}

static void copies_close(const Copies *copies)
{
    for (int i = copies->size; i--;) {
        close(copies->fds[i]);
    }
}

static Request with_code(Request request, const Field *field, uint64_t code)
{
    request_set(&request, field, code);
    return request;
}

static int report_largest_group(const Request *request, uint64_t code)
{
    const char *key = text("%s: largest group of event=%#" PRIx64,
                           request->source->kind, code);
    Copies copies = copies_open(request);

    fact_interface(key, text("%d", copies.size));
    if (copies.size &&
        expect_fit(copies.requests, copies.size, true) == ANSWER_NO) {
        fact_check(key, "more opened than have a counter");
    } else if (expect_fit(copies.requests, copies.size + 1, true) ==
               ANSWER_NO) {
        fact_check(key, NULL);
    }
    copies_close(&copies);
    return copies.size;
}

static void report_rivals(const Request *sample, const Field *field,
                          uint64_t first, uint64_t second)
{
    const char *key =
        text("%s: event=%#" PRIx64 " in the largest group of event=%#" PRIx64,
             sample->source->kind, second, first);
    Request request = with_code(*sample, field, first);
    Copies copies = copies_open(&request);
    int fd;

    copies.requests[copies.size] = with_code(*sample, field, second);
    fd = request_open(&copies.requests[copies.size], copies.fds[0], true);
    fact_interface(key, guest_outcome(fd < 0 ? -fd : 0));
    if (expect_fit(copies.requests, copies.size + 1, true) == ANSWER_NO) {
        fact_check(key, fd < 0 ? NULL : "it opened, and has no counter");
    }
    if (fd >= 0) {
        close(fd);
    }
    copies_close(&copies);
}

void survey_constraints(const Request *sample)
{
    const Field *field = source_field(sample->source, "event");
    int sizes[CODES], codes_of_size[CROWD + 1] = { 0 }, usual = 0;
    uint64_t limited[CODES];
    int nr_limited = 0;

    if (!field || field_width(field) > NARROW_CODE) {
        return;
    }
    for (uint64_t code = 0; code <= field_max(field); code++) {
        Request request = with_code(*sample, field, code);

        sizes[code] = report_largest_group(&request, code);
        if (++codes_of_size[sizes[code]] > codes_of_size[usual]) {
            usual = sizes[code];
        }
    }
    for (uint64_t code = 0; code <= field_max(field); code++) {
        if (sizes[code] && sizes[code] < usual) {
            limited[nr_limited++] = code;
        }
    }
    for (int second = 1; second < nr_limited; second++) {
        for (int first = 0; first < second; first++) {
            report_rivals(sample, field, limited[first], limited[second]);
        }
    }
}
