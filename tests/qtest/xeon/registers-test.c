/*
 * The registers of xeon-iio, with no guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "standard-headers/linux/pci_regs.h"
#include "machine.h"

static void test_reset(void)
{
    count_writes(home, 0, ALL_PARTS);
    run(home, 0, "write 4KiB");
    box_write(home, 0, gen->freeze);
    start(home, 0, "write 1MiB --over 1s");
    qtest_clock_step(qts, 500 * MS);

    qtest_system_reset(qts);
    g_assert_cmphex(box_read(home, 0), ==, 0);
    g_assert_cmphex(box_read(home, gen->status), ==, 0);
    for (int i = 0; i < COUNTERS; i++) {
        g_assert_cmphex(box_read(home, gen->control + i), ==, 0);
        g_assert_cmphex(counter(home, i), ==, 0);
    }
    g_assert_cmpuint(rdmsr(0, gen->clock[home.number]), ==, 0);
    g_assert_cmpuint(bandwidth(home, 0), ==, 0);
}

static void test_register_bits(void)
{
    box_write(home, gen->counter, UINT64_MAX);
    g_assert_cmphex(counter(home, 0), ==, 0xffffffffffff);

    /* Bit 17 clears the counter, and reads as zero. */
    box_write(home, gen->control, UINT64_MAX);
    g_assert_cmphex(box_read(home, gen->control), ==, gen->control_bits);
    g_assert_cmphex(counter(home, 0), ==, 0);

    box_write(home, gen->status, UINT64_MAX);
    g_assert_cmphex(box_read(home, gen->status), ==, 0);

    wrmsr(0, gen->bandwidth[home.number], 1234);
    g_assert_cmpuint(bandwidth(home, 0), ==, 0);
    wrmsr(0, gen->clock[home.number], 1234);
    g_assert_cmpuint(rdmsr(0, gen->clock[home.number]), ==, 0);
}

/* Other units' registers lie right beside ours. */
static void test_foreign_msrs(void)
{
    uint64_t value;

    for (int n = 0; n < gen->stacks; n++) {
        for (uint32_t offset = 6; offset <= 12; offset += 6) {
            g_assert_false(qtest_rdmsr(qts, 0, gen->box[n] + offset, &value));
            g_assert_false(qtest_wrmsr(qts, 0, gen->box[n] + offset, 1));
        }
    }
    g_assert_cmpint(qtest_rdmsr(qts, 0, SKX_CPU_BUS_NUMBER, &value), ==,
                    g_str_equal(gen->name, "skx"));
}

static void test_cpus_share_their_socket(void)
{
    uint32_t index = gen->box[0] + gen->counter;

    wrmsr(0, index, 100);
    wrmsr(3, index, 200);
    g_assert_cmpuint(rdmsr(1, index), ==, 100);
    g_assert_cmpuint(rdmsr(2, index), ==, 200);
}

/* Each stack gets an amount of its own, and must show just that. */
static void test_every_stack(void)
{
    for (int i = 0; i < SOCKETS * gen->stacks; i++) {
        count_writes((Stack){ i % SOCKETS, i / SOCKETS }, 0, ALL_PARTS);
    }
    for (int i = 0; i < SOCKETS * gen->stacks; i++) {
        g_autofree char *words = g_strdup_printf("write %dKiB", i + 1);

        run((Stack){ i % SOCKETS, i / SOCKETS }, 0, words);
    }
    traffic_run(qts, "write 1MiB --device 00:1f.0");
    traffic_run(qts, "write 1MiB --device ff:00.0");

    for (int i = 0; i < SOCKETS * gen->stacks; i++) {
        Stack stack = { i % SOCKETS, i / SOCKETS };

        g_assert_cmpuint(counter(stack, 0), ==, (i + 1) * KiB / 4);
        g_assert_cmpuint(bandwidth(stack, 0), ==, (i + 1) * KiB / gen->unit);
    }
}

