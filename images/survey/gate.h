/*
 * A module whose calls to the kernel can be made to fail
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The kernel can fail only those calls that allocate. So a copy of the module
 * gets a few instructions, a gate, between itself and a function.
 */

#ifndef SURVEY_GATE_H
#define SURVEY_GATE_H

#include "images/survey/module.h"

#define GATE_EVERY_CALL 0
#define GATE_NO_CALL 65535

/*
 * A copy in which call number @nth of the functions @names, counted from 1 and
 * from now, returns @result and does nothing. The caller frees its bytes.
 */
Module gate_module(const Module *module, const List *names, long result,
                   int nth);

/* The calls since gate_module() with GATE_NO_CALL. */
int gate_calls(void);

#endif
