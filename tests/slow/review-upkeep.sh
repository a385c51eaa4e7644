#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# A patch that reworks a driver rightly passes pmulab review, although the driver
# then allocates, logs, fails or unloads in another way.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"
# shellcheck source=tests/cli/reviewing.bash
. "$top/tests/cli/reviewing.bash"

prepare imx8mp xeon-skx
xeon=arch/x86/events/intel/uncore.c

# passes NAME BOARD FILE SED-SCRIPT [ARGUMENT...]
passes() {
    change "$1" "$3" "$4"
    review --patch "$1.patch" --board "$2" --all "${@:5}"
    like "$1" "$status $out" '^0 No regression'
}

passes imx8-allocation imx8mp "$imx8" '
s/^\tstruct perf_event \*events\[NUM_COUNTERS\];/\tstruct perf_event **events;/
/^\tpmu->devtype_data = of_device_get_match_data/i\
\tpmu->events = devm_kcalloc(&pdev->dev, NUM_COUNTERS, sizeof(void *), GFP_KERNEL);\
\tif (!pmu->events) {\
\t\tret = -ENOMEM;\
\t\tgoto cpuhp_state_err;\
\t}'

passes imx8-id-checked imx8mp "$imx8" '/^\tnum = ddr_perf_init/a\
\tif (num < 0)\
\t\treturn dev_err_probe(&pdev->dev, num, "no ID\\n");'

passes imx9-attribute imx93 "$imx9" '/^static struct attribute \*ddr_perf_cpumask_attrs/{
i static DEVICE_STRING_ATTR_RO(counters, 0444, "11");
a\	&dev_attr_counters.attr.attr,
}'

passes imx9-greeting imx93 "$imx9" '/^\tret = perf_pmu_register/i\
\tdev_info(&pdev->dev, "registering %s\\n", name);'

passes imx9-one-state imx93 "$imx9" '
/^static int ddr_perf_probe/i static int state;
/^\tret = cpuhp_setup_state_multi/,/^\t}/d
s/pmu->cpuhp_state = ret;/pmu->cpuhp_state = state;/
/cpuhp_remove_multi_state\|^cpuhp_state_err:/d
/^module_platform_driver/c\
static int __init ddr_perf_module_init(void)\
{\
\tint ret;\
\
\tstate = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, DDR_CPUHP_CB_NAME, NULL,\
\t\t\t\t\tddr_perf_offline_cpu);\
\tif (state < 0)\
\t\treturn state;\
\tret = platform_driver_register(&imx_ddr_pmu_driver);\
\tif (ret)\
\t\tcpuhp_remove_multi_state(state);\
\treturn ret;\
}\
module_init(ddr_perf_module_init);\
\
static void __exit ddr_perf_module_exit(void)\
{\
\tplatform_driver_unregister(&imx_ddr_pmu_driver);\
\tcpuhp_remove_multi_state(state);\
}\
module_exit(ddr_perf_module_exit);'

passes imx9-unregister-first imx93 "$imx9" '/^static void ddr_perf_remove/,/^}/{
/perf_pmu_unregister/d
/cpuhp_state_remove_instance/i\	perf_pmu_unregister(&pmu->pmu);
}'

