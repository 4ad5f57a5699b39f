"""The interface of conversions between types."""

from __future__ import annotations

from collections.abc import Sequence

from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.types import Type
from dialecta._ir.values import Value


class CastOpInterface(OpInterface):
    """A conversion between types. One between equal types folds away."""

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        """Whether the op can cast between these types."""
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
