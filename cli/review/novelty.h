/*
 * The PMUs, fields and named events that a change adds
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * With any of these, the survey chooses other events than on the old code, so
 * its facts have other keys. The changed code is then surveyed twice: *whole*,
 * and *as before*, without the new items.
 */

#ifndef CLI_REVIEW_NOVELTY_H
#define CLI_REVIEW_NOVELTY_H

#include "cli/review/facts.h"

/* The items that only @whole offers. There are none if @old was skipped. */
GPtrArray *novelty_find(const Facts *old, const Facts *whole);

/*
 * The facts of @as_before, and what @whole found out about those items. A new
 * wrong check becomes a detail if @old has the same fault elsewhere.
 */
Facts *novelty_merge(const Facts *old, const Facts *as_before,
                     const Facts *whole);

#endif
