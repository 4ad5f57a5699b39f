"""The elements of a buffer that the loads, stores and transfers touch."""

from collections.abc import Hashable, Mapping, Sequence

from dialect_shaping.accesses import IndexedAccessOpInterface
from dialect_vector.extensions import ACCESSES
from dialect_vector.memory_ops import LoadOp, LoadUnderMask, StoreOp, StoreUnderMask, has_unit_last_stride
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.ir import AffineExpr, AffineMap, MemRefType, Value, VectorType

_Contiguous = LoadOp | StoreOp | LoadUnderMask | StoreUnderMask


@ACCESSES.implements(IndexedAccessOpInterface, LoadOp, StoreOp, LoadUnderMask, StoreUnderMask)
class _ContiguousAccess(ext.Model[_Contiguous], IndexedAccessOpInterface):
    @property
    def buffer_position(self) -> int:
        return int(isinstance(self.op, StoreOp))

    @property
    def _vector(self) -> VectorType:
        op = self.op
        return (op.valueToStore if isinstance(op, StoreOp | StoreUnderMask) else op.result).type

    @property
    def spanned_dims(self) -> Sequence[int]:
        base = self.op.base.type
        return () if base.element_type is self._vector else range(max(base.rank - self._vector.rank, 0), base.rank)

    @property
    def may_cross_rows(self) -> bool:
        return True

    def can_access(self, type: MemRefType, dims: Mapping[int, int], inputs: Sequence[Value]) -> bool:
        shift, vector = type.rank - self.op.base.type.rank, self._vector
        if any(new != old + shift for old, new in dims.items()) or type.rank < min(vector.rank, type.rank - shift):
            return False
        return has_unit_last_stride(type) or (vector.num_elements == 1 and not vector.scalable)

    def redirect(self, buffer: Value, indices: Sequence[Value], dims: Mapping[int, int]) -> None:
        self.op.base, self.op.indices = buffer, indices


@ACCESSES.implements(IndexedAccessOpInterface, TransferReadOp, TransferWriteOp)
class _Transfer(ext.Model[TransferReadOp | TransferWriteOp], IndexedAccessOpInterface):
    @property
    def buffer_position(self) -> int:
        return int(isinstance(self.op, TransferWriteOp))

    @property
    def spanned_dims(self) -> Sequence[int]:
        return [dim for dim in self.op.base_dims if dim is not None]

    @property
    def is_clipped(self) -> bool:
        return not all(self.op.in_bounds_flags)

    @property
    def footprint(self) -> Hashable | None:
        return None if self.op.is_masked or self.is_clipped else (self.op.vector_type, self.op.permutation_map)

    @property
    def written_value(self) -> Value | None:
        return self.op.valueToStore if isinstance(self.op, TransferWriteOp) else None

    def can_access(self, type: MemRefType, dims: Mapping[int, int], inputs: Sequence[Value]) -> bool:
        """A `vector.mask` has no room for the ops that compute indices."""
        return self.op.masking_op is None

    def redirect(self, buffer: Value, indices: Sequence[Value], dims: Mapping[int, int]) -> None:
        op = self.op
        results = [AffineExpr.get_constant(0) if dim is None else AffineExpr.get_dim(dims[dim]) for dim in op.base_dims]
        op.base, op.indices, op.permutation_map = buffer, indices, AffineMap.get(len(indices), 0, results)
