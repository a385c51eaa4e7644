/*
 * The HiSilicon PCIe PMU's registers while Linux's driver and perf use them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../lib/guest.h"
#include "machine.h"

#define EVENT(terms) "hisi_pcie0_core0/" terms "/"
#define INITIAL BIT_ULL(63)

static Guest *guest;
/* Where Linux has put the registers of hisi_pcie0_core0. */
static uint64_t base;

static uint64_t reg64(unsigned offset)
{
    return qtest_readq(guest->qts, base + offset);
}

static uint32_t reg32(unsigned offset)
{
    return qtest_readl(guest->qts, base + offset);
}

static void test_pair(void)
{
    g_autofree char *args =
        g_strdup_printf("-e '{%s,%s}'", EVENT("rx_mrd_latency,port=1,name=sum"),
                        EVENT("rx_mrd_cnt,port=1,name=packets"));
    g_autofree char *output = NULL;

    guest_perf_begin(guest, args);
    assert_equal(reg64(EVENT_CTRL(0)),
                 RX_MRD_LATENCY | PORTS(1) | PAYLOAD | HEADERS | ENABLE);
    assert_equal(reg64(EVENT_CTRL(1)) & ENABLE, 0);
    assert_equal(reg32(INT_MASK(0)), 0);

    traffic_start(guest->qts, "read 1MiB --packet 256 --latency 100");
    guest_wait_for_traffic(guest);
    assert_equal(reg64(CNT(0)), INITIAL + 409600);
    assert_equal(reg64(EXT_CNT(0)), INITIAL + 4096);

    output = guest_perf_end(guest);
    guest_perf_assert(output, "sum", 409600);
    guest_perf_assert(output, "packets", 4096);
    assert_equal(reg64(EVENT_CTRL(0)) & ENABLE, 0);
    assert_equal(reg32(INT_MASK(0)), 1);
}

static void test_filters(void)
{
    g_autofree char *output = NULL;

    guest_perf_begin(guest, "-e " EVENT("rx_mwr_flux,bdf=0x200,len_mode=1,"
                                        "thr_len=5,thr_mode=1,trig_len=4,"
                                        "name=flux"));
    assert_equal(reg64(EVENT_CTRL(0)), RX_MWR_FLUX | ENDPOINT(0x200) | PAYLOAD |
                                           BELOW(5) | ONCE_ABOVE(4) | ENABLE);

    /* Too short to trigger; triggers, but too long to count; counts. */
    for (int i = 0; i < 3; i++) {
        traffic_start(guest->qts, "write 1MiB --device 02:00.0 --packet %d",
                      i == 1 ? 128 : 64);
        guest_wait_for_traffic(guest);
    }
    output = guest_perf_end(guest);
    guest_perf_assert(output, "flux", MiB / 4);
}

/* No traffic could take EXT_CNT to the top, so the test moves it there. */
static void test_ext_overflow(void)
{
    g_autofree char *output = NULL;

    guest_perf_begin(guest, "-e " EVENT("rx_mrd_cnt,port=1,name=packets"));
    qtest_writeq(guest->qts, base + EXT_CNT(0), -4096);
    traffic_start(guest->qts, "read 1MiB --packet 256");
    guest_wait_for_traffic(guest);
    for (int polls = 0; reg64(EXT_CNT(0)) != INITIAL; polls++) {
        g_assert_cmpint(polls, <, 60000);
        g_usleep(1000);
    }
    assert_equal(reg32(INT_STAT(0)), 0);

    output = guest_perf_end(guest);
    guest_perf_assert(output, "packets", INITIAL);
}

int main(int argc, char **argv)
{
    g_autofree char *bar = NULL;
    int result;

    g_test_init(&argc, &argv, NULL);
    qtest_add_func("hisi/driver/pair", test_pair);
    qtest_add_func("hisi/driver/filters", test_filters);
    qtest_add_func("hisi/driver/ext-overflow", test_ext_overflow);

    guest = guest_boot("kunpeng");
    bar = guest_run(guest,
                    "sed -n 3p /sys/bus/pci/devices/0000:00:02.0/resource");
    base = g_ascii_strtoull(bar, NULL, 16);
    g_assert_cmphex(base, !=, 0);
    result = g_test_run();
    guest_quit(guest);
    return result;
}
