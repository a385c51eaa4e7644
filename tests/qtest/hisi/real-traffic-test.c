/*
 * The DMA, MSIs and MMIO of QEMU's own devices, in the ledger and in a PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "standard-headers/linux/pci_regs.h"
#include "standard-headers/linux/virtio_config.h"
#include "standard-headers/linux/virtio_pci.h"
#include "standard-headers/linux/virtio_ring.h"
#include "machine.h"

#define NULL_DISK(name) "-blockdev null-co,read-zeroes=on,node-name=" name " "

/* clang-format off */
#define DEVICES \
    NULL_DISK("a") NULL_DISK("b") NULL_DISK("c") NULL_DISK("d") \
    "-object iothread,id=thread " \
    "-device nvme,bus=port0,drive=a,serial=a " \
    "-device virtio-blk-pci,bus=port1,drive=b " \
    "-device x3130-upstream,bus=port2,id=up " \
    "-device xio3130-downstream,bus=up,id=down,addr=0,slot=5 " \
    "-device edu,bus=down,dma_mask=0xffffffff " \
    "-device virtio-blk-pci,bus=port3,drive=c,iommu_platform=on " \
    "-device virtio-blk-pci,bus=port4,drive=d,iothread=thread " \
    "-device edu,bus=pcie.0,addr=4,dma_mask=0xffffffff "
/* clang-format on */

#define EDU BDF(5, 0)
#define EDU_PORT PORTS(0x4000)
#define EDU_RAISE 0x60
#define EDU_DMA_SOURCE 0x80
#define EDU_DMA_TARGET 0x88
#define EDU_DMA_LENGTH 0x90
#define EDU_DMA_COMMAND 0x98
#define EDU_BUFFER 0x40000
#define EDU_DMA_NS 100000000

#define PAGE(n) (RAM + MiB + 4096 * (n))

/* Disks work in host time. The limit only turns a hang into a failure. */
#define WAIT_UNTIL(condition)                    \
    for (int tries = 0; !(condition); tries++) { \
        g_assert_cmpint(tries, <, 60000);        \
        g_usleep(1000);                          \
    }

/* The device's packets of @size bytes to or from memory. */
static uint64_t packets(uint16_t bdf, const char *direction, unsigned size)
{
    return ledger_total(qts, "packets",
                        "space=memory requester=%u direction=%s packet=%u", bdf,
                        direction, size);
}

static void edu_enable(void)
{
    bridge_enable(BDF(3, 0), 4, 5);
    bridge_enable(BDF(4, 0), 5, 5);
    function_enable(EDU, 0, WINDOW(5));
}

static void edu_dma(uint64_t base, bool write, unsigned length)
{
    qtest_writeq(qts, base + EDU_DMA_SOURCE, write ? EDU_BUFFER : PAGE(0));
    qtest_writeq(qts, base + EDU_DMA_TARGET, write ? PAGE(0) : EDU_BUFFER);
    qtest_writeq(qts, base + EDU_DMA_LENGTH, length);
    qtest_writeq(qts, base + EDU_DMA_COMMAND, write ? 3 : 1);
    qtest_clock_step(qts, EDU_DMA_NS);
}

static void test_copied_write(void)
{
    edu_enable();
    set_start(PMU0, 0, RX_MWR_FLUX | EDU_PORT | PAYLOAD);
    set_start(PMU0, 1, RX_MWR_LATENCY | EDU_PORT);
    edu_dma(WINDOW(5), true, 1001);
    edu_dma(WINDOW(5), true, 4096);

    assert_equal(cnt(0), 251 + 1024);
    assert_equal(ext_cnt(1), 8 + 32);
    assert_equal(packets(EDU, "write", 128), 7 + 32);
    assert_equal(packets(EDU, "write", 105), 1);
}

/* Requests for 512 and 300 bytes, answered by 4 x 128, and 2 x 128 and 44. */
static void test_copied_read(void)
{
    edu_enable();
    set_start(PMU0, 0, RX_MRD_FLUX | EDU_PORT | HEADERS);
    set_start(PMU0, 1, TX_CPL_FLUX | EDU_PORT | HEADERS);
    set_start(PMU0, 2, TX_CPL_FLUX | EDU_PORT | PAYLOAD);
    set_start(PMU0, 3, TX_CPL_FLUX | EDU_PORT | PAYLOAD | AT_LEAST(5));
    set_start(PMU0, 4, TX_CPL_FLUX | EDU_PORT | PAYLOAD | ONCE_BELOW(5));
    set_start(PMU0, 5, TX_CPL_FLUX | EDU_PORT | PAYLOAD | ONCE_ABOVE(5));
    edu_dma(WINDOW(5), false, 812);

    assert_equal(cnt(0), 2 * 3);
    assert_equal(cnt(1), 7 * 3);
    assert_equal(cnt(2), 203);
    assert_equal(cnt(3), 6 * 32);
    assert_equal(cnt(4), 11);
    assert_equal(cnt(5), 0);
}

