#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The random cases excuse no more than a known finding, or a misbehaving PMU, can
# explain, and no traffic that they did not send.

# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
prepare imx8mp xeon-skx

# replay BOARD STEPS: semicolons separate the steps.
replay() {
    try pmulab run "$1" --deterministic -- random replay <<<"${2//;/$'\n'}"
}

# bounded BOARD FINDING STEPS SKEW...: each skew is just beyond the finding.
bounded() {
    local skew

    replay "$1" "$3"
    like "$2 is excused on $1" "$status:$out" "^0:known $2 1"$'\n'cases
    for skew in "${@:4}"; do
        replay "$1" "$3; skew $skew"
        like "but not with a skew of $skew" "$status:$out" \
            "^1:wrong 0 (over|under)count: ${skew% *} "
    done
}

ddr=imx8_ddr0
bounded imx8mp perf-migration-enables \
    "open a $ddr/read/ disabled; offline a; traffic read 1MiB" 'a 1'
bounded imx8mp imx8-cycles-stop \
    "open a $ddr/read/; open b $ddr/cycles/; traffic read 1MiB; close b
     traffic read 1MiB" 'a -1' 'a 16385'
bounded imx8mp imx8-cycles-read \
    "open a $ddr/axid-read/; open b $ddr/cycles/; traffic read 2.5GiB; read b
     traffic read 2.5GiB" 'a -1'
bounded imx8mp imx8-read-loss \
    "open a $ddr/read/; watch a; traffic read 1GiB" 'a -100000'
# Every other packet counts, and each of some seven reads can lose two packets.
bounded imx91 imx9-read-loss "open a imx9_ddr0/ddrc_pm_9/; watch a
    traffic read 65984 --packet 64 --over 2ms; skew a -2" 'a -20'
replay imx8mp "open a software/cpu-clock/; open b $ddr/read/ group=a; close b; reload"
is 'a reload keeps clear of perf-leader-unload' "$status" 0
iio=uncore_iio_3
replay xeon-gnr "open a $iio/event=0x84/; open b $iio/event=0xc1/ group=a
    open c $iio/event=0xc0/ group=a; open d $iio/event=0x84/ group=a; disable d
    open e $iio/event=0xc1/ group=a"
like 'a disabled member does not hide a known finding' "$status:$out" \
    '^0:known iio-request-counters'
bounded imx8mp imx8-reserved-config \
    "open a $ddr/config=0x141/; traffic read 1MiB" 'a 4194304'
bounded imx8mq imx8-cycles-28-bits "open a $ddr/cycles/; sleep 1s" 'a -100000000'
bounded imx8dxl imx8dxl-write-channel \
    "open a $ddr/axid-write,axi_channel=1/; traffic write 1MiB" 'a 1'
bounded imx8dxl imx8dxl-write-channel \
    "open a $ddr/axid-write,axi_channel=1/ disabled; offline a; traffic write 1MiB" 'a 1'

pair='open a hisi_pcie0_core0/rx_mrd_latency,port=1/
      open b hisi_pcie0_core0/rx_mrd_cnt,port=1/ group=a'
bounded kunpeng hisi-pair-close \
    "$pair; traffic read 1KiB --latency 7; close b; traffic read 1KiB --latency 7" \
    'a -1' 'a 113'
bounded kunpeng hisi-overflow-partner \
    "$pair; traffic read 1KiB; traffic read 64 --latency 0x8000000000000000
     traffic read 1KiB" 'b -1' 'b 18'

bounded xeon-skx iio-bandwidth-wrap \
    'open a uncore_iio_free_running_1/event=0xff,umask=0x20/
     traffic write 260GiB --packet 256' 'a -1' 'a 1'

# exact NAME BOARD STEPS: event a is still judged to the last count.
exact() {
    replay "$2" "$3"
    is "$1 passes" "$status" 0
    replay "$2" "$3; skew a -1"
    like "and one count less does not" "$status:$out" '^1:wrong 0 undercount: a '
}

open="open a $ddr/read/" traffic='traffic read 4MiB --over 400ms'
exact 'a load on stale registers' imx8mp "reload stale=3; $open; $traffic"
exact 'an invented interrupt' imx8mp "$open; misbehave invent-interrupt; $traffic"
exact 'a late interrupt' imx8mp "$open; misbehave delay-interrupt 5ms; $traffic"
exact 'an event opened after all ones' imx8mp \
    "$open; misbehave all-ones; read a; misbehave off; $open; $traffic"
exact 'a suspend' imx8mp "$open; $traffic; suspend; $traffic"
exact 'an event opened after a power cut' imx8mp \
    "$open; suspend power-off; $open; $traffic"
exact 'a suspend beside a disk' kunpeng \
    'suspend; open a hisi_pcie0_core0/rx_mwr_flux,port=1/; traffic write 1MiB --over 50ms'

# offlines PMU: the status, and how often socket 1 went offline under its event.
offlines() {
    # shellcheck disable=SC2016 # the guest expands it
    try pmulab run xeon-spr --deterministic -- sh -c 'random replay >/dev/null
        echo $? $(dmesg | grep -c "is now offline")' <<<"open a $1/event=1/ cpu=1"$'\noffline 1'
}
offlines uncore_imc_0
is 'a socket stays online while its memory controller counts' "$out" '0 0'
offlines uncore_iio_1
is 'but not for another PMU' "$out" '0 1'

replay imx8mp "$open pinned; open b $ddr/write/ group=a; open c $ddr/read/ group=a
    open d $ddr/read/ group=a; traffic read 1MiB --over 25ms"
is 'a pinned group that found no counter owes no share' "$status" 0

try pmulab run imx8mp --deterministic -- random replay --strict \
    <<<"$open"$'\nsuspend power-off\n'"$traffic"
like 'a count across a power cut is judged under --strict' "$status:$out" \
    '^1:wrong 0 undercount: a counted 0,'

for board in imx8mp kunpeng xeon-skx; do
    try pmulab run $board --deterministic -- sh -c '
        { sleep 0.5; traffic read 4; } &
        { random print | grep -m 1 "^open a"; echo sleep 1s; } | random replay'
    like "one word that no step sent fails on $board" "$status:$out" \
        '^1:wrong 0 ledger: the ledger has 1 words'
done
