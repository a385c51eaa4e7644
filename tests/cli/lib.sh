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

# skip NAME REASON
skip() {
    checks=$((checks + 1))
    echo "ok $checks - $1 # SKIP $2"
}

# await COMMAND...: waits until it succeeds, for two minutes at most.
await() {
    local tries

    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.1
    done
    return 1
}

# start COMMAND...: like try, in the background. Sets $pid, which is pmulab's
# own if COMMAND is its path.
start() {
    : >"$scratch/.out"
    : >"$scratch/.err"
    "$@" </dev/null >>"$scratch/.out" 2>>"$scratch/.err" &
    pid=$!
}

# said REGEX: whether that command has printed a match yet.
said() {
    grep -Eqs -- "$1" "$scratch/.out" "$scratch/.err"
}

# collect: waits for it, and sets $status, $out and $err.
collect() {
    wait "$pid" 2>/dev/null
    status=$?
    out=$(<"$scratch/.out")
    err=$(<"$scratch/.err")
}

# prepare BOARD...: builds first, so that no progress reaches a test's stderr.
prepare() {
    pmulab build "$@" >/dev/null || { echo 'Bail out! cannot build' && exit 1; }
}

# scenario NAME HEADER_LINE...: writes NAME.scenario, with stdin as its script.
scenario() {
    { printf '# %s\n' 'format: 1' "${@:2}" && cat; } >"$1.scenario"
}
