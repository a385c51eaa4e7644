/*
 * The i.MX8 DDR PMU's registers while Linux's driver and perf use them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/units.h"
#include "../lib/guest.h"
#include "pmu.h"

#define READ_12 "imx8_ddr0/axid-read,axi_id=0x12,name=first/"
#define WRITE_12 "imx8_ddr0/axid-write,axi_id=0x12,name=second/"
#define WRITE_34 "imx8_ddr0/axid-write,axi_id=0x34,name=second/"

/* Only to end a test whose driver never multiplexes. */
#define MAX_POLLS 100000

static Guest *guest;

static uint32_t reg(unsigned offset)
{
    return pmu_read(guest->qts, offset);
}

static void send_traffic(void)
{
    traffic_start(guest->qts, "read 1MiB --axi-id 0x12");
    traffic_start(guest->qts, "write 2MiB --axi-id 0x12");
    traffic_start(guest->qts, "write 4MiB --axi-id 0x34");
    guest_wait_for_traffic(guest);
}

static void test_equal_filters(void)
{
    g_autofree char *output = NULL;

    guest_perf_begin(guest, "-e '{" READ_12 "," WRITE_12 "}'");
    g_assert_cmphex(reg(DPCR1), ==, ONLY_ID(0x12));
    g_assert_cmphex(reg(CNTL(1)), ==, CSV(AXID_READ) | EN | CLEAR);
    g_assert_cmphex(reg(CNTL(2)), ==, CSV(AXID_WRITE) | EN | CLEAR);
    send_traffic();
    output = guest_perf_end(guest);
    guest_perf_assert(output, "first", MiB);
    guest_perf_assert(output, "second", 2 * MiB);
    g_assert_cmphex((reg(CNTL(1)) | reg(CNTL(2))) & EN, ==, 0);
}

static void test_conflicting_group(void)
{
    g_autofree char *output = NULL;

    guest_perf_begin(guest, "-e '{" READ_12 "," WRITE_34 "}'");
    g_assert_cmphex(reg(DPCR1), ==, ONLY_ID(0x12));
    g_assert_cmphex(reg(CNTL(2)) & EN, ==, 0);
    send_traffic();
    output = guest_perf_end(guest);
    g_assert_true(guest_perf_count(output, "second").missing);
}

static void test_multiplexing(void)
{
    g_autofree char *output = NULL;
    uint32_t previous = 0;
    int turns = 0;

    guest_perf_begin(guest, "-e " READ_12 " -e " WRITE_34);
    traffic_start(guest->qts, "read 1TiB --axi-id 0x12 --over 60min");
    traffic_start(guest->qts, "write 1TiB --axi-id 0x34 --over 60min");
    for (int polls = 0; turns < 20; polls++) {
        uint32_t filter = reg(DPCR1);

        g_assert_cmpint(polls, <, MAX_POLLS);
        g_assert_true(filter == ONLY_ID(0x12) || filter == ONLY_ID(0x34));
        g_assert_cmphex(reg(CNTL(2)) & EN, ==, 0);
        turns += filter != previous;
        previous = filter;
        g_usleep(1000);
    }
    output = guest_perf_end(guest);

    for (int i = 0; i < 2; i++) {
        PerfCount count = guest_perf_count(output, i ? "second" : "first");

        g_assert_cmpuint(count.value, >, 0);
        g_assert_cmpfloat(count.percent_running, <, 100);
    }
}

int main(int argc, char **argv)
{
    int status;

    g_test_init(&argc, &argv, NULL);
    /* On a busy host, the driver can take seconds to answer an overflow. */
    guest = guest_boot("imx8mp --set traffic.hold-ms=300000");
    qtest_add_func("imx8/driver/equal-filters", test_equal_filters);
    qtest_add_func("imx8/driver/conflicting-group", test_conflicting_group);
    /* Last, since it leaves its traffic running. */
    qtest_add_func("imx8/driver/multiplexing", test_multiplexing);
    status = g_test_run();
    guest_quit(guest);
    return status;
}
