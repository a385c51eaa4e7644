# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Shared by the recipes. pmulab runs each one in its locked work tree with:
#   DATA  pmulab's own files      OUT   the empty folder to fill
#   WORK  the work tree           JOBS  how many compilers to run
# A recipe's first comment lists its other inputs.

set -euo pipefail
export LC_ALL=C

# Debian's Python sees the python3-* packages that set-up installs.
PYTHON=/usr/bin/python3
export PYTHON

# Lines that start with "recipe: " are shown to the user; the rest is logged.
step() {
    echo "recipe: $*"
}

die() {
    echo "recipe error: $*" >&2
    exit 1
}

# Sets the toolchain variables for the guest architecture in $GUEST.
select_toolchain() {
    case $GUEST in
    arm64) export ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- ;;
    x86_64) export ARCH=x86 CROSS_COMPILE=x86_64-linux-gnu- ;;
    *) die "no toolchain for architecture $GUEST" ;;
    esac
}

# The same, plus the make_vars array from $MAKE_VARS, and a fixed build stamp
# so that no host or user name reaches the kernel.
select_kernel_toolchain() {
    select_toolchain
    export KBUILD_BUILD_USER=pmulab KBUILD_BUILD_HOST=pmulab
    export KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP='1 Jan 2026'
    make_vars=(LOCALVERSION=)
    [ -z "${MAKE_VARS-}" ] || mapfile -t -O 1 make_vars <<<"$MAKE_VARS"
}
