/*
 * Board files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_CONFIG_BOARD_H
#define CLI_CONFIG_BOARD_H

#include "cli/config/arch.h"

#define BOARD_SIZE_LIMIT MIB
#define BOARD_GROUP_LIMIT 1000

typedef struct Board {
    char *name;
    GKeyFile *file;
    /* "group.key" or "group" to the file and line, or option, that set it. */
    GHashTable *origins;

    /* Set by board_finish(). */
    const Arch *arch;
    guint cpus;
    guint sockets;
    /* In each socket, and in each core. */
    guint dies;
    guint threads;
    /* 0 if the guest is told of none. */
    guint nodes;
    /* Firmware runs before the kernel, and numbers the PCI buses. */
    gboolean has_firmware;
    /* That is UEFI, which QEMU does not bring. */
    gboolean needs_uefi;
    guint64 memory;
    gboolean snapshot;
    gboolean sanitized_perf;
} Board;

/* The names of the boards that pmulab offers. */
GPtrArray *board_names(void);
/* Those of the boards that lie beside the scenarios, and are not on offer. */
GPtrArray *board_irregular_names(void);

/* Whether @name is one of those, or one of the test suite's. */
gboolean board_is_shipped(const char *name);
/* @name is such a name, or a path. */
Board *board_load(const char *name, GError **error);
/* Reads @text as the board file @path. */
Board *board_parse(const char *text, const char *path, GError **error);
void board_free(Board *board);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Board, board_free)

/* Applies "group.key=value"; @origin names it in errors. */
gboolean board_set(Board *board, const char *setting, const char *origin,
                   GError **error);

/* Checks the board once every setting is in. */
gboolean board_finish(Board *board, GError **error);

/* NULL if it is not set. */
char *board_get(const Board *board, const char *group, const char *key);
/* A value that is a list of shell-quoted words. Valid after board_finish(). */
GPtrArray *board_get_words(const Board *board, const char *group,
                           const char *key);
/* In bytes, rounded up to whole MiB; 0 if it is not set or is no size. */
guint64 board_get_size(const Board *board, const char *group, const char *key);
/* As C writes it; 0 if it is not set or is no number. */
guint board_get_number(const Board *board, const char *group, const char *key);
gboolean board_get_switch(const Board *board, const char *group,
                          const char *key, gboolean otherwise);

/* The groups of the devices that are present, in order. */
GPtrArray *board_devices(const Board *board, gboolean network);
/* Those of them that are a family's PMU. */
GPtrArray *board_pmus(const Board *board);
/* Whether a device's key is for pmulab rather than a property for QEMU. */
gboolean board_key_is_special(const Board *board, const char *group,
                              const char *key);

/* Fails with "ORIGIN: group.key: ...". @key may be NULL. */
gboolean board_blame(const Board *board, const char *group, const char *key,
                     GError **error, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* For the files that implement this header. */
gboolean board_store(Board *board, const char *any_group, const char *any_key,
                     const char *value, const char *origin, GError **error);
/* The keys of [board], [kernel] or [qemu]; NULL for a device's group. */
const char *board_fixed_keys(const char *group);
GPtrArray *board_split_words(const char *text, GError **error);

#endif
