#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# run, shell and qemu: a guest's command behaves like a local one.
# shellcheck disable=SC2016 # the guest's shell expands these

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/lib.sh"
exec </dev/null
program=$top/scripts/pmulab
patch=$top/tests/cli/data/identifier.patch
identifier=/sys/bus/event_source/devices/imx8_ddr0/identifier
prepare imx8mp

run() {
    pmulab run imx8mp --timeout 300 "$@"
}

cleanup() {
    [ -z "${server-}" ] || kill "$server"
}

# Arguments and streams

words=('a b' "it's" '"q"' 'a,b,,c' $'two\nlines' '' -- --help '$HOME *' $'\xff\\')
try run -- printf '%s\0' "${words[@]}"
ok 'arguments arrive intact' cmp -s .out <(printf '%s\0' "${words[@]}")
is 'and pmulab adds nothing' "$status:$err" 0:

head -c 200000 /dev/urandom >bytes
try run -- sh -c 'tee /tmp/in; tail -c 70000 /tmp/in >&2' <bytes
ok 'stdout is binary-safe' cmp -s .out bytes
ok 'stderr is too, and separate' cmp -s .err <(tail -c 70000 bytes)

try run -- cat <&-
is 'a closed stdin is empty' "$status:$out:$err" 0::
try run -- head -n 1 < <(yes)
is 'a command need not read all of its input' "$status:$out" 0:y
try run -- sh -c 'sleep 1000 & echo done'
is 'a job left running does not hold the run' "$status:$out" 0:done

# The reader starts late, so that the output has to wait somewhere.
head -c 100M /dev/urandom >large
mkfifo pipe
"$program" run imx8mp -- cat <large >pipe &
pid=$!
{
    sleep 2
    head -c 99M
    peak=$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status")
    cat
} <pipe >copy
ok '100 MiB pass through cat unchanged' cmp -s large copy
ok 'while pmulab holds under 32 MiB' test "$peak" -lt 32768
rm large copy

# Exit statuses

try run -- sh -c 'exit 42'
is "the command's own status" "$status:$err" 42:
try run -- sh -c 'kill -SEGV $$'
is 'death by a signal' "$status" 139
try run -- nonesuch
like '127 for a missing command' "$status:$err" '^127:.*nonesuch.*not found'
try run -- /etc/passwd
like '126 for one that cannot run' "$status:$err" '^126:.*Permission denied'
try run --timeout 1 -- sleep 1000
like '124 for a timeout' "$status:$err" '^124:.*timed out'
try run -- poweroff -f
like '125 if the guest goes away' "$status:$err" '^125:.*shut down before'
try run --patch "$patch" -- sh -c "printf warn >/proc/self/comm; read x <$identifier"
like '123 and the log for a warning' "$status:$err" \
    '^123:.*WARNING: .*ddr_perf_identifier_show.*Call trace'
try run --patch "$patch" -- sh -c "printf panic >/proc/self/comm; read x <$identifier"
like '123 and the log for a panic' "$status:$err" '^123:.*Kernel panic.*asked to'
warn_at='for line; do
    echo "WARNING: CPU: 0 PID: 9 at fsl_imx8_ddr_perf.c:$line ddr_perf_event_init+0x1/0x2"
    echo " perf_try_init_event+0x1/0x2"; echo "irq event stamp: 1"
    echo "---[ end trace 0 ]---"
done | while read -r text; do echo "<4>$text" >/dev/kmsg; done'
try run -- sh -c "$warn_at" sh 500 505 500
is 'a known warning is passed over' "$status" 0
try run -- sh -c "$warn_at" sh 500 505 510
like 'but not a new one in the same function' "$status:$err" '^123:.*reported: .*[.]c:510 '
for line in 'INFO: trying to register non-static key.' \
    "sysfs: cannot create duplicate filename '/devices/x'" \
    'irq 16: nobody cared (try booting with the "irqpoll" option)' \
    'irq event 16: bogus return value ffffffea' \
    'kobject: kobject (1): tried to init an initialized object, something is seriously wrong.'; do
    try run -- sh -c 'echo "<3>$0" >/dev/kmsg' "$line"
    like "a report with no WARNING: ${line:0:24}" "$status:$err" "^123:.*reported: .*${line:0:12}"
