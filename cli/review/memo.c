/*
 * Keeping the facts of the unchanged code in the cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/memo.h"

#include <utime.h>

#include "cli/config/family.h"
#include "cli/vm/job.h"
#include "cli/vm/machine.h"

#define MEMO_FILE "facts"
/* The extent, why, the progress, the seconds, the facts, items and culprits. */
#define MEMO_TYPE "(umstda(uss)asas)"
#define MEMO_FORMAT "(umstda(uss)@as@as)"
/* The file begins with the SHA-256 of the rest, in hexadecimal. */
#define SUM_LENGTH 64

static void add_stamps(Key *key, GPtrArray *paths, guint first, guint step)
{
    for (guint i = first; i < paths->len; i += step) {
        key_add(key, paths->pdata[i]);
        key_add_stamp(key, paths->pdata[i]);
    }
}

char *memo_key(const Trial *trial, GPtrArray *command)
{
    const Bench *bench = trial->bench;
    const RunOptions *options = &trial->options;
    g_autoptr(Key) key = key_new();
    g_autofree char *board = g_key_file_to_data(bench->board->file, NULL, NULL);
    g_autofree char *words = strings_quote(command);
    g_autoptr(GPtrArray) added = job_files(bench, options);
    g_autoptr(GPtrArray) files = machine_files(bench->board, options);

    key_add(key, board);
    key_add(key, words);
    key_add(key, trial->scenario->text);
    key_add(key, bench->image);
    key_add(key, bench->root);
    for (char **word = options->environment; word && *word; word++) {
        key_add(key, *word);
    }
    strings_add(files, "%s/bin/%s", bench->qemu, bench->board->arch->qemu);
    strings_add(files, "%s", bench->kernel->image);
    add_stamps(key, files, 0, 1);
    add_stamps(key, bench->kernel->modules, 0, 1);
    add_stamps(key, added, 1, 2);
    /* These two decide how an outcome is read. */
    key_add_stamp(key, "/proc/self/exe");
    for (guint i = 0; i < families()->len; i++) {
        const Family *family = families()->pdata[i];
        g_autofree char *text = g_key_file_to_data(family->file, NULL, NULL);

        key_add(key, text);
    }
    return key_text(key);
}

static char *memo_folder(const char *key)
{
    g_autofree char *area = cache_path(MEMO_AREA);

    return g_build_filename(area, key, NULL);
}

static void unpack_strings(GVariantIter *each, GPtrArray *strings)
{
    char *string;

    while (g_variant_iter_next(each, "s", &string)) {
        g_ptr_array_add(strings, string);
    }
}

static Facts *unpack(GBytes *bytes)
{
    g_autoptr(GVariant) memo = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(MEMO_TYPE), bytes, FALSE));
    g_autoptr(GVariantIter) each = NULL;
    g_autoptr(GVariantIter) items = NULL;
    g_autoptr(GVariantIter) culprits = NULL;
    Facts *facts = facts_new();
    const char *key;
    const char *value;
    guint32 number;

    g_variant_get(memo, MEMO_TYPE, &number, &facts->why, &facts->progress,
                  &facts->seconds, &each, &items, &culprits);
    facts->extent = number;
    while (g_variant_iter_next(each, "(u&s&s)", &number, &key, &value)) {
        facts_add(facts, number, key, value);
    }
    unpack_strings(items, facts->items);
    unpack_strings(culprits, facts->culprits);
    return facts;
}

Facts *memo_load(const char *key)
{
    g_autofree char *folder = memo_folder(key);
    g_autofree char *path = g_build_filename(folder, MEMO_FILE, NULL);
    g_autofree char *content = NULL;
    g_autofree char *sum = NULL;
    g_autoptr(GBytes) bytes = NULL;
    gsize length;

    if (!g_file_get_contents(path, &content, &length, NULL) ||
        length < SUM_LENGTH) {
        return NULL;
    }
    bytes = g_bytes_new(content + SUM_LENGTH, length - SUM_LENGTH);
    sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    if (memcmp(sum, content, SUM_LENGTH) != 0) {
        return NULL;
    }
    /* The least recently used are pruned first. */
    utime(folder, NULL);
    return unpack(bytes);
}

static GVariant *pack_strings(GPtrArray *strings)
{
    return g_variant_new_strv((const char *const *)strings->pdata,
                              strings->len);
}

static GBytes *pack(const Facts *facts)
{
    g_autoptr(GVariant) memo = NULL;
    GVariantBuilder list;

    g_variant_builder_init(&list, G_VARIANT_TYPE("a(uss)"));
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts->list->pdata[i];

        g_variant_builder_add(&list, "(uss)", fact->kind, fact->key,
                              fact->value);
    }
    memo = g_variant_ref_sink(g_variant_new(
        MEMO_FORMAT, facts->extent, facts->why, facts->progress, facts->seconds,
        &list, pack_strings(facts->items), pack_strings(facts->culprits)));
    return g_variant_get_data_as_bytes(memo);
}

/* A memo that cannot be written only costs the next review its time. */
void memo_store(const char *key, const Facts *facts)
{
    g_autofree char *folder = memo_folder(key);
    g_autofree char *path = g_build_filename(folder, MEMO_FILE, NULL);
    g_autoptr(GBytes) bytes = pack(facts);
    g_autofree char *sum =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    g_autoptr(GString) content = g_string_new(sum);

    g_string_append_len(content, g_bytes_get_data(bytes, NULL),
                        (gssize)g_bytes_get_size(bytes));
    if (make_folder(folder, NULL)) {
        g_file_set_contents_full(path, content->str, (gssize)content->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
    }
}
