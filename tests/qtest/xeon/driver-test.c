/*
 * The registers of xeon-iio while Linux's driver and perf use them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The board is xeon-skx, where CPU n is the only one of socket n.
 */

#include "qemu/osdep.h"
#include "../../libqtest-msr.h"
#include "../lib/guest.h"
#include "qemu/bitops.h"
#include "qemu/units.h"

/* Stack 1 */
#define BOX_CTL 0xa60
#define CTR(i) (0xa61 + (i))
#define CTL(i) (0xa68 + (i))
#define ENABLE BIT_ULL(22)

#define DEVICE_WRITES \
    "uncore_iio_1/event=0x83,umask=1,ch_mask=1,fc_mask=7,name=in/"
#define CPU_WRITES \
    "uncore_iio_1/event=0xc0,umask=1,ch_mask=2,fc_mask=7,name=out/"

static Guest *guest;

static uint64_t rdmsr(int cpu, uint32_t index)
{
    uint64_t value;

    g_assert_true(qtest_rdmsr(guest->qts, cpu, index, &value));
    return value;
}

/* The events are given in the order that a naive placement would get wrong. */
static void test_programming(void)
{
    g_autofree char *output = NULL;

    guest_perf_begin(guest, "-e '{" CPU_WRITES "," DEVICE_WRITES "}'");
    for (int cpu = 0; cpu < 2; cpu++) {
        g_assert_cmphex(rdmsr(cpu, BOX_CTL), ==, 0);
        g_assert_cmphex(rdmsr(cpu, CTL(0)), ==, 0x701000000183 | ENABLE);
        g_assert_cmphex(rdmsr(cpu, CTL(2)), ==, 0x7020000001c0 | ENABLE);
    }

    traffic_start(guest->qts, "write 1MiB --device 18:00.0");
    traffic_start(guest->qts, "write 2MiB --device 86:00.0");
    traffic_start(guest->qts, "write 4KiB --device 19:00.0 --mmio");
    guest_wait_for_traffic(guest);
    g_assert_cmpuint(rdmsr(0, CTR(0)), ==, 1 * MiB / 4);
    g_assert_cmpuint(rdmsr(1, CTR(0)), ==, 2 * MiB / 4);

    output = guest_perf_end(guest);
    guest_perf_assert(output, "in", 3 * MiB / 4);
    guest_perf_assert(output, "out", 4 * KiB / 4);
    g_assert_cmphex((rdmsr(0, CTL(0)) | rdmsr(1, CTL(2))) & ENABLE, ==, 0);
}

static void test_wrap(void)
{
    g_autofree char *output = NULL;

    g_assert_true(qtest_wrmsr(guest->qts, 1, CTR(0), BIT_ULL(48) - 1000));
    guest_perf_begin(guest, "-e " DEVICE_WRITES);
    traffic_start(guest->qts, "write 1MiB --device 86:00.0");
    guest_wait_for_traffic(guest);
    output = guest_perf_end(guest);
    g_assert_cmpuint(rdmsr(1, CTR(0)), ==, MiB / 4 - 1000);
    guest_perf_assert(output, "in", MiB / 4);
}

int main(int argc, char **argv)
{
    int status;

    g_test_init(&argc, &argv, NULL);
    qtest_add_func("/xeon-iio/driver/programming", test_programming);
    qtest_add_func("/xeon-iio/driver/wrap", test_wrap);

    guest = guest_boot("xeon-skx");
    status = g_test_run();
    guest_quit(guest);
    return status;
}
