/*
 * Whole numbers with units
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef RANDOM_NUMBER_H
#define RANDOM_NUMBER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Unit {
    const char *suffix;
    uint64_t factor;
} Unit;

/* Largest first, down to a factor of 1. */
extern const Unit size_units[], time_units[];

/* Decimal or hexadecimal. With no @units, the number must stand alone. */
bool number_parse(const char *text, const Unit *units, uint64_t *result);
/* Uses the largest unit that keeps it whole. */
void number_print(uint64_t number, const Unit *units, FILE *out);

#endif