/* 256, 512, 1024 and 2048 words, so that no direction can pass for another. */
static void run_four_directions(void)
{
    run(home, 0, "read 1KiB");
    run(home, 0, "write 2KiB");
    run(home, 0, "read 4KiB --mmio --packet 8");
    run(home, 0, "write 8KiB --mmio --packet 16");
}

static void test_data_events(void)
{
    program(home, 0, control(DATA_OF_CPU, MEM_READ, 1, ALL_CREDITS));
    program(home, 1, control(DATA_OF_CPU, MEM_WRITE, 1, ALL_CREDITS));
    program(home, 2, control(DATA_BY_CPU, MEM_READ, 1, ALL_CREDITS));
    program(home, 3, control(DATA_BY_CPU, MEM_WRITE, 1, ALL_CREDITS));
    run_four_directions();
    g_assert_cmpuint(counter(home, 0), ==, 256);
    g_assert_cmpuint(counter(home, 1), ==, 512);
    g_assert_cmpuint(counter(home, 2), ==,
                     gen->counts_completions ? 256 : 1024);
    g_assert_cmpuint(counter(home, 3), ==, 2048);

    g_assert_cmpuint(bandwidth(home, 0), ==, (2 + 4) * KiB / gen->unit);
    if (gen->bandwidth_out) {
        g_assert_cmpuint(bandwidth(home, gen->bandwidth_out), ==,
                         (1 + 8) * KiB / gen->unit);
    }

    program(home, 0, control(DATA_OF_CPU, COMPLETION, 1, ALL_CREDITS));
    program(home, 1,
            control(DATA_OF_CPU, MEM_READ | MEM_WRITE, 1, ALL_CREDITS));
    /* Peer-to-peer traffic, and an event that is not modelled. */
    program(home, 2, control(DATA_BY_CPU, 0x0a, 1, ALL_CREDITS));
    program(home, 3, control(0xd5, 0xff, 1, ALL_CREDITS));
    run_four_directions();
    g_assert_cmpuint(counter(home, 0), ==,
                     gen->has_completion_umask ? 1024 : 0);
    g_assert_cmpuint(counter(home, 1), ==, 256 + 512);
    g_assert_cmpuint(counter(home, 2), ==, 0);
    g_assert_cmpuint(counter(home, 3), ==, 0);
}

static void test_request_events(void)
{
    program(home, 0, control(TXN_OF_CPU, MEM_READ, 1, ALL_CREDITS));
    program(home, 1, control(TXN_OF_CPU, MEM_WRITE, 1, ALL_CREDITS));
    program(home, 2, control(TXN_BY_CPU, MEM_READ, 1, ALL_CREDITS));
    program(home, 3, control(TXN_BY_CPU, MEM_WRITE, 1, ALL_CREDITS));
    run(home, 0, "read 1KiB --packet 256");
    run(home, 0, "write 1000 --packet 100");
    run(home, 0, "read 24 --mmio --packet 8");
    run(home, 0, "write 20 --mmio --packet 4");
    /* Each packet counts once for every 64 bytes, rounded up. */
    g_assert_cmpuint(counter(home, 0), ==, 4 * 4);
    g_assert_cmpuint(counter(home, 1), ==, 10 * 2);
    g_assert_cmpuint(counter(home, 2), ==, 3);
    g_assert_cmpuint(counter(home, 3), ==, 5);
}

static void test_partial_words(void)
{
    count_writes(home, 0, 1);
    /* Ten packets of 6 bytes, which are 2 words each, and one of 1 byte. */
    run(home, 0, "write 61 --packet 6");
    g_assert_cmpuint(counter(home, 0), ==, 10 * 2 + 1);
    g_assert_cmpuint(bandwidth(home, 0), ==, 21 * 4 / gen->unit);

    /* What is short of a bandwidth step is carried over. */
    run(home, 0, "write 12");
    g_assert_cmpuint(bandwidth(home, 0), ==, 96 / gen->unit);
}

