/*
 * QEMU's command line for a board
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/vm/machine.h"

#include "cli/build/emulator.h"
#include "images/protocol.h"

static void add_option(GPtrArray *argv, const char *option, const char *format,
                       ...) G_GNUC_PRINTF(3, 4);

static void add_option(GPtrArray *argv, const char *option, const char *format,
                       ...)
{
    va_list arguments;

    g_ptr_array_add(argv, g_strdup(option));
    va_start(arguments, format);
    g_ptr_array_add(argv, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* In QEMU's options a comma inside a value is written twice. */
static char *escape(const char *value)
{
    GString *text = g_string_new(value);

    g_string_replace(text, ",", ",,", 0);
    return g_string_free(text, FALSE);
}

char *machine_libraries(void)
{
    g_autofree char *folder = data_path("lib");

    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder)
                                                   : NULL;
}

GArray *machine_disks(const Board *board, const RunOptions *options)
{
    g_autoptr(GPtrArray) devices = board_devices(board, options->network);
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint i = 0; i < devices->len; i++) {
        guint64 size = board_get_size(board, devices->pdata[i], "disk");

        if (size) {
            g_array_append_val(sizes, size);
        }
    }
    return sizes;
}

static void add_if_file(GPtrArray *files, const char *property,
                        const char *value)
{
    if (g_regex_match_simple(
            "(file|path|dtb|firmware|bios|kernel|initrd|shim)$", property, 0,
            0)) {
        strings_add(files, "%s", value);
    }
}

GPtrArray *machine_files(const Board *board, const RunOptions *options)
{
    g_autofree char *machine = board_get(board, "board", "machine");
    g_auto(GStrv) properties = g_strsplit(machine, ",", -1);
    g_autoptr(GPtrArray) devices = board_devices(board, options->network);
    GPtrArray *files = strings_new();

    for (char **property = properties; *property; property++) {
        g_auto(GStrv) sides = g_strsplit(*property, "=", 2);

        if (g_strv_length(sides) == 2) {
            add_if_file(files, sides[0], sides[1]);
        }
    }
    for (guint i = 0; i < devices->len; i++) {
        g_auto(GStrv) keys =
            g_key_file_get_keys(board->file, devices->pdata[i], NULL, NULL);

        for (char **key = keys; *key; key++) {
            g_autofree char *value = board_get(board, devices->pdata[i], *key);

            add_if_file(files, *key, value);
        }
    }
    return files;
}

static void add_device(GPtrArray *argv, const Board *board, const char *group)
{
    g_auto(GStrv) keys = g_key_file_get_keys(board->file, group, NULL, NULL);
    g_autofree char *device = board_get(board, group, "device");
    g_autofree char *type = escape(device);
    g_autofree char *latency = board_get(board, group, "latency");
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s,id=%s", type, group);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = board_get(board, group, *key);
        g_autofree char *escaped = escape(value);

        if (!board_key_is_special(board, group, *key)) {
            g_string_append_printf(text, ",%s=%s", *key, escaped);
        }
    }
    if (board_get_size(board, group, "disk")) {
        g_string_append_printf(text, ",drive=%s-drive", group);
    }
    if (board_get_switch(board, group, "network", FALSE)) {
        add_option(argv, "-netdev", "user,id=%s-net,ipv6=off", group);
        g_string_append_printf(text, ",netdev=%s-net", group);
    }
    add_option(argv, "-device", "%s", text->str);
    if (latency && board_key_is_special(board, group, "latency")) {
        add_option(argv, "-device", "pci-latency,of=%s,cycles=%lu", group,
                   g_ascii_strtoull(latency, NULL, 10));
    }
}

static void add_cpus(GPtrArray *argv, const Board *board)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%u,sockets=%u,cores=%u,threads=%u", board->cpus,
                    board->sockets,
                    board->cpus / board->sockets / board->dies / board->threads,
                    board->threads);
    if (board->dies > 1) {
        g_string_append_printf(text, ",dies=%u", board->dies);
    }
    add_option(argv, "-smp", "%s", text->str);
}

/* With fewer cores than nodes, some nodes have only memory. */
static void add_node(GPtrArray *argv, const Board *board, guint node)
{
    guint cores = board->cpus / board->threads;
    guint first = (node * cores + board->nodes - 1) / board->nodes;
    guint end = ((node + 1) * cores + board->nodes - 1) / board->nodes;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "node,nodeid=%u,memdev=ram%u", node, node);
    if (first < end) {
        g_string_append_printf(text, ",cpus=%u-%u", first * board->threads,
                               end * board->threads - 1);
    }
    add_option(argv, "-numa", "%s", text->str);
}

