#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Does unloading intel_uncore leak memory, on Sapphire Rapids or later? Boot with
# kmemleak=on.

. families/xeon/reproducer.sh

kmemleak=/sys/kernel/debug/kmemleak
echo clear >$kmemleak || unsure 'the kernel needs CONFIG_DEBUG_KMEMLEAK'
rmmod intel_uncore || unsure 'intel_uncore must be a module, and idle'
sleep 6
for _ in 1 2; do
    echo scan >$kmemleak
done
leaked=$(grep -c '^unreferenced object' $kmemleak)
modprobe intel_uncore
[ "$leaked" -eq 0 ] || fault "$leaked objects outlive the driver"
fine 'nothing outlives the driver'