static void test_masks(void)
{
    uint64_t last = BIT(gen->parts - 1);
    const struct {
        uint64_t ch_mask, fc_mask, bytes;
    } cases[] = {
        { 1, 7, 1 * KiB }, { last, 7, 2 * KiB }, { 1 | last, 7, 3 * KiB },
        { 2, 7, 0 },       { last << 1, 7, 0 },  { 0, 7, 0 },
        { 1, 0, 0 },       { 1, 2, 1 * KiB },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        program(home, 0,
                control(DATA_OF_CPU, MEM_WRITE, cases[i].ch_mask,
                        cases[i].fc_mask));
        start(home, 0, "write 1KiB");
        run(home, 1, "write 2KiB");
        g_assert_cmpuint(counter(home, 0), ==, cases[i].bytes / 4);
    }
    g_assert_cmpuint(bandwidth(home, gen->parts - 1), ==,
                     ARRAY_SIZE(cases) * 2 * KiB / gen->unit);
    g_assert_cmpuint(bandwidth(home, 1), ==, 0);
}

/* A port keeps what crossed it before it lost its bus number. */
static void test_renumbering(void)
{
    int root = gen->buses[home.socket][home.number];

    count_writes(home, 0, 1);
    start(home, 0, "write 4MiB --over 4s");
    qtest_clock_step(qts, SECOND);
    qtest_writel(qts, config(root, 2, PCI_PRIMARY_BUS), 0);
    traffic_finish(qts);
    g_assert_cmpuint(counter(home, 0), ==, MiB / 4);
}

static void test_constraints(void)
{
    for (int i = 0; i < COUNTERS; i++) {
        count_writes(home, i, 1);
    }
    run(home, 0, "write 1KiB");
    for (int i = 0; i < COUNTERS; i++) {
        g_assert_cmpuint(counter(home, i), ==, i < 2 ? 256 : 0);
        program(home, i, control(DATA_BY_CPU, MEM_WRITE, 1, ALL_CREDITS));
    }
    run(home, 0, "write 1KiB --mmio");
    for (int i = 0; i < COUNTERS; i++) {
        g_assert_cmpuint(counter(home, i), ==, i < 2 ? 0 : 256);
    }
}

static void test_enable(void)
{
    uint64_t value = control(DATA_OF_CPU, MEM_WRITE, 1, ALL_CREDITS);

    box_write(home, gen->control, value);
    box_write(home, gen->control + 1, value | ENABLE);
    start(home, 0, "write 4MiB --over 4s");
    qtest_clock_step(qts, SECOND);
    box_write(home, gen->control + 1, gen->needs_enable ? value : 0);
    traffic_finish(qts);
    g_assert_cmpuint(counter(home, 0), ==, gen->needs_enable ? 0 : MiB);
    g_assert_cmpuint(counter(home, 1), ==, MiB / 4);
}

static void test_freeze(void)
{
    count_writes(home, 0, 1);
    program(home, 1, CLOCKTICKS);
    start(home, 0, "write 4MiB --over 4s");
    qtest_clock_step(qts, SECOND);
    box_write(home, 0, gen->freeze);
    g_assert_cmphex(box_read(home, 0), ==, gen->freeze);
    qtest_clock_step(qts, 2 * SECOND);
    box_write(home, 0, 0);
    qtest_clock_step(qts, SECOND);

    g_assert_cmpuint(counter(home, 0), ==, 2 * MiB / 4);
    g_assert_cmpuint(counter(home, 1), ==, 2 * gen->clock_hz);
    g_assert_cmpuint(bandwidth(home, 0), ==, 4 * MiB / gen->unit);
    g_assert_cmpuint(rdmsr(0, gen->clock[home.number]), ==, 4 * gen->clock_hz);
}

