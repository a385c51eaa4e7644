/*
 * Does a software leader outlive the driver of its former member? Boot with
 * slub_debug=P or KASAN; the fault is an oops or a report as the leader closes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "families/reproducer.h"

#include <errno.h>
#include <fcntl.h>

int main(void)
{
    const char *pmu = setting("PMU", "imx8_ddr0");
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof(attr),
        .config = PERF_COUNT_SW_CPU_CLOCK,
    };
    int leader = (int)syscall(SYS_perf_event_open, &attr, -1,
                              pmu_number(pmu, "cpumask"), -1, 0);

    if (leader < 0) {
        err(UNSURE, "perf_event_open");
    }
    close(open_event(pmu, 0, 0, leader));
    if (syscall(SYS_delete_module, setting("MODULE", "fsl_imx8_ddr_perf"),
                O_NONBLOCK) < 0) {
        if (errno != EWOULDBLOCK) {
            err(UNSURE, "unloading the driver");
        }
        return verdict(0);
    }
    close(leader);
    errx(UNSURE, "the driver was unloaded; see the kernel's log");
}
