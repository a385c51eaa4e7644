#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# pmulab review, for changes that need a perf or a kernel of their own.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"
# shellcheck source=tests/cli/reviewing.bash
. "$top/tests/cli/reviewing.bash"

prepare imx8mp xeon-skx
stat=tools/perf/util/stat.c

change sum "$stat" 's/ps_aggr->counts.val += count->val/ps_aggr->counts.val = count->val/'
change idle "$stat" '/^\tif (skip)$/i\
\tif (cpu_map_idx == 4242)\
\t\treturn -EDOM;'
change shift "$stat" '/^\tif (skip)$/i\
\t{ volatile u64 bits = 64; bits = count->val << bits; }'
change core kernel/events/core.c \
    's/return local64_read(&event->count) + atomic64_read(&event->child_count)/& + 4096/'
change storm drivers/perf/fsl_imx8_ddr_perf.c \
    '/Below enable flow is harmless/,+2 { /writel(0, /d }'
change irp arch/x86/events/intel/uncore_snbep.c '/define SKX_IRP0_MSR_PMON_CTR0/s/0xa59/0xa5a/'
change attrs arch/x86/events/intel/uncore_snbep.c '/^clear_attrs:/,+1 s/kfree(attrs)//'
change boxes arch/x86/events/intel/uncore.c '/^cleanup:/,/^}/ s/kfree(box)//'
change timer arch/x86/events/intel/uncore.c 's/box->n_active++ == 0/box->n_active++ == 1/'
change crowd arch/x86/events/intel/uncore.c 's/^\t\tif (n >= max_count)/\t\tif (0)/'
change lone arch/x86/events/intel/uncore.c \
    '/^void uncore_get_alias_name/,/^}/ s/"uncore_type_%u", type->type_id/"uncore_type_%x", type->type_id/'
change pair arch/x86/events/intel/uncore_snbep.c \
    '/skx_uncore_iio_constraints\[\]/,/^}/ s/(0x95, 0xc)/(0x95, 0x3)/'
change fixed arch/x86/events/intel/uncore.c 's/^\tif (box->pmu->type->fixed_ctl)/\tif (0)/'

review --patch fixed.patch --board xeon-spr --filter survey/interface
like 'a full group with no room for the fixed counter' "$status $out" \
    '^1 Regression.*event=0xff'
review --patch lone.patch --thorough --filter 'survey/interface \(xeon-spr'
is 'a name that only an irregular board has' \
    "$status $(found '{x["board"] for x in r["experiments"] if x["result"] == "broken"}')" \
    "1 {'xeon-spr-odd'}"
review --patch pair.patch --board xeon-skx --filter survey/interface
like 'an event that counts nothing here, on the wrong two counters' "$status $out" \
    '^1 Regression.*event=0x95 in the largest group'
review --patch timer.patch --board xeon-skx --filter survey/registers
like 'a lone event that wraps unseen' "$status $out" '^1 Regression.*with one event'
review --patch crowd.patch --board xeon-skx --filter survey/interface
like 'a group that overruns once its members are enabled' "$status $out" '^1 Regression'
review --patch "$top/tests/slow/harmless/xeon-slower.patch" --board xeon-spr --same \
    --filter 'survey/(interface|probe)' --timeout 600
like "a load that hangs the old driver too leaves a verdict" "$status $out" \
    '^0 No regression.*the rest of survey/probe .*a load hangs'
review --patch "$top/families/xeon/bugs/uncore-failed-allocation/fix.patch" --board xeon-spr \
    --filter survey/probe
like "what lies beyond that hang is not its fix's fault" "$status $out" \
    '^0 No regression: [0-9]+ fixed'
review --patch "$top/tests/slow/harmless/xeon-larger-box.patch" --board xeon-icx --same \
    --filter survey/probe
like "the heap's layout changes nothing in the old driver's faults" "$status $out" '^0 No regression'
review --patch "$top/tests/slow/harmless/xeon-larger-box.patch" --board xeon-spr --same \
    --thorough --filter survey/interface/debug
like "a slow kernel changes no clock's rate" "$status $out" '^0 No regression'
review --patch attrs.patch --board xeon-skx --filter survey/probe
like "the old driver's crashes hide no new leak" "$status $out" '^1 Regression.*: leak'
review --patch boxes.patch --board xeon-skx --filter survey/probe
like 'a leak when a hotplug thread cannot allocate' "$status $out" \
    '^1 Regression.*failed loads: leak'

review --patch irp.patch --board xeon-skx --same --filter survey/registers
like 'a wrong MSR of a PMU that is not modelled is a difference' "$status $out" \
    '^1 Changed.*-unknown_msr_read cpu0 0xa59.*[+]unknown_msr_read cpu0 0xa5a'

review --patch sum.patch --board xeon-skx
like 'a perf that drops a socket from its sum is a regression' "$status $out" \
    '^1 Regression.*survey/perf-'

review --patch idle.patch --board xeon-skx --same
like 'a branch of perf never taken is the same' "$status $out" '^0 No regression'
is 'and its line never ran' "$(found '[x["text"] for x in r["never_ran"]]')" \
    "['return -EDOM;']"
like 'the sanitizers are left out' "$out" 'for --thorough: perf with sanitizers'

review --patch shift.patch --board xeon-skx --thorough
like 'undefined behaviour in perf is a regression' "$status $out" \
    '^1 Regression.*stat.c.*shift exponent'
is 'which only the sanitizers see' "$(found '{place["name"].split("/")[0]
    for x in r["regressions"] for place in x["where"]}')" "{'sanitizers'}"

review --patch core.patch --board imx8mp --fail-fast
like "a wrong count from the kernel's core is a regression" "$status $out" \
    '^1 Regression'

review --patch storm.patch --board imx8mp
like 'a hang is a regression, and shows where' "$status $out$(<review.json)" \
    '^1 Regression.*ddr_perf_irq_handler'
