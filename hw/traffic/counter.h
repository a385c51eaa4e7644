/*
 * Arithmetic for counters that never tick
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A model keeps a value and the time it was last settled, and adds what has
 * happened since. Clocks are taken as differences of one function of absolute
 * time, so rounding does not depend on how often a counter is read.
 */

#ifndef HW_PMULAB_TRAFFIC_COUNTER_H
#define HW_PMULAB_TRAFFIC_COUNTER_H

/* @a * @b / @c, rounded down or up; UINT64_MAX if that does not fit. */
uint64_t counter_scale(uint64_t a, uint64_t b, uint64_t c);
uint64_t counter_scale_up(uint64_t a, uint64_t b, uint64_t c);

/* The ticks of a @hz clock after time @from, up to and including time @to. */
uint64_t counter_ticks(uint64_t hz, int64_t from, int64_t to);

/* The first time by which there are @ticks ticks after @from, or INT64_MAX. */
int64_t counter_time_of(uint64_t hz, int64_t from, uint64_t ticks);

/*
 * Adds @count * @weight to a counter of @bits bits, 1 to 64, that wraps.
 * Returns whether it wrapped, once or more.
 */
bool counter_add(uint64_t *value, unsigned bits, uint64_t count,
                 uint64_t weight);

/* The same for a counter that sticks at its largest value instead. */
bool counter_add_sticky(uint64_t *value, unsigned bits, uint64_t count,
                        uint64_t weight);

/* How much makes the counter overflow; UINT64_MAX stands for 2^64 too. */
uint64_t counter_until_overflow(uint64_t value, unsigned bits);

#endif
