#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Stands in for cc while QEMU is built. Optimising is most of the build, so code
# in which a run spends no time goes without. The object's name tells which.

level=
previous=
for word; do
    [ "$previous" != -o ] || case ${word#*.p/} in
    # Instruction sets that no board's CPU runs, and the translation of vectors.
    target_arm_tcg_sve_* | target_arm_tcg_sme_* | target_arm_tcg_mve_* | \
        target_arm_tcg_iwmmxt_* | target_arm_tcg_m_* | target_arm_tcg_translate.c.o | \
        target_arm_tcg_translate-[!a]* | *_gengvec* | *tcg-op-gvec.c.o) level=-O0 ;;
    # Devices that no board has, or whose driver costs far more than they do.
    hw_usb_* | hw_ide_* | hw_sd_* | hw_cxl_* | hw_net_* | hw_9pfs_* | hw_misc_* | \
        hw_i2c_* | hw_ssi_* | hw_input_* | hw_block_* | hw_char_* | hw_acpi_* | \
        hw_arm_* | audio_* | ui_* | net_* | block* | chardev_* | io_*) level=-O0 ;;
    # Management, and tables.
    meson-generated_.._qapi_* | meson-generated_.._trace_* | stubs_* | crypto_* | \
        monitor_* | gdbstub_* | backends_* | *-cmds.c.o) level=-O0 ;;
    esac
    previous=$word
done
exec cc "$@" -Wno-invalid-pch -fpch-deps $level
