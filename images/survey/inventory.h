/*
 * What the driver offers, and the part of that which the survey passes over
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The survey's choices follow from the PMUs, fields and named events that it
 * finds. So to be compared with an older driver, it must do without the newer
 * ones. An *item* is a PMU's name, its kind, or KIND/FOLDER/FILE.
 */

#ifndef SURVEY_INVENTORY_H
#define SURVEY_INVENTORY_H

#include <stdbool.h>

/* Prints a line for each item. */
void inventory_print(void);

/* Call this first. @items ends with NULL. */
void inventory_hide(char *const *items);
bool inventory_hides(const char *item);

#endif
