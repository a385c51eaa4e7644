#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# --qemu with a program, and what it refuses. tests/slow builds trees.

# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
prepare imx8mp xeon-skx
real=$(pmulab build qemu)/bin/qemu-system
examples=$top/families

try pmulab qtest --qemu "$real-aarch64" "$examples"/{imx8,xeon}/qtests
is "a program runs scripts, and so does its neighbour" "$status" 0
is "one with every patch lacks nothing" "$(grep -c lacks <<<"$err")" 0

# hiding NAME REGEX: a QEMU whose help has no such lines, and that refuses them.
hiding() {
    cat >"$1" <<END
#!/bin/bash
[[ ! \$* =~ $2 ]] || exit 1
[[ \$* == *help* ]] || exec '$real-aarch64' "\$@"
'$real-aarch64' "\$@" | grep -vE '$2'
END
    chmod +x "$1"
}

hiding 'their qemu' 'flash-size|tcg-code-store'
try pmulab run --qemu 'their qemu' imx8mp -- echo up
is "a run does without what is optional" "$status:$out" 0:up
like "and says what that is" "$err" 'lacks .*46-virt-flash-size.*51-tb-store'

hiding no-imx9 imx9-ddr-pmu
try pmulab run --qemu no-imx9 imx93 -- true
like "a missing model is named" "$status:$err" '^125:.*lacks the device imx9-ddr-pmu'
hiding no-job pmulab-job
try pmulab run --qemu no-job imx8mp -- true
like "so is the job device" "$status:$err" '^125:.*lacks the device pmulab-job'
try pmulab qtest --qemu no-job "$examples/imx8/qtests"
is "which scripts do not need" "$status" 0

hiding stock traffic-generator
refuses "a QEMU with no models" "has none of pmulab's models" run --qemu stock imx8mp -- true
refuses "another architecture's" 'is no qemu-system-x86_64' run --qemu no-job xeon-skx -- true
refuses "another program" 'is no QEMU' run --qemu /bin/true imx8mp -- true
refuses "another folder" "not the top of QEMU's source" run --qemu . imx8mp -- true
refuses "another version" 'qemu-10.0 and qemu-11.1' run --qemu qemu-9 imx8mp -- true

PMULAB_QEMU=$PWD/nonesuch try pmulab doctor
like "doctor calls an absent one missing" "$status:$out" '^1:.*qemu-arm64 +missing +PMULAB_QEMU='