static void test_mmio_and_msi(void)
{
    edu_enable();
    msi_enable(EDU);
    set_start(PMU0, 0, TX_MWR_FLUX | ENDPOINT(EDU) | PAYLOAD);
    set_start(PMU0, 1, RX_CPL_FLUX | ENDPOINT(EDU) | PAYLOAD);
    set_start(PMU0, 2, RX_MWR_FLUX | ENDPOINT(EDU) | PAYLOAD);
    qtest_writeq(qts, WINDOW(5) + EDU_DMA_SOURCE, 0);
    qtest_readq(qts, WINDOW(5) + EDU_DMA_SOURCE);
    qtest_readq(qts, WINDOW(5) + EDU_DMA_TARGET);
    qtest_writel(qts, WINDOW(5) + EDU_RAISE, 1);

    g_assert_true(msi_take(EDU));
    assert_equal(cnt(0), 3);
    assert_equal(cnt(1), 4);
    assert_equal(cnt(2), 1);
    assert_equal(ledger_total(qts, "bytes", NULL), 32);
}

static void test_unseen(void)
{
    function_enable(BDF(0, 4), 0, PMU0 + MiB);
    edu_dma(PMU0 + MiB, true, 1000);
    assert_equal(ledger_total(qts, "bytes", NULL), 0);

    edu_enable();
    qtest_writew(qts, config(EDU, PCI_COMMAND), PCI_COMMAND_MEMORY);
    edu_dma(WINDOW(5), true, 1000);
    assert_equal(ledger_total(qts, "bytes", "space=memory"), 0);
}

/* Runs @command in @slot of the queue whose rings are at @page and the next. */
static void nvme_run(unsigned queue, unsigned page, unsigned slot,
                     const uint32_t command[16])
{
    uint64_t status = PAGE(page + 1) + 16 * slot + 14;

    for (int i = 0; i < 16; i++) {
        qtest_writel(qts, PAGE(page) + 64 * slot + 4 * i, command[i]);
    }
    qtest_writew(qts, status, 0);
    qtest_writel(qts, WINDOW(1) + 0x1000 + 8 * queue, slot + 1);
    WAIT_UNTIL(qtest_readw(qts, status));
    assert_equal(qtest_readw(qts, status), 1);
}

static void nvme_start(void)
{
    /* Create a completion queue and a submission queue, of 16 entries. */
    const uint32_t create[2][16] = {
        { 5, [6] = PAGE(3), [10] = 15 << 16 | 1, 1 },
        { 1, [6] = PAGE(2), [10] = 15 << 16 | 1, 1 << 16 | 1 },
    };

    function_enable(BDF(1, 0), 0, WINDOW(1));
    qtest_writel(qts, WINDOW(1) + 0x24, 15 << 16 | 15);
    qtest_writeq(qts, WINDOW(1) + 0x28, PAGE(0));
    qtest_writeq(qts, WINDOW(1) + 0x30, PAGE(1));
    qtest_writel(qts, WINDOW(1) + 0x14, 4 << 20 | 6 << 16 | 1);
    nvme_run(0, 0, 0, create[0]);
    nvme_run(0, 0, 1, create[1]);
}

static void test_nvme(void)
{
    /* Sixteen blocks, which is two pages. */
    const uint32_t read[16] = { 2, 1, [6] = PAGE(4), [8] = PAGE(6), [12] = 15 };
    const uint32_t write[16] = { 1,
                                 1, [6] = PAGE(4), [8] = PAGE(6), [12] = 15 };

    nvme_start();
    set_start(PMU0, 0, RX_MWR_FLUX | PORTS(1) | PAYLOAD);
    set_start(PMU0, 1, TX_CPL_FLUX | PORTS(1) | PAYLOAD);
    /* Each command is 64 bytes, and its completion 16. */
    nvme_run(1, 2, 0, read);
    assert_equal(4 * cnt(0), 8192 + 16);
    assert_equal(4 * cnt(1), 64);
    nvme_run(1, 2, 1, write);
    assert_equal(4 * cnt(0), 8192 + 2 * 16);
    assert_equal(4 * cnt(1), 8192 + 2 * 64);
}

/* Eight buffers, each a page and 64 bytes: the first short packet triggers. */
static void test_short_packet_order(void)
{
    /* 65 blocks, by a scatter-gather list that is one last segment. */
    const uint32_t read[16] = {
        2 | 1 << 14, 1, [6] = PAGE(4), [8] = 8 * 16, 0x30 << 24, [12] = 64
    };

    nvme_start();
    for (int i = 0; i < 8; i++) {
        qtest_writeq(qts, PAGE(4) + 16 * i, PAGE(6 + 2 * i));
        qtest_writeq(qts, PAGE(4) + 16 * i + 8, 4096 + 64);
    }
    set_start(PMU0, 0, RX_MWR_FLUX | PORTS(1) | PAYLOAD | ONCE_BELOW(5));
    nvme_run(1, 2, 0, read);
    assert_equal(4 * cnt(0), 64 + 7 * (4096 + 64) + 16);
}

