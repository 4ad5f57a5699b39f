"""The interfaces of calls and of what they call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.attributes import SymbolRefAttr
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.symbols import SymbolTable
from dialecta._ir.types import Type
from dialecta._ir.values import Value


class CallOpInterface(OpInterface):
    """An op that calls a symbol or a value."""

    @property
    def call_target(self) -> SymbolRefAttr | Value:
        """The callee's symbol, or its value if the call is indirect."""
        raise NotImplementedError

    @property
    def call_arguments(self) -> Sequence[Value]:
        """The operands that are passed to the callee."""
        raise NotImplementedError

    def resolve_callee(self) -> Operation | None:
        """The op that defines the target, or None if it cannot be found."""
        target = self.call_target
        if isinstance(target, SymbolRefAttr):
            return SymbolTable.lookup_nearest(self.this_op, target)
        owner: Any = target._owner
        return owner if isinstance(owner, Operation) else None


class CallableOpInterface(OpInterface):
    """An op whose region can be called, such as a function."""

    @property
    def callable_region(self) -> Region | None:
        """None for a declaration."""
        raise NotImplementedError

    if TYPE_CHECKING:

        @property
        def argument_types(self) -> Sequence[Type]: ...

        @property
        def result_types(self) -> Sequence[Type]: ...
