/*
 * The PMU drivers, as kernel-config/drivers describes them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/driver.h"

static struct {
    GArray *drivers;
    char **modules;
    char **options;
} table;

static void load_table(void)
{
    g_autofree char *path = NULL;
    g_autoptr(GKeyFile) file = NULL;
    g_auto(GStrv) groups = NULL;

    if (table.drivers) {
        return;
    }
    path = data_path("kernel-config/drivers");
    file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    table.modules =
        g_key_file_get_string_list(file, "bench", "modules", NULL, NULL);
    table.options =
        g_key_file_get_string_list(file, "bench", "options", NULL, NULL);
    g_key_file_remove_group(file, "bench", NULL);

    table.drivers = g_array_new(FALSE, FALSE, sizeof(Driver));
    groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        Driver driver = {
            .name = g_strdup(*group),
            .option = g_key_file_get_value(file, *group, "option", NULL),
            .module = g_key_file_get_value(file, *group, "module", NULL),
            .folder = g_key_file_get_value(file, *group, "folder", NULL),
            .files = g_key_file_get_value(file, *group, "files", NULL),
            .focus = g_key_file_get_value(file, *group, "focus", NULL),
        };

        g_array_append_val(table.drivers, driver);
    }
}

const Driver *driver_find(const char *name)
{
    load_table();
    for (guint i = 0; i < table.drivers->len; i++) {
        const Driver *driver = &g_array_index(table.drivers, Driver, i);

        if (g_str_equal(driver->name, name)) {
            return driver;
        }
    }
    return NULL;
}

const char *const *driver_bench_needs(const char *list)
{
    load_table();
    return (const char *const *)(g_str_equal(list, "modules") ? table.modules
                                                              : table.options);
}

gboolean driver_owns(const Driver *driver, const char *path)
{
    const char *name = strrchr(path, '/');

    return name && (gsize)(name - path) == strlen(driver->folder) &&
           g_str_has_prefix(path, driver->folder) &&
           g_pattern_match_simple(driver->files, name + 1) &&
           (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h"));
}

gboolean driver_any_owns(const char *path)
{
    load_table();
    for (guint i = 0; i < table.drivers->len; i++) {
        if (driver_owns(&g_array_index(table.drivers, Driver, i), path)) {
            return TRUE;
        }
    }
    return FALSE;
}
