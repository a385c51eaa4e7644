/*
 * Finding the family that the machine belongs to
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>

#include "images/protocol.h"
#include "images/random/family.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern const Family *const __start_families[], *const __stop_families[];

const Family *family;

void family_find(void)
{
    for (const Family *const *each = __start_families;
         each < __stop_families && !family; each++) {
        if ((*each)->present()) {
            family = *each;
        }
    }
}

const char *family_probe(void)
{
    family_find();
    if (!family) {
        errx(EXIT_DRIVER_TOO_OLD, "no family has an oracle for this board");
    }
    spec_use_format(family->terms, family->own_terms, family->names);
    if (!machine_probe(&family->driver)) {
        if (family->is_too_new && family->is_too_new()) {
            errx(EXIT_DRIVER_TOO_OLD,
                 "the driver is too old: it predates this part");
        }
        return "the hardware is there, but the driver has registered no PMU";
    }
    return family->probe();
}

unsigned __int128 family_weigh_cleared(const Flow *flow, Range weight)
{
    uint64_t window = (machine.debug_kernel ? 20 : 2) * MICROSECOND;
    unsigned __int128 packets;

    if (!flow->reads) {
        return 0;
    }
    /* On the host's clock, the guest may stall between the two. */
    if (machine.host_clock || !flow->elapsed) {
        return weight.high;
    }
    packets = (unsigned __int128)flow->packets * window / flow->elapsed + 1;
    /* Where only some packets count, the one that is lost may be among them. */
    return flow->reads *
           ((weight.high * packets + flow->packets - 1) / flow->packets);
}
