/*
 * Seeded damage to a text
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_UNIT_MUTATE_H
#define TESTS_UNIT_MUTATE_H

#include <glib.h>

/*
 * One of @samples with a few edits, some of which insert one of @tokens. Both
 * lists end with NULL. The result may hold any byte.
 */
GString *mutate(GRand *dice, const char *const *samples,
                const char *const *tokens);

#endif
