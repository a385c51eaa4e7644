/*
 * What xeon-iio has from Emerald Rapids on, with no guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "standard-headers/linux/pci_regs.h"
#include "machine.h"

/* Stack 3 has root bus 26, and a port that is its part 5. */
#define MACHINE                                                              \
    "-machine q35 -m 16M -smp sockets=2 "                                    \
    "-device traffic-generator,link=pcie,check-device=off -device xeon-iio," \
    "variant=%s -device pcie-root-port,bus=socket0-iio3,addr=2,port=5"
#define ON_PORT " --device 27:00.0"
#define PART BIT(5)

#define GLOBAL_CTL 0x2ff0
#define BOX(stack) (0x2900 + 0x10 * (stack))
#define CTL(i) (BOX(3) + 2 + (i))
#define CTR(i) (BOX(3) + 8 + (i))
#define IOCLK(stack) (0x290e + 0x10 * (stack))
#define BW_IN(stack, part) (0x360e + 0x80 * (stack) + 0x10 * (part))
#define BW_OUT(stack, part) (0x2e0e + 0x80 * (stack) + 0x10 * (part))
#define TABLE 0xd0000000

static void start_machine(const char *variant)
{
    /* For control(), whose fields have not moved since then. */
    gen = &generations[SPR];
    qts = bench_start(MACHINE, variant);
    enable_ecam();
    qtest_writel(qts, config(0x26, 2, PCI_PRIMARY_BUS), 0x272726);
}

static void select_event(int i, uint8_t event, uint8_t umask)
{
    wrmsr(0, CTR(i), 0);
    wrmsr(0, CTL(i), control(event, umask, PART, ALL_CREDITS));
}

static void run_four_directions(void)
{
    traffic_run(qts, "read 1KiB" ON_PORT);
    traffic_run(qts, "write 2KiB" ON_PORT);
    traffic_run(qts, "read 4KiB --mmio --packet 8" ON_PORT);
    traffic_run(qts, "write 8KiB --mmio --packet 16" ON_PORT);
}

static void test_counters(const void *variant)
{
    uint64_t value;

    start_machine(variant);
    qtest_clock_step(qts, MS);
    g_assert_cmpuint(rdmsr(0, IOCLK(15)), ==, MS);

    select_event(0, DATA_OF_CPU, MEM_WRITE);
    select_event(1, DATA_OF_CPU, COMPLETION);
    select_event(2, DATA_BY_CPU, MEM_READ);
    select_event(3, TXN_BY_CPU, MEM_WRITE);
    run_four_directions();
    g_assert_cmpuint(rdmsr(0, CTR(0)), ==, 512);
    g_assert_cmpuint(rdmsr(0, CTR(1)), ==, 0);
    g_assert_cmpuint(rdmsr(0, CTR(2)), ==, 1024);
    g_assert_cmpuint(rdmsr(0, CTR(3)), ==, 512);

    /* The parts are 16 apart, with others' registers between them. */
    g_assert_cmpuint(rdmsr(0, BW_IN(3, 5)), ==, (2 + 4) * KiB / 32);
    g_assert_cmpuint(rdmsr(0, BW_OUT(3, 5)), ==, (1 + 8) * KiB / 32);
    g_assert_cmpuint(rdmsr(0, BW_IN(3, 4)), ==, 0);
    g_assert_cmpuint(rdmsr(1, BW_IN(3, 5)), ==, 0);
    g_assert_false(qtest_rdmsr(qts, 0, BW_IN(3, 0) + 5, &value));
    stop_machine();
}

static void check_requests(const char *variant, bool anywhere)
{
    start_machine(variant);
    select_event(0, TXN_BY_CPU, MEM_WRITE);
    select_event(2, TXN_OF_CPU, MEM_WRITE);
    select_event(3, DATA_BY_CPU, MEM_READ);
    run_four_directions();
    g_assert_cmpuint(rdmsr(0, CTR(0)), ==, anywhere ? 512 : 0);
    g_assert_cmpuint(rdmsr(0, CTR(2)), ==, anywhere ? 32 : 0);
    g_assert_cmpuint(rdmsr(0, CTR(3)), ==, anywhere ? 256 : 1024);
    stop_machine();
}

static void test_choices(void)
{
    check_requests("gnr", false);
    check_requests("gnr,requests-anywhere=on,c0-completions=on", true);
}

static void test_global_freeze(void)
{
    g_autofree char *args = g_strdup_printf(MACHINE, "gnr");

    start_machine("gnr");
    select_event(0, DATA_OF_CPU, MEM_WRITE);
    select_event(1, CLOCKTICKS, 0);
    /* The other socket's has no effect here. */
    wrmsr(1, GLOBAL_CTL, 1);
    qtest_clock_step(qts, MS);
    wrmsr(0, GLOBAL_CTL, 1);
    qts = bench_save_restore(qts, args);
    traffic_run(qts, "write 2KiB" ON_PORT);
    g_assert_cmpuint(rdmsr(0, GLOBAL_CTL), ==, 1);
    g_assert_cmpuint(rdmsr(0, CTR(0)), ==, 0);
    g_assert_cmpuint(rdmsr(0, BW_IN(3, 5)), ==, 2 * KiB / 32);

    wrmsr(0, GLOBAL_CTL, 0);
    g_assert_cmpuint(rdmsr(0, CTR(1)), ==, MS);
    traffic_run(qts, "write 2KiB" ON_PORT);
    g_assert_cmpuint(rdmsr(0, CTR(0)), ==, 512);
    stop_machine();
}

