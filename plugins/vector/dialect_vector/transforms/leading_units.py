"""Ops lose their leading dimensions of size 1. An `extract` drops those, and a `broadcast` brings them back."""

from dialect_vector.element_ops import InsertOp
from dialect_vector.lowering.building import broadcast, extract, masked, reorder, replace_maskable, reshape
from dialect_vector.lowering.transfers import holds_scalars, read, write
from dialect_vector.mask_ops import ConstantMaskOp
from dialect_vector.product_ops import ContractionOp
from dialect_vector.shapes import UNIT, dims_of, numbers, vector_type
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialect_vector.transforms.elementwise import elementwise_pattern, on_each_vector
from dialecta.ir import Operation, Type, Value
from dialecta.rewrite import PatternGroup, Rewritten, pattern

DROP_LEADING_UNIT_DIMS = PatternGroup("drop-leading-unit-dims")


def _leading_units(type: Type) -> int:
    """The last dimension never counts, so that a vector stays one."""
    return [*[dim == UNIT for dim in dims_of(type)[:-1]], False].index(False)


def _without(value: Value, count: int) -> Value:
    return extract(value, *[0] * count) if count else value


@elementwise_pattern(DROP_LEADING_UNIT_DIMS)
def elementwise_of_lower_rank(op: Operation) -> Value | None:
    dims, count = dims_of(op.result.type), _leading_units(op.result.type)
    if not count:
        return None
    return broadcast(on_each_vector(op, lambda operand: _without(operand, count), dims[count:]), dims)


@pattern(group=DROP_LEADING_UNIT_DIMS)
def extracted_slice_of_lower_rank(op: ExtractStridedSliceOp) -> Value | None:
    if not (count := _leading_units(op.source.type)):
        return None
    part = ExtractStridedSliceOp.at(_without(op.source, count), numbers(op.offsets)[count:], numbers(op.sizes)[count:])
    return broadcast(part.result, dims_of(op.result.type))


@pattern(group=DROP_LEADING_UNIT_DIMS)
def inserted_slice_of_lower_rank(op: InsertStridedSliceOp) -> Value | None:
    inner, outer = _leading_units(op.valueToStore.type), _leading_units(op.dest.type)
    if not inner and not outer:
        return None
    offsets, strides = numbers(op.offsets)[outer:], numbers(op.strides)[inner:]
    whole = InsertStridedSliceOp(_without(op.valueToStore, inner), _without(op.dest, outer), offsets, strides)
    return broadcast(whole.result, dims_of(op.dest.type))


@pattern(group=DROP_LEADING_UNIT_DIMS)
def insert_of_lower_rank(op: InsertOp) -> Value | None:
    inner, outer = _leading_units(op.valueToStore.type), _leading_units(op.dest.type)
    if not (inner or outer) or not op.has_fitting_value:
        return None
    whole = InsertOp.at(_without(op.valueToStore, inner), _without(op.dest, outer), (op.position + [0] * inner)[outer:])
    return broadcast(whole.result, dims_of(op.dest.type))


@pattern(group=DROP_LEADING_UNIT_DIMS)
def constant_mask_of_lower_rank(op: ConstantMaskOp) -> Value | None:
    type = op.result.type
    if not (count := _leading_units(type)):
        return None
    mask = ConstantMaskOp(vector_type(dims_of(type)[count:], type.element_type), list(op.mask_dim_sizes)[count:])
    return broadcast(mask.result, dims_of(type))


@pattern(group=DROP_LEADING_UNIT_DIMS)
def transfer_of_lower_rank(op: TransferReadOp | TransferWriteOp) -> Rewritten:
    """A dimension that may be out of bounds stays, since it decides whether anything is accessed."""
    dims, flags = dims_of(op.vector_type), op.in_bounds_flags
    mask: Value | None = op.mask
    count = min(_leading_units(op.vector_type), [*flags, False].index(False))
    if not count or op.masking_op is not None or not holds_scalars(op):
        return None
    along = op.base_dims[count:]
    if mask is not None:
        extents = dict(zip(along, dims[count:], strict=True))
        kept = [extents[dim] for dim in sorted([dim for dim in along if dim is not None])] or [UNIT]
        old = dims_of(mask.type)
        mask = _without(mask, len(old) - len(kept)) if old[-len(kept) :] == kept else reshape(mask, kept)
    if isinstance(op, TransferReadOp):
        return broadcast(read(op.base, op.indices, along, flags[count:], mask, dims[count:], op.padding), dims)
    return write(op.base, op.indices, along, flags[count:], mask, _without(op.valueToStore, count))


@pattern(group=DROP_LEADING_UNIT_DIMS)
def contraction_of_lower_rank(op: ContractionOp) -> Rewritten:
    """Drops the loop of the result's first dimension."""
    loops, every = op.operand_loops, list(range(len(op.iterator_types)))
    if not _leading_units(op.acc.type) or loops[2][0] in op.reduced_loops:
        return None
    dropped = loops[2][0]

    def others(indexing: list[int]) -> list[int]:
        return [loop for loop in indexing if loop != dropped]

    def sliced(operand: Value, indexing: list[int]) -> Value:
        return extract(reorder(operand, indexing, [dropped, *others(indexing)]), 0) if dropped in indexing else operand

    def build(mask: Value | None) -> Value:
        operands, lanes = list(map(sliced, op.operands, loops)), None if mask is None else sliced(mask, every)
        smaller = ContractionOp.over(operands, list(map(others, loops)), op.reduced_loops, op.kind)
        return broadcast(masked(smaller, lanes), dims_of(op.acc.type))

    return replace_maskable(op, build)
