/*
 * What the random cases know about one family of PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A family says which events to ask for and what the hardware's documents say
 * they count. It shares nothing with the models, and takes its register fields
 * and event codes from its own tables rather than from the driver's sysfs
 * files.
 */

#ifndef RANDOM_FAMILY_H
#define RANDOM_FAMILY_H

#include "images/random/dice.h"
#include "images/random/event.h"
#include "images/random/part.h"
#include "images/random/step.h"

typedef struct Family {
    Driver driver;
    /* Whether the machine has the hardware, whatever the driver made of it. */
    bool (*present)(void);
    /* Optional: whether so old a kernel is right to register no PMU for it. */
    bool (*is_too_new)(void);
    /* It has an interrupt; and stops counting until that is answered. */
    bool interrupts, waits_for_interrupt;
    /* The most counters that a group can use. */
    int counters;
    /* Both end with a NULL name. */
    const Term *terms;
    const Name *names;
    /* Optional. */
    OwnTerms *own_terms;

    /*
     * Learns the variant and the topology. Returns NULL, or what the driver has
     * wrong. It may exit with EXIT_DRIVER_TOO_OLD only on an old kernel.
     */
    const char *(*probe)(void);
    /*
     * Optional: how so old a driver mistakes the part, or NULL. The random
     * cases then skip it. The survey goes on, so that a patch which adds the
     * part shows as a fix.
     */
    const char *(*mistake)(void);

    /* Fills in the spec and CPU of an event likely to see @requester. */
    void (*draw_event)(Dice *dice, int requester, Step *step);
    /* Varies an event into one that would share, or fight for, its hardware. */
    void (*draw_relative)(Dice *dice, Spec *spec);
    /* Optional: varies an event into one that the driver must refuse. */
    void (*draw_invalid)(Dice *dice, Spec *spec);
    /*
     * Makes @traffic enough to overflow a counter. @target is an open event
     * that will count it, or NULL.
     */
    void (*draw_overflow)(Dice *dice, const Spec *target, Traffic *traffic);

    /* Optional: whether the driver should accept the event by itself. */
    bool (*valid)(const Spec *spec);
    /* Whether the events can all be on one box at once. */
    bool (*fits)(const Event *const *events, int nr);
    /* The rate of an event that counts time; otherwise 0. */
    uint64_t (*hertz)(const Spec *spec);
    /* What @flow adds to an event that is on its counter throughout. */
    Range (*weigh)(Event *event, const Flow *flow);

    /*
     * Known findings. notice() sees each action beside every active event of
     * the same box, and marks those that a known trigger has hit. Then
     * assess() notes how much of the @weight of a flow that has put at risk.
     * The other two give the ID of the finding that explains a wrong result,
     * its size included, or NULL. All are optional.
     */
    void (*begin_case)(void);
    void (*notice)(Action action, Event *subject, Event *other);
    void (*assess)(Event *event, const Flow *flow, Range weight);
    const char *(*explain_count)(const Event *event, uint64_t count,
                                 Range expected);
    const char *(*explain_open)(const Event *const *group, int nr, bool opened);
    /* Optional: whether one can make events take turns although they fit. */
    bool (*take_turns)(const Event *events, int nr);
    /* Known findings that are fatal, so that cases have to avoid them. */
    bool open_races_with_offline;
    bool hangs_on_stale_counters;
    /* Optional: to run this event; and to take its socket offline meanwhile. */
    bool (*is_fatal)(const Spec *spec);
    bool (*is_fatal_offline)(const Spec *spec);
} Family;

/* Each families/NAME/oracle.c ends with this. The linker makes the list. */
#define FAMILY_REGISTER(definition)       \
    static const Family *const registered \
        __attribute__((used, section("families"))) = &(definition)

/* The machine's. */
extern const Family *family;

/* Sets that, if a family knows the hardware. */
void family_find(void);

/*
 * Finds the family, and probes the machine. Returns NULL, or what the driver
 * has wrong. Exits with EXIT_DRIVER_TOO_OLD if no family knows the hardware.
 */
const char *family_probe(void);

/*
 * For a driver that reads a running counter and then clears it: the part of
 * @weight that can pass in between, while a watcher reads during @flow.
 */
unsigned __int128 family_weigh_cleared(const Flow *flow, Range weight);

#endif
