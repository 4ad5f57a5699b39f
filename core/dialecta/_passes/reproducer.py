"""Reproducers: the IR and the pipeline in one file, which `--run-reproducer` replays, here or upstream."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from dialecta._ir.operation import Operation
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.ir_printing import ancestry
from dialecta._passes.passes import Pass
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.strings import to_bytes
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.writing import file_pieces

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager

REPRODUCER_RESOURCE = "mlir_reproducer"


def reproducer_text(op: Operation, pipeline: str, manager: PassManager) -> str:
    """`pipeline` is for `op`, and is wrapped for the ops around it."""
    top, *inner = ancestry(op)
    for holder in reversed([top, *inner][:-1]):
        pipeline = f"{holder.OPERATION_NAME}({pipeline})"
    settings: dict[str, str | bool] = {
        "pipeline": pipeline,
        "disable_threading": not top._attrs.context._multithreading,
        "verify_each": manager._settings.verify_each,
    }
    return "".join(file_pieces(top, PrintOptions(), {REPRODUCER_RESOURCE: settings}))


def whole_reproducer_text(op: Operation, manager: PassManager) -> str:
    """A reproducer that runs all the manager's passes on `op`."""
    return reproducer_text(op, f"{op.OPERATION_NAME}({','.join(map(str, manager._items))})", manager)


class CrashReproducer(PassInstrumentation):
    """Writes a reproducer when a run fails: of the whole run, or if `is_local` of the first pass that failed."""

    def __init__(self, path: str, is_local: bool) -> None:
        self._path, self._is_local = path, is_local
        self.needs_serial_order = is_local
        self._texts: list[str] = []
        self._failure: tuple[str, str] | None = None

    def before_run(self, manager: PassManager, op: Operation) -> None:
        self._manager, self._failure = manager, None
        self._texts = [whole_reproducer_text(op, manager)]

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        if self._is_local:
            self._texts.append(reproducer_text(op, f"{op.OPERATION_NAME}({pass_})", self._manager))

    def after_pass(self, pass_: Pass, op: Operation) -> None:
        if self._is_local:
            self._texts.pop()

    def after_pass_failed(self, pass_: Pass, op: Operation) -> None:
        self._failure = self._failure or (self._texts[-1], f"`{pass_.title}` on '{op.OPERATION_NAME}' operation")
        self.after_pass(pass_, op)

    def after_failed_run(self, manager: PassManager, op: Operation) -> None:
        text, culprit = self._failure or (self._texts[0], f"the pipeline on '{op.OPERATION_NAME}' operation")
        try:
            Path(self._path).write_bytes(to_bytes(text))
            outcome = f"reproducer generated at `{self._path}`"
        except OSError as error:
            outcome = f"failed to create the reproducer `{self._path}`: {error.strerror}"
        failure = DiagnosticError(op._location(), "Failures have been detected while processing an MLIR pass pipeline")
        op._attrs.context._report(failure.note(f"Pipeline failed while executing {culprit}: {outcome}"))
