/*
 * Saving a machine to a file, whatever its accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../lib/bench.h"
#include "state-file.h"

bool state_file_save(QTestState *qts, const char *path)
{
    return bench_migrate(qts, "migrate", path);
}

void state_file_load(QTestState *qts, const char *path)
{
    g_assert_true(bench_migrate(qts, "migrate-incoming", path));
}
