#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The command that --gdb prints stops in the driver, with its source and types.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"
"$top/scripts/install-packages" slow || exit

# debug BOARD EVENT FUNCTION CONFIG
debug() {
    local session

    prepare "$1"
    start "$top/scripts/pmulab" run "$1" --gdb --timeout 120 -- \
        perf stat -a -e "$2" -- true
    await said 'target remote'
    session=$(eval "timeout 100 $(grep '^gdb' .err)" -batch -ex "'break $3'" \
        -ex continue -ex "'print/x event->attr.config'" -ex backtrace \
        -ex delete -ex detach 2>&1)
    collect
    like "$1: gdb stops at a line of the driver" "$session" \
        "Breakpoint 1, $3 \\(event=0x[^ ]*\\) at [^ ]*[.]c:[0-9]+"
    like "$1: it sees the event" "$session" " = $4"$'\n'
    like "$1: it names the kernel's functions" "$session" 'in perf_try_init_event'
    is "$1: the command then ends" "$status" 0
}

debug imx8mp imx8_ddr0/event=0x2a/ ddr_perf_event_init 0x2a
debug xeon-skx uncore_iio_1/event=0x83,umask=1/ uncore_pmu_event_init 0x183
