"""The failure that a script may recover from. Any other `DiagnosticError` is definite, and ends the script."""

from collections.abc import Sequence
from typing import Any

from dialecta.ir import Diagnostic, DiagnosticError, Location


class SilenceableFailure(DiagnosticError):
    """A transform did not apply, and has left the payload valid."""

    def __init__(self, location: Location, message: str) -> None:
        super().__init__(location, message)
        self.earlier: list[Diagnostic] = []
        """The failures on other payload ops, which are reported with this one."""
        self.results: Sequence[Sequence[Any]] | None = None
        """What the op produced in spite of failing. By default, its results are empty."""
