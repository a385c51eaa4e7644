/*
 * The driver's module, and what it holds while it is loaded
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_DRIVER_H
#define SURVEY_DRIVER_H

#include "images/survey/module.h"

/* The loaded module that registers PMUs; NULL if there is none. */
const char *driver_name(void);
const Module *driver_module(void);

/* These return 0 or an errno. */
int driver_load(void);
int driver_load_from(const Module *module, const char *parameters);
int driver_unload(void);
/*
 * A module that crashed in its load can never be removed. This gives the driver
 * another name, so that it can be loaded beside that one.
 */
void driver_abandon(void);

/*
 * A line for each thing that a driver can hold or leave behind: hotplug states,
 * interrupts, address ranges, mappings, PMUs and registered drivers.
 */
List driver_resources(void);

/*
 * Unloads and loads it on this CPU, with checks, and so learns its interrupts.
 * @between, which may be NULL, runs while it is unloaded.
 */
void driver_reload(const char *step, void (*between)(void));

/* How often its interrupts have been taken. */
unsigned long driver_interrupts(void);
/* Gives the facts of where each goes, and whether any went unclaimed. */
void driver_report_interrupts(const char *step);

#endif
