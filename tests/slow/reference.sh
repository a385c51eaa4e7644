#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The lazy counters against the naive reference, from many seeds.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"

for soc in imx8m{q,m,n,p} imx8qxp imx8dxl; do
    failed=()
    for number in {1..200}; do
        printf -v seed 'R02S%032x' "$number"
        "$top/tests/run-qtest" qtest aarch64 imx8-ddr-pmu-test --seed "$seed" \
            -p "/aarch64/imx8/$soc/reference" 2>&1 </dev/null |
            grep '^ok 1 ' >/dev/null || failed+=("$seed")
    done
    is "no seed fails on $soc" "${failed[*]}" ''
done