static void map_table(int bus, uint32_t table)
{
    qtest_writel(qts, config(bus, DISCOVERY_SLOT, PCI_BASE_ADDRESS_0), table);
    qtest_writew(qts, config(bus, DISCOVERY_SLOT, PCI_COMMAND),
                 PCI_COMMAND_MEMORY);
}

/* A bit for each stack in the table of the function on @bus. */
static unsigned listed_stacks(int bus, uint32_t table, uint32_t first_box)
{
    unsigned units, stacks = 0;

    map_table(bus, table);
    g_assert_cmphex(qtest_readq(qts, table + 8), ==, GLOBAL_CTL);
    units = extract64(qtest_readq(qts, table), 16, 10);
    for (uint64_t entry = table + 32; units--; entry += 32) {
        unsigned id = qtest_readw(qts, entry + 18);

        if (qtest_readq(qts, entry)) {
            g_assert_cmphex(qtest_readq(qts, entry + 8), ==,
                            first_box + 16 * id);
            stacks |= BIT(id);
        }
    }
    return stacks;
}

static void test_discovery(void)
{
    start_machine("gnr,socket1-buses=80:-:-:a6:-:-:-:-:-:-:-:-:-:-:-:f0");
    g_assert_cmphex(listed_stacks(0x59, TABLE, BOX(0)), ==, 0x083d);
    g_assert_cmphex(listed_stacks(0xf0, TABLE + 4 * KiB, BOX(0)), ==, 0x8009);
    stop_machine();

    start_machine("emr");
    g_assert_cmphex(listed_stacks(0x59, TABLE, 0x3000), ==, 0xf);
    stop_machine();
}

static void test_irregular_table(void)
{
    const unsigned step = 5 * 8;
    uint64_t last;

    start_machine("gnr,socket0-table-device-id=0x09a1,"
                  "socket0-table-telemetry=on,socket0-table-stride=5,"
                  "socket0-table-extra='1:2:3; 0xa:B:ffffffffffffffff;'");

    g_assert_cmphex(
        qtest_readw(qts, config(0x59, DISCOVERY_SLOT, PCI_DEVICE_ID)), ==,
        0x09a1);

    /* Telemetry has BAR 1, of 4 KiB, and its capability leads to the table's.
     */
    qtest_writel(qts, config(0x59, DISCOVERY_SLOT, PCI_BASE_ADDRESS_1),
                 UINT32_MAX);
    g_assert_cmphex(
        qtest_readl(qts, config(0x59, DISCOVERY_SLOT, PCI_BASE_ADDRESS_1)), ==,
        0xfffff000);
    g_assert_cmphex(qtest_readl(qts, config(0x59, DISCOVERY_SLOT, 0x100)), ==,
                    0x11010023);
    g_assert_cmphex(qtest_readw(qts, config(0x59, DISCOVERY_SLOT, 0x108)), ==,
                    2);
    g_assert_cmphex(qtest_readw(qts, config(0x59, DISCOVERY_SLOT, 0x118)), ==,
                    1);

    /* Stack 2 has the third entry after the global one. */
    map_table(0x59, TABLE);
    g_assert_cmpuint(qtest_readb(qts, TABLE + 1), ==, 5);
    g_assert_cmphex(qtest_readq(qts, TABLE + 3 * step + 8), ==, BOX(2));

    /* The extra entries come last, in their order. */
    last = TABLE + extract64(qtest_readq(qts, TABLE), 16, 10) * step;
    g_assert_cmphex(qtest_readq(qts, last - step + 16), ==, 3);
    g_assert_cmphex(qtest_readq(qts, last), ==, 0xa);
    g_assert_cmphex(qtest_readq(qts, last + 8), ==, 0xb);
    g_assert_cmphex(qtest_readq(qts, last + 16), ==, UINT64_MAX);
    g_assert_cmphex(qtest_readq(qts, last + 24), ==, 0);
    stop_machine();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    qtest_add_data_func("/xeon-iio/gnr/counters", "gnr", test_counters);
    qtest_add_data_func("/xeon-iio/srf/counters", "srf", test_counters);
    qtest_add_func("/xeon-iio/gnr/choices", test_choices);
    qtest_add_func("/xeon-iio/gnr/global-freeze", test_global_freeze);
    qtest_add_func("/xeon-iio/gnr/discovery", test_discovery);
    qtest_add_func("/xeon-iio/gnr/irregular-table", test_irregular_table);
    return g_test_run();
}
