#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# check and repro: verdicts, reports and exit statuses.
# shellcheck disable=SC2016 # the guest's shell expands these

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/lib.sh"
exec </dev/null
cp "$top/tests/cli/data/identifier.patch" .
prepare imx8mp

check() {
    try pmulab check --output kept "$@"
}

# verdict NAME REGEX: the last check printed a result line that matches.
verdict() {
    like "$1" "$(grep -E '^(not )?ok' .out | sed -E 's/ok [0-9]+ - /ok /')" \
        $'(^|\n)'"$2"$'(\n|$)'
}

xpath() {
    python3 -c 'import sys, xml.etree.ElementTree as tree
for e in tree.parse("junit.xml").iterfind(sys.argv[1]): print(e.get(sys.argv[2]))' "$@"
}

on='boards: imx8mp'
mkdir all
cd all || exit
scenario pass "$on" <<'END'
echo 'not ok - only its output'
measure -a -e imx8_ddr0/axid-read,axi_id=5/ -- traffic read 1MiB --axi-id 5
expect bytes "${count[0]}" "$(truth bytes read)"
expect_near near 104 100 5
expect_match match abc '^a.c$'
expect_true true test -d /sys
END
scenario fail "$on" 'cpus: 3' <<'END'
measure -a -e imx8_ddr0/axid-read,axi_id=5/ -- traffic read 1MiB --axi-id 5
expect 'a <"&> # SKIP' "${count[0]}" 7
expect_near near 106 100 5
expect_near uncounted '<not counted>' 0 5
expect_match match abc '^b'
expect_true true false
printf 'bytes \1\377\n'
END
scenario nothing "$on" <<<true
scenario status "$on" <<<'expect a 1 1; exit 3'
scenario syntax "$on" <<<$'expect a 1 1\nif then'
scenario hang "$on" 'timeout: 2' <<<'expect a 1 1; while :; do :; done'
scenario skip "$on" <<<'skip no such unit'
scenario old "$on" 'kernels: >=6.6 <6.12' <<<'expect a 1 2'
scenario slow "$on" 'suite: slow' <<<'expect a 1 2'
scenario known "$on" 'expected-failure: it is two' <<<'symptom two true; expect a 2 1'
scenario fixed "$on" 'expected-failure: it is two' <<<'expect a 1 1'
scenario other "$on" 'expected-failure: it is two' <<<'symptom two false; expect a 3 1'
scenario later "$on" 'expected-failure: it is two' 'affects: <6.1' <<<'expect a 1 1'
cd ..

# Verdicts

check --junit junit.xml all
is 'a failure gives status 1' "$status" 1
like 'TAP has a version and a plan' "$out" $'^TAP version 13\n1\\.\\.12\n'
is 'then numbered results and comments only' \
    "$(sed -E '1,2d; /^#/d; s/^(not )?ok ([0-9]+) - .*/\2/' .out)" "$(seq 12)"
verdict 'a pass' 'ok pass \(imx8mp\)'
for name in fail nothing status syntax hang fixed other; do
    verdict "a failure: $name" "not ok $name \\(imx8mp\\)"
done
verdict 'a skip has its reason' 'ok skip \(imx8mp\) # SKIP no such unit'
verdict 'so has the wrong kernel' 'ok old \(imx8mp\) # SKIP needs a kernel >=6.6 <6.12, not 6.12[.0-9]*'
verdict 'an expected failure' 'not ok known \(imx8mp\) # TODO it is two'
verdict 'none is expected of an unaffected kernel' 'ok later \(imx8mp\)'
like 'an unexpected pass is named' "$out" 'passed, but should fail: it is two'
like 'so is a failure of another kind' "$out" 'not the known failure'
like 'the totals' "$out" '# 2 passed, 7 failed, 1 failed as expected, 2 skipped$'
like 'a failure shows its line, command, values and kernel log' "$out" \
    'all/fail.scenario:5: .*command: +perf stat -a.*expected: +7.*actual: +1048576.*kernel log'
