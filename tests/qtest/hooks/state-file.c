/*
 * Saving a machine to a file, whatever its accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qobject/qdict.h"
#include "state-file.h"

static bool migrate(QTestState *qts, const char *command, const char *path)
{
    g_autofree char *uri = g_strconcat("file:", path, NULL);

    qtest_qmp_assert_success(qts, "{'execute': %s, 'arguments': {'uri': %s}}",
                             command, uri);
    for (;; g_usleep(1000)) {
        g_autoptr(QDict) info =
            qtest_qmp_assert_success_ref(qts, "{'execute': 'query-migrate'}");
        const char *status = qdict_get_try_str(info, "status") ?: "";

        if (g_str_equal(status, "completed") || g_str_equal(status, "failed")) {
            return g_str_equal(status, "completed");
        }
    }
}

bool state_file_save(QTestState *qts, const char *path)
{
    return migrate(qts, "migrate", path);
}

void state_file_load(QTestState *qts, const char *path)
{
    g_assert_true(migrate(qts, "migrate-incoming", path));
}