done
try run --set kernel.cmdline=rdinit=/nonesuch -- true
like 'a guest that never reaches init shows its console' "$status:$out:$err" \
    '^123::.*Linux version.*Kernel panic'

# Signals and closed pipes

for signal in INT TERM HUP; do
    start env --default-signal "$program" run imx8mp -- sh -c \
        "trap 'echo caught; exit 9' $signal; echo ready; sleep 1000 & wait"
    await said ready
    kill "-$signal" "$pid"
    collect
    is "SIG$signal reaches the command" "$status:$out" $'9:ready\ncaught'
done

start "$program" run imx8mp -- sh -c 'trap "" TERM; echo ready; sleep 1000'
await said ready
kill -TERM "$pid"
collect
is 'SIGTERM ends a command that ignores it' "$status" 143

start setsid env --default-signal bash -c \
    '"$0" run imx8mp -- sh -c "echo ready; exec sleep 1000"; echo next' "$program"
await said ready
kill -INT -- "-$pid"
collect
is 'Ctrl-C stops the calling script too' "$out" ready

run -- yes 2>.err | head -n 1 >.out
is 'a closed pipe ends the run quietly' "${PIPESTATUS[0]}:$(cat .out .err)" 141:y
run -- echo lost >/dev/full 2>.err
like 'lost output is an error' "$?:$(<.err)" '^125:.*No space left'

# Options

share=$'a "b",c=d\n\'e\''
mkdir "$share"
echo inside >"$share/$share"
echo outside >secret
ln -s ../secret "$share/relative"
ln -s "$PWD/secret" "$share/absolute"
try run --share "$share" -- sh -c \
    'cat "$0"; echo new >made; cat relative absolute ../secret; echo x >../out' "$share"
is '--share is the working directory, and nothing outside it is read' "$out" inside
is 'writes arrive, and only there' "$(cat "$share/made" out 2>/dev/null)" new
try run -- sh -c 'mount -t 9p -o trans=virtio share /share && ls -A /share && ! touch /share/x'
is 'without it there is nothing to read or write' "$status:$out" 0:

printf '#!/bin/sh\necho mine "$@"\n' >my-perf
HOST_ONLY=1 try run --env $'A=x=y, "z"\n.' --env B= --cpus 3 --perf my-perf \
    --copy "$share/$share" --set 'kernel.cmdline=mark=a,b' --log=log -- sh -c \
    'echo "[$A][${B-unset}][${HOST_ONLY-unset}]"; echo cpus=$(nproc); perf stat
    cat "/root/$0" /proc/cmdline; echo note >/dev/kmsg' "$share"
like '--env, and no other variable' "$out" $'^\\[x=y, "z"\n\\.\\]\\[\\]\\[unset\\]'
like '--cpus' "$out" cpus=3
like '--perf' "$out" 'mine stat'
like '--copy' "$out" inside
like 'kernel.cmdline' "$out" ' mark=a,b$'
like '--log has the boot and the run' "$(<log)" 'Linux version.*note'

count=(perf stat -a -x ';' -e 'imx8_ddr0/axid-read,axi_id=0x12/'
    -- traffic read 1MiB --axi-id 0x12)
try run --truth --trace -- "${count[@]}"
like 'perf counts the traffic' "$status:$out:$err" $'^0::.*\n1048576;'
like '--truth prints the ledger' "$err" 'ddr +0x12 +read .* 1048576$'
like '--trace prints register accesses' "$err" 'imx8_ddr_write pmu DPCR1 ID=0x12 '
try run --truth='a b,.json' --trace='100% a,b' -- "${count[@]}"
is '--truth=FILE is JSON' "$(python3 -c 'import json, sys
print([(r["requester"], r["bytes"]) for r in json.load(sys.stdin)["ledger"]])' \
    <'a b,.json')" '[(18, 1048576)]'
ok '--trace=FILE' grep -q 'write pmu DPCR1' '100% a,b'
is 'and neither is on stderr then' "$(wc -l <<<"$err")" 1

try run --set "qemu.args=-device 'traffic-generator,help'" -- true
like 'a QEMU that leaves at once is no success' "$status" '^125$'
try run --set "qemu.args=-device 'pcie-root-port,addr=07.0,chassis=9'" -- \
    cat /sys/bus/pci/devices/0000:00:07.0/class