passes hisi-managed kunpeng "$hisi" '
s/pci_ioremap_bar(pdev, 2)/pcim_iomap_table(pdev)[2]/
/^\tiounmap(/d
s/ret = request_irq(irq,/ret = devm_request_irq(\&pdev->dev, irq,/
s/^\tfree_irq(pcie_pmu->irq/\tdevm_free_irq(\&pdev->dev, pcie_pmu->irq/'

passes hisi-dynamic-state kunpeng "$hisi" '
/^#define DRV_NAME/a static int state;
/ret = cpuhp_setup_state_multi/,/^\t}/{
s/ret = cpuhp_setup_state_multi(.*/ret = state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN,/
s/if (ret)/if (ret < 0)/
}
s/CPUHP_AP_PERF_ARM_HISI_PCIE_PMU_ONLINE/state/'

passes hisi-second-name kunpeng "$hisi" '/^static int hisi_pcie_pmu_irq_register/,/^}/{
/^\tint irq, ret;/a\
\tchar *name = devm_kasprintf(&pdev->dev, GFP_KERNEL, DRV_NAME ":%s", pci_name(pdev));\
\
\tif (!name)\
\t\treturn -ENOMEM;
s/IRQF_NO_THREAD, DRV_NAME,/IRQF_NO_THREAD, name,/
}'

passes xeon-allocation xeon-skx "$xeon" '
/^static int __init intel_uncore_init/{
i static void *scratch;
}
/^\t\/\* Install hotplug callbacks/i\
\tscratch = kzalloc(200, GFP_KERNEL);\
\tif (!scratch)\
\t\tpr_warn("uncore: no scratch space\\n");
/^free_discovery:/i\	kfree(scratch);
/^\tcpuhp_remove_state(CPUHP_AP_PERF_X86_UNCORE_ONLINE/a\	kfree(scratch);' --filter survey/

passes xeon-name xeon-skx "$xeon" '/^static int uncore_pmu_register/,/^}/{
/^\tret = perf_pmu_register/{
i\
\tconst char *name = kstrdup(pmu->name, GFP_KERNEL);\
\
\tif (name)\
\t\tpr_debug("registering %s\\n", name);\
\tkfree(name);
}
}' --filter survey/

# The hardware leaves these choices to the driver.

passes imx8-last-counter imx8mp "$imx8" '/^static u32 ddr_perf_alloc_counter/,/^}/ {
    s/for (i = 1;[^)]*)/for (i = NUM_COUNTERS - 1; i > 0; i--)/
}'
passes hisi-last-counter kunpeng "$hisi" '/if (first_idle == -EAGAIN)/d'
passes hisi-start-value kunpeng "$hisi" '/define HISI_PCIE_INIT_VAL/s/63/62/'
passes xeon-polling xeon-icx "$xeon" 's/= UNCORE_PMU_HRTIMER_INTERVAL/& \/ 2/'

# Names and messages are nobody's interface.

# renamed FILE: a sed script that gives each static function there a new name.
renamed() {
    tr '\n' ' ' <"$source/$1" |
        grep -oP '\bstatic\s[\w\s*]*?\b\K[a-z]\w+(?=\([^;{]*\)\s*\{)' | sort -u |
        grep -v '_show$\|_store$' | awk '{ printf "s/\\b%s\\b/f%d/g\n", $1, NR }'
}
reworded='/\b\(pr\|dev\|pci\)_\(info\|warn\|err\)[a-z_]*(/ s/"[A-Za-z ]\{6,\}/"Mind /
    s/^#define DDR_CPUHP_CB_NAME.*/#define DDR_CPUHP_CB_NAME "counters"/
    s/IRQF_NO_THREAD, DRV_NAME/IRQF_NO_THREAD, "counters"/
    s/"perf.x86.intel.uncore:online"/"counters"/'

for file in "$imx8" "$imx9" "$hisi" "$xeon" "${xeon%.c}"_{snbep,discovery}.c; do
    change part "$file" "$(renamed "$file")" && cat part.patch >>names.patch
    change part "$file" "$reworded" && cat part.patch >>words.patch
done
review --patch names.patch --same --all
like 'every function has another name' "$status $out" '^0 No regression'
review --patch names.patch --same --thorough --board={imx8mp,imx93,kunpeng} \
    --filter 'lockdep|survey/interface'
like "so has each that lockdep warns of" "$status $out" '^0 No regression'
review --patch words.patch --all
like 'messages, interrupts and hotplug states have other words' "$status $out" '^0 No regression: [0-9]+ different'

# Linux 6.12 takes the i.MX94 for a 93, whose events share one filter.
review --patch "$top/families/imx9/bugs/imx9-filter-conflict/fix.patch"
like 'a fix passes although a part that the driver mistakes loses by it' \
    "$status $out" '^0 No regression: [0-9]+ fixed'
review --patch "$top/families/imx9/bugs/imx9-filter-conflict/fix.patch" --board imx94
like 'unless that part is asked for' "$status $out" '^1 Regression'
