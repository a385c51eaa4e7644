#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Does a memory channel count once its PCI functions have been bound again? No
# other program may be using an uncore PMU meanwhile.

. families/xeon/reproducer.sh

: "${DRIVER:=skx_uncore}"
event=uncore_imc_0/event=0/

cd "/sys/bus/pci/drivers/$DRIVER" || unsure "there is no PCI driver $DRIVER; set DRIVER"
need_count "$(counts -a -e $event -- sleep 0.1)"
for function in *:*; do
    echo "$function" >unbind
    echo "$function" >bind
done
case $(counts -a -e $event -- sleep 0.1) in
[1-9]*) fine 'it counts' ;;
*) fault "$event no longer counts" ;;
esac
