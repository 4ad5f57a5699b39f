"""Canonicalizations of masks, and of the ops that rearrange them."""

from collections.abc import Iterable

from dialect_arith import CmpIOp, CmpIPredicate, ConstantOp, MulIOp, SelectOp, SubIOp
from dialect_shaping import index_value
from dialect_vector.analysis import splat_constant, uniform_mask
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import ShapeCastOp, TransposeOp
from dialect_vector.mask_ops import ConstantMaskOp, CreateMaskOp, MaskOp
from dialect_vector.misc_ops import StepOp, VectorScaleOp
from dialect_vector.shapes import UNIT, dims_of, numbers
from dialect_vector.slice_ops import ExtractStridedSliceOp
from dialecta.dialects.ext import Rewritten, constant_index, pattern
from dialecta.ir import DYNAMIC, DenseElementsAttr, Operation, Type, Value, VectorType
from dialecta.rewrite import BeforeOp


def _filled(type: Type, value: bool) -> ConstantOp:
    return ConstantOp(None, DenseElementsAttr.from_words(type, [value]))


def _vscale_multiple(value: Value) -> int | None:
    producer = value.owner
    if isinstance(producer, MulIOp):
        for scale, factor in ((producer.lhs, producer.rhs), (producer.rhs, producer.lhs)):
            if isinstance(scale.owner, VectorScaleOp):
                return constant_index(factor)
    return 1 if isinstance(producer, VectorScaleOp) else None


@pattern
def mask_of_constant_bounds(op: CreateMaskOp) -> ConstantMaskOp | None:
    """create_mask(constants) → constant_mask, where a scalable dimension is all set or not at all"""
    bounds = []
    for operand, dim in zip(op.operands, dims_of(op.result.type) or [UNIT], strict=True):
        number, multiple = constant_index(operand), _vscale_multiple(operand)
        if number is not None and not (dim.is_scalable and number >= 0):
            bounds.append(number)
        elif multiple is not None and multiple >= dim.size:
            bounds.append(multiple)
        else:
            return None
    return ConstantMaskOp.clamped(op.result.type, bounds)


def _same_kind_of_mask(mask: CreateMaskOp | ConstantMaskOp, type: VectorType, dims: Iterable[int]) -> Operation:
    """A mask with the bounds that `mask` has in `dims`."""
    if isinstance(mask, CreateMaskOp):
        return CreateMaskOp(type, [mask.operands[dim] for dim in dims])
    return ConstantMaskOp(type, [mask.mask_dim_sizes[dim] for dim in dims])


@pattern
def transpose_of_mask(op: TransposeOp, vector: CreateMaskOp | ConstantMaskOp) -> Operation | None:
    """transpose(create_mask(a, b)) → create_mask(b, a)"""
    dims = dims_of(op.vector.type)
    fits = dims and dims_of(op.result.type) == [dims[dim] for dim in op.permutation]
    return _same_kind_of_mask(vector, op.result.type, op.permutation) if fits else None


@pattern
def shape_cast_of_mask(op: ShapeCastOp, source: CreateMaskOp | ConstantMaskOp) -> Operation | None:
    """shape_cast(create_mask(a, 1)) → create_mask(a), where the cast drops every trailing unit dimension"""
    dims = dims_of(op.source.type)
    while len(dims) > 1 and dims[-1] == UNIT:
        dims.pop()
    bounds = source.operands if isinstance(source, CreateMaskOp) else source.mask_dim_sizes.values
    if dims != dims_of(op.result.type) or any(constant_index(bound) != 1 for bound in bounds[len(dims) :]):
        return None
    return _same_kind_of_mask(source, op.result.type, range(len(dims))) if dims else None


@pattern
def extract_of_mask(op: ExtractOp, source: CreateMaskOp) -> Operation | None:
    """extract(create_mask(2, n), 1) → create_mask(n), and extract(create_mask(2, n), 2) → false"""
    type = op.result.type
    if not isinstance(type, VectorType) or not op.has_exact_type:
        return None
    is_set, is_clear = True, uniform_mask(op.source) is False
    for index, operand, dim in zip(op.static_position, source.operands, dims_of(op.source.type), strict=False):
        bound = constant_index(operand)
        is_clear |= bound is not None and index >= bound
        is_set &= bound is not None and (index != DYNAMIC or (bound >= dim.size and not dim.is_scalable))
    if is_clear:
        return _filled(type, False)
    return CreateMaskOp(type, source.operands[len(op.static_position) :]) if is_set else None


@pattern
def slice_of_created_mask(op: ExtractStridedSliceOp, source: CreateMaskOp) -> CreateMaskOp:
    """slice(create_mask(n), o) → create_mask(n - o)"""
    bounds = list(source.operands)
    for dim, offset in enumerate(numbers(op.offsets)):
        bounds[dim] = SubIOp(bounds[dim], index_value(offset)).result
    return CreateMaskOp(op.result.type, bounds)


@pattern
def slice_of_constant_mask(op: ExtractStridedSliceOp, source: ConstantMaskOp) -> ConstantMaskOp:
    """slice(constant_mask(n), o) → constant_mask(n - o)"""
    return ConstantMaskOp.clamped(op.result.type, map(int.__sub__, source.mask_dim_sizes, op.origin))


@pattern
def mask_around_nothing(op: MaskOp) -> Rewritten:
    """mask(m) { yield x } → x, or select(m, x, passthru)"""
    if op.masked_op is not None:
        return None
    values = list(op.maskRegion.entry.terminator.operands)
    if op.passthru is None:
        return values
    fits = (
        len(values) == 1 and dims_of(op.passthru.type) == dims_of(op.mask.type) and values[0].type is op.passthru.type
    )
    return SelectOp(op.mask, values[0], op.passthru) if fits else None


@pattern
def mask_of_every_lane(op: MaskOp) -> Operation | None:
    """mask(true) { op } → op"""
    masked = op.masked_op
    if masked is None or not uniform_mask(op.mask):
        return None
    masked.move_before(op)
    return masked


# For each predicate: what it gives when the constant is above every lane, and by how much it must be.
_ABOVE_EVERY_LANE = {
    CmpIPredicate.eq: (False, 1),
    CmpIPredicate.ne: (True, 1),
    CmpIPredicate.ult: (True, 1),
    CmpIPredicate.uge: (False, 1),
    CmpIPredicate.ule: (True, 0),
    CmpIPredicate.ugt: (False, 0),
}


@pattern
def comparison_with_step(op: StepOp) -> bool | None:
    """cmpi(ult, step, n) → true where n is past the last lane, and likewise for other predicates"""
    type = op.result.type
    for user in () if type.scalable else op.result.users:
        if isinstance(user, CmpIOp) and (limit := splat_constant(user.rhs)) is not None:
            rule = _ABOVE_EVERY_LANE.get(CmpIPredicate(user.predicate.value))
            if rule is not None and limit.words[0] >= type.num_elements - 1 + rule[1]:
                with BeforeOp(user):
                    user.replace_with(_filled(user.result.type, rule[0]))
                return True
    return None
