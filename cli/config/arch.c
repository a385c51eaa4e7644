/*
 * The guest architectures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/config/arch.h"

#include <elf.h>

/*
 * On x86, a busy host fails the timer checks, and scenarios preset counters
 * through their MSRs. A CPU that claims fast string instructions gets memory
 * copied and cleared by the byte, and TCG emulates each.
 */
const Arch arches[] = {
    { "arm64", "arm64", "qemu-system-aarch64", "aarch64-linux-gnu-",
      "console=ttyAMA0", "", 0, FALSE, FALSE, 0x38, "ARMd", EM_AARCH64,
      "arm64|arm" },
    { "x86_64", "amd64", "qemu-system-x86_64", "x86_64-linux-gnu-",
      "console=ttyS0 no_timer_check tsc=reliable msr.allow_writes=on",
      ",erms=off,fsrm=off,fsrs=off", 3, TRUE, TRUE, 0x202, "HdrS", EM_X86_64,
      "x86" },
    {},
};

const Arch *arch_find(const char *name)
{
    for (const Arch *arch = arches; arch->name; arch++) {
        if (g_ascii_strcasecmp(arch->name, name) == 0) {
            return arch;
        }
    }
    return NULL;
}
