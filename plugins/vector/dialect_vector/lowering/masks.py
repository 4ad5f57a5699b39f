"""Masks become constants and comparisons, and `vector.mask` an operand of the op inside it."""

import dialect_arith as arith
from dialect_shaping import index_value
from dialect_shaping.value_bounds import constant_range
from dialect_vector.lowering.building import (
    assemble,
    broadcast,
    can_unroll,
    configured,
    filled,
    insert,
    part_type,
    positions,
)
from dialect_vector.lowering.transfers import MASK_OUT_OF_BOUNDS_LANES, both_masks, mask_in_vector_order
from dialect_vector.lowering.unrolling import lane_numbers
from dialect_vector.mask_ops import ConstantMaskOp, CreateMaskOp, MaskOp
from dialect_vector.memory_ops import GatherOp
from dialect_vector.patterns.masks import mask_around_nothing, mask_of_constant_bounds
from dialect_vector.patterns.memory import (
    load_under_uniform_mask,
    simpler_gather,
    simpler_scatter,
    store_under_uniform_mask,
)
from dialect_vector.shapes import dims_of
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialecta.ir import DenseElementsAttr, IntegerType, Value, VectorType
from dialecta.rewrite import PatternGroup, Rewritten, folded, pattern

LOWER_MASKS = PatternGroup("lower-masks")
"""`constant_mask` becomes a constant, and `create_mask` one of rank 1."""
LOWER_MASKED_ACCESSES = PatternGroup("lower-masked-accesses")
"""Takes transfers and gathers out of `vector.mask`."""
LOWER_EMPTY_MASKS = PatternGroup("lower-empty-masks")
pattern(group=LOWER_EMPTY_MASKS)(mask_around_nothing)
UNIFORM_MASKS = PatternGroup("uniform-masks")
"""An access whose mask is known to select all lanes, or none, needs no mask."""
for _rule in (
    mask_of_constant_bounds,
    load_under_uniform_mask,
    store_under_uniform_mask,
    simpler_gather,
    simpler_scatter,
):
    pattern(group=UNIFORM_MASKS, benefit=2)(_rule)
_TO_COMPARISONS = PatternGroup("masks-to-comparisons")


def materialize_masks(index_width: int = 64) -> PatternGroup:
    """Masks of rank 1 become comparisons of integers of this width."""
    return PatternGroup("materialize-masks", configured(_TO_COMPARISONS, width=index_width), MASK_OUT_OF_BOUNDS_LANES)


@pattern(group=LOWER_MASKS)
def lower_constant_mask(op: ConstantMaskOp) -> Value | None:
    type, bounds = op.result.type, list(op.mask_dim_sizes)
    if op.uniform_value is not None:
        return filled(type, op.uniform_value)
    if not type.scalable:
        lanes = [all(map(int.__lt__, position, bounds)) for position in positions(type.shape)]
        return arith.ConstantOp(None, DenseElementsAttr.from_words(type, lanes)).result
    if not can_unroll(type):
        return None
    row, mask = ConstantMaskOp(part_type(type), bounds[1:]).result, filled(type)
    for position in positions(bounds[:1]):
        mask = insert(row, mask, *position)
    return mask


def is_below(index: int, bound: Value) -> Value:
    return folded(arith.CmpIOp(arith.CmpIPredicate.sgt, bound, index_value(index)))[0]


@pattern(group=LOWER_MASKS)
def unroll_create_mask(op: CreateMaskOp) -> Value | None:
    """create_mask(a, b) → select(i < a, create_mask(b), false) for each i"""
    type, (bound, *inner) = op.result.type, op.operands
    if not can_unroll(type):
        return None
    inside, outside = CreateMaskOp(part_type(type), inner).result, filled(part_type(type))
    rows = [arith.SelectOp(is_below(index, bound), inside, outside).result for (index,) in positions(type.shape[:1])]
    return assemble(filled(type), rows)


def narrow_bound(bound: Value, width: int) -> Value:
    """A mask's bound as an integer of that width. One that may not fit is clamped first, which keeps the mask."""
    if width < 64:
        limit, (least, greatest) = (1 << width - 1) - 1, constant_range(bound)
        if least is None or least < -limit:
            bound = arith.MaxSIOp(bound, index_value(0)).result
        if greatest is None or greatest > limit:
            bound = arith.MinSIOp(bound, index_value(limit)).result
    return arith.IndexCastOp(IntegerType.get_signless(width), bound).result


def lanes_below(bound: Value, type: VectorType, width: int) -> Value:
    """A fixed mask of rank 0 or 1, as a comparison of integers of that width."""
    integer = IntegerType.get_signless(width)
    bounds = broadcast(narrow_bound(bound, width), dims_of(type))
    return arith.CmpIOp(arith.CmpIPredicate.sgt, bounds, lane_numbers(type.with_element_type(integer))).result


@pattern(group=_TO_COMPARISONS)
def mask_to_comparison(op: CreateMaskOp, *, width: int) -> Value | None:
    """create_mask(n) → broadcast(n) > [0, 1, 2, ...]"""
    type = op.result.type
    return None if type.rank > 1 or type.scalable else lanes_below(op.operands[0], type, width)


@pattern(group=LOWER_MASKED_ACCESSES)
def unwrap_masked_access(op: MaskOp) -> Rewritten:
    """mask(m) { access } → the access, with m as its mask or a part of it"""
    access, passthru = op.masked_op, op.passthru
    if not isinstance(access, TransferReadOp | TransferWriteOp | GatherOp):
        return None
    mask = both_masks(op.mask, access.mask)
    access.move_before(op)
    access.mask = mask
    if passthru is None or not isinstance(access, TransferReadOp):
        return access
    return arith.SelectOp(mask_in_vector_order(access, op.mask), access.vector, passthru)
