#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Boards, scenarios and patches as people save them give the clean file's
# result, or an error that says where.
# shellcheck disable=SC2016 # the guest's shell expands these

# shellcheck source=tests/cli/lib.sh
. "${0%/*}/lib.sh"
exec </dev/null
prepare imx8mp

# Each of these filters saves a file in another way.
crlf() { sed 's/$/\r/'; }
cr() { tr '\n' '\r'; }
bom() { printf '\xef\xbb\xbf' && cat; }
notepad() { crlf | bom | head -c -2; }
no_final_newline() { head -c -1; }
blank_lines() { echo && sed G; }
indented() { sed 's/^/ \t/; s/$/  /'; }
comments() { sed 's/^/# a comment, not a key\n/'; }
utf16() { iconv -f UTF-8 -t UTF-16; }
common=(crlf cr bom notepad no_final_newline)

# Boards

cat >clean <<'END'
[board]
format=1
base=imx8mq
description=Café
cpus=4
memory=512MiB
[pmu]
variant=imx8mm
END
upper_case() { sed 's/^[^=]*/\U&/; s/512MiB/512 mib/'; }
spaced() { sed 's/=/ = /'; }

cp clean my.board
wanted=$(pmulab qemu my.board)
like 'a board file reaches QEMU' "$wanted" '-smp 4,.*variant=imx8mm.*-m 512M'
for form in "${common[@]}" blank_lines indented comments upper_case spaced; do
    "$form" <clean >my.board
    try pmulab qemu my.board
    is "board: $form" "$out" "$wanted"
done

# bad_board NAME REGEX FILTER...
bad_board() {
    "${@:3}" <clean >my.board
    refuses "board: $1" "$2" run my.board -- true
}
bad_board UTF-16 'my.board:1: .*UTF-8' utf16
bad_board Latin-1 'my.board:4: .*UTF-8' iconv -f UTF-8 -t ISO-8859-1
bad_board empty 'my.board:1: .*format=1' true
bad_board 'a later format' "my.board:2: format '2'" sed s/format=1/format=2/
bad_board 'no group' 'my.board:1: expected \[board\]' sed 1d
bad_board 'a line that is no setting' 'my.board:5: expected' sed 's/cpus=4/cpus 4/'
bad_board 'a key set twice' 'my.board:6: board.cpus is set twice' sed 5p
bad_board 'unknown key' 'my.board:5: board.cores' sed s/cpus/cores/
bad_board 'bad size' "my.board:6: board.memory: '512MB'" sed s/MiB/MB/
bad_board 'a value that QEMU refuses' 'my.board:8: pmu.variant' sed s/imx8mm/imx9/
bad_board 'missing base' "my.board:3: .*'nonesuch'" sed s/imx8mq/nonesuch/
bad_board 'its own base' 'my.board:3: .*deep' sed s/imx8mq/my.board/
bad_board 'too many groups' 'more than 1000 groups' seq -f '[g%g]' 1001
refuses 'board: endless' 'larger than the limit' run /dev/zero -- true

# Scenarios

scenario clean 'title: Café' 'boards: imx8mp' 'cpus: 3' <<'END'
expect cpus "$(nproc)" 3
END
shouted() { sed 's/^#[^:]*:/\U&/; s/imx8mp/IMX8MP/'; }
tight() { sed 's/^# /#/; s/: /:/'; }
shebang() { printf '#!/bin/bash\n# SPDX-License-Identifier: MIT\n#\n' && cat; }
mkdir saved
for form in "${common[@]}" blank_lines indented comments shouted tight shebang; do
    "$form" <clean.scenario >"saved/$form.scenario"
