"""The interface of jumps between blocks."""

from __future__ import annotations

from collections.abc import Sequence

from dialecta._declare.hooks import once_per_outline
from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.values import Value


class BranchOpInterface(OpInterface):
    """A terminator that passes operands to the arguments of its successors."""

    def successor_operands(self, index: int) -> Sequence[Value]:
        """The values that the op passes to the arguments of this successor."""
        raise NotImplementedError

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        """Changes the values that the op passes to this successor."""
        raise NotImplementedError

    def produced_operand_count(self, index: int) -> int:
        """How many of the successor's first arguments the op makes itself, instead of passing an operand."""
        return 0

    def known_successor(self, constants: Sequence[Attribute | None]) -> Block | None:
        """Where control goes if the operands have these values; None stands for an unknown one."""
        return None

    @once_per_outline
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
