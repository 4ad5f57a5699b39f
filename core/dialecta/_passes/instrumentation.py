"""Hooks around the work of a pass manager."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dialecta._ir.operation import Operation

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager
    from dialecta._passes.passes import Pass


class PassInstrumentation:
    """Each hook is optional. The `after_` hooks of several instrumentations run in reverse order."""

    needs_serial_order = True
    """While one that needs it is attached, nothing runs in parallel. Others may miss the passes of parallel workers."""

    def before_run(self, manager: PassManager, op: Operation) -> None:
        """Once for each top-level `run`, when its passes have been initialised."""

    def after_run(self, manager: PassManager, op: Operation) -> None:
        """Also when the run has failed."""

    def after_failed_run(self, manager: PassManager, op: Operation) -> None:
        """Before `after_run`, once the errors have been emitted."""

    def before_pipeline(self, pipeline: PassManager, op: Operation) -> None:
        """For a nested or dynamic pipeline."""

    def after_pipeline(self, pipeline: PassManager, op: Operation) -> None:
        pass

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        pass

    def after_pass(self, pass_: Pass, op: Operation) -> None:
        pass

    def after_pass_failed(self, pass_: Pass, op: Operation) -> None:
        pass

    def before_analysis(self, analysis: type, op: Operation) -> None:
        pass

    def after_analysis(self, analysis: type, op: Operation) -> None:
        pass
