#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# scripts/mutate draws the same faults for a seed, reviews them and resumes.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"

mutate() {
    try "$top/scripts/mutate" "$@"
}

mutate acme
like 'an unknown family' "$status:$err" "^125:.*'acme'; they are: hisi imx8 imx9 xeon"
mutate --count 0
like 'a count of 0' "$status:$err" '^125:.*--count takes a number from 1'
mutate imx8 --board kunpeng --output unreached
like 'no score if the control does not pass' "$status:$out:$err" \
    '^125::.*only adds a comment'

options=(imx8 --board imx8mp --seed 1)
mutate "${options[@]}" --count 2
like 'a score' "$status:$out" '^0:.*imx8: [12] of 2 noticed'
like 'after the control' "$err" 'control-[0-9a-f]+\.patch: survived'
first=$out
mutate "${options[@]}" --count 2
is 'a second run reviews nothing' "$status:$err:$out" "0::$first"
mutate "${options[@]}" --report
is 'a report has as many as were reviewed' "$status:$err:$out" "0::$first"