is 'every kind of check can fail' "$(grep -c '^# all/fail.scenario:' .out)" 5

is 'JUnit: the totals' "$(for n in tests failures skipped; do xpath testsuite $n; done | xargs)" '12 7 3'
is 'JUnit: the failures' "$(xpath './/failure/..' name | xargs)" \
    'fail fixed hang nothing other status syntax'
is 'JUnit: markup survives' "$(xpath './/*[@name="fail"]/failure' message)" 'a <"&> # SKIP'

# The failure's folder and commands

check --env 'A=x y' all/fail.scenario
kept=$(sed -n 's/^# logs, trace and ledger: //p' .out)
rerun=$(sed -n 's/^# rerun: //p' .out)
shell=$(sed -n 's/^# shell: //p' .out)
there=$(sed -n 's/^#   and there: //p' .out)
ok 'the folder has the kernel log' grep -q 'Linux version' "$kept/kernel.log"
ok 'the trace' grep -q 'write pmu DPCR1' "$kept/trace.log"
ok 'and the ledger' grep -q 1048576 "$kept/ledger.json"
try bash -c "$rerun"
like 'the rerun command fails in the same way' "$status:$out" '^1:.*1\.\.1.*actual: +1048576'
try bash -c "$shell" <<<"echo \"\$A \$(nproc)\"; $there"
like 'the shell command gives the same machine' "$out" '^x y 3.*not ok - a <.*actual: 1048576'

# Exit statuses and selection

check all/{pass,known,skip}.scenario
is 'passes, skips and expected failures give 0' "$status" 0
check --strict all/known.scenario
is '--strict counts an expected failure' "$status" 1
check all/fixed.scenario
is 'an unexpected pass gives 1' "$status" 1
scenario typo "$on" <<<$'expcet a 1 2\nexpect b 1 1'
check typo.scenario
like 'so does a mistyped check' "$status:$out" "^1:.*typo.scenario:3: no command is called 'expcet'"
check all/{skip,old}.scenario
like 'only skips give 125' "$status:$err" '^125:.*skipped'
check --set pmu.variant=imx9 all/pass.scenario
like 'so does a guest that cannot start' "$status:$out" '^125:.*pmu.variant'
scenario words "$on" 'set: kernel.cmdline=ours=1' \
    <<<'expect_match both "$(</proc/cmdline)" " ours=1 theirs=1$"'
check --set kernel.cmdline=theirs=1 words.scenario
is "--set adds to a scenario's command line" "$status" 0
sed 's/"asked to"/nonesuch/' identifier.patch >broken.patch
check --patch broken.patch all/pass.scenario
like 'and a failed build' "$status:$out:$err" '^125:Bail out! [^:]*failed.*error: .*nonesuch'

names() {
    pmulab check --list "$@" | sed 's/) .*/)/' | sort
}
is '--filter' "$(names all --filter '^f')" $'fail (imx8mp)\nfixed (imx8mp)'
is '--slow adds the slow suite' "$(comm -13 <(names all) <(names --slow all))" 'slow (imx8mp)'
is 'shards cover everything once' \
    "$(for i in 1 2 3; do names --shard "$i/3"; done | sort)" "$(names)"
is 'in equal parts' "$(for i in 1 2 3; do names all --shard "$i/3" | wc -l; done | xargs)" '4 4 4'
scenario two 'boards: imx8mm, imx8mp' <<<'expect board "$BOARD" mine'
is '--board keeps to one board' "$(names two.scenario --board imx8mm)" 'two (imx8mm)'
printf '[board]\nformat=1\nbase=imx8mp\n' >mine.board
check --board mine.board two.scenario
verdict 'or stands in for them' 'ok two \(mine.board\)'

# Coverage

read_identifier='read -r id </sys/bus/event_source/devices/imx8_ddr0/identifier'
scenario any "$on" <<<"$read_identifier"'; expect_match id "$id" MX8MP'

