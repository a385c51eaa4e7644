#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The shell that runs a scenario: defines its functions and sources it.
# docs/scenarios.md describes each function. It tells the `scenario` program
# what happens through records, which judge.c lists and judges.
#
# The scenario shares this shell, and may set -e, -u or IFS. So private names
# start with an underscore, and the traps leave $?, $_ and BASH_REMATCH alone.
# shellcheck disable=SC2153,SC2317 # main.c sets variables, scenarios make calls

_script='' _command='' _check='' _check_line='' _no_counts='' _returned=''

# _record KIND [TEXT [NOTE...]]
# The pipe is opened by name, so no use of descriptors can divert a result.
_record() {
    local kind=$1 line=${SCENARIO_LINE-0} frame IFS=$'\037'

    for ((frame = 1; frame < ${#BASH_SOURCE[@]}; frame++)); do
        if [[ ${BASH_SOURCE[frame]} == "$_script" ]]; then
            line=${BASH_LINENO[frame - 1]}
            break
        fi
    done
    shift
    printf '\036scenario %s %s %s\n' "$kind" "$line" "${*//$'\n'/ | }" \
        >>"$SCENARIO_PIPE"
}

# Sets $_quoted to the arguments as one line that a shell can take.
_quote() {
    local word

    _quoted=
    for word; do
        case $word in
        *$'\n'*) word=${word@Q} ;;
        '' | *[!A-Za-z0-9_/.,:=+@%-]*) word="'${word//\'/\'\\\'\'}'" ;;
        esac
        _quoted+=${_quoted:+ }$word
    done
}

# _verdict STATUS NAME EXPECTED ACTUAL
_verdict() {
    if [ "$1" -eq 0 ]; then
        _record pass "${2//$'\n'/ }" "actual: $4"
    else
        _record fail "${2//$'\n'/ }" ${_command:+"command: $_command"} \
            "expected: $3" "actual: $4"
    fi
}

# _usage IS_RIGHT USAGE
_usage() {
    if [ "$1" -eq 0 ]; then
        _record error "usage: $2"
        exit 2
    fi
}

# Every check starts here. _before has announced it, if the scenario called it.
_enter() {
    [ -z "$_check_line" ] || _record entered "$_check_line"
    _check_line=
    _usage "$@"
}

# Two values that are both missing are equal, and prove nothing. The scenario
# shows that it means such a value by spelling it out.
_refuse_missing() {
    local marker

    for marker in 'not supported' 'not counted'; do
        if [[ $2 == *"<$marker>"* && -n $_script && $_text != *"$marker"* ]]; then
            _record error "$1: both values are $2"
        fi
    done
    if [[ -z $2 && -n $_check && $_check != *\'\'* && $_check != *\"\"* ]]; then
        if [[ $_no_counts && $_check == *count* ]]; then
            _record error "$1: both values are empty, since perf counted nothing"
        else
            _record doubt "$1: both values are empty; write '' if that is meant"
        fi
    fi
}

expect() {
    _enter $(($# == 3)) 'expect NAME ACTUAL EXPECTED'
    if [[ $2 == "$3" ]]; then
        _refuse_missing "$1" "$2"
        _verdict 0 "$1" "$3" "$2"
    else
        _verdict 1 "$1" "$3" "$2"
    fi
    _check=
}

expect_near() {
    local _status=0

    _enter $(($# == 4)) 'expect_near NAME ACTUAL EXPECTED PERCENT'
    "$SCENARIO_PROGRAM" --near "$2" "$3" "${4%\%}" || _status=$?
    _usage $((_status < 2)) "expect_near needs a percentage, not '$4'"
    _verdict "$_status" "$1" "$3, within ${4%\%}%" "$2"
}

expect_match() {
    local _status=0

    _enter $(($# == 3)) 'expect_match NAME TEXT REGEX'
    # shellcheck disable=SC2319 # 2 is a bad expression
    [[ $2 =~ $3 ]] || _status=$?
    [ "$_status" -lt 2 ] || _record error "$1: '$3' is not a regular expression"
    [ -n "$3" ] || _record doubt "$1: an empty expression matches anything"
    _verdict "$_status" "$1" "a match for $3" "$2"
}

expect_true() {
    local _status _quoted

    _enter $(($# >= 2)) 'expect_true NAME COMMAND...'
    "${@:2}"
    _status=$?
    [ "$_status" -eq 0 ] || _record status-read
    _quote "${@:2}"
    _verdict "$_status" "$1" 'success' "status $_status from: $_quoted"
}

symptom() {
    _usage $(($# >= 2)) 'symptom TEXT COMMAND...'
    if "${@:2}"; then
        _record note "symptom: $1"
    fi
}

skip() {
    _record skip "$*"
    exit 0
}

# skip_before_linux MAJOR.MINOR
skip_before_linux() {
    local major minor

    _usage $(($# == 1)) 'skip_before_linux MAJOR.MINOR'
    IFS=.-+ read -r major minor _ </proc/sys/kernel/osrelease
    if ((major * 1000 + minor < ${1%.*} * 1000 + ${1#*.})); then
        skip "needs Linux $1 on this board"
    fi
}

# A driver may call its interrupts anything, so the hardware tells which they are.
interrupts() {
    local path high low rows='^none'

    # A node's second cell numbers its line, from the GIC's 32nd.
    for path in /sys/bus/platform/devices/*.*-pmu/of_node/interrupts; do
        if [ -e "$path" ]; then
            IFS=' ' read -r high low < <(od -An -tu1 -j6 -N2 "$path")
            rows+="| GIC[^ ]* +$((high * 256 + low + 32)) "
        fi
    done
    # A PMU on PCI is a system peripheral, as is the bench's own device.
    for path in /sys/bus/pci/devices/*/msi_irqs/*; do
        if [[ -e $path && $(<"${path%/*/*}/class") == 0x0880* &&
            $(<"${path%/*/*}/vendor") != 0x1234 ]]; then
            rows+="|^ *${path##*/}:"
        fi
    done
    awk -v rows="$rows" '$0 ~ rows { for (i = 2; $i ~ /^[0-9]+$/; i++) n += $i }
        END { print n + 0 }' /proc/interrupts
}

find_leaks() {
    local detector=/sys/kernel/debug/kmemleak

    # An object is reported once it is five seconds old and two scans have missed it.
    sleep 6
    if ! { echo scan >"$detector" && echo scan >"$detector"; }; then
        skip 'needs a kernel with kmemleak, booted with kmemleak=on'
    fi
    # shellcheck disable=SC2034 # for the scenario
    mapfile -t leaks < <(sed -n 's/^unreferenced object .*(size \(.*\)):$/\1/p' "$detector")
}

plot() {
    _usage $(($# == 4)) 'plot SERIES SECONDS PERF_VALUE LEDGER_VALUE'
    _record note "plot: $2 $3 $4 $1"
}

# Adds a line of `perf stat -x ';'` to measure's arrays. Its fields are
#   [TIME] [CPU | PLACE;CPUS] COUNT UNIT EVENT [CGROUP] [SPREAD] RUNTIME PERCENT METRIC
# and options decide which are there, so the count is found by its neighbours.
_take_counts() {
    local value='^([0-9]+([.][0-9]+)?|<not [a-z]+>)$' at run
    local -a field BASH_REMATCH

    IFS=';' read -r -a field <<<"$1"
    [ "${#field[@]}" -ge 5 ] || return 0
    for ((at = 0; at < ${#field[@]} - 4; at++)); do
        if [[ ${field[at]} =~ $value && ! ${field[at + 1]} =~ $value &&
            -n ${field[at + 2]} && ! ${field[at + 2]} =~ $value ]]; then
            break
        fi
    done
    if ((at < ${#field[@]} - 4)); then
        run=$((at + 3))
        until [[ ${field[run]-0} =~ $value ]]; do
            run=$((run + 1))
        done
    elif [ "$SCENARIO_FORMAT" = 1 ]; then
        # There, a line that holds only a further metric takes an index too.
        at=$2 run=$(($2 + 3))
    else
        return 0
    fi
    [ "$2" = 0 ] || when+=("${field[0]// /}")
    count+=("${field[at]}") event+=("${field[at + 2]}")
    runtime+=("${field[run]-}") percent+=("${field[run + 1]-}")
    metric+=("${field[run + 2]-}")
}

measure() {
    local file=/tmp/.measure.$BASHPID argument timed=0 line status=0 _quoted
    local messages cause

    for argument; do
        case $argument in
        --) break ;;
        -I* | -[aAv]I* | -[aAv][aAv]I* | --interval-print*) timed=1 ;;
        esac
    done
    _quote perf stat "$@"
    _command=$_quoted
    _record measure
    # An event's own terms hold commas, so they cannot separate the fields.
    # The counts get a file of their own, which the workload cannot write to.
    : >|"$file.counts"
    perf stat -x ';' -o "$file.counts" "$@" 2>|"$file" || status=$?
    messages=$(<"$file")
    output=${messages//;/,}
    count=() event=() runtime=() percent=() metric=() when=()
    while IFS= read -r line; do
        if [[ -n $line && $line != '# started on '* ]]; then
            output+=${output:+$'\n'}${line//;/,}
            _take_counts "$line" "$timed"
        fi
    done <"$file.counts"
    printf '$ %s\n%s\n' "$_command" "$output" >&2
    _record measured

    _no_counts=
    cause="measure ended with status $status${messages:+: ${messages:0:300}}"
    if ((status && ${#count[@]} == 0)); then
        _no_counts=1
        _record perf-failed "$cause" "command: $_command"
    elif ((status)); then
        _record workload-failed "$cause" "command: $_command"
    fi
    return "$status"
}

# A mistyped check, or one that a mailer has mangled, must not just drop out.
command_not_found_handle() {
    _record error "no command is called ${1@Q}" 'expected: a command' "actual: $*"
    return 127
}

# Waits for the jobs that may still make a check, directly or in a function.
_await_checks() {
    local names='expect|expect_near|expect_match|expect_true' known='' name job

    [ -n "${!-}" ] || return 0
    while [ "$names" != "$known" ]; do
        known=$names
        while IFS= read -r name; do
            if [[ $name != _* && "|$names|" != *"|$name|"* &&
                $(declare -f "$name") =~ [^[:alnum:]_]($names)[^[:alnum:]_] ]]; then
                names+="|$name"
            fi
        done < <(compgen -A function)
    done
    while IFS= read -r job; do
        if [[ "$(jobs "%$job") " =~ [^[:alnum:]_]($names)[^[:alnum:]_] ]]; then
            wait "%$job" || true
        fi
    done < <(jobs -r | sed -n 's/^\[\([0-9]*\)\].*/\1/p')
}

# _before STATUS LINE: runs before each command of the scenario.
_before() {
    SCENARIO_LINE=$2
    if [[ $1 != 0 && $BASH_COMMAND == *\$?(\{)\?* ||
        $BASH_COMMAND == *PIPESTATUS* ]]; then
        _record status-read
    fi
    if [[ $_no_counts ]]; then
        case $BASH_COMMAND in
        *output* | *'#count['* | *count*\'\'* | *count*\"\"* | *-z*count*)
            _record output-read
            ;;
        esac
    fi
    case ${BASH_COMMAND%% *} in
    expect | expect_near | expect_match | expect_true)
        # This is also called on entry to a function that replaces a check.
        if [[ ${FUNCNAME[1]} == "${BASH_COMMAND%% *}" ]]; then
            _enter 1
        else
            _check=$BASH_COMMAND _check_line=$2
            _record announced "$2"
        fi
        ;;
    exit | exec)
        if ((BASH_SUBSHELL == 0)); then
            _record leaving
            [[ $BASH_COMMAND == exec* ]] || (($1)) || _await_checks
        fi
        ;;
    return)
        if [[ $BASH_SUBSHELL == 0 && ${FUNCNAME[1]} == source ]]; then
            _record leaving
            _returned=1
        fi
        ;;
    esac
    return 0
}

# _untested STATUS: runs after a command whose failure `set -e` would stop at.
# One whose output is being collected, as in $(grep -c ...), is harmless.
_untested() {
    local kind=untested

    if ((BASH_SUBSHELL)) && ! [[ /proc/self/fd/1 -ef $SCENARIO_PIPE ]]; then
        kind=untested-inside
    fi
    _record "$kind" "$1 $((BASH_SUBSHELL + ${#FUNCNAME[@]})) $BASH_COMMAND"
}

# Other shells and programs reach the checks through links to this file.
if [[ $0 != */library.sh ]]; then
    "${0##*/}" "$@"
    exit
fi

_script=$1
set -- "$_script"
IFS= read -r -d '' _text <"$_script"
[ "$SCENARIO_FORMAT" = 1 ] || set -u
set -o errtrace -o functrace
trap 'case $BASH_SOURCE in "$_script") _untested "$?" "$_" ;; esac' ERR
trap 'case $BASH_SOURCE in "$_script") _before "$?" "$LINENO" "$_" ;; esac' DEBUG

# shellcheck source=/dev/null
. "$_script"
_status=$?
trap - DEBUG ERR
_await_checks
if ! [[ /proc/self/fd/2 -ef $SCENARIO_PIPE ]]; then
    _record doubt "standard error stays redirected, which hides bash's errors"
fi
[ -n "$_returned" ] || _record finished
exit "$_status"