static void virtio_start(uint64_t base, bool iommu)
{
    uint8_t status = VIRTIO_CONFIG_S_ACKNOWLEDGE | VIRTIO_CONFIG_S_DRIVER |
                     VIRTIO_CONFIG_S_FEATURES_OK;

    qtest_writel(qts, base + VIRTIO_PCI_COMMON_GFSELECT, 1);
    qtest_writel(qts, base + VIRTIO_PCI_COMMON_GF,
                 1 << (VIRTIO_F_VERSION_1 - 32) |
                     iommu << (VIRTIO_F_ACCESS_PLATFORM - 32));
    qtest_writeb(qts, base + VIRTIO_PCI_COMMON_STATUS, status);
    qtest_writel(qts, base + VIRTIO_PCI_COMMON_Q_DESCLO, PAGE(0));
    qtest_writel(qts, base + VIRTIO_PCI_COMMON_Q_AVAILLO, PAGE(1));
    qtest_writel(qts, base + VIRTIO_PCI_COMMON_Q_USEDLO, PAGE(2));
    qtest_writew(qts, base + VIRTIO_PCI_COMMON_Q_ENABLE, 1);
    qtest_writeb(qts, base + VIRTIO_PCI_COMMON_STATUS,
                 status | VIRTIO_CONFIG_S_DRIVER_OK);
}

static void virtio_describe(unsigned i, unsigned length, uint16_t flags)
{
    qtest_writeq(qts, PAGE(0) + 16 * i, PAGE(3 + i));
    qtest_writeq(qts, PAGE(0) + 16 * i + 8,
                 (uint64_t)(i + 1) << 48 | (uint64_t)flags << 32 | length);
}

/* A read of one page from virtio-blk, whose request header is all zeroes. */
static void check_virtio(unsigned bus, bool iommu)
{
    uint16_t bdf = BDF(bus, 0);

    qtest_memset(qts, PAGE(0), 0, 4 * 4096);
    function_enable(bdf, 4, WINDOW(bus));
    virtio_start(WINDOW(bus), iommu);
    virtio_describe(0, 16, VRING_DESC_F_NEXT);
    virtio_describe(1, 4096, VRING_DESC_F_NEXT | VRING_DESC_F_WRITE);
    virtio_describe(2, 1, VRING_DESC_F_WRITE);
    qtest_writew(qts, PAGE(1) + 2, 1);
    qtest_writew(qts, WINDOW(bus) + 0x3000, 0);

    WAIT_UNTIL(packets(bdf, "write", 8) && packets(bdf, "write", 1) &&
               packets(bdf, "write", 128));
    assert_equal(packets(bdf, "write", 8), 1);
    assert_equal(packets(bdf, "write", 128), 32);
    assert_equal(packets(bdf, "write", 1), 1);
    /* Three descriptors and the header. */
    WAIT_UNTIL(packets(bdf, "read", 16) >= 4);
    assert_equal(packets(bdf, "read", 16), 4);
    assert_equal(
        ledger_total(qts, "packets", "space=mmio requester=%u packet=2", bdf),
        2);
}

static void test_virtio(void)
{
    check_virtio(2, false);
}

static void test_virtio_iommu(void)
{
    check_virtio(6, true);
}

static void test_virtio_iothread(void)
{
    check_virtio(7, false);
}

static void run_case(const void *function)
{
    machine_reset();
    ledger_empty(qts);
    ((GTestFunc)function)();
}

int main(int argc, char **argv)
{
    int result;

    g_test_init(&argc, &argv, NULL);
    qtest_add_data_func("pci/copied-write", test_copied_write, run_case);
    qtest_add_data_func("pci/copied-read", test_copied_read, run_case);
    qtest_add_data_func("pci/mmio-and-msi", test_mmio_and_msi, run_case);
    qtest_add_data_func("pci/unseen", test_unseen, run_case);
    qtest_add_data_func("pci/nvme", test_nvme, run_case);
    qtest_add_data_func("pci/short-packet-order", test_short_packet_order,
                        run_case);
    qtest_add_data_func("pci/virtio", test_virtio, run_case);
    qtest_add_data_func("pci/virtio-iommu", test_virtio_iommu, run_case);
    qtest_add_data_func("pci/virtio-iothread", test_virtio_iothread, run_case);

    qts = bench_start(MACHINE DEVICES);
    result = g_test_run();
    qtest_quit(qts);
    return result;
}