static void test_box_resets(void)
{
    count_writes(home, 0, 1);
    run(home, 0, "write 1KiB");
    box_write(home, 0, gen->reset_counters);
    g_assert_cmphex(box_read(home, 0), ==, 0);
    run(home, 0, "write 2KiB");
    g_assert_cmpuint(counter(home, 0), ==, 512);

    box_write(home, 0, gen->reset_controls);
    g_assert_cmphex(box_read(home, 0), ==, 0);
    g_assert_cmphex(box_read(home, gen->control), ==, 0);
    run(home, 0, "write 4KiB");
    g_assert_cmpuint(counter(home, 0), ==, 512);
    g_assert_cmpuint(bandwidth(home, 0), ==, 7 * KiB / gen->unit);
}

/* Reading at times that are no whole tick must lose nothing. */
static void test_clock(void)
{
    program(home, 3, CLOCKTICKS);
    for (int i = 0; i < 10; i++) {
        qtest_clock_step(qts, 3);
        counter(home, 3);
    }
    g_assert_cmpuint(counter(home, 3), ==, 30 * gen->clock_hz / SECOND);

    qtest_clock_step(qts, 100 * SECOND - 30);
    g_assert_cmpuint(counter(home, 3), ==, 100 * gen->clock_hz);
    for (int n = 0; n < gen->stacks; n++) {
        g_assert_cmpuint(rdmsr(CORES, gen->clock[n]), ==,
                         100 * gen->clock_hz % BIT_ULL(gen->free_bits));
    }
}

static void test_wrap(void)
{
    count_writes(home, 0, 1);
    box_write(home, gen->counter, BIT_ULL(48) - 256);
    run(home, 0, "write 1020");
    g_assert_cmphex(counter(home, 0), ==, BIT_ULL(48) - 1);
    run(home, 0, "write 4");
    g_assert_cmphex(counter(home, 0), ==, 0);

    run(home, 0, "write 300GiB");
    g_assert_cmpuint(counter(home, 0), ==, 300 * GiB / 4);
    g_assert_cmpuint(bandwidth(home, 0), ==,
                     (300 * GiB + KiB) / gen->unit % BIT_ULL(gen->free_bits));
}

static void test_save_restore(void)
{
    g_autofree char *args = machine_args("q35");
    Stack other = { 1, 2 };

    count_writes(home, 0, 1);
    program(home, 2, CLOCKTICKS);
    count_writes(other, 1, 1);
    start(home, 0, "write 4MiB --over 4s");
    start(other, 0, "write 8MiB --over 4s");
    qtest_clock_step(qts, SECOND);
    box_write(other, 0, gen->freeze);
    /* Leave packets and ticks that no read has collected. */
    qtest_clock_step(qts, SECOND);

    qts = bench_save_restore(qts, args);
    g_assert_cmpuint(counter(home, 0), ==, 2 * MiB / 4);
    qtest_clock_step(qts, 2 * SECOND);
    g_assert_cmpuint(counter(home, 0), ==, 4 * MiB / 4);
    g_assert_cmpuint(counter(home, 2), ==, 4 * gen->clock_hz);
    g_assert_cmpuint(rdmsr(0, gen->clock[home.number]), ==, 4 * gen->clock_hz);
    g_assert_cmpuint(counter(other, 1), ==, 2 * MiB / 4);
    g_assert_cmpuint(bandwidth(other, 0), ==, 8 * MiB / gen->unit);
}

/* @map has one octal digit for each socket's node ID, socket 0's last. */
static void assert_ubox(int bus, uint32_t device, uint32_t node, uint32_t map)
{
    qtest_writel(qts, config(bus, UBOX_SLOT, CPUNODEID), ~node);
    g_assert_cmphex(qtest_readl(qts, config(bus, UBOX_SLOT, PCI_VENDOR_ID)), ==,
                    device << 16 | 0x8086);
    g_assert_cmphex(qtest_readl(qts, config(bus, UBOX_SLOT, CPUNODEID)), ==,
                    node);
    g_assert_cmphex(qtest_readl(qts, config(bus, UBOX_SLOT, GIDNIDMAP)), ==,
                    map);
}

