#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# pmulab review: its verdicts and reports, for changes to one driver.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/lib.sh"
# shellcheck source=tests/cli/reviewing.bash
. "$top/tests/cli/reviewing.bash"

prepare imx8mp
driver=drivers/perf/fsl_imx8_ddr_perf.c
one=(--board imx8qxp)

change swap "$driver" 's/(precharge, 0x31)/(precharge, 0x32)/
    s/(activate, 0x32)/(activate, 0x31)/
    s/^MODULE_LICENSE/MODULE_DESCRIPTION("<script>alert(1)<\/script>");\n&/'
change idle "$driver" '/^static int ddr_perf_event_add/,/^}/ s/^\tint cfg2 = .*/&\
\
\tif (event->cpu == 4242)\
\t\treturn -EDOM;/'
change event "$driver" \
    '/(raw-hazard, 0x39)/a\	IMX8_DDR_PMU_EVENT_ATTR(more-reads, 0x35),'
change field "$driver" 's/^PMU_FORMAT_ATTR(axi_id.*/&\nPMU_FORMAT_ATTR(also, "config2:60");/
    s/^\t&format_attr_axi_id.attr,/&\n\t\&format_attr_also.attr,/'
change knob "$driver" '/^static int ddr_perf_probe/,/^}/ s/^\tbase = /\tif (off)\
\t\treturn -ENODEV;\n&/
    s/^static DEFINE_IDA.*/&\nstatic bool off;\nmodule_param(off, bool, 0444);/'
change absent "$driver" 's/^\tif (IS_ERR(base))/\tif (!IS_ERR(base))/
    s/return PTR_ERR(base)/return -ENODEV/'
change second "$driver" '/^cpuhp_instance_err:/a\	if (num == 1)\
\t\tplatform_set_drvdata(pdev, kzalloc(8, GFP_KERNEL));'
change overrun "$driver" '/^\tpmu = devm_kzalloc/i\
\tname = kstrdup(pdev->name, GFP_KERNEL);\
\tname[strlen(name) + 1] = 0;\
\tkfree(name);'
change tables arch/x86/events/intel/uncore_snbep.c \
    '/define HSWEP_S0_MSR_PMON_CTL0/s/0x721/0x722/
    /^static struct intel_uncore_type hswep_uncore_ha /,/^}/ { /num_counters/d }
    /define SKX_IIO_MSR_OFFSET/s/0x20/32/'
change double "$driver" 's/local64_add(new_raw_count/& * 2/'
change minus "$driver" 's/if (irq < 0)/if (irq < -1)/'
change syntax "$driver" 's/^MODULE_LICENSE/oops &/'
change prose Documentation/admin-guide/perf/imx-ddr.rst '1a More words.'
change unbuilt drivers/perf/arm-cmn.c '1a /* More words. */'

refuses 'no change' 'review needs a change' review
refuses 'two kinds of change' 'cannot be used with' \
    review --base HEAD --patch swap.patch
refuses 'a report over the patch' 'swap.patch' \
    review --patch swap.patch --html swap.patch

review --base HEAD
like '--base needs a tree' "$status $err" '^125 .*--kernel'
review --patch swap.patch --board imx8qxp --board kunpneg
like 'a mistyped board' "$status $err" '^125 .*kunpneg'
review --patch swap.patch --board xeon-skx --junit review.xml
like 'a board out of reach gives no verdict' "$status $err" "^125 .*$driver"
is 'the JSON says so' "$(found 'r["verdict"], r["status"]')" 'no verdict 125'
ok 'and so does JUnit' grep -q '<error' review.xml
review --patch syntax.patch "${one[@]}"
like 'code that does not compile gives none' "$status $err" '^125 .*oops'
review --patch unbuilt.patch "${one[@]}"
like 'nor does code that no board builds' "$status $err" '^125 .*arm-cmn.c'
review --patch prose.patch
is 'prose needs no guest' "$status $(found 'r["experiments"]')" '0 []'

review --patch idle.patch "${one[@]}" --same
like 'a branch never taken is the same' "$status $out" '^0 No regression'
is 'and its line never ran' "$(found '[x["text"] for x in r["never_ran"]]')" \
    "['return -EDOM;']"
like 'it says what it left out' "$out" 'for --thorough: the debug kernel'
whole=$(found 'sorted(x["name"] for x in r["experiments"])')

review --patch swap.patch "${one[@]}" --junit review.xml --html review.html
like 'two swapped codes are a regression' "$status $out" \
    '^1 Regression.*events/activate.*before: [^:]*0x32.*after: [^:]*0x31'
ok 'which fits a screen' test "$(wc -l <<<"$out")" -le 50
is 'the old side comes from the cache' \
    "$(found '{x["cached"] for x in r["experiments"]
        if x["name"].startswith("survey/")}')" '{True}'
is 'JUnit fails what the JSON calls broken' "$(python3 -c "
from xml.etree.ElementTree import parse
print([case.get('name') for case in parse('review.xml').iter('testcase')
       if case.find('failure') is not None])")" \
    "$(found '[x["name"] for x in r["experiments"] if x["result"] == "broken"]')"
