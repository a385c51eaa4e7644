/*
 * A board with everything built that it needs to boot
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/build/bench.h"

#include "cli/build/emulator.h"
#include "cli/build/parts.h"
#include "cli/build/root.h"
#include "images/protocol.h"

/* Debian's kernel and perf leave little of a board's usual 256 MiB. */
#define DEBIAN_MEMORY_MIB 512

static gboolean set_all(Board *board, char **settings, const char *origin,
                        GError **error)
{
    for (char **setting = settings; setting && *setting; setting++) {
        if (!board_set(board, *setting, origin, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

Board *bench_load_board(const char *name, const RunOptions *options,
                        gboolean for_shell, GError **error)
{
    g_autoptr(Board) board = board_load(name, error);
    g_autofree char *cpus = g_strconcat("board.cpus=", options->cpus, NULL);
    g_autoptr(GPtrArray) shell = NULL;

    if (board && options->distro &&
        board_get_size(board, "board", "memory") < DEBIAN_MEMORY_MIB * MIB) {
        board_set(board, "board.memory=" G_STRINGIFY(DEBIAN_MEMORY_MIB) "MiB",
                  "--guest", NULL);
    }
    /* The user's settings may replace board.shell, and win over its words. */
    if (board && for_shell &&
        set_all(board, options->settings, "--set", NULL)) {
        shell = board_get_words(board, "board", "shell");
    }
    if (!board ||
        (shell && !set_all(board, (char **)shell->pdata, name, error)) ||
        !set_all(board, options->settings, "--set", error) ||
        (options->cpus && !board_set(board, cpus, "--cpus", error)) ||
        !board_finish(board, error)) {
        return NULL;
    }
    return g_steal_pointer(&board);
}

typedef char *PartMaker(const Bench *bench, const RunOptions *options,
                        GError **error);

static char *make_root(const Bench *bench, const RunOptions *options,
                       GError **error)
{
    emulator_start_build(options->qemu, bench->board->arch);
    return root_get(options, bench->board->arch, error);
}

/* The modules that mount a root cannot wait for the job. */
static char *make_image(const Bench *bench, const RunOptions *options,
                        GError **error)
{
    GPtrArray *modules = bench->kernel->root_modules;
    g_autofree char *image =
        parts_image(bench->board->arch, !root_brings_perf(options), error);
    g_autoptr(GPtrArray) files = strings_new();

    if (!image || !bench->root || !modules->len) {
        return g_steal_pointer(&image);
    }
    for (guint i = 0; i < modules->len; i++) {
        const char *path = modules->pdata[i];

        strings_add(files, GUEST_ROOT_MODULES "/%02u%s", i, strrchr(path, '/'));
        strings_add(files, "%s", path);
    }
    return parts_extended_image(image, files, error);
}

static char *make_qemu(const Bench *bench, const RunOptions *options,
                       GError **error)
{
    return emulator_get(options->qemu, bench->board->arch, FALSE, error);
}

static char *make_uefi(const Bench *bench, const RunOptions *options,
                       GError **error)
{
    return parts_uefi(error);
}

/* Once found, a part stays the same for as long as pmulab runs. */
static const char *find_part(PartMaker *make, const Bench *bench,
                             const RunOptions *options, GError **error)
{
    static GHashTable *found;
    GPtrArray *modules = bench->kernel ? bench->kernel->root_modules : NULL;
    g_autofree char *name = g_strdup_printf(
        "%p %s %p %s", make, bench->board->arch->name, options->distro,
        modules && modules->len ? (char *)modules->pdata[0] : "");
    char *folder;

    if (!found) {
        found = g_hash_table_new(g_str_hash, g_str_equal);
    }
    folder = g_hash_table_lookup(found, name);
    if (!folder && (folder = make(bench, options, error))) {
        g_hash_table_insert(found, g_steal_pointer(&name), folder);
    }
    return folder;
}

gboolean bench_find_qemu(Bench *bench, const RunOptions *options,
                         GError **error)
{
    Board *board = bench->board;
    g_autoptr(GPtrArray) groups = board_devices(board, options->network);

    bench->qemu = find_part(make_qemu, bench, options, error);
    for (guint i = 0; bench->qemu && i < groups->len; i++) {
        g_autofree char *type = board_get(board, groups->pdata[i], "device");

        if (!emulator_has_device(bench->qemu, type)) {
            return board_blame(board, groups->pdata[i], "device", error,
                               "this QEMU lacks the device %s", type);
        }
        if (g_str_equal(type, "nvme") &&
            emulator_lacks(bench->qemu, PATCH_NVME_SAVE)) {
            board->snapshot = FALSE;
        }
    }
    return bench->qemu != NULL;
}

static gboolean find_guest_qemu(Bench *bench, const RunOptions *options,
                                GError **error)
{
    return bench_find_qemu(bench, options, error) &&
           (emulator_has_device(bench->qemu, "pmulab-job") ||
            fail(error, "this QEMU lacks the device pmulab-job, without which "
                        "it runs register scripts but no guest"));
}

Bench *bench_prepare(Board *board, Subject *subject, DriverBuild how,
                     GError **error)
{
    const RunOptions *options = subject_options(subject);
    const char *perf = options->perf;
    g_autoptr(Bench) bench = g_new0(Bench, 1);

    bench->board = board;
    /* What a user can get wrong comes before the longest builds. */
    if (perf && !names_debian_source(perf) &&
        !g_file_test(perf, G_FILE_TEST_EXISTS)) {
        fail(error, "--perf: %s does not exist", perf);
        return NULL;
    }
    if (root_is_wanted(options) &&
        !(bench->root = find_part(make_root, bench, options, error))) {
        return NULL;
    }
    if (options->qemu && !find_guest_qemu(bench, options, error)) {
        return NULL;
    }
    if (board->needs_uefi &&
        !(bench->uefi = find_part(make_uefi, bench, options, error))) {
        return NULL;
    }
    bench->kernel = subject_kernel(subject, board, how, error);
    if (!bench->kernel) {
        return NULL;
    }
    if (how == DRIVER_WITH_COVERAGE && !bench->kernel->driver_build &&
        !bench->kernel->lacks_driver) {
        fail(error, "coverage needs a driver that pmulab builds as a module "
                    "from a kernel tree");
        return NULL;
    }
    bench->perf = subject_perf(subject, board, how, error);
    bench->image =
        bench->perf ? find_part(make_image, bench, options, error) : NULL;
    return bench->image &&
                   (bench->qemu || find_guest_qemu(bench, options, error))
               ? g_steal_pointer(&bench)
               : NULL;
}

DriverBuild bench_driver_build(const RunOptions *options)
{
    if (options->gcov) {
        return DRIVER_WITH_COVERAGE;
    }
    return options->gdb ? DRIVER_WITH_SYMBOLS : DRIVER_AS_NEEDED;
}

void bench_free(Bench *bench)
{
    board_free(bench->board);
    g_free(bench);
}

char *bench_missing_driver(const Bench *bench)
{
    const Kernel *kernel = bench->kernel;

    return kernel->lacks_driver
               ? g_strdup_printf("the kernel lacks the %s driver: it needs %s, "
                                 "built in or among its modules",
                                 kernel->driver->name, kernel->driver->option)
               : NULL;
}
