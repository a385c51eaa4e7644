/*
 * Saving a machine to a file, whatever its accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_PMULAB_STATE_FILE_H
#define TESTS_PMULAB_STATE_FILE_H

#include "libqtest.h"

/* Returns whether QEMU could save the machine. */
bool state_file_save(QTestState *qts, const char *path);

/* For a QEMU started with "-incoming defer". */
void state_file_load(QTestState *qts, const char *path);

#endif
