# SPDX-License-Identifier: GPL-2.0-or-later
"""Types into `pmulab shell` on a real terminal, and prints each step reached."""

import fcntl
import os
import pty
import signal
import struct
import sys
import termios


def resize(rows, columns):
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


def step(keys, wanted, name=None):
    os.write(master, keys.encode())
    seen = b""
    while wanted.encode() not in seen:
        piece = os.read(master, 4096)
        sys.stderr.buffer.write(piece)
        sys.stderr.flush()
        seen += piece
    if name:
        print(name, flush=True)


signal.alarm(180)
master, slave = pty.openpty()
resize(31, 101)
before = termios.tcgetattr(slave)
pid = os.fork()
if pid == 0:
    os.close(master)
    os.login_tty(slave)
    os.execv(sys.argv[1], sys.argv[1:])

step("", "pmulab# ", "prompt")
step("stty size\r", "31 101", "size")
resize(40, 120)
step('until [ "$(stty size)" != "31 101" ]; do :; done; stty size\r', "40 120", "resize")
step("sh -c 'echo $((6 * 7))s; exec sleep 1000'\r", "42s")
step("\x03", "pmulab# ")
step("echo status=$?\r", "status=130", "interrupt")
os.write(master, b"exit 7\r")
print("exit", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
if termios.tcgetattr(slave) == before:
    print("restored")
