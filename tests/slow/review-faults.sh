#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Usage: review-faults.sh [REGEX [OPTION...]]
# Every fault that we have is a regression, and each fix of ours is a fix. REGEX
# keeps to the patches whose paths match, and the options go to each review.

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/../cli/lib.sh"

only=${1-} common=("${@:2}")
declare -A reviewed

# judge PATCH EXPECTED OPTION...
judge() {
    local name=${1#"$top/"} began=$SECONDS

    [[ $name =~ $only && -z ${reviewed[$name]-} ]] || return 0
    reviewed[$name]=1
    try pmulab review --output "$scratch" --patch "$1" "${@:3}" "${common[@]}"
    like "$name" "$status:${out%%$'\n'*}" "$2"
    echo "# ${out%%$'\n'*}, in $((SECONDS - began)) s"
}

for patch in "$top"/tests/cli/data/verdict/*.patch; do
    judge "$patch" '^1:Regression' --fail-fast
done

for file in "$top"/families/*/bugs/*/*.scenario; do
    fault=$(sed -n 's/^# fault: //p' "$file")
    fix=$(sed -n 's/^# fix: //p' "$file")
    options=()
    ! grep -q '^# flavour: debug' "$file" || options=(--thorough)
    if [ -n "$fault" ]; then
        judge "${file%/*}/$fault" '^1:Regression' --fail-fast "${options[@]}"
    elif [ -n "$fix" ]; then
        judge "${file%/*}/$fix" '^0:No regression: [0-9]+ fixed' "${options[@]}"
    fi
done