static void add_machine(GPtrArray *argv, const Bench *bench)
{
    g_autofree char *machine = board_get(bench->board, "board", "machine");
    gboolean fixed_flash = emulator_lacks(bench->qemu, PATCH_FLASH_SIZE);
    g_autofree char *whole =
        fixed_flash ? text_erase(machine, ",flash-size=[^,]*") : NULL;

    add_option(argv, "-machine", "%s", fixed_flash ? whole : machine);
    if (bench->uefi && !fixed_flash) {
        /* It keeps its variables in the second half of a whole flash. */
        add_option(argv, "-machine", "flash-size=128M");
    }
}

void machine_add_board(GPtrArray *argv, const Bench *bench,
                       const RunOptions *options, gboolean plain)
{
    const Board *board = bench->board;
    g_autofree char *cpu = board_get(board, "board", "cpu");
    g_autoptr(GPtrArray) devices = board_devices(board, options->network);
    int disk = FD_FIRST_DISK;

    strings_add(argv, "%s/bin/%s", bench->qemu, board->arch->qemu);
    add_option(argv, "-nodefaults", "-no-user-config");
    add_option(argv, "-action", "reboot=shutdown");
    add_option(argv, "-display", "none");
    add_option(argv, "-L", "%s/firmware", bench->qemu);
    add_machine(argv, bench);
    add_option(argv, "-accel", "%s",
               bench->kernel ? "tcg,tb-size=256" : "qtest");
    add_option(argv, "-cpu", "%s%s", cpu, board->arch->cpu_options);
    add_cpus(argv, board);
    if (bench->uefi) {
        add_option(argv, "-bios", "%s/uefi", bench->uefi);
    }
    if (options->deterministic) {
        /*
         * A network's peers live on the host's time, so idle time must pass. So
         * does a disk, unless QEMU waits for it.
         */
        gboolean sleeps =
            options->network || emulator_lacks(bench->qemu, PATCH_WAIT_FOR_IO);

        add_option(argv, "-icount", "shift=%d,sleep=%s",
                   board->arch->icount_shift, sleeps ? "on" : "off");
        add_option(argv, "-rtc", "clock=vm,base=2026-01-01T00:00:00");
        add_option(argv, "-seed", "1");
    }
    for (guint i = 0; i < devices->len; i++) {
        const char *group = devices->pdata[i];
        guint64 size = board_get_size(board, group, "disk");

        if (size && plain) {
            add_option(argv, "-blockdev",
                       "null-co,node-name=%s-drive,read-zeroes=on,size=%lu",
                       group, size);
        } else if (size) {
            add_option(argv, "-blockdev",
                       "file,node-name=%s-drive,filename=/proc/self/fd/%d,"
                       "locking=off,cache.no-flush=on",
                       group, disk++);
        }
        add_device(argv, board, group);
    }
}

void machine_add_memory(GPtrArray *argv, const Board *board,
                        MachineMemory memory, const char *snapshot)
{
    guint nodes = MAX(board->nodes, 1);
    guint64 each = MAX(board->memory / nodes / MIB, 1) * MIB;
    g_autofree char *folder = escape(snapshot);

    add_option(argv, "-m", "%luM", each * nodes / MIB);
    for (guint node = 0; node < nodes; node++) {
        if (memory == MEMORY_ANONYMOUS) {
            add_option(argv, "-object", "memory-backend-ram,id=ram%u,size=%lu",
                       node, each);
        } else {
            add_option(argv, "-object",
                       "memory-backend-file,id=ram%u,size=%lu,offset=%lu,"
                       "mem-path=%s/" SNAPSHOT_RAM ",%s",
                       node, each, each * node, folder,
                       memory == MEMORY_SAVED
                           ? "share=on"
                           : "share=off,readonly=on,rom=off");
        }
        if (board->nodes) {
            add_node(argv, board, node);
        } else {
            add_option(argv, "-machine", "memory-backend=ram0");
        }
    }
}

void machine_add_boot(GPtrArray *argv, const Bench *bench,
                      const char *initramfs)
{
    g_autofree char *extra = board_get(bench->board, "kernel", "cmdline");

    add_option(argv, "-kernel", "%s", bench->kernel->image);
    add_option(argv, "-initrd", "%s", initramfs);
    add_option(argv, "-append", "%s panic=-1 oops=panic nokaslr%s%s%s",
               bench->board->arch->cmdline,
               bench->root ? " " ROOT_VARIABLE "=1" : "", extra ? " " : "",
               extra ? extra : "");
}

static void add_sockets(GPtrArray *argv)
{
    add_option(argv, "-chardev", "socket,id=bench-qmp,fd=%d", FD_QMP);
    add_option(argv, "-mon", "bench-qmp,mode=control");
    add_option(argv, "-chardev", "socket,id=bench-port,fd=%d", FD_PORT);
}

