/*
 * The parts of a driver that nothing which ran refers to
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * gcov knows nothing of tables and macros. One is *idle* if every way to it,
 * through other tables and macros, starts in a function that never ran.
 */

#ifndef CLI_REVIEW_IDLE_H
#define CLI_REVIEW_IDLE_H

#include "cli/build/kernel.h"
#include "cli/check/coverage.h"
#include "cli/review/outline.h"

/* The Outline of each source of a driver that was built alone. */
GPtrArray *idle_read_driver(const Kernel *kernel);

/*
 * @outlines are those of the definition's driver. If no other definition names
 * it, a macro may have pasted its name together, so it is not idle.
 */
gboolean idle_is(const Definition *definition, GPtrArray *outlines,
                 const Coverage *coverage);

#endif
