#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# A maintainer who is sent one of our faults as a patch sees `check` fail.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"

cd "$top/tests/guest" || exit
for file in */*.scenario; do
    fault=$(sed -n 's/^# fault: //p' "$file")
    [ -n "$fault" ] || continue
    name=${file%.scenario}
    try pmulab check --output "$scratch" --filter "^$name " \
        --patch "$(find . -name "$fault")"
    like "$fault" "$status:$(grep -v '# TODO' <<<"$out")" "^1:.*not ok [0-9]+ - $name "
done
