/*
 * What comes from Debian's archive
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_CACHE_SOURCE_H
#define CLI_CACHE_SOURCE_H

#include "cli/cache/recipe.h"

#define DEFAULT_LINUX "linux-6.12"
/* What each recipe that downloads must add to its data. */
#define SOURCE_APT_SCRIPT "scripts/recipes/apt.sh"

/* The folder of an item of scripts/recipes/fetch, downloaded if need be. */
char *source_fetch(const char *item, GError **error);

/* The same, when a build is about to read it: every file is checked first. */
char *source_fetch_whole(const char *item, GError **error);

/*
 * The item's packages, as "NAME VERSION" lines. An installed layer records
 * them, so that its outputs are found without their sources.
 */
char *source_versions(const char *item, GError **error);
/* Adds those to @key. */
gboolean source_identify(const char *item, Key *key, GError **error);
/* Whether those two need no download. */
gboolean source_is_known(const char *item);

/* Fetches an item and gives its folder to @recipe as the variable @name. */
gboolean source_pass(Recipe *recipe, const char *name, const char *item,
                     GError **error);

#endif
