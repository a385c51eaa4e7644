# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables
#
# Sourced after lib.sh by the tests of pmulab review.

source=$(pmulab build source-linux-6.12)/tree
# shellcheck disable=SC2034 # for the tests
imx8=drivers/perf/fsl_imx8_ddr_perf.c \
    imx9=drivers/perf/fsl_imx9_ddr_perf.c \
    hisi=drivers/perf/hisilicon/hisi_pcie_pmu.c

# change NAME FILE SED-SCRIPT: writes NAME.patch, for that file of the kernel.
change() {
    if sed "$3" "$source/$2" |
        diff -u --label "a/$2" --label "b/$2" "$source/$2" - >"$1.patch"; then
        echo "Bail out! $1 does not change $2" && exit 1
    fi
}

# review ARGUMENT...: like try, with the results also in review.json.
review() {
    rm -f review.json
    try pmulab review --output kept --json=review.json "$@"
}

# found EXPRESSION: its value in Python, where r is those results.
found() {
    python3 -c "import json; r = json.load(open('review.json')); print($1)"
}
