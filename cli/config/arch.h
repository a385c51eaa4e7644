/*
 * The guest architectures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_CONFIG_ARCH_H
#define CLI_CONFIG_ARCH_H

#include "cli/base/base.h"

typedef struct Arch {
    const char *name;
    const char *debian_name;
    const char *qemu;
    const char *tool_prefix;
    /* The start of every kernel command line. */
    const char *cmdline;
    /* The end of every -cpu option. */
    const char *cpu_options;
    /* Under --deterministic an instruction takes 2^shift nanoseconds. */
    int icount_shift;
    gboolean node_per_socket;
    /* QEMU runs some before any kernel. */
    gboolean has_firmware;
    /* What tells its kernel image from another architecture's. */
    gsize magic_offset;
    const char *magic;
    /* The e_machine of its programs. */
    guint16 elf_machine;
    /* A regular expression for the folders of arch/ that its builds read. */
    const char *folders;
} Arch;

/* Ends with an entry that has no name. */
extern const Arch arches[];

const Arch *arch_find(const char *name);

#endif
