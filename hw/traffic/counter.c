/*
 * Arithmetic for counters that never tick
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/host-utils.h"
#include "qemu/timer.h"
#include "hw/pmulab/traffic/counter.h"

static uint64_t scale(uint64_t a, uint64_t b, uint64_t c, bool round_up)
{
    uint64_t low, high, rest;

    mulu64(&low, &high, a, b);
    rest = divu128(&low, &high, c);
    if (high || low == UINT64_MAX) {
        return UINT64_MAX;
    }
    return low + (round_up && rest);
}

uint64_t counter_scale(uint64_t a, uint64_t b, uint64_t c)
{
    return scale(a, b, c, false);
}

uint64_t counter_scale_up(uint64_t a, uint64_t b, uint64_t c)
{
    return scale(a, b, c, true);
}

uint64_t counter_ticks(uint64_t hz, int64_t from, int64_t to)
{
    if (to <= from) {
        return 0;
    }
    return counter_scale(to, hz, NANOSECONDS_PER_SECOND) -
           counter_scale(from, hz, NANOSECONDS_PER_SECOND);
}

int64_t counter_time_of(uint64_t hz, int64_t from, uint64_t ticks)
{
    uint64_t tick, time;

    if (!hz || uadd64_overflow(counter_ticks(hz, 0, from), ticks, &tick)) {
        return INT64_MAX;
    }
    time = counter_scale_up(tick, NANOSECONDS_PER_SECOND, hz);
    return time > INT64_MAX ? INT64_MAX : MAX((int64_t)time, from);
}

bool counter_add(uint64_t *value, unsigned bits, uint64_t count,
                 uint64_t weight)
{
    uint64_t max = MAKE_64BIT_MASK(0, bits);
    uint64_t amount;
    bool over = umul64_overflow(count, weight, &amount);

    over |= amount > max - *value;
    *value = (*value + amount) & max;
    return over;
}

bool counter_add_sticky(uint64_t *value, unsigned bits, uint64_t count,
                        uint64_t weight)
{
    bool over = counter_add(value, bits, count, weight);

    if (over) {
        *value = MAKE_64BIT_MASK(0, bits);
    }
    return over;
}

uint64_t counter_until_overflow(uint64_t value, unsigned bits)
{
    uint64_t room = MAKE_64BIT_MASK(0, bits) - value;

    return room == UINT64_MAX ? room : room + 1;
}