/* @stack_of gives the stack that has each ID. */
static void assert_mesh(const int *stack_of)
{
    for (int s = 0; s < SOCKETS; s++) {
        for (int id = 0; id < gen->stacks; id++) {
            int bus = gen->buses[s][stack_of[id]];

            g_assert_cmphex(
                qtest_readl(qts, config(bus, MESH_SLOT, PCI_VENDOR_ID)), ==,
                0x09a28086);
            g_assert_cmphex(
                qtest_readl(qts, config(bus, MESH_SLOT, SAD_CONTROL_CFG)), ==,
                id << 4 | s);
        }
    }
}

static void test_skx_topology(void)
{
    wrmsr(0, SKX_CPU_BUS_NUMBER, 0);
    g_assert_cmphex(rdmsr(1, SKX_CPU_BUS_NUMBER), ==, 0x800000005d3a1700);
    g_assert_cmphex(rdmsr(2, SKX_CPU_BUS_NUMBER), ==, 0x80000000d7ae8580);
    assert_ubox(0x00, 0x2014, 0, 010);
    assert_ubox(0x80, 0x2014, 1, 010);

    /* A stack with no bus still has its box. */
    wrmsr(0, 0xae1, 5);
    g_assert_cmpuint(rdmsr(0, 0xae1), ==, 5);

    /* The utilisation counters are not modelled. */
    run(home, 0, "write 1KiB");
    g_assert_cmpuint(rdmsr(0, 0xb18), ==, 0);
}

static void test_icx_topology(void)
{
    static const int stack_of[] = { 5, 0, 1, 2, 3, 4 };

    assert_ubox(0x64, 0x3450, 0, 010);
    assert_ubox(0xe2, 0x3450, 1, 010);
    assert_mesh(stack_of);
}

static void test_snr_topology(void)
{
    static const int stack_of[] = { 1, 4, 3, 2, 0 };

    assert_ubox(0x70, 0x3460, 0, 010);
    assert_mesh(stack_of);
}

static void test_spr_topology(void)
{
    for (int s = 0; s < SOCKETS; s++) {
        uint64_t function = config(gen->buses[s][3], DISCOVERY_SLOT, 0);
        uint32_t table = 0xd0000000 + s * MiB;

        g_assert_cmphex(qtest_readl(qts, function), ==, 0x09a78086);
        /* A vendor-specific capability, for PMON, that names BAR 0. */
        g_assert_cmphex(qtest_readw(qts, function + 0x100), ==, 0x23);
        g_assert_cmphex(qtest_readw(qts, function + 0x108), ==, 1);
        g_assert_cmphex(qtest_readl(qts, function + 0x10c), ==, 0);

        qtest_writel(qts, function + PCI_BASE_ADDRESS_0, table);
        qtest_writew(qts, function + PCI_COMMAND, PCI_COMMAND_MEMORY);
        g_assert_cmphex(qtest_readl(qts, function + PCI_BASE_ADDRESS_0), ==,
                        table);

        /* Read-only: 12 units of 4 words each, and the global control MSR. */
        qtest_writeq(qts, table, 0);
        g_assert_cmphex(qtest_readq(qts, table), ==, 12 << 16 | 4 << 8);
        g_assert_cmphex(qtest_readq(qts, table + 8), ==, 0x2ff0);
        /*
         * A unit gives, byte by byte, 4 counters, CTL at 2, 48 bits, CTR at 8
         * and the status at 1; then its BOX_CTL; then its number and type.
         */
        for (int n = 0; n < 12; n++) {
            uint32_t unit = table + 32 * (n + 1);
            bool listed = n < gen->stacks;

            g_assert_cmphex(qtest_readq(qts, unit), ==,
                            listed ? 0x0108300204 : 0);
            g_assert_cmphex(qtest_readq(qts, unit + 8), ==,
                            listed ? gen->box[n] : 0);
            g_assert_cmphex(qtest_readq(qts, unit + 16), ==,
                            listed ? n << 16 | 1 : 0);
        }
        g_assert_cmphex(qtest_readq(qts, table + 0xff8), ==, 0);
    }
}

