#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# A multiplexed count repeats byte for byte under --deterministic, times
# included, whether or not the host is busy.

# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# count FILE
count() {
    pmulab run imx8mp --deterministic --timeout 120 -- perf stat -a --log-fd 1 \
        -e imx8_ddr0/axid-read,axi_id=0x12/ -e imx8_ddr0/axid-read,axi_id=0x34/ \
        -- traffic read 1GiB --axi-id 0x12 --over 1s </dev/null >"$1"
}

hogs=()
cleanup() {
    [ "${#hogs[@]}" -eq 0 ] || kill "${hogs[@]}"
}

count first
like "the events were multiplexed" "$(<first)" 'axi_id=0x12/ +\((4[5-9]|5[0-4])\.[0-9]+%\)'
like "the output holds a time" "$(<first)" '1\.[0-9]{9} seconds time elapsed'
count 2

for ((i = $(nproc); i > 0; i--)); do
    timeout 300 sha256sum /dev/zero >/dev/null &
    hogs+=($!)
done
for run in 3 4 5; do
    count $run
done

ok "a second run on the idle host is identical" cmp first 2
for run in 3 4 5; do
    ok "run $run, on a loaded host, is identical" cmp first $run
done
