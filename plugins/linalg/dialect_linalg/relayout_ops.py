"""`pack` and `unpack`, which move between a tensor and its tiled layout."""

from collections.abc import Sequence
from typing import Annotated

from dialect_linalg.dialect import Linalg
from dialect_linalg.indexing import inverse, permuted
from dialect_linalg.structured import AnyRankedTensor
from dialect_linalg.values import sizes_of
from dialect_shaping import (
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    are_compatible_shapes,
    static_indices,
)
from dialect_tensor import KeepsCastOperands
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, OptionalOperand, Result, TypeFrom
from dialecta.ir import DYNAMIC, DenseElementsAttr, DenseI64ArrayAttr, IndexType, RankedTensorType, Type

_LAYOUT_FORMAT = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=` "
    "custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) `into` $dest attr-dict "
    "`:` type($source) `->` type($dest)"
)
_LikeDest = Annotated[AnyRankedTensor, TypeFrom("dest", lambda type: type, "result type matches type of dest")]


def _are_distinct_dimensions(dimensions: Sequence[int], rank: int) -> bool:
    return len(set(dimensions)) == len(dimensions) and all(0 <= dimension < rank for dimension in dimensions)


class RelayoutOp(
    ext.Operation,
    DestinationStyleOpInterface,
    KeepsCastOperands,
    ReifyRankedShapedTypeOpInterface,
    dialect=Linalg,
    traits=[ext.NoMemoryEffect],
    directives=[ext.DynamicIndexList],
):
    """The packed tensor has the outer dimensions of the unpacked one, permuted, and then one for each tile."""

    result: Result[_LikeDest] = ext.result(infer_type=True)
    source: Operand[AnyRankedTensor]
    dest: Operand[AnyRankedTensor]

    @property
    def packed_type(self) -> RankedTensorType:
        raise NotImplementedError

    @property
    def unpacked_type(self) -> RankedTensorType:
        raise NotImplementedError

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def _numbers(self, name: str) -> list[int]:
        return list(self.attributes.get(name, ()))

    @property
    def outer_permutation(self) -> list[int]:
        """Empty for the identity, unless that is spelled out."""
        return self._numbers("outer_dims_perm")

    @property
    def tiled_dimensions(self) -> list[int]:
        return self._numbers("inner_dims_pos")

    @property
    def tiles(self) -> list[Index]:
        static = self._numbers("static_inner_tiles")
        return ext.merge_indices(static, self.operands[len(self.operands) - static.count(DYNAMIC) :])

    @property
    def tile_by_dimension(self) -> dict[int, Index]:
        return dict(zip(self.tiled_dimensions, self.tiles, strict=True))

    @property
    def outer_sizes(self) -> list[int]:
        """Of the packed tensor, in the order of the unpacked one."""
        return permuted(self.packed_type.shape[: self.unpacked_type.rank], inverse(self.outer_permutation))

    def reify_result_shapes(self) -> Sequence[Sequence[Index]]:
        return [sizes_of(self.dest)]

    def result_names(self) -> Sequence[str]:
        return [self.OPERATION_NAME.partition(".")[2]]

    def is_speculatable(self) -> bool:
        """With a dynamic size, a tile might be 0, or the two tensors might not match."""
        has_static_shapes = self.source.type.has_static_shape and self.dest.type.has_static_shape
        return has_static_shapes and all(
            (ext.constant_index(tile) or 0) > 0 for tile in self.tile_by_dimension.values()
        )

    def fold(self) -> ext.Folded:
        """A splat stays one."""
        splat, type = self.source.constant, self.result.type
        if isinstance(splat, DenseElementsAttr) and splat.is_splat and type.has_static_shape:
            if splat.type.element_type == type.element_type:
                return DenseElementsAttr.get_splat(type, splat.get_splat_value())
        return None

    def verify_layout(self, tile_count: int) -> None:
        static = self._numbers("static_inner_tiles")
        if static.count(DYNAMIC) != tile_count:
            raise self.error(f"expected {static.count(DYNAMIC)} dynamic tile values", prefix=False)
        if problem := self._problem_of_layout():
            raise self.error(problem, prefix=False)

    def _problem_of_layout(self) -> str | None:
        tiles, dimensions, permutation = self.tiles, self.tiled_dimensions, self.outer_permutation
        packed, unpacked = self.packed_type, self.unpacked_type
        if any(ext.constant_index(tile) == 0 for tile in tiles):
            return "invalid zero tile factor"
        if not _are_distinct_dimensions(dimensions, unpacked.rank):
            return "invalid inner_dims_pos vector"
        if not _are_distinct_dimensions(permutation, unpacked.rank):
            return "invalid outer_dims_perm vector"
        if permutation and len(permutation) != unpacked.rank:
            return "outer_dims_perm must be a permutation or empty"
        if len(tiles) > unpacked.rank:
            return "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        if len(tiles) != len(dimensions):
            return "tiling factors must equal the number of dimensions to tile"
        if packed.rank != (rank := unpacked.rank + len(tiles)):
            return f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {rank}"
        inner, outer = static_indices(tiles), unpacked.shape
        if packed.shape[unpacked.rank :] != inner:
            return "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        for dimension, tile in zip(dimensions, inner, strict=True):
            outer[dimension] = DYNAMIC if DYNAMIC in (tile, outer[dimension]) else -(-outer[dimension] // tile)
        expected = permuted(outer, permutation) + inner
        if not are_compatible_shapes(expected, packed.shape):
            wanted = RankedTensorType.get(expected, unpacked.element_type)
            return f"expected '{wanted}' for the packed domain value, got '{packed}'"
        return None


class PackOp(
    RelayoutOp,
    name="pack",
    format=f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_LAYOUT_FORMAT}",
):
    """Splits dimensions into tiles, which become the innermost dimensions. `padding_value` fills partial tiles."""

    padding_value: OptionalOperand[Type] = ext.operand(default=None, kw_only=True)
    outer_dims_perm: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    inner_dims_pos: Attr[DenseI64ArrayAttr]
    inner_tiles: Operands[Annotated[IndexType, ext.index]]
    static_inner_tiles: Attr[DenseI64ArrayAttr]

    @property
    def packed_type(self) -> RankedTensorType:
        return self.dest.type

    @property
    def unpacked_type(self) -> RankedTensorType:
        return self.source.type

    def has_partial_tiles(self) -> bool:
        """Whether some tile is known not to divide its dimension."""
        shape, outer = self.source.type.shape, self.outer_sizes
        for dimension, tile in self.tile_by_dimension.items():
            divisor = ext.constant_index(tile) or outer[dimension]
            if DYNAMIC not in (shape[dimension], divisor) and divisor and shape[dimension] % divisor:
                return True
        return False

    def has_only_full_tiles(self) -> bool:
        """Whether the types show that nothing is padded."""
        sizes = [self.source.type.shape[dimension] for dimension in self.tiled_dimensions]
        return DYNAMIC not in sizes + list(self.static_inner_tiles) and not self.has_partial_tiles()

    def fold(self) -> ext.Folded:
        """A splat stays one, if it is padded with its own value."""
        splat, padding = super().fold(), self.padding_value
        if isinstance(splat, DenseElementsAttr) and padding is not None:
            return splat if padding.constant is splat.get_splat_value() else None
        return splat

    def verify_invariants(self) -> None:
        self.verify_layout(len(self.inner_tiles))
        padding, element = self.padding_value, self.source.type.element_type
        if padding is not None and padding.type != element:
            raise self.error(f"expected padding_value has '{element}' but got: '{padding.type}'")
        if padding is None and self.has_partial_tiles():
            raise self.error(
                "invalid tile factor or output size provided. "
                "Only full tiles are supported when padding_value is not set"
            )


class UnPackOp(RelayoutOp, name="unpack", format=f"$source {_LAYOUT_FORMAT}"):
    """Undoes `pack`, and drops the padding."""

    outer_dims_perm: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    inner_dims_pos: Attr[DenseI64ArrayAttr]
    inner_tiles: Operands[Annotated[IndexType, ext.index]]
    static_inner_tiles: Attr[DenseI64ArrayAttr]

    @property
    def packed_type(self) -> RankedTensorType:
        return self.source.type

    @property
    def unpacked_type(self) -> RankedTensorType:
        return self.dest.type

    def verify_invariants(self) -> None:
        self.verify_layout(len(self.inner_tiles))