static void test_trace(void)
{
    char *trace = bench_trace_begin(qts, "xeon_iio_*");
    Stack other = { 1, 2 };

    box_write(home, gen->control + 1,
              control(DATA_OF_CPU, MEM_WRITE, 1, ALL_CREDITS) | ENABLE |
                  BIT_ULL(63));
    run(home, 0, "write 1KiB");
    counter(home, 1);
    box_write(other, 0, gen->freeze);
    box_write(other, gen->counter, 5);
    bandwidth(other, 3);
    rdmsr(CORES, SKX_CPU_BUS_NUMBER);
    qtest_readl(qts, config(0x80, UBOX_SLOT, CPUNODEID));
    bench_trace_assert(
        qts, trace,
        "xeon_iio_write socket0-iio1 CTL[1] EV_SEL=0x83 UMASK=0x1 RST=0 "
        "EDGE_DET=0 OV_EN=0 EN=1 INVERT=0 THRESH=0x0 CH_MASK=0x1 FC_MASK=0x7 "
        "reserved=0x8000000000000000\n"
        "xeon_iio_read socket0-iio1 CTR[1] value=~0x100\n"
        "xeon_iio_write socket1-iio2 BOX_CTL RST_CTRL=0 RST_CTRS=0 FRZ=1 "
        "INERT=0x0\n"
        "xeon_iio_write socket1-iio2 CTR[0] value=0x5\n"
        "xeon_iio_read socket1-iio2 BW_IN[3] value=~0x0\n"
        "xeon_iio_read socket1 CPU_BUS_NUMBER BUSES=0xd7ae8580 VALID=1\n"
        "xeon_iio_read ubox-80 CPUNODEID value=0x1\n");
}

static void test_field_machine(void)
{
    stop_machine();
    qts = bench_start("-machine q35 -m 16M -smp sockets=4 -device xeon-iio,"
                      "variant=skx,socket0-node-id=3,socket3-node-id=0,"
                      "socket1-bus-valid=off,socket2-ubox=off,"
                      "socket3-buses=c0:-:d0:-:-:f0");
    enable_ecam();
    g_assert_cmphex(rdmsr(0, SKX_CPU_BUS_NUMBER), ==, 0x800000002e1d0b00);
    g_assert_cmphex(rdmsr(1, SKX_CPU_BUS_NUMBER), ==, 0x000000006e5d4b40);
    g_assert_cmphex(rdmsr(3, SKX_CPU_BUS_NUMBER), ==, 0x8000f00000d000c0);
    assert_ubox(0x00, 0x2014, 3, 0213);
    assert_ubox(0xc0, 0x2014, 0, 0213);
    g_assert_cmphex(qtest_readl(qts, config(0x80, UBOX_SLOT, PCI_VENDOR_ID)),
                    ==, UINT32_MAX);
}

/* Without a UBOX, no PCI function's ID gives the variant away. */
static void test_restore_other_variant(void)
{
    bench_assert_incompatible(
        "-machine q35 -m 16M -device xeon-iio,socket0-buses=00,variant=skx,"
        "socket0-ubox=off",
        "-machine q35 -m 16M -device xeon-iio,socket0-buses=00,variant=icx",
        "the variant differs");
}

