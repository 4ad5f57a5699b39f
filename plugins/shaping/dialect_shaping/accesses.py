"""Ops that read or write a buffer at some indices."""

from collections.abc import Hashable, Mapping, Sequence

from dialecta.dialects import ext
from dialecta.ir import MemRefType, Value


class IndexedAccessOpInterface(ext.OpInterface):
    """The op accesses one element of a buffer, or a block of elements that starts there.

    By default it accesses one, and the indices are the operands that follow the buffer.
    """

    @property
    def buffer_position(self) -> int:
        """The number of the operand that is the buffer."""
        raise NotImplementedError

    @property
    def accessed_buffer(self) -> Value:
        """It may be a tensor, for an op that takes either."""
        return self.this_op.operands[self.buffer_position]

    @property
    def plain_indices(self) -> Sequence[Value] | None:
        """None if the op computes its indices from its operands."""
        start = self.buffer_position + 1
        return self.this_op.operands[start : start + MemRefType(self.accessed_buffer.type).rank]

    def build_indices(self) -> list[Value]:
        """The indices. An op that computes them builds them."""
        return list(self.plain_indices or ())

    @property
    def spanned_dims(self) -> Sequence[int]:
        """The dimensions of the buffer along which it accesses a block."""
        return ()

    @property
    def is_clipped(self) -> bool:
        """Whether it leaves out what lies beyond the buffer's sizes, so that those matter."""
        return False

    @property
    def may_cross_rows(self) -> bool:
        """Whether a block is simply what follows in memory, even past the end of a dimension."""
        return False

    @property
    def footprint(self) -> Hashable | None:
        """Is equal for a write and a read if, at the same indices, the read gives what was written. None for never."""
        return None

    @property
    def written_value(self) -> Value | None:
        """What a write with a `footprint` writes."""
        return None

    def can_access(self, type: MemRefType, dims: Mapping[int, int], inputs: Sequence[Value]) -> bool:
        """Whether it can take a buffer of this type, at indices that are affine in its own and in `inputs`.

        `dims` says which dimension of that buffer stands for each of the `spanned_dims`.
        """
        return True

    def redirect(self, buffer: Value, indices: Sequence[Value], dims: Mapping[int, int]) -> None:
        """Makes it access another buffer, which it `can_access`."""
        raise NotImplementedError
