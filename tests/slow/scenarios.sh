#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Every scenario, the slow ones too, and then the arm64 ones on the debug kernel.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"

try pmulab check --slow
out=$(grep -v '^ok\|# TODO' <<<"$out")
is 'with the slow scenarios' "$status" 0

try pmulab check --set kernel.flavour=debug --timeout 900 \
    --board imx8mp --board kunpeng imx8 hisi
out=$(grep -v '^ok\|# TODO' <<<"$out")
is 'on the debug kernel' "$status" 0
