"""`Module`: the op at the top of a file."""

from __future__ import annotations

import os
from typing import Any

from dialecta._ir.ambient import resolve_context
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.late import late
from dialecta._ir.locations import Location
from dialecta._ir.operation import Operation
from dialecta._support.source import file_source, source_of


class Module:
    """A handle to a `builtin.module` op, which holds the ops of a file."""

    def __init__(self, op: Operation) -> None:
        self._op = op._raw

    @staticmethod
    def parse(asm: str | bytes | bytearray | memoryview, context: Context | None = None) -> Module:
        """Reads and verifies text or bytecode, or raises `MLIRError`. Ops that are not in one module are put in one."""
        return Module(late.parse_module(resolve_context(context), source_of("-", asm)))

    @staticmethod
    def parseFile(path: str | os.PathLike[str], context: Context | None = None) -> Module:
        """As `parse`, for the file at `path`. Large bytecode is mapped into memory, and must then not change."""
        source = file_source(os.fspath(path), path)
        return Module(late.parse_module(resolve_context(context), source))

    @staticmethod
    def create(loc: Location | None = None) -> Module:
        """An empty module."""
        context = resolve_context(None if loc is None else loc._context)
        name = context._top_level_op().OPERATION_NAME
        op = Operation.create(name, regions=1, loc=loc or Location.current or Location.unknown(context), ip=False)
        op._regions[0].blocks.append()
        return Module(op)

    @property
    def context(self) -> Context:
        return self._op._attrs.context

    @property
    def operation(self) -> Operation:
        return self._op.operation

    @property
    def body(self) -> Block:
        """The block that holds its ops."""
        return self._op._regions[0].entry

    def dump(self) -> None:
        """Prints it to standard error."""
        self._op.dump()

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._op,)

    def _repr_html_(self) -> str:
        return self._op._repr_html_()

    def __str__(self) -> str:
        return str(self._op)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Module) and other._op is self._op

    def __hash__(self) -> int:
        return hash(self._op)
