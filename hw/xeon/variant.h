/*
 * Xeon IIO: what differs between the generations
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_XEON_VARIANT_H
#define HW_PMULAB_XEON_VARIANT_H

#define XEON_MAX_SOCKETS 8
#define XEON_MAX_STACKS 12
#define XEON_MAX_PARTS 8
#define XEON_COUNTERS 4
#define XEON_COUNTER_BITS 48

/* The kinds of MSR. Each stack has one run of consecutive MSRs per kind. */
typedef enum XeonRegister {
    XEON_BOX_CTL,
    XEON_BOX_STATUS,
    XEON_CTL,
    XEON_CTR,
    XEON_IOCLK,
    XEON_BW_IN,
    XEON_BW_OUT,
    XEON_UTIL,
    XEON_REGISTER_KINDS,
} XeonRegister;

typedef struct XeonRun {
    /* The run's first MSR is base[stack] + offset. */
    const uint16_t *base;
    uint16_t offset;
    /* 0 if the generation has no such register. */
    uint8_t count;
} XeonRun;

typedef enum XeonDirection {
    XEON_DEVICE_READ,
    XEON_DEVICE_WRITE,
    XEON_CPU_READ,
    XEON_CPU_WRITE,
} XeonDirection;

/* One umask bit of a traffic event. Tables end with a row of zeroes. */
typedef struct XeonEvent {
    uint8_t event;
    uint8_t umask;
    XeonDirection direction;
    /* A request counts once for every so many bytes, rounded up. */
    uint8_t unit;
} XeonEvent;

/* Tables end with a row of zeroes; other events work on any counter. */
typedef struct XeonConstraint {
    uint8_t event;
    uint8_t counters;
} XeonConstraint;

/* Bits of the box control register. */
typedef struct XeonBoxBits {
    uint32_t reset_controls;
    uint32_t reset_counters;
    uint32_t freeze;
    /* Kept as written, with no effect. */
    uint32_t inert;
} XeonBoxBits;

typedef struct XeonVariant {
    const char *name;
    unsigned stacks;
    unsigned parts;
    XeonRun runs[XEON_REGISTER_KINDS];

    const XeonBoxBits *box;
    unsigned ch_mask_bits;
    unsigned fc_mask_shift;
    /* Any control other than zero counts, whatever its enable bit. */
    bool always_enabled;
    const XeonEvent *events;
    const XeonConstraint *constraints;

    uint32_t clock_hz;
    unsigned free_running_bits;
    /* Bytes for each step of a free-running bandwidth counter. */
    unsigned bandwidth_unit;

    /* Root buses of a two-socket machine, in the form of socketN-buses. */
    const char *buses[2];
    /* The MSR that lists a socket's root buses, or 0. */
    uint32_t bus_msr;
    /* The UBOX's device ID, or 0, and which end of its socket it marks. */
    uint16_t ubox_id;
    bool ubox_on_first_bus;
    /* For each stack, the ID in its mesh-to-IIO function; NULL if none. */
    const uint8_t *mesh_ids;
    bool discovery;
} XeonVariant;

/* @name may be NULL. The error lists the names that exist. */
const XeonVariant *xeon_variant_find(const char *name, Error **errp);

static inline uint32_t xeon_variant_msr(const XeonVariant *variant,
                                        XeonRegister kind, unsigned stack)
{
    return variant->runs[kind].base[stack] + variant->runs[kind].offset;
}

#endif