# hits FILE TEXT: how often the driver's line with that text ran.
hits() {
    sed -n "s/^DA:$(grep -nF -m 1 "$2" "$source" | cut -d: -f1),//p" "$1"
}
source=$(pmulab build source-linux-6.12)/tree/drivers/perf/fsl_imx8_ddr_perf.c
check --coverage any.scenario
like '--coverage sums up the driver' "$status:$out" \
    '^0:.*[1-9][0-9]\.[0-9]% .* drivers/perf/fsl_imx8_ddr_perf.c'
is 'lcov counts what ran and what did not' \
    "$(hits coverage.info 'devtype_data->identifier);'):$(hits coverage.info "Can't provide per-task")" 1:0
is 'a line that only returns an error counts as code' \
    "$(hits coverage.info 'return -EOPNOTSUPP;')" 0
check --coverage=patched.info --patch identifier.patch any.scenario
like 'with --patch it names the changed line that never ran' \
    "$(grep 'never ran' .out)" '^# drivers/perf/fsl_imx8_ddr_perf.c:[0-9]+: [^:]*: panic\("asked to"\);$'
ok '--coverage=FILE' grep -qx end_of_record patched.info
sed 's/^MODULE_LICENSE.*/&\nMODULE_VERSION("2");/' "$source" |
    diff -u --label={a,b}/drivers/perf/fsl_imx8_ddr_perf.c "$source" - >data.patch
check --coverage --patch data.patch any.scenario
like 'a change to data is not said to have run' "$status:$out" \
    '^0:.*fsl_imx8_ddr_perf.c: no changed line can be counted'

scenario thrice "$on" <<<"for _ in 1 2 3; do $read_identifier; done; expect a 1 1"
check --coverage --patch "$top/tests/cli/data/inlined.patch" thrice.scenario
is 'an inlined function has run' "$status:$(sed -n 's/.*never ran: //p' .out)" \
    '0:panic("too many reads");'
patch -s -o inlined.c "$source" "$top/tests/cli/data/inlined.patch"
is 'as often as it was called' "$(source=inlined.c hits coverage.info 'reads < INT_MAX')" 3

# A lone event has no other to be compared with.
scenario lone "$on" <<<'expect_true counts perf stat -a -e imx8_ddr0/read-cycles/ true'
check --coverage lone.scenario
is 'a call that a condition cuts short has not' \
    "$status:$(hits coverage.info 'filters_compatible(event, pmu->events[i])')" 0:0

# repro

try pmulab repro
like 'repro lists the bugs' "$status:$out" '^0:.*imx8-filter-conflict +injected'

# bug KIND NAME: a scenario whose fault or fix is identifier.patch.
bug() {
    scenario "$2" "$on" 'bug: mark' 'source: a test' "$1: identifier.patch" "${@:3}"
    try pmulab repro --patch identifier.patch "$2.scenario"
}
bug fault shown <<<"$read_identifier"'; expect id "$id" i.MX8MP'
like 'repro shows the source and both values' "$status:$out" \
    '^0:.*source: +a test.*wrong: +patched µ=i.MX8MP.*right: +i.MX8MP.*reproduced'
bug fix mended <<<"$read_identifier"'; expect id "$id" "patched µ=i.MX8MP"'
like 'a fix works the other way round' "$status:$out" '^0:.*wrong: +i.MX8MP.*right: +patched'
bug fault warns 'kernel-symptom: WARNING.*identifier_show' \
    <<<"printf warn >/proc/self/comm; $read_identifier; expect a 1 1"
like 'a warning can be the wrong value' "$status:$out" '^0:.*wrong: .*WARNING'
check --patch identifier.patch warns.scenario
like 'and fails a check' "$status:$out" '^1:.*not ok 1.*WARNING'
bug fault harmless <<<'expect a 1 1'
like '1 if the fault changes nothing' "$status:$out" '^1:.*not reproduced'
bug fault hopeless <<<'expect a 1 2'
like '1 if it is never right' "$status:$out" '^1:.*not right without'
try pmulab repro --set pmu.variant=imx9 --patch identifier.patch shown.scenario
like '125 if it cannot run' "$status:$out$err" '^125:.*pmu.variant'
