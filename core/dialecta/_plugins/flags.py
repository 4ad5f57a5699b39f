"""Flags that plugins add to `dialecta-opt`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dialecta._ir.operation import Operation
from dialecta._ir.registry import FLAGS


class FileFlag:
    """`--NAME=FILE`: each context reads and verifies the IR in that file, and gives it to `load`, before the input."""

    def __init__(self, name: str, help: str, load: Callable[[Operation], None]) -> None:
        self.name, self.help, self.load = name, help, load

    def _registered_as(self) -> tuple[str, Sequence[str]]:
        return FLAGS, [self.name]