like 'the page has the values' "$(<review.html)" 'event=0x32.*event=0x31'
is "and the patch's text stays text" \
    "$(grep -c '<script>alert' review.html)" 0
try bash -c "$(sed -n 's/^The first again: //p' <<<"$out")"
is 'the command for the first failure can be pasted' "$out" \
    $'interface\tsysfs imx8_ddr0/events/activate\t0444 "event=0x31\\n"'

review --patch event.patch "${one[@]}"
like 'a new event is no regression' "$status $out" '^0 .*Added:.*more-reads'
like 'and is counted' \
    "$(found '[x["what"] for x in r["additions"] if x["kind"] == "count"]')" \
    more-reads
review --patch event.patch "${one[@]}" --same --fail-fast --jobs 1
like 'but it is not the same' "$status $out" '^1 Changed'
is '--fail-fast stops there' \
    "$(found 'sum(x["result"] != "not run" for x in r["experiments"])')" 1

review --patch field.patch "${one[@]}" --filter survey/
like 'nor is a new field a regression, though it alters what the survey chooses' \
    "$status $(found '[x["what"] for x in r["additions"]]')" '^0 .*open imx8_ddr0/also=0x1'

review --patch knob.patch "${one[@]}" --filter 'survey/(interface|registers)'
like 'a new parameter is tried both ways' \
    "$status $(found '[(x["what"], x["after"]) for x in r["differences"] if "after" in x]')" \
    "^0 .*off=0: PMUs', 'imx8_ddr0'.*off=1: PMUs', 'no PMU'"
is 'and its line counts as run, though the first experiment missed it' \
    "$(found 'r["never_ran"]')" '[]'

review --patch absent.patch "${one[@]}" --fail-fast
like 'a driver that never probes is a regression' "$status $out" '^1 Regression'

review --patch second.patch --board imx8qm --filter survey/probe
like "a leak when only the second PMU's registration fails" "$status $out" \
    '^1 Regression.*fails once: leak'
review --patch minus.patch "${one[@]}" --filter survey/probe --same
like 'an error of -1 that is taken for success' "$status $out" \
    '^1 .*finding the interrupt fails'

review --patch double.patch --board imx8mp --filter imx8-endless-irq
is "an open bug's own failures are not blamed on a patch that adds others" \
    "$status $(found '[x["what"].split()[1:3] for x in r["regressions"]]')" \
    "1 [['a', 'count'], ['a', 'count']]"

review --patch overrun.patch "${one[@]}" --filter survey/hotplug
like 'one byte past an object needs no debug kernel' "$status $out" \
    '^1 Regression.*BUG kmalloc'
is 'and is one kind of report, though the first taints the kernel' \
    "$(found 'sum("BUG kmalloc" in x["what"] for x in r["regressions"])')" 1

review --patch tables.patch --board xeon-skx --filter survey/perf-iostat
is "another CPU's tables never ran, unlike this one's" \
    "$status $(found '[x["text"].split()[1] for x in r["never_ran"]]')" \
    "0 ['HSWEP_S0_MSR_PMON_CTL0', 'was']"

review --patch idle.patch "${one[@]}" --same --filter '^survey/hotplug \('
is '--filter keeps to what matches' \
    "$status $(found '[x["name"] for x in r["experiments"]]')" \
    "0 ['survey/hotplug']"
like 'and says so' "$out" 'for --filter: [0-9]+ of [0-9]+ experiments'
review --patch idle.patch "${one[@]}" --filter acme
like 'a filter that leaves nothing gives no verdict' "$status $err" \
    '^125 .*--filter: none of'

names=()
for shard in 1 2 3; do
    review --patch idle.patch "${one[@]}" --same --shard "$shard/3"
    is "shard $shard passes" "$status" 0
    names+=("$(found '[x["name"] for x in r["experiments"]]')")
done
is 'the shards share out the whole' \
    "$(found "sorted(${names[0]} + ${names[1]} + ${names[2]})")" "$whole"

for pair in imx93:registers imx94:registers xeon-gnr:suspend; do
    try pmulab run "${pair%:*}" --deterministic -- survey run "${pair#*:}"
    is "no known bug ends the survey early: $pair" "$status ${out##*$'\n'}" '0 end'
done

# A check that is wrong for no fault of the driver would call a wrong patch a fix.
for board in xeon-skx xeon-icx xeon-spr; do
    try pmulab run $board --deterministic -- survey run interface
    is "the survey has nothing against the interface of $board" \
        "$status $(grep 'wrong:' <<<"$out")" '0 '
done
like "it counts with the memory controller's fixed counter" "$out" \
    'copies: after 4, add uncore_imc_./event=0xff/.ok'
try pmulab run imx93 --deterministic -- survey run registers
is 'it knows that two CPUs share a counter' \
    "$(grep 'on every CPU' <<<"$out" | grep '^check' | cut -f3 | xargs)" 'ok ok'

# The IRP's first control register, with the enable bit.
try pmulab run xeon-skx --trace -- perf stat -C 0 -e uncore_irp_0/event=1/ -- true
like 'the trace has the MSRs of a PMU that is not modelled' "$err" \
    'unknown_msr_write cpu0 0xa5b 0x400001'
