/*
 * The QEMU to run: pmulab's, or the user's source or binary
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_BUILD_EMULATOR_H
#define CLI_BUILD_EMULATOR_H

#include "cli/config/arch.h"

/* The optional patches whose absence pmulab works around. */
#define PATCH_NVME_SAVE "40-nvme-save-idle"
#define PATCH_WAIT_FOR_IO "41-icount-wait-for-io"
#define PATCH_FLASH_SIZE "46-virt-flash-size"
#define PATCH_CODE_STORE "51-tb-store"

/*
 * In all of these, @choice is the value of --qemu. If it is NULL, $PMULAB_QEMU
 * or else Debian's source takes its place.
 */

/* A folder whose bin/ has the QEMU for @arch, or for each if that is NULL. */
char *emulator_get(const char *choice, const Arch *arch, gboolean sanitized,
                   GError **error);
/*
 * If the cache has no QEMU at all, starts to build it in the background, for a
 * caller that has downloads to wait for. emulator_get() reports any failure.
 */
void emulator_start_build(const char *choice, const Arch *arch);
/* What a C qtest is compiled and linked with. */
char *emulator_qtest_kit(const char *choice, GError **error);

/* These take a folder that emulator_get() gave. */
gboolean emulator_lacks(const char *folder, const char *patch);
gboolean emulator_has_device(const char *folder, const char *type);

#endif
