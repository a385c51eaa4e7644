/*
 * What comes from Debian's archive
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/cache/source.h"

static Recipe *fetch_recipe(const char *item)
{
    Recipe *recipe = recipe_new("fetch");

    recipe_add_data(recipe, SOURCE_APT_SCRIPT);
    recipe_set(recipe, "ITEM", item);
    return recipe;
}

char *source_fetch(const char *item, GError **error)
{
    g_autoptr(Recipe) recipe = fetch_recipe(item);

    return recipe_make(recipe, item, error);
}

char *source_fetch_whole(const char *item, GError **error)
{
    g_autofree char *folder = source_fetch(item, error);

    if (!folder || cache_is_whole(folder)) {
        return g_steal_pointer(&folder);
    }
    say("discarding the damaged %s", folder);
    cache_discard(folder);
    return source_fetch(item, error);
}

/* From the cache or from a package's pins, with no download; or NULL. */
static char *known_versions(const char *item)
{
    g_autoptr(Recipe) recipe = fetch_recipe(item);
    g_autofree char *folder = recipe_find(recipe);
    g_autofree char *pins = data_path("cache/versions");

    return folder ? read_note(folder, "versions") : read_note(pins, item);
}

gboolean source_is_known(const char *item)
{
    g_autofree char *versions = known_versions(item);

    return versions != NULL;
}

char *source_versions(const char *item, GError **error)
{
    char *versions = known_versions(item);
    g_autofree char *folder = versions ? NULL : source_fetch(item, error);

    if (!folder) {
        return versions;
    }
    versions = read_note(folder, "versions");
    if (!versions) {
        fail(error, "cannot read %s/versions", folder);
    }
    return versions;
}

gboolean source_identify(const char *item, Key *key, GError **error)
{
    g_autofree char *versions = source_versions(item, error);

    key_add(key, versions);
    return versions != NULL;
}

gboolean source_pass(Recipe *recipe, const char *name, const char *item,
                     GError **error)
{
    g_autofree char *folder = source_fetch_whole(item, error);

    if (folder) {
        recipe_pass(recipe, name, folder);
    }
    return folder != NULL;
}
