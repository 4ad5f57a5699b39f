"""Runs the `// RUN:` lines of a file. No shell is involved, so a path is never taken for syntax."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_run_line = re.compile(r"^\s*// RUN:(.*)$", re.MULTILINE)
# A word keeps its quotes, so that a quoted operator is an argument. Only `;` needs no space before it.
_word = re.compile(r""";|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|;(?=\S)|[^\s;])+""")


class Command(NamedTuple):
    """One program of a RUN line, between pipes."""

    words: list[str]
    must_fail: bool  # it was written after `not`
    merges_errors: bool  # it was written with `2>&1`
    input: Path | None  # the file after `<`
    output: Path | None  # the file after `>`


class RunFailure(AssertionError):
    """A RUN line failed. The message says all, so no traceback is shown."""


class ExitFailure(RunFailure):
    """A program ran, and ended with the wrong status."""


def run_file(path: Path, scratch: Path, run: Callable[[list[Command]], object]) -> None:
    """Calls `run` on each pipeline of the RUN lines. As in lit, a failure before a `;` does not fail the line.

    `%s` is the file, `%S` its folder and `%t` a temporary path. A line that ends in a backslash goes on.
    """
    lines = "\n".join([line.strip() for line in _run_line.findall(path.read_text("utf-8-sig", "surrogateescape"))])
    values = {"%s": str(path), "%S": str(path.parent), "%t": str(scratch), "%%": "%"}
    for line in lines.replace("\\\n", " ").splitlines():
        words = _word.findall(line)
        if words[-1:] == [";"]:
            words.pop()
        chains = [
            [[_command(command, values) for command in _split(pipeline, "|")] for pipeline in _split(chain, "&&")]
            for chain in _split(words, ";")
        ]
        for chain in chains:
            try:
                for pipeline in chain:
                    run(pipeline)
            except ExitFailure:
                if chain is chains[-1]:
                    raise


def _split(words: list[str], operator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for word in words:
        if word == operator:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def _command(written: list[str], values: Mapping[str, str]) -> Command:
    def expand(word: str) -> str:
        try:
            (text,) = shlex.split(word)
        except ValueError:
            raise RunFailure("a RUN line has an unfinished quotation or escape") from None
        return re.sub("%[sSt%]", lambda match: values[match[0]], text)

    words, files, remaining = [], {}, iter(written)
    for word in remaining:
        if word in ("<", ">"):
            if (name := next(remaining, None)) is None:
                raise RunFailure(f"a RUN line has no file after '{word}'")
            files[word] = Path(expand(name))
        elif word != "2>&1":
            words.append(expand(word))
    must_fail = words[:1] == ["not"]
    if len(words) == must_fail:
        raise RunFailure("a RUN line has an empty command")
    return Command(words[must_fail:], must_fail, "2>&1" in written, files.get("<"), files.get(">"))


def find_program(name: str) -> str | None:
    """This environment's own programs come first, whether or not it is activated."""
    return shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)


def run_pipeline(commands: Sequence[Command], programs: Mapping[str, str] | None = None) -> bytes:
    """The output of the last command, even if it went to a file. `programs` gives substitutes by name."""
    data = piped = b""
    for words, must_fail, merges_errors, input, output in commands:
        if words[0] in ("FileCheck", "filecheck"):
            program = [sys.executable, "-m", "filecheck"]
        elif found := find_program((programs or {}).get(words[0], words[0])):
            program = [found]
        else:
            raise RunFailure(f"the program '{words[0]}' was not found")
        errors = subprocess.STDOUT if merges_errors else subprocess.PIPE
        try:
            given = input.read_bytes() if input else piped
            done = subprocess.run([*program, *words[1:]], input=given, stdout=subprocess.PIPE, stderr=errors)
            if output:
                output.write_bytes(done.stdout)
        except OSError as error:
            raise RunFailure(f"`{shlex.join(words)}` failed: {error}") from None
        if done.returncode < 0 or bool(done.returncode) != must_fail:
            shown = (done.stdout + (done.stderr or b"")).decode(errors="replace")
            raise ExitFailure(f"`{shlex.join(words)}` ended with status {done.returncode}\n{shown}")
        data, piped = done.stdout, b"" if output else done.stdout
    return data
