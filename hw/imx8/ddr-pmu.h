/*
 * NXP i.MX8 DDR PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A board maps MMIO region 0, connects IRQ 0 (level, active high) and sets
 * "variant" to the name of its SoC.
 */

#ifndef HW_PMULAB_IMX8_DDR_PMU_H
#define HW_PMULAB_IMX8_DDR_PMU_H

#define TYPE_IMX8_DDR_PMU "imx8-ddr-pmu"

#endif
