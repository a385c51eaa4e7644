# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Sourced by each host-side test, which then runs in an empty folder and speaks
# TAP. $top is the checkout, and pmulab is its program.

set -u
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
cd "$scratch" || exit 1
checks=0 failures=0 status=0 out='' err=''

finish() {
    local code=$?

    declare -F cleanup >/dev/null && cleanup
    cd / && rm -rf "$scratch"
    echo "1..$checks"
    exit $((code || failures))
}
trap finish EXIT

pmulab() {
    "$top/scripts/pmulab" "$@"
}

# try COMMAND...: sets $status, $out and $err, which are also in files.
try() {
    "$@" >"$scratch/.out" 2>"$scratch/.err"
    status=$?
    out=$(tr -d '\0' <"$scratch/.out")
    err=$(tr -d '\0' <"$scratch/.err")
}

# ok NAME COMMAND...
ok() {
    checks=$((checks + 1))
    if "${@:2}"; then
        echo "ok $checks - $1"
        return
    fi
    failures=$((failures + 1))
    echo "not ok $checks - $1"
    printf '%s\n' "failed: ${*:2}" "last status: $status" \
        "last stdout: ${out:0:2000}" "last stderr: ${err:0:2000}" | sed 's/^/# /'
}

# is NAME ACTUAL EXPECTED
is() {
    ok "$1" test "$2" = "$3"
}

matches() {
    [[ $1 =~ $2 ]]
}

# like NAME TEXT REGEX
like() {
    ok "$1" matches "$2" "$3"
}

# refuses NAME REGEX ARGUMENT...: pmulab exits 125, with one line that matches.
refuses() {
    try pmulab "${@:3}" </dev/null
    like "$1" "$status:$out:$(wc -l <<<"$err"):$err" "^125::1:pmulab: .*$2"
}
