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
#define GATE_NO_CALL 1000000

/*
 * A copy in which call number @nth of the functions @names, counted from 1,
 * returns @result and does nothing. The caller frees its bytes.
 */
Module gate_module(const Module *module, const List *names, long result,
                   int nth);

/* Those of the loaded module @name, made with GATE_NO_CALL; -1 if unknown. */
int gate_calls(const char *name);

#endif
