"""The elements of a buffer that the affine accesses touch."""

from collections.abc import Mapping, Sequence

from dialect_affine.bound_maps import BoundMap
from dialect_affine.builders import folded_applies
from dialect_affine.composition import composed
from dialect_affine.extensions import ACCESSES
from dialect_affine.memory_ops import Access, AffineLoadOp, AffinePrefetchOp, AffineStoreOp
from dialect_affine.scopes import is_valid_dim, scope_of
from dialect_shaping import index_value
from dialect_shaping.accesses import IndexedAccessOpInterface
from dialecta.dialects import ext
from dialecta.ir import AffineMap, AffineMapAttr, MemRefType, Value


@ACCESSES.implements(IndexedAccessOpInterface, AffineLoadOp, AffineStoreOp, AffinePrefetchOp)
class _MappedAccess(ext.Model[Access], IndexedAccessOpInterface):
    @property
    def buffer_position(self) -> int:
        return self.op.memref_position

    @property
    def plain_indices(self) -> None:
        return None

    def build_indices(self) -> list[Value]:
        return [*map(index_value, folded_applies(*self.op.bound_map))]

    def can_access(self, type: MemRefType, dims: Mapping[int, int], inputs: Sequence[Value]) -> bool:
        scope = scope_of(self.op)
        return all(is_valid_dim(value, scope) for value in inputs)

    def redirect(self, buffer: Value, indices: Sequence[Value], dims: Mapping[int, int]) -> None:
        map, operands = composed(BoundMap.of(AffineMap.get_identity(len(indices)), indices))
        self.op.set_operands([*self.op.operands[: self.buffer_position], buffer, *operands])
        self.op.attributes["map"] = AffineMapAttr.get(map)
