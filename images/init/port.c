/*
 * Frames on the virtio-serial port
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "images/init/init.h"

#define REOPEN_US 1000
#define REOPEN_TRIES 50
#define PORT_DRIVER "/sys/bus/virtio/drivers/virtio_console/"

int port_fd = -1;

void port_open(bool required)
{
    const char *path;

    if (port_fd >= 0) {
        return;
    }
    if (!find_path(BENCH_DEVICE ".1/virtio*/driver")) {
        if (required) {
            fail("no port to the host: the kernel needs CONFIG_VIRTIO_PCI and "
                 "CONFIG_VIRTIO_CONSOLE, built in or from --modules");
        }
        return;
    }
    path = await_path("/dev/vport*p1");
    /* The driver makes the node a moment before it knows the port. */
    for (int i = 0; path && port_fd < 0 && i < REOPEN_TRIES; i++) {
        if (i) {
            usleep(REOPEN_US);
        }
        port_fd = open(path, O_RDWR | O_CLOEXEC);
    }
    if (port_fd < 0) {
        fail("cannot open the port to the host");
    }
}

static void tell_driver(const char *path, const char *device)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);

    if (!write_all(fd, device, strlen(device))) {
        fail("cannot write to %s: %s", path, strerror(errno));
    }
    close(fd);
}

static bool host_is_there(void)
{
    struct pollfd port = { port_fd, 0, 0 };

    for (int i = 0; i < REOPEN_TRIES; i++) {
        if (poll(&port, 1, 0) == 0) {
            return true;
        }
        usleep(REOPEN_US);
    }
    return false;
}

/*
 * After a suspend, the port is closed until QEMU says that it is open.
 * Linux 7.3 asks before it has a buffer for the answer, and so never hears. A
 * driver that starts afresh does.
 */
static void port_recover(void)
{
    while (!host_is_there()) {
        char device[32];
        int old = port_fd;

        snprintf(device, sizeof(device), "%s",
                 basename(find_path(BENCH_DEVICE ".1/virtio*")));
        tell_driver(PORT_DRIVER "unbind", device);
        tell_driver(PORT_DRIVER "bind", device);
        port_fd = -1;
        port_open(true);
        dup3(port_fd, old, O_CLOEXEC);
        close(port_fd);
        port_fd = old;
    }
}

void port_send(FrameType type, const void *data, size_t length)
{
    static struct {
        FrameHeader header;
        char data[FRAME_MAX];
    } frame;

    frame.header = (FrameHeader){ type, length };
    if (length) {
        memcpy(frame.data, data, length);
    }
    port_recover();
    if (!write_all(port_fd, &frame, sizeof(frame.header) + length)) {
        fail("cannot write to the host: %s", strerror(errno));
    }
}

static void receive(void *data, size_t length)
{
    char *next = data;

    while (length) {
        ssize_t got = read(port_fd, next, length);

        if (got <= 0) {
            fail("the host has gone");
        }
        next += got;
        length -= got;
    }
}

FrameHeader port_receive(void *data)
{
    FrameHeader header = { 0 };
    ssize_t got;

    /* A port that a suspend closed wakes poll(), but may be open again now. */
    fcntl(port_fd, F_SETFL, O_NONBLOCK);
    got = read(port_fd, &header, sizeof(header));
    fcntl(port_fd, F_SETFL, 0);
    if (got <= 0) {
        port_recover();
        return header;
    }
    receive((char *)&header + got, sizeof(header) - got);
    if (header.length > FRAME_MAX) {
        fail("the host sent an oversized frame");
    }
    receive(data, header.length);
    return header;
}
