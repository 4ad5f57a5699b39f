"""Makes pytest run `.mlir` files whose `// RUN:` lines use `dialecta-opt`, and gives it a fixture for builders."""

from __future__ import annotations

import difflib
import itertools
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from dialecta._ir.context import Context
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.locations import Location
from dialecta._ir.module import Module
from dialecta._testing.run_lines import RunFailure, find_program, run_file, run_pipeline


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declares the settings `dialecta_tools` and `dialecta_reference`."""
    parser.addini("dialecta_tools", "programs whose RUN lines make a .mlir file a test", "args", ["dialecta-opt"])
    parser.addini("dialecta_reference", "a program, such as mlir-opt, whose output dialecta-opt's must equal")


@pytest.fixture
def built_module() -> Iterator[Module]:
    """The module into which the test builds its ops, in a new context. It must verify when the test ends."""
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            yield module
        module.operation.verify()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Collects a `.mlir` file that has a RUN line with one of `dialecta_tools`."""
    if file_path.suffix != ".mlir":
        return None
    tools = "|".join(map(re.escape, parent.config.getini("dialecta_tools")))
    is_test = re.search(f"// RUN:.*(?:{tools})".encode(), file_path.read_bytes())
    return MlirFile.from_parent(parent, path=file_path) if is_test else None


class MlirFile(pytest.File):
    """A test file: its RUN lines, and a comparison with the reference if one is set."""

    def collect(self) -> Iterator[pytest.Item]:
        yield RunLines.from_parent(self, name="run")
        if self.config.getini("dialecta_reference") and b"// DIFFERS:" not in self.path.read_bytes():
            yield SameAsReference.from_parent(self, name="reference")


class RunLines(pytest.Item):
    """Runs the RUN lines of a file, each of which must succeed."""

    def runtest(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            run_file(self.path, Path(scratch, "output"), self.check)

    def check(self, pipeline: Any) -> None:
        """Tests one pipeline of a RUN line. Raises `RunFailure` if it fails."""
        run_pipeline(pipeline)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, RunFailure) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


class SameAsReference(RunLines):
    """Compares the output of `dialecta-opt` with the reference's. A file opts out with a line `// DIFFERS: why`."""

    def check(self, pipeline: Any) -> None:
        reference = self.config.getini("dialecta_reference")
        if find_program(reference) is None:
            pytest.skip(f"{reference} is not installed")
        commands = list(itertools.takewhile(lambda command: command.words[0] == "dialecta-opt", pipeline))
        theirs, ours = (
            run_pipeline(commands, programs).decode(errors="replace").splitlines(keepends=True)
            for programs in ({"dialecta-opt": reference}, {})
        )
        if ours != theirs:
            raise RunFailure("".join(difflib.unified_diff(theirs, ours, reference, "dialecta-opt")))
