/*
 * Which counters each event code may use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_CONSTRAINTS_H
#define SURVEY_CONSTRAINTS_H

#include "images/survey/source.h"

/* Tries groups of @sample, with each code in place of its own. */
void survey_constraints(const Request *sample);

#endif