done
try pmulab check saved
for file in saved/*; do
    form=$(basename "$file" .scenario)
    ok "scenario: $form" grep -Eq "^ok [0-9]+ - $form \(imx8mp\)$" .out
done

# bad_scenario NAME REGEX FILTER...
bad_scenario() {
    "${@:3}" <clean.scenario >my.scenario
    refuses "scenario: $1" "$2" check my.scenario
}
bad_scenario UTF-16 'my.scenario:1: .*UTF-8' utf16
bad_scenario empty 'my.scenario:1: .*format: 1' true
bad_scenario 'no boards' 'my.scenario:1: .*boards' sed /boards/d
bad_scenario 'unknown board' "my.scenario.*'imx9'" sed s/imx8mp/imx9/
bad_scenario 'a later format' "my.scenario:1: format: '2'" sed 1s/1/2/
bad_scenario 'unknown key' "my.scenario:4: .*'cpu'" sed s/cpus:/cpu:/
bad_scenario 'bad value' "my.scenario:4: cpus: 'many'" sed '4s/3/many/'
bad_scenario 'a key given twice' 'my.scenario:5: cpus is given twice' sed 4p
bad_scenario 'bad range' "my.scenario:4: kernels: " sed '4c# kernels: new'
bad_scenario 'too many boards' 'more than 100 boards' \
    sed "3s/\$/$(printf ' imx8mp%.0s' {1..100})/"
refuses 'scenario: endless' 'larger than the limit' check /dev/zero

# What a stranger's scenario may not do

for setting in 'qemu.args=-D made' 'QEMU.ARGS=-D made' 'qemu .args=-D made' \
    'kernel.make=CC=false' kernel.config=clean board.machine=virt,dumpdtb=made \
    board.base=clean 'board.shell=qemu.args=-S' net.romfile=clean \
    extra.device=loader extra.file=clean extra.driver=loader pmu.variant=../clean; do
    bad_scenario "set $setting" 'my.scenario:4: a scenario may not set' \
        sed "4c# set: $setting"
done
{ cat clean && printf '[qemu]\nargs=-D made\n'; } >attached.board
bad_scenario 'name a board file' 'attached.board.*--board' sed s/imx8mp/attached.board/
bad_scenario 'name a patch by its path' 'my.scenario:4: fault: ' sed '4c# fault: ../x.patch'
cp "$top/tests/cli/data/identifier.patch" attached.patch
sed '4c# fault: attached.patch' clean.scenario >my.scenario
refuses 'scenario: get its own patch built' 'attached.patch.*--patch' repro my.scenario
ok 'none of them reached the host' test ! -e made

# Patches. The QEMU command names an initramfs that is keyed on the patched
# driver's source, so equal commands mean equal sources.

cp attached.patch clean.patch
try pmulab run imx8mp --patch clean.patch -- \
    cat /sys/bus/event_source/devices/imx8_ddr0/identifier
is 'a patch reaches the driver' "$out" 'patched µ=i.MX8MP'
wanted=$(pmulab qemu imx8mp --patch clean.patch)
ok 'and changes the command' test "$wanted" != "$(pmulab qemu imx8mp)"

# A series of two, of which the second needs the first.
driver=drivers/perf/fsl_imx8_ddr_perf.c
source=$(pmulab build source-linux-6.12)/tree/$driver
sum=$(cksum <"$source")
install -D -m 644 "$source" "tree/$driver"
(
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.org}
    cd tree && git init -q && git add . && git commit -qm Base &&
        sed s/patched/draft/ ../clean.patch | git apply && git commit -qam First &&
        sed -i 's/"draft /"patched /' "$driver" && git commit -qam Second &&
        git format-patch -q -2 -v2 --cover-letter -o ../series &&
        git format-patch -2 --attach --stdout >../attached.mbox
)
mails=(series/*)

# mail SUBJECT [ENCODING]
mail() {
    printf '%s\n' 'From test@example.org Thu Jan  1 00:00:00 2026' \
        'From: Test <test@example.org>' "Subject: $1" 'MIME-Version: 1.0' \
        'Content-Type: text/plain; charset=UTF-8' \
        "Content-Transfer-Encoding: ${2-8bit}" ''
    cat
}
plain_mail() { mail '[PATCH] Mark'; }
eml() { plain_mail | sed 1d | crlf; }
quoted_printable() { python3 -m quopri -t | mail '[PATCH] Mark' quoted-printable; }
quoted_printable_crlf() { quoted_printable | notepad; }
in_base64() { base64 | mail '[PATCH] Mark' base64; }
crlf_in_base64() { crlf | in_base64; }
text_above() { printf 'Hi,\n\n> it fails\n\nTry this:\n---\n' && cat; }
signature() { cat && printf -- '-- \nTest\n'; }
trimmed() { sed 's/ *$//'; }
in_a_reply() { text_above | mail 'Re: it fails'; }
series() { cat "${mails[@]}"; }
series_crlf() { series | crlf; }
attachments() { cat attached.mbox; }
quoted() { sed 's/^/> /' | mail 'Re: [PATCH] Mark'; }
thread() {
    cat "${mails[2]}" "${mails[0]}"
    quoted <"${mails[1]}"
    cat "${mails[1]}"
    sed s/patched/rather/ clean.patch | mail 'Re: [PATCH v2 1/2] First'
}
for form in "${common[@]}" plain_mail eml quoted_printable quoted_printable_crlf \
    in_base64 crlf_in_base64 text_above signature trimmed in_a_reply series \
    series_crlf attachments thread; do
    "$form" <clean.patch >my.patch
    try pmulab qemu imx8mp --patch my.patch
    is "patch: $form" "$out" "$wanted"
done
try pmulab qemu imx8mp --patch "${mails[1]}" --patch "${mails[2]}"
is 'patch: one file after another' "$out" "$wanted"
try pmulab qemu imx8mp --patch <(cat clean.patch)
is 'patch: from a pipe' "$out" "$wanted"

# bad_patch NAME REGEX FILTER...
bad_patch() {
    "${@:3}" <clean.patch >my.patch
    try pmulab run imx8mp --patch my.patch -- true
    like "patch: $1" "$status:$out:$err" "^125::.*$2"
}
quoted_base64() { sed 's/^/> /' | in_base64; }
thanks() { echo Thanks. | mail 'Re: [PATCH] Mark'; }
flood() { for _ in {0..500}; do thanks; done; }
bad_patch 'a reply with no diff' 'no diff.*fetch the original' thanks
bad_patch 'a cover letter alone' 'no diff.*fetch the original' cat "${mails[0]}"
bad_patch empty 'no diff' true
bad_patch 'a quoted diff' 'quoted diff.*fetch the original' quoted
bad_patch 'a quoted diff in base64' 'quoted diff.*fetch the original' quoted_base64
bad_patch UTF-16 'my.patch:1: .*UTF-8' utf16
bad_patch 'a hunk that fails' "does not apply.*no_drvdata.*$driver:[0-9]+" \
    sed s/dev_get_drvdata/no_drvdata/
bad_patch 'cut short' 'my.patch.*corrupt patch at line' head -n -4
bad_patch 'a file that is not there' 'nonesuch.c' sed s/fsl_imx8_ddr_perf/nonesuch/
bad_patch 'a path out of the tree' 'not a path inside|invalid path' sed 's|/drivers/|/../|'
bad_patch 'code that does not compile' 'fsl_imx8_ddr_perf.c:[0-9]+:[0-9]+: error: .*nonesuch' \
    sed 's/"asked to"/nonesuch/'
bad_patch 'too many mails' 'more than 500 mails' flood
refuses 'patch: endless' 'larger than the limit' run imx8mp --patch /dev/zero -- true

is 'the source is untouched' "$(cksum <"$source")" "$sum"
try pmulab run imx8mp -- cat /sys/bus/event_source/devices/imx8_ddr0/identifier
is 'and the next run has no patch' "$status:$out" 0:i.MX8MP
