/*
 * What the family's oracle says of a request
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The oracle knows the hardware from its documents, and nothing of the driver.
 * It is what lets a change count as a fix. Where there is none, as for a PMU
 * that is not modelled or a driver that is too old, the survey only compares.
 */

#ifndef SURVEY_EXPECT_H
#define SURVEY_EXPECT_H

#include "images/survey/source.h"
#include "images/survey/workload.h"

typedef enum Answer {
    ANSWER_UNKNOWN,
    ANSWER_YES,
    ANSWER_NO,
} Answer;

/* What an event should have counted. It wraps as a count does. */
typedef struct Expected {
    uint64_t low, high;
} Expected;

/* If the oracle cannot judge this machine, the survey goes on without it. */
void expect_open(void);
bool expect_has_oracle(void);
/* Whether the released driver hangs if it meets a counter left running. */
bool expect_hang_on_stale_counters(void);
/* Whether it oopses with this event; and whether once its socket is offline. */
bool expect_oops(const Request *request);
bool expect_oops_offline(const Request *request);
bool expect_knows(const Source *source);

/* Whether requests to one PMU can count at once, in one group or apart. */
Answer expect_fit(const Request *requests, int nr, bool grouped);
/* Whether a known finding can make them take turns, although they fit. */
bool expect_turns(const Request *requests, int nr);
/* The rate of an event that counts time; otherwise 0. */
uint64_t expect_hertz(const Request *request);
/* What @bursts add to an event that is on a counter throughout. */
Expected expect_count(const Request *request, const Burst *bursts, int nr);

/* Whether a known finding can make it miscount the workload, even alone. */
bool expect_miscount(const Request *request);

/* The next of a fixed series of events that are likely to count something. */
bool expect_draw(Request *request);

#endif
