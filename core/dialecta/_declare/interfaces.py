"""Interfaces: what generic code may ask of an op, whichever dialect it is from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from dialecta._declare.operations import Slotted
from dialecta._ir.attributes import Attribute, SymbolRefAttr
from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.symbols import SymbolTable
from dialecta._ir.types import Type
from dialecta._ir.values import Value

_Op = TypeVar("_Op", bound=Operation)


class OpInterface(metaclass=Slotted):
    """An op implements an interface by inheriting from it, or through a `Model` in an extension.

    An interface may define `verify_interface` and `verify_regions_interface`, which check each op that inherits it.
    """

    @classmethod
    def of(cls, op: object) -> Self | None:
        """The op's implementation of this interface, if it has one. Anything that is not an op has none."""
        if not isinstance(op, Operation):
            return None
        raw = op._raw
        if isinstance(raw, cls):
            return raw
        model = raw._attrs.context._models.get((cls, type(raw)))
        return None if model is None else model(raw)

    @property
    def this_op(self) -> Operation:
        """The op, whether it implements the interface itself or through a model."""
        return self._raw  # type: ignore[attr-defined, no-any-return]


class Model(Generic[_Op], metaclass=Slotted):
    """With an interface as its other base, implements that interface for an op that is declared elsewhere."""

    __slots__ = ("_raw", "op")
    _has_state = True

    def __init__(self, op: _Op) -> None:
        self.op = self._raw = op


class CastOpInterface(OpInterface):
    """A conversion between types. One between equal types folds away."""

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        raise NotImplementedError

    def verify_signature_interface(self) -> None:
        op = self.this_op
        inputs, outputs = [value._type for value in op._operands], [value._type for value in op._results]
        if not outputs:
            raise op.error("expected at least one result for cast operation")
        if not self.are_cast_compatible(inputs, outputs):
            sides = []
            for noun, types in (("operand", inputs), ("result", outputs)):
                listed = ", ".join([f"'{type}'" for type in types]) or "[]"
                sides.append(f"{noun} type{'s' * (len(types) != 1)} {listed}")
            raise op.error(f"{sides[0]} and {sides[1]} are cast incompatible")

    def fold_interface(self) -> Sequence[Value] | None:
        op = self.this_op
        if not op._operands or not op._results or op._operands[0]._type is not op._results[0]._type:
            return None
        is_identity = [value._type for value in op._operands] == [value._type for value in op._results]
        return list(op._operands) if is_identity else None


class BranchOpInterface(OpInterface):
    """A terminator that passes operands to the arguments of its successors."""

    def successor_operands(self, index: int) -> Sequence[Value]:
        raise NotImplementedError

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        raise NotImplementedError

    def produced_operand_count(self, index: int) -> int:
        """How many of the successor's first arguments the op makes itself, instead of passing an operand."""
        return 0

    def known_successor(self, constants: Sequence[Attribute | None]) -> Block | None:
        """Where control goes if the operands have these values; None stands for an unknown one."""
        return None

    def verify_interface(self) -> None:
        op = self.this_op
        for index, block in enumerate(op._successors):
            passed, produced = self.successor_operands(index), self.produced_operand_count(index)
            if len(passed) + produced != len(block._arguments):
                raise op.error(
                    f"branch has {len(passed) + produced} operands for successor #{index}, "
                    f"but target block has {len(block._arguments)}",
                    prefix=False,
                )
            for value, argument in zip(passed, block._arguments[produced:], strict=True):
                if value._type is not argument._type:
                    raise op.error(
                        f"type mismatch for bb argument #{argument._index} of successor #{index}", prefix=False
                    )


class CallOpInterface(OpInterface):
    @property
    def call_target(self) -> SymbolRefAttr | Value:
        raise NotImplementedError

    @property
    def call_arguments(self) -> Sequence[Value]:
        raise NotImplementedError

    def resolve_callee(self) -> Operation | None:
        target = self.call_target
        if isinstance(target, SymbolRefAttr):
            return SymbolTable.lookup_nearest(self.this_op, target)
        owner: Any = target._owner
        return owner if isinstance(owner, Operation) else None


class CallableOpInterface(OpInterface):
    @property
    def callable_region(self) -> Region | None:
        """None for a declaration."""
        raise NotImplementedError

    if TYPE_CHECKING:

        @property
        def argument_types(self) -> Sequence[Type]: ...

        @property
        def result_types(self) -> Sequence[Type]: ...