static void test_refusals(void)
{
    static const struct {
        const char *options, *message;
    } cases[] = {
        { "bdx", "'variant' must be one of skx, icx, snr, spr" },
        { "skx,socket0-buses=00:1g", "'socket0-buses' has '1g'" },
        { "snr,socket0-buses=0:1:2:3:4:5",
          "lists 6 stacks, but a socket has 5" },
        { "skx,socket0-buses=-", "'socket0-buses' names no bus" },
        { "skx,socket1-buses=17", "'socket1-buses' has bus 17" },
        { "skx,socket2-buses=f0", "has no socket 2" },
        { "skx,socket1-node-id=0", "'socket1-node-id' is 0" },
        { "skx,socket1-node-id=8", "'socket1-node-id' must be 0 to 7" },
        { "icx,socket0-bus-valid=off", "does not apply to icx" },
        { "icx,socket0-table-valid=off", "does not apply to icx" },
        { "spr,socket1-table-bar=6", "'socket1-table-bar' must be 0 to 5" },
        { "spr,socket0-table-bar=5,socket0-table-high=on", "must be 0 to 4" },
        { "spr,socket0-table-bar=5,socket0-table-telemetry=on",
          "must be 0 to 4" },
        { "spr,socket0-table-stride=2", "-stride' must be 3 to 8" },
        { "spr,socket0-table-stride=9", "-stride' must be 3 to 8" },
        { "spr,socket1-table-extra=1:2", "'socket1-table-extra' has '1:2'" },
        { "spr,socket0-table-extra=1:-2:3", "has '1:-2:3'" },
        { "icx,socket0-table-extra=1:2:3", "does not apply to icx" },
        { "skx -device xeon-iio,variant=skx", "there are two" },
        { "skx -device pcie-root-port,id=rp,bus=socket0-iio1,port=4",
          "rp: property 'port' must be 0 to 3" },
        { "skx -device pcie-root-port,bus=socket0-iio1 "
          "-device pcie-root-port,bus=socket0-iio1,slot=1",
          "another root port on bus 17" },
        { "skx -device edu,bus=socket0-iio1", "Only PCI/PCIe bridges" },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        g_autofree char *args = g_strconcat(
            "-machine q35 -m 16M -smp sockets=2 -device xeon-iio,variant=",
            cases[i].options, NULL);

        bench_assert_refused(args, cases[i].message);
    }
}

int main(int argc, char **argv)
{
    static void (*const topology_tests[])(void) = {
        test_skx_topology,
        test_icx_topology,
        test_snr_topology,
        test_spr_topology,
    };
    int status;

    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < ARRAY_SIZE(generations); i++) {
        const Generation *generation = &generations[i];

        add_case(generation, "topology", topology_tests[i]);
        add_case(generation, "reset", test_reset);
        add_case(generation, "register-bits", test_register_bits);
        add_case(generation, "foreign-msrs", test_foreign_msrs);
        add_case(generation, "sockets", test_cpus_share_their_socket);
        add_case(generation, "every-stack", test_every_stack);
        add_case(generation, "data-events", test_data_events);
        add_case(generation, "request-events", test_request_events);
        add_case(generation, "partial-words", test_partial_words);
        add_case(generation, "masks", test_masks);
        add_case(generation, "renumbering", test_renumbering);
        add_case(generation, "constraints", test_constraints);
        add_case(generation, "enable", test_enable);
        add_case(generation, "freeze", test_freeze);
        add_case(generation, "box-resets", test_box_resets);
        add_case(generation, "clock", test_clock);
        add_case(generation, "wrap", test_wrap);
    }
    /* The state and the code that saves it are the same for all. */
    add_case(&generations[SPR], "save-restore", test_save_restore);
    add_case(&generations[SKX], "trace", test_trace);
    qtest_add_func("/xeon-iio/options/field-machine", test_field_machine);
    qtest_add_func("/xeon-iio/options/restore-other-variant",
                   test_restore_other_variant);
    qtest_add_func("/xeon-iio/options/refusals", test_refusals);

    status = g_test_run();
    stop_machine();
    return status;
}
