"""The reports of how long passes took, and of what they counted."""

from __future__ import annotations

import contextlib
import enum
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dialecta._ir.operation import Operation
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager


class PassDisplayMode(enum.Enum):
    """How a report is laid out: with a total for each pass, or nested as the pipeline is."""

    LIST = 0
    PIPELINE = 1


def _banner(title: str) -> str:
    rule = f"==={'-' * 73}===\n"
    return f"{rule}{f'... {title} report ...':^79}".rstrip() + f"\n{rule}"


class _Timer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.seconds = 0.0
        self.children: dict[object, _Timer] = {}

    def rows(self, indent: str = "") -> Iterator[tuple[str, float]]:
        for child in self.children.values():
            yield indent + child.name, child.seconds
            yield from child.rows(indent + "  ")


class Timing(PassInstrumentation):
    """Prints its report after each run, unless `reports_each_run` is off."""

    def __init__(self, mode: PassDisplayMode = PassDisplayMode.PIPELINE, *, reports_each_run: bool = True) -> None:
        self._mode, self._reports_each_run = mode, reports_each_run
        self._reset()

    def _reset(self) -> None:
        self._open = [(_Timer("Total"), time.perf_counter())]
        self._merged: dict[object, object] = {}  # adjacent pipelines for the same op share a row

    def _start(self, key: object, name: str) -> None:
        self._open.append((self._open[-1][0].children.setdefault(key, _Timer(name)), time.perf_counter()))

    def _stop(self, *what: object) -> None:
        timer, start = self._open.pop()
        timer.seconds += time.perf_counter() - start

    after_pipeline = after_pass = after_pass_failed = after_analysis = _stop  # type: ignore[assignment]

    @contextlib.contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Gives the work inside `with`, such as parsing, a row of its own."""
        self._start(name, name)
        try:
            yield
        finally:
            self._stop()

    def before_run(self, manager: PassManager, op: Operation) -> None:
        if self._reports_each_run:
            self._reset()

    def before_pipeline(self, pipeline: PassManager, op: Operation) -> None:
        siblings = self._open[-1][0].children
        name = f"'{pipeline.anchor_op}' Pipeline"
        if pipeline not in siblings and siblings and (last := next(reversed(siblings.values()))).name == name:
            self._merged[pipeline] = next(key for key in siblings if siblings[key] is last)
        self._start(self._merged.get(pipeline, pipeline), name)

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        self._start((pass_.title, id(pass_)) if len(self._open) < 3 else pass_.title, pass_.title)

    def before_analysis(self, analysis: type, op: Operation) -> None:
        self._start(analysis, f"(A) {analysis.__name__}")

    def after_run(self, manager: PassManager, op: Operation) -> None:
        if self._reports_each_run:
            sys.stderr.write(self.report())

    def report(self) -> str:
        """The table of the times so far, as `mlir-opt` prints it."""
        root, start = self._open[0]
        total, rows = time.perf_counter() - start, list(root.rows())
        if self._mode is PassDisplayMode.LIST:
            sums: dict[str, float] = {}
            for name, seconds in rows:
                sums[name.lstrip()] = sums.get(name.lstrip(), 0) + seconds
            rows = sorted(sums.items(), key=lambda row: -row[1])
        rows += [("Rest", total - sum([timer.seconds for timer in root.children.values()])), ("Total", total)]
        lines = [f"{seconds:10.4f} ({100 * seconds / (total or 1):5.1f}%)  {name}\n" for name, seconds in rows]
        heading = f"  Total Execution Time: {total:.4f} seconds\n\n  ----Wall Time----  ----Name----\n"
        return _banner("Execution time") + heading + "".join(lines)


class Statistics(PassInstrumentation):
    """Prints what the passes have counted with `Pass.count`, after each run."""

    needs_serial_order = False

    def __init__(self, mode: PassDisplayMode = PassDisplayMode.PIPELINE) -> None:
        self._mode = mode

    def after_run(self, manager: PassManager, op: Operation) -> None:
        if self._mode is PassDisplayMode.PIPELINE:
            lines = list(self._tree(manager, ""))
        else:
            sums: dict[str, Counter[str]] = {}
            for pass_ in manager._passes():
                sums.setdefault(pass_.title, Counter()).update(pass_.statistics)
            lines = [line for title in sorted(sums) if sums[title] for line in self._entry(title, sums[title], "")]
        sys.stderr.write(_banner("Pass statistics") + "".join([line + "\n" for line in lines]) + "\n")

    def _tree(self, pipeline: PassManager, indent: str) -> Iterator[str]:
        for item in pipeline._items:
            if isinstance(item, Pass):
                yield from self._entry(item.title, item.statistics, indent)
            else:
                yield f"{indent}'{item.anchor_op}' Pipeline"
                yield from self._tree(item, indent + "  ")

    @staticmethod
    def _entry(title: str, counts: Counter[str], indent: str) -> list[str]:
        return [indent + title, *[f"{indent}  (S) {counts[name]} {name}" for name in sorted(counts)]]
