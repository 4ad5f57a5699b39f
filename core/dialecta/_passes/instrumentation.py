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
        """Also when the pipeline has failed."""

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        """Each time that a pass is about to run on an op."""

    def after_pass(self, pass_: Pass, op: Operation) -> None:
        """When the pass has succeeded, and its op has been verified."""

    def after_pass_failed(self, pass_: Pass, op: Operation) -> None:
        """In the place of `after_pass`, unless the pass has erased its op."""

    def before_analysis(self, analysis: type, op: Operation) -> None:
        """When an analysis is about to be built; not when it comes from the cache."""

    def after_analysis(self, analysis: type, op: Operation) -> None:
        """When it has been built."""
