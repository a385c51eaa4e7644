#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Does intel_uncore's load survive a failed allocation? If not, the kernel reports
# a second free, or oopses. Boot with slub_debug=F to see the first.

. families/xeon/reproducer.sh

failslab=/sys/kernel/debug/failslab
[ -e $failslab/require-start ] ||
    unsure 'the kernel needs CONFIG_FAILSLAB and CONFIG_FAULT_INJECTION_STACKTRACE_FILTER'
text=$(cat /sys/module/intel_uncore/sections/.text) ||
    unsure 'intel_uncore must be a module, and loaded'

# Only an allocation with a module among its nearest callers can fail. A shell's
# numbers may be too small for a whole address, so this keeps its first digits.
echo "${text%???????}0000000" >$failslab/require-start
echo "${text%???????}fffffff" >$failslab/require-end
echo 5 >$failslab/stacktrace-depth
echo N >$failslab/ignore-gfp-wait
echo 0 >$failslab/verbose

nth=0
echo 0 >$failslab/times
while [ "$(cat $failslab/times)" = 0 ]; do
    nth=$((nth + 1))
    [ ! -d /sys/module/intel_uncore ] || rmmod intel_uncore || unsure 'intel_uncore is busy'
    echo 1 >$failslab/times
    sh -c "echo $nth >/proc/self/fail-nth; exec modprobe intel_uncore" 2>/dev/null
    ! dmesg | grep -E 'Object already free|RIP: .*intel_uncore' ||
        fault "allocation $nth fails, and the kernel reports that"
done
[ $nth -gt 1 ] || unsure 'no allocation was failed'
fine "$((nth - 1)) allocations were failed in turn"