is 'qemu.args' "$status:$out" 0:0x060400

# The network: 10.0.2.2 is the host's loopback, where this test has a server.

mkdir site
echo served >site/page
python3 -u -m http.server -b 127.0.0.1 -d site 0 >server.log 2>&1 &
server=$!
await grep -q 'port [0-9]' server.log
url=http://10.0.2.2:$(sed -n 's/.* port \([0-9]*\) .*/\1/p' server.log)/page
try run -- sh -c "ls /sys/class/net; wget -qO- $url"
is 'no network without --net' "$status:$out:$(grep -c GET server.log)" 1:lo:0
try run --net -- wget -qO- "$url"
is '--net' "$status:$out" 0:served

# Time and chance

fresh() {
    run -- sh -c 'date +%s; head -c 16 /dev/urandom | md5sum'
}
before=$(date +%s)
first=$(fresh)
second=$(fresh)
ok "a restored guest has today's date" \
    test "$before" -le "${first%%$'\n'*}" -a "${first%%$'\n'*}" -le "$(($(date +%s) + 1))"
ok 'and fresh entropy' test "${first#*$'\n'}" != "${second#*$'\n'}"

multiplex() {
    run --deterministic "$@" -- sh -c 'perf stat -a \
        -e imx8_ddr0/axid-read,axi_id=1/ -e imx8_ddr0/axid-read,axi_id=2/ \
        -- traffic read 64MiB --axi-id 1 --over 200ms
        date +%s; head -c 16 /dev/urandom | md5sum' 2>&1
}
multiplex >idle1
multiplex --trace=trace >idle2
loaded=()
for i in 1 2 3; do
    multiplex >"loaded$i" &
    loaded+=($!)
done
multiplex --set board.snapshot=off >cold1 &
loaded+=($!)
multiplex --set board.snapshot=off >cold2
wait "${loaded[@]}"
like 'the events are multiplexed' "$(<idle1)" '\([45][0-9]\.[0-9]+%\).*seconds time elapsed'
try diff --from-file idle1 idle2 loaded?
is 'five deterministic runs are identical: idle, traced or loaded' "$status" 0
try diff cold1 cold2
is 'so are two without a snapshot' "$status" 0

# shell, qemu and gdb

try python3 "$top/tests/cli/data/terminal.py" "$program" shell imx8mp
for step in prompt size resize interrupt 'exit 7' restored; do
    ok "shell on a terminal: $step" grep -qx "$step" .out
done
like 'shell says what it turned on' "$err" 'traffic.cpu=on.*Try:'
try pmulab shell imx8mp <<<'echo $((6 * 7)); exit 3'
is 'shell reads a script from a pipe' "$status:$out" 3:42

# Each suspend closes the port to the host, and races init to open it again.
try pmulab run xeon-icx --timeout 120 -- sh -c \
    'for i in $(seq 60); do suspend-resume; usleep $((i * 7)); done; echo $i'
is 'output and status outlast many suspends' "$status:$out" 0:60

line=$(pmulab qemu imx8mp --share "$share")
mkfifo keys
exec 7<>keys
start bash -c "exec timeout 300 $line <keys"
await said 'pmulab# '
echo "cat made $identifier; exit" >&7
collect
exec 7>&-
like "qemu's command boots to a shell, with driver and share" "$status:$out" \
    $'^0:.*new\r\ni.MX8MP'

start "$program" run imx8mp --gdb --timeout 300 -- echo ran
await said 'target remote'
port=$(sed -n 's/.*target remote 127.0.0.1:\([0-9]*\).*/\1/p' .err)
is '--gdb listens on loopback only' \
    "$(awk -v p="$(printf ':%04X$' "$port")" '$2 ~ p && $4 == "0A" { print $2 }' /proc/net/tcp*)" \
    "$(printf '0100007F:%04X' "$port")"
sleep 1
is 'and the command waits' "$(<.out)" ''
exec 7<>"/dev/tcp/127.0.0.1/$port"
printf '$c#63' >&7
collect
exec 7>&-
is 'until the debugger continues' "$status:$out" 0:ran
like 'the gdb command has symbols' "$err" 'gdb.*/vmlinux .*add-symbol-file .*debug.ko. 0xffff'
