# SPDX-License-Identifier: GPL-2.0-or-later
"""Usage: pack_kit.py PROGRAM

For the qemu-kit recipe. Builds what QEMU's build would link into PROGRAM, and
writes to $OUT:

  qemu.o         all of QEMU's own objects, as one
  sources        our files that PROGRAM needs
  compile.flags  for those files, in a folder where the kit is "kit"
  model.flags    the same for a model, whatever PROGRAM is
  link.flags     for what follows the objects, in the same folder
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

WORK = Path(os.environ["WORK"]).resolve()
OUT = Path(os.environ["OUT"])
BUILD = WORK / "build"


def ninja_tool(*words: str) -> str:
    return subprocess.check_output(["ninja", "-t", *words], cwd=BUILD,
                                   text=True)


def in_work(path: str) -> Path | None:
    """A path of a command, from the work tree's top, unless it is outside."""
    full = Path(os.path.normpath(BUILD / path))
    return full.relative_to(WORK) if full.is_relative_to(WORK) else None


def in_kit(path: str) -> str:
    relative = in_work(path)
    return f"kit/{relative}" if relative else path


def compile_flags(command: str) -> list[str]:
    words = iter(shlex.split(command)[1:])
    flags = []
    for word in words:
        if word in ("-MQ", "-MF", "-o", "-c"):
            next(words)
        elif word in ("-iquote", "-isystem"):
            flags += [word, in_kit(next(words))]
        elif word.startswith("-I"):
            flags.append("-I" + in_kit(word[2:]))
        elif word.startswith("-"):
            flags += [word] * (word != "-MD")
    return flags


def precompile(command: str, name: str) -> None:
    """Every file starts with osdep.h, and for most that is the bulk of the
    work. gcc takes the first variant in the folder that suits a file's flags.
    """
    header = WORK / "src/include/qemu/osdep.h"
    folder = header.with_suffix(".h.gch")
    folder.mkdir(exist_ok=True)
    for level, flag in ("optimised", ""), ("unoptimised", " -O0"):
        subprocess.check_call(
            [*shlex.split(command.split(" -MD ")[0] + flag), "-MD", "-x",
             "c-header", header, "-o", f"{level}.gch"], cwd=BUILD)
        shutil.move(BUILD / f"{level}.gch", folder / f"{name}-{level}")


def pack_link_word(word: str) -> str:
    """Copies the file that a word of the link command names, if any."""
    option, path = re.split("(?<=[@=])|^(?!.*[@=])", word, maxsplit=1)
    relative = in_work(path)
    if not relative or not (WORK / relative).is_file():
        return word
    (OUT / relative).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".a"):
        # Meson's archives are thin: they only name their members.
        members = subprocess.check_output(["ar", "t", path], cwd=BUILD,
                                          text=True).splitlines()
        subprocess.check_call(["ar", "qcD", OUT / relative, *members],
                              cwd=BUILD)
    else:
        shutil.copy(WORK / relative, OUT / relative)
    return option + in_kit(path)


def write(name: str, lines: list[str]) -> None:
    (OUT / name).write_text("".join(line + "\n" for line in lines))


def main(program: str) -> None:
    edges = {edge["output"]: edge
             for edge in json.loads(ninja_tool("compdb", "-x"))}
    ours = {output: edge for output, edge in edges.items()
            if re.match(r"\.\./src/.*/pmulab/.*\.c$", edge["file"])}
    model = next(output for output, edge in ours.items()
                 if "/hw/pmulab/" in edge["file"])
    inputs = re.findall(r"^    (?:\|+ )?(.*)$",
                        ninja_tool("query", program).split("  outputs:")[0],
                        re.MULTILINE)
    precompile(ours[model]["command"], "any")
    for name in [name for name in inputs if "-softmmu.a.p/" in name][:1]:
        precompile(edges[name]["command"], "target")
    # ninja has said why, and a traceback would list every object.
    if subprocess.call(["ninja", "-j", os.environ["JOBS"], model, *inputs],
                       cwd=BUILD):
        sys.exit(1)

    words = shlex.split(edges[program]["command"])
    output = words.index("-o")
    words = [word for word in words[:output] if word.startswith("-")] + \
        words[output + 2:]
    objects = [word for word in words if word.endswith(".o")]
    mine = [ours[word] for word in objects if word in ours]
    subprocess.check_call(
        ["ld", "-r", "-o", OUT / "qemu.o",
         *(word for word in objects if word not in ours)], cwd=BUILD)
    write("sources", [edge["file"].removeprefix("../src/") for edge in mine])
    write("compile.flags", compile_flags(mine[0]["command"]))
    write("model.flags", compile_flags(ours[model]["command"]))
    packed = {word: pack_link_word(word)
              for word in set(words) - set(objects)}
    write("link.flags", [packed[word] for word in words if word in packed])


main(sys.argv[1])