void machine_add_qtest(GPtrArray *argv)
{
    add_sockets(argv);
    add_option(argv, "-qtest", "chardev:bench-port");
    add_option(argv, "-qtest-log", "none");
    add_option(argv, "-action", "reboot=reset");
}

void machine_add_channels(GPtrArray *argv)
{
    add_sockets(argv);
    add_option(argv, "-chardev",
               "file,id=bench-console,path=/proc/self/fd/%d,append=on",
               FD_CONSOLE);
    add_option(argv, "-serial", "chardev:bench-console");
    add_option(argv, "-device",
               "pmulab-job,bus=pcie.0,addr=" BENCH_SLOT
               ".0,multifunction=on,path=/proc/self/fd/%d",
               FD_JOB);
    add_option(argv, "-device",
               "virtio-serial-pci,bus=pcie.0,addr=" BENCH_SLOT
               ".1,max_ports=2,ioeventfd=off");
    add_option(argv, "-device", "virtserialport,nr=1,chardev=bench-port");
}

void machine_add_share(GPtrArray *argv, const char *folder, gboolean writable,
                       gboolean plain)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = escape(absolute);

    add_option(argv, "-fsdev",
               "local,id=bench-share,security_model=none,multidevs=remap,"
               "readonly=%s,path=%s",
               writable ? "off" : "on", path);
    /* Without the job device, a function 2 could not be found. */
    add_option(argv, "-device",
               "virtio-9p-pci,bus=pcie.0,addr=" BENCH_SLOT
               ".%d,fsdev=bench-share,mount_tag=share,ioeventfd=off",
               plain ? 0 : 2);
}

void machine_add_root(GPtrArray *argv, const Bench *bench, gboolean plain)
{
    g_autofree char *folder = bench->root ? escape(bench->root) : NULL;

    if (folder) {
        add_option(argv, "-blockdev",
                   "file,node-name=bench-root,read-only=on,locking=off,"
                   "filename=%s/image",
                   folder);
        add_option(argv, "-device",
                   "virtio-blk-pci,bus=pcie.0,addr=" BENCH_SLOT
                   ".%s,drive=bench-root,num-queues=1,ioeventfd=off",
                   plain ? "0,multifunction=on" : "3");
    }
}

void machine_add_code_store(GPtrArray *argv, const char *file, gboolean record)
{
    g_autofree char *path = escape(file);

    add_option(argv, "-object",
               "tcg-code-store,id=bench-code,record=%s,path=%s",
               record ? "on" : "off", path);
}

void machine_add_brief_trace(GPtrArray *argv, const char *file)
{
    add_option(argv, "-d", "unimp");
    add_option(argv, "-D", "%s", file);
}

void machine_add_trace(GPtrArray *argv, const char *file)
{
    g_autoptr(GPtrArray) events = families_words("family", "trace");
    g_autoptr(GString) items =
        g_string_new("guest_errors,unimp,trace:traffic_generator_*");

    for (guint i = 0; i < events->len; i++) {
        g_string_append_printf(items, ",trace:%s", (char *)events->pdata[i]);
    }
    add_option(argv, "-d", "%s", items->str);
    if (*file) {
        add_option(argv, "-D", "%s", file);
    }
}

gboolean machine_blame(const Board *board, const char *complaint,
                       GError **error)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^qemu-system-\\w+:(?!.* warning: ) "
                    "(?:-device [^,]*,id=([\\w-]+).*?: )?(.*)$",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *group = NULL;
    g_autofree char *cause = NULL;
    g_auto(GStrv) keys = NULL;

    if (!g_regex_match(regex, complaint, 0, &match)) {
        return fail(error, "QEMU ended unexpectedly%s%s",
                    *complaint ? ": " : "", complaint);
    }
    group = g_match_info_fetch(match, 1);
    cause = g_match_info_fetch(match, 2);
    keys = g_key_file_get_keys(board->file, group, NULL, NULL);
    if (!keys) {
        return fail(error, "%s: QEMU: %s", board->name, cause);
    }
    /* The last key that QEMU names; failing that, the device as a whole. */
    for (guint i = g_strv_length(keys); i-- > 0;) {
        g_autofree char *quoted = g_regex_escape_string(keys[i], -1);
        g_autofree char *pattern =
            g_strdup_printf("(?<![\\w-])%s(?![\\w-])", quoted);

        if (g_regex_match_simple(pattern, cause, G_REGEX_CASELESS, 0)) {
            return board_blame(board, group, keys[i], error, "%s", cause);
        }
    }
    return board_blame(board, group, NULL, error, "%s", cause);
}
