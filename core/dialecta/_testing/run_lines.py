"""Runs the `// RUN:` lines of a file. No shell is involved, so a path is never taken for syntax."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_run_line = re.compile(r"^\s*// RUN:(.*)$", re.MULTILINE)


class Command(NamedTuple):
    """One program of a RUN line, between pipes."""

    words: list[str]
    must_fail: bool  # it was written after `not`
    merges_errors: bool  # it was written with `2>&1`


class RunFailure(AssertionError):
    """A RUN line failed. The message says all, so no traceback is shown."""


def read_pipelines(path: Path, scratch: Path) -> list[list[Command]]:
    """`%s` is the file, `%S` its folder and `%t` a temporary path. A line that ends in a backslash goes on."""
    lines = "\n".join([line.strip() for line in _run_line.findall(path.read_text("utf-8-sig", "surrogateescape"))])
    values = {"%s": str(path), "%S": str(path.parent), "%t": str(scratch), "%%": "%"}
    pipelines = []
    for line in lines.replace("\\\n", " ").splitlines():
        stages: list[list[str]] = [[]]
        for word in shlex.split(line):
            if word == "|":
                stages.append([])
            else:
                stages[-1].append(re.sub("%[sSt%]", lambda match: values[match[0]], word))
        pipelines.append([_command(words) for words in stages])
    return pipelines


def _command(words: list[str]) -> Command:
    must_fail = words[:1] == ["not"]
    if len(words) == must_fail:
        raise RunFailure("a RUN line has an empty command")
    return Command([word for word in words[must_fail:] if word != "2>&1"], must_fail, "2>&1" in words)


def find_program(name: str) -> str | None:
    """This environment's own programs come first, whether or not it is activated."""
    return shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)


def run_pipeline(commands: Sequence[Command], programs: Mapping[str, str] | None = None) -> bytes:
    """The output of the last command. `programs` gives substitutes by name."""
    data = b""
    for words, must_fail, merges_errors in commands:
        if words[0] in ("FileCheck", "filecheck"):
            program = [sys.executable, "-m", "filecheck"]
        elif found := find_program((programs or {}).get(words[0], words[0])):
            program = [found]
        else:
            raise RunFailure(f"the program '{words[0]}' was not found")
        errors = subprocess.STDOUT if merges_errors else subprocess.PIPE
        done = subprocess.run([*program, *words[1:]], input=data, stdout=subprocess.PIPE, stderr=errors, check=False)
        if done.returncode < 0 or bool(done.returncode) != must_fail:
            shown = (done.stdout + (done.stderr or b"")).decode(errors="replace")
            raise RunFailure(f"`{shlex.join(words)}` ended with status {done.returncode}\n{shown}")
        data = done.stdout
    return data
