"""Rewrites that end in a new tensor: an empty one, a constant, or an empty one with insertions."""

import itertools
import math

from dialect_affine import folded_apply
from dialect_arith import ConstantOp
from dialect_shaping import Slice, fold_indices, index_value, static_indices, with_shape
from dialect_tensor.cast_ops import cast_to
from dialect_tensor.creation_ops import EmptyOp, GenerateOp
from dialect_tensor.growth_ops import ConcatOp, PadOp, padded_shape
from dialect_tensor.query_ops import sizes_of
from dialect_tensor.reshape_ops import CollapseShapeOp, ExpandShapeOp
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceOp
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, AffineExpr, DenseElementsAttr, FloatAttr, IntegerAttr, RankedTensorType, Value
from dialecta.rewrite import PatternGroup, Rewritten, is_effect_free, pattern

DECOMPOSE_CONCAT = PatternGroup("decompose concat")


def _offsets(sizes: list[Index]) -> list[Index]:
    """Where each part starts, and where the last one ends."""
    total = AffineExpr.get_dim(0) + AffineExpr.get_dim(1)
    return list(itertools.accumulate([0, *sizes], lambda first, second: folded_apply(total, [first, second])))


@pattern(group=DECOMPOSE_CONCAT)
def decompose_concat(op: ConcatOp) -> Rewritten:
    """concat(x, y) → insert_slice(y into insert_slice(x into empty))"""
    dim, type, shapes = op.dim.value, op.result.type, list(map(sizes_of, op.inputs))
    offsets = _offsets([shape[dim] for shape in shapes])
    whole: Value = EmptyOp(
        [*shapes[0][:dim], offsets[-1], *shapes[0][dim + 1 :]], type.element_type, type.encoding
    ).result
    for value, shape, offset in zip(op.inputs, shapes, offsets, strict=False):
        if 0 not in shape:
            corner = [offset if dimension == dim else 0 for dimension in range(type.rank)]
            whole = InsertSliceOp.of_slice(value, whole, Slice.at(corner, shape)).result
    return cast_to(type, whole)


def _empty(type: RankedTensorType, sizes: list[Index]) -> EmptyOp:
    mixed = [index_value(size) if known == DYNAMIC else known for known, size in zip(type.shape, sizes, strict=True)]
    return EmptyOp(mixed, type.element_type, type.encoding)


def empty_patterns(single_use_only: bool = False) -> PatternGroup:
    """Whatever only rearranges a `tensor.empty` is one too."""
    group = PatternGroup("fold tensor.empty")

    @pattern(group=group)
    def rearrangement_of_empty(op: ExtractSliceOp | ExpandShapeOp | CollapseShapeOp) -> Rewritten:
        """reshape(empty) → empty, and extract_slice(empty) → empty"""
        source = op.operands[0].owner
        if not isinstance(source, EmptyOp) or (single_use_only and not source.result.has_one_use):
            return None
        if isinstance(op, ExtractSliceOp):
            return _empty(op.result.type, list(op.reify_result_shapes()[0]))
        if isinstance(op, ExpandShapeOp):
            return _empty(op.result.type, op.mixed_output_shape)
        sizes, products = source.mixed_sizes, list[Index]()
        for dimensions, known in zip(op.groups, op.result.type.shape, strict=True):
            first, *rest = map(AffineExpr.get_symbol, range(len(dimensions)))
            factors = [sizes[dimension] for dimension in dimensions]
            products.append(folded_apply(math.prod(rest, start=first), factors) if known == DYNAMIC else known)
        return _empty(op.result.type, products)

    @pattern(group=group)
    def concat_of_empties(op: ConcatOp) -> Rewritten:
        """concat(empty, empty) → empty"""
        shapes = [value.owner.mixed_sizes for value in op.inputs if isinstance(value.owner, EmptyOp)]
        if len(shapes) != len(op.inputs):
            return None
        sizes, dim = shapes[0], op.dim.value
        sizes[dim] = _offsets([shape[dim] for shape in shapes])[-1]
        return _empty(op.result.type, sizes)

    return group


FOLD_EMPTY = empty_patterns()


def constant_patterns(aggressive: bool = False) -> PatternGroup:
    """Turns `generate` and `pad` into constants. With `aggressive`, also a pad of a constant that has other uses."""
    group = PatternGroup("rewrite as constant")

    @pattern(group=group)
    def generate_of_constant(op: GenerateOp) -> Rewritten:
        """generate { yield c } → splat constant"""
        type, element = op.result.type, op.body.entry.terminator.operands[0].constant
        if not type.has_static_shape or not isinstance(element, IntegerAttr | FloatAttr) or not is_effect_free(op):
            return None
        return ConstantOp(type, DenseElementsAttr.get_splat(type, element))

    @pattern(group=group)
    def pad_of_constant(op: PadOp, source: DenseElementsAttr) -> Rewritten:
        """pad(constant, c) → constant"""
        element = op.region.entry.terminator.operands[0].constant
        low, high = [static_indices(fold_indices(amounts)) for amounts in (op.mixed_low, op.mixed_high)]
        if op.nofold or not isinstance(element, IntegerAttr | FloatAttr) or min(low + high, default=0) < 0:
            return None
        if not (aggressive or op.source.has_one_use):
            return None
        shape = padded_shape(source.type.shape, low, high)
        type = with_shape(op.result.type, shape)
        padded = DenseElementsAttr.get_splat(type, element)
        if not (source.is_splat and source.get_splat_value() is element):
            places = [0]
            for start, size, extent in zip(low, source.type.shape, shape, strict=True):
                places = [place * extent + index for place in places for index in range(start, start + size)]
            words = list(padded.words[:1]) * type.num_elements
            for place, word in zip(places, itertools.cycle(source.words)):
                words[place] = word
            padded = DenseElementsAttr.from_words(type, words)
        return cast_to(op.result.type, ConstantOp(type, padded).result)

    return group
