#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# A patch that adds a PMU, a field or an event passes pmulab review, unless what
# it adds is wrong.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"
# shellcheck source=tests/cli/reviewing.bash
. "$top/tests/cli/reviewing.bash"

prepare imx8mp xeon-skx
xeon=arch/x86/events/intel/uncore_snbep.c

# adds NAME WHAT ARGUMENT...: the review of NAME.patch passes, and has added WHAT.
adds() {
    review --patch "$1.patch" --all "${@:3}"
    like "$1" "$status $out" "^0 No regression.*Added:.*$2"
}

field='s/^PMU_FORMAT_ATTR(axi_id.*/&\nPMU_FORMAT_ATTR(also, "config2:60");/
    s/^\t&format_attr_axi_id.attr,/&\n\t\&format_attr_also.attr,/'
change imx8-field "$imx8" "$field"
change imx9-field "$imx9" "$field"
change hisi-field "$hisi" '/HISI_PCIE_PMU_FORMAT_ATTR(bdf/a\	HISI_PCIE_PMU_FORMAT_ATTR(also, "config2:60"),'
change hisi-event "$hisi" '/HISI_PCIE_PMU_EVENT_ATTR(rx_mwr_latency/a\	HISI_PCIE_PMU_EVENT_ATTR(a_latency, 0x0010),'
change xeon-field "$xeon" '/^DEFINE_UNCORE_FORMAT_ATTR(event,/a DEFINE_UNCORE_FORMAT_ATTR(also, also, "config2:60");
    /^static struct attribute \*skx_uncore_iio_formats_attr/a\	&format_attr_also.attr,'
change xeon-event "$xeon" '/^static struct intel_uncore_type skx_uncore_irp = /{
i static struct uncore_event_desc skx_irp_events[] = {\
\tINTEL_UNCORE_EVENT_DESC(clockticks, "event=0x01"),\
\t{ },\
};
a\	.event_descs = skx_irp_events,
}'
change xeon-pmu "$xeon" '/^static struct intel_uncore_type \*skx_msr_uncores/{
i static struct intel_uncore_type skx_uncore_acme = {\
\t.name = "acme", .num_counters = 2, .num_boxes = 2, .perf_ctr_bits = 48,\
\t.event_ctl = 0xc08, .perf_ctr = 0xc01, .box_ctl = 0xc00, .msr_offset = 0x10,\
\t.event_mask = SNBEP_PMON_RAW_EVENT_MASK, .ops = &ivbep_uncore_msr_ops,\
\t.format_group = &skx_uncore_format_group,\
};
a\	&skx_uncore_acme,
}'

adds imx8-field format/also --board imx8mp --board imx8dxl
adds imx9-field format/also --board imx93 --board imx95
adds hisi-field format/also --board kunpeng
adds hisi-event events/a_latency --board kunpeng
adds xeon-field format/also --board xeon-skx --filter survey/
adds xeon-event events/clockticks --board xeon-skx --filter survey/
adds xeon-pmu uncore_acme_1 --board xeon-skx

# Linux 7's i.MX8 driver has the PMU of the i.MX8DXL's DRAM block, and calls one
# function by a newer name.
newer=$(pmulab build source-linux-7)/tree/$imx8
port() {
    sed "s/devm_clk_bulk_get_all_enabled/devm_clk_bulk_get_all_enable/; $2" "$newer" |
        diff -u --label "a/$imx8" --label "b/$imx8" "$source/$imx8" - >"$1.patch"
}
port imx8-pmu ''
adds imx8-pmu imx8_db0 --board imx8dxl

port imx8-wrong-pmu '/imx8dxl_db_devtype_data = /,/^}/ { /quirks/d }'
review --patch imx8-wrong-pmu.patch --board imx8dxl --filter survey/
like 'a new PMU whose filter is not programmed' "$status $out" '^1 Regression.*imx8_db0'
