/*
 * The QEMU to run: pmulab's, or the user's source or binary
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/build/emulator.h"

#include "cli/base/child.h"
#include "cli/base/cpus.h"
#include "cli/cache/source.h"

#define DEFAULT_ITEM "qemu"
#define NEWER_ITEM "qemu-11.1"

typedef struct Choice {
    /* The item of Debian's that gives the firmware, and perhaps the source. */
    const char *item;
    /* At most one of these is set. */
    char *tree;
    char *binary;
    char *built;
} Choice;

static void choice_clear(Choice *choice)
{
    g_free(choice->tree);
    g_free(choice->binary);
    g_free(choice->built);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static gboolean holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* NULL for pmulab's own. */
static const char *chosen_name(const char *option)
{
    const char *variable = g_getenv("PMULAB_QEMU");

    return option || !variable || !*variable ? option : variable;
}

static gboolean choose(const char *option, Choice *choice, GError **error)
{
    const char *name = chosen_name(option);
    const char *origin = option ? "--qemu" : "PMULAB_QEMU";

    choice->item = DEFAULT_ITEM;
    if (!name) {
        return TRUE;
    }
    if (!g_file_test(name, G_FILE_TEST_EXISTS)) {
        if (g_str_equal(name, NEWER_ITEM)) {
            choice->item = NEWER_ITEM;
        } else if (!g_str_equal(name, "qemu-10.0")) {
            g_set_error(
                error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                "%s: %s does not exist; Debian's are qemu-10.0 and " NEWER_ITEM,
                origin, name);
            return FALSE;
        }
    } else if (!g_file_test(name, G_FILE_TEST_IS_DIR)) {
        choice->binary = g_canonicalize_filename(name, NULL);
    } else if (holds(name, "hw/pmulab")) {
        return fail(error,
                    "%s: %s has the models already; build it, and name its "
                    "qemu-system program",
                    origin, name);
    } else if (holds(name, "VERSION") && holds(name, "qemu-options.hx")) {
        choice->tree = g_canonicalize_filename(name, NULL);
    } else if (holds(name, "bin")) {
        choice->built = g_canonicalize_filename(name, NULL);
    } else {
        return fail(error,
                    "%s: %s is not the top of QEMU's source; name that, or a "
                    "qemu-system program",
                    origin, name);
    }
    return TRUE;
}

/* By dates. The recipe leaves out the same folders. */
static void add_tree(Key *key, const char *folder)
{
    g_autoptr(GPtrArray) names = list_folder(folder);

    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat info;

        if (g_str_equal(name, ".git") || g_str_equal(name, "roms") ||
            lstat(path, &info) < 0) {
            continue;
        }
        if (!S_ISDIR(info.st_mode)) {
            key_add(key, path);
            key_add_stamp(key, path);
        } else if (!holds(path, "config-host.mak")) {
            add_tree(key, path);
        }
    }
}

static gboolean is_c(const char *path)
{
    return g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h");
}

/* Everything in hw/ that shapes QEMU's own part: all but the C files. */
static Recipe *kit_recipe(const Choice *choice, GError **error)
{
    g_autoptr(Recipe) recipe = recipe_new("qemu-kit");
    g_autofree char *hw = data_path("hw");
    g_autoptr(GPtrArray) files = list_files(hw);
    gboolean plain = !choice->tree && g_str_equal(choice->item, DEFAULT_ITEM);

    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        g_autofree char *path = g_build_filename("hw", file, NULL);

        if (!is_c(file) && !g_str_has_suffix(file, "~") &&
            !strstr(path, "/.") &&
            !(plain && g_str_has_prefix(file, "versions/1"))) {
            recipe_add_data(recipe, path);
        }
    }
    recipe_add_data(recipe, "scripts/recipes/pack_kit.py");
    recipe_add_data(recipe, "scripts/recipes/qemu-cc.sh");
    recipe_add_compiler(recipe, "");
    recipe_set(recipe, "TREE", choice->tree ? choice->tree : "");
    if (choice->tree) {
        add_tree(recipe->key, choice->tree);
    }
    return source_identify(choice->item, recipe->key, error)
               ? g_steal_pointer(&recipe)
               : NULL;
}

/* A work tree's name, for the source and whatever else must not share it. */
static char *work_name(const Choice *choice, const char *apart)
{
    g_autoptr(Key) key = key_new();

    key_add(key, choice->tree ? choice->tree : choice->item);
    key_add(key, apart);
    return key_text(key);
}

static char *make_kit(Recipe *recipe, const Choice *choice, const char *program,
                      GError **error)
{
    g_autofree char *work = work_name(choice, "");
    char *output;

    recipe_set(recipe, "PROGRAM", program);
    output = recipe_find(recipe);
    if (output || !source_pass(recipe, "SOURCE", choice->item, error)) {
        return output;
    }
    return recipe_make(recipe, work, error);
}

/* A folder with options for some targets is in the QEMU of no other. */
static gboolean is_for(const Arch *arch, const char *folder)
{
    g_autoptr(GPtrArray) names = list_folder(folder);
    g_autofree char *own =
        g_strconcat(strrchr(arch->qemu, '-') + 1, ".mak", NULL);
    gboolean chooses = FALSE;

    for (guint i = 0; i < names->len; i++) {
        chooses |= g_str_has_suffix(names->pdata[i], ".mak");
    }
    return !chooses || strings_contain(names, own) ||
           strings_contain(names, "all.mak");
}

