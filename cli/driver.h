/*
 * The PMU drivers, as kernel-config/drivers describes them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_DRIVER_H
#define CLI_DRIVER_H

#include "cli/util.h"

typedef struct Driver {
    char *name;
    char *option;
    /* The module's file name, without .ko. */
    char *module;
    char *folder;
    /* A pattern for its sources in that folder. */
    char *files;
    /* A regular expression for the functions of most interest, or NULL. */
    char *focus;
} Driver;

/* These two load the table, which then lasts as long as the program. */
const Driver *driver_find(const char *name);
/* "modules" or "options": what the bench itself needs from a kernel. */
const char *const *driver_bench_needs(const char *list);

/* Whether a path in the kernel tree is one of this driver's sources. */
gboolean driver_owns(const Driver *driver, const char *path);
/* The same for any driver in the table. */
gboolean driver_any_owns(const char *path);

#endif