static void add_models(Recipe *recipe, const Arch *arch)
{
    g_autofree char *hw = data_path("hw");
    g_autoptr(GPtrArray) names = list_folder(hw);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *folder = g_build_filename(hw, names->pdata[i], NULL);
        g_autoptr(GPtrArray) files =
            is_for(arch, folder) ? list_files(folder) : strings_new();

        for (guint j = 0; j < files->len; j++) {
            g_autofree char *path =
                g_build_filename("hw", names->pdata[i], files->pdata[j], NULL);

            if (is_c(path)) {
                recipe_add_data(recipe, path);
            }
        }
    }
}

/* Each checkout compiles its models in a work tree of its own. */
static char *build(const Choice *choice, const Arch *arch, gboolean sanitized,
                   GError **error)
{
    g_autoptr(Recipe) kit = kit_recipe(choice, error);
    g_autoptr(Recipe) recipe = recipe_new("qemu");
    g_autofree char *headers = kit ? key_text(kit->key) : NULL;
    g_autofree char *checkout = data_path(sanitized ? "sanitized" : "plain");
    g_autofree char *work = work_name(choice, checkout);
    g_autofree char *folder = NULL;
    char *output;

    if (!kit) {
        return NULL;
    }
    recipe_set(recipe, "HEADERS", headers);
    recipe_set(recipe, "PROGRAM", arch->qemu);
    recipe_set(recipe, "SANITIZE", sanitized ? "1" : "");
    recipe_add_compiler(recipe, "");
    add_models(recipe, arch);
    output = recipe_find(recipe);
    if (output || !(folder = make_kit(kit, choice, arch->qemu, error))) {
        return output;
    }
    recipe_pass(recipe, "KIT", folder);
    return recipe_make(recipe, work, error);
}

/* For another architecture than its name says, its neighbour will do. */
static char *adopt(const char *binary, const Arch *arch, GError **error)
{
    g_autoptr(Recipe) recipe = recipe_new("qemu-binary");
    g_autofree char *folder = g_path_get_dirname(binary);
    g_autofree char *neighbour = g_build_filename(folder, arch->qemu, NULL);
    char *output;

    if (g_str_has_prefix(binary + strlen(folder), "/qemu-system-") &&
        !strstr(binary + strlen(folder), arch->qemu) &&
        holds(folder, arch->qemu)) {
        binary = neighbour;
    }
    recipe_set(recipe, "BINARY", binary);
    recipe_set(recipe, "PROGRAM", arch->qemu);
    key_add_stamp(recipe->key, binary);
    output = recipe_find(recipe);
    if (output || (arch->has_firmware &&
                   !source_pass(recipe, "SOURCE", DEFAULT_ITEM, error))) {
        return output;
    }
    return recipe_make(recipe, "default", error);
}

static GPtrArray *read_words(const char *folder, const char *name)
{
    g_autofree char *text = read_note(folder, name);

    return text ? split_words(text) : NULL;
}

/* Once, unless another architecture's lacks something else. */
static void say_what_it_lacks(const char *folder)
{
    static char *said;
    g_autoptr(GPtrArray) names = read_words(folder, "lacks");
    g_autofree char *list = names ? strings_join(names, ", ") : NULL;

    if (list && *list && g_strcmp0(list, said) != 0) {
        say("this QEMU lacks %s; docs/qemu-patches.md says what is lost", list);
        g_free(said);
        said = g_steal_pointer(&list);
    }
}

static char *get_one(const Choice *choice, const Arch *arch, gboolean sanitized,
                     GError **error)
{
    char *folder = choice->binary && !sanitized
                       ? adopt(choice->binary, arch, error)
                       : build(choice, arch, sanitized, error);

    if (folder) {
        say_what_it_lacks(folder);
    }
    return folder;
}

char *emulator_get(const char *choice, const Arch *arch, gboolean sanitized,
                   GError **error)
{
    g_auto(Choice) chosen = { 0 };
    g_autoptr(Recipe) pair = NULL;

    if (!choose(choice, &chosen, error)) {
        return NULL;
    }
    if (chosen.built && !sanitized) {
        return g_steal_pointer(&chosen.built);
    }
    if (arch) {
        return get_one(&chosen, arch, sanitized, error);
    }
    pair = recipe_new("qemu-pair");
    for (arch = arches; arch->name; arch++) {
        g_autofree char *folder = get_one(&chosen, arch, sanitized, error);
        g_autofree char *name = g_strconcat("QEMU_", arch->name, NULL);

        if (!folder) {
            return NULL;
        }
        recipe_use(pair, name, folder);
    }
    return recipe_make(pair, "default", error);
}

/* The cache's locks keep the two programs from doing the same work. */
void emulator_start_build(const char *choice, const Arch *arch)
{
    const char *argv[] = { "/proc/self/exe", "build", arch->qemu, NULL };
    g_autoptr(GSubprocessLauncher) launcher = NULL;
    g_autoptr(GSubprocess) child = NULL;

    if (chosen_name(choice) || source_is_known(DEFAULT_ITEM) ||
        cpus_jobs(NULL) < 2) {
        return;
    }
    say("starting a second pmulab to build QEMU meanwhile");
    launcher = child_launcher(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    child = child_start(launcher, argv, NULL);
}

char *emulator_qtest_kit(const char *choice, GError **error)
{
    g_auto(Choice) chosen = { 0 };
    g_autoptr(Recipe) recipe =
        choose(choice, &chosen, error) ? kit_recipe(&chosen, error) : NULL;

    return recipe ? make_kit(recipe, &chosen, "qtest", error) : NULL;
}

gboolean emulator_lacks(const char *folder, const char *patch)
{
    g_autoptr(GPtrArray) names = read_words(folder, "lacks");

    return names && strings_contain(names, patch);
}

/* Only a binary of the user's has the list. */
gboolean emulator_has_device(const char *folder, const char *type)
{
    g_autoptr(GPtrArray) types = read_words(folder, "devices");

    return !types || strings_contain(types, type);
}
