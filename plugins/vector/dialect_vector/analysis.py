"""What folds and patterns ask about the vectors that they are given."""

from collections.abc import Iterable

from dialect_vector.layout_ops import BroadcastOp, ShapeCastOp, TransposeOp
from dialect_vector.mask_ops import ConstantMaskOp, CreateMaskOp
from dialect_vector.shapes import UNIT, dims_of
from dialect_vector.transfer_ops import TransferOp
from dialecta.dialects.ext import constant_index
from dialecta.ir import DenseElementsAttr, DenseFPElementsAttr, DenseIntElementsAttr, Value, VectorType

FOLD_LIMIT = 256
"""A constant with more elements than this is not copied in order to change a few of them."""
SPELLING_LIMIT = 1 << 14
"""The same, for a constant that the change replaces. It keeps a huge splat from being spelled out."""


def numeric_constant(value: Value) -> DenseElementsAttr | None:
    constant = value.constant
    return constant if isinstance(constant, DenseIntElementsAttr | DenseFPElementsAttr) else None


def splat_constant(value: Value) -> DenseElementsAttr | None:
    constant = numeric_constant(value)
    return constant if constant is not None and constant.is_splat else None


def all_words(constant: DenseElementsAttr) -> list[int]:
    """The bits of every element; a splat is spelled out."""
    return list(constant.words) * (len(constant) if constant.is_splat else 1)


def splat_source(value: Value) -> Value | None:
    """The scalar of which `value` is a broadcast."""
    producer = value.owner
    if isinstance(producer, BroadcastOp) and not isinstance(producer.source.type, VectorType):
        return producer.source
    return None


def broadcast_source(value: Value) -> Value | None:
    """The operand of the broadcast that gives `value`, or of the shape cast that only adds leading dimensions."""
    producer = value.owner
    if isinstance(producer, ShapeCastOp):
        source, result = dims_of(producer.source.type), dims_of(value.type)
        return producer.source if len(source) <= len(result) and result[len(result) - len(source) :] == source else None
    return producer.source if isinstance(producer, BroadcastOp) else None


def preserves_order(op: TransposeOp) -> bool:
    """Whether the transposition moves only unit dimensions."""
    dims = dims_of(op.vector.type)
    moved = [dim for dim in op.permutation if dims[dim] != UNIT]
    return moved == sorted(moved)


def uniform_mask(mask: Value) -> bool | None:
    """What every lane of the mask is, if they are known to agree."""
    producer = mask.owner
    if (splat := splat_constant(mask)) is not None:
        return bool(splat.words[0])
    if isinstance(producer, ConstantMaskOp):
        return producer.uniform_value
    if isinstance(producer, CreateMaskOp):
        bounds = map(constant_index, producer.operands)
        return False if any(bound is not None and bound <= 0 for bound in bounds) else None
    return None


def are_zero(indices: Iterable[Value]) -> bool:
    return all(constant_index(index) == 0 for index in indices)


def access_same_lanes(first: TransferOp, second: TransferOp) -> bool:
    """Whether each lane of the two transfers has the same index, masks apart."""
    return (
        first.vector_type is second.vector_type
        and first.permutation_map is second.permutation_map
        and list(first.indices) == list(second.indices)
    )


def are_disjoint(first: TransferOp, second: TransferOp) -> bool:
    """Whether constant indices show that two transfers of one vector type share no element."""
    if first.vector_type is not second.vector_type:
        return False
    starts = zip(map(constant_index, first.indices), map(constant_index, second.indices), strict=True)
    for (left, right), left_size, right_size in zip(starts, first.accessed_sizes, second.accessed_sizes, strict=True):
        if left is not None and right is not None:
            lower = left_size if left < right else right_size
            if not lower.is_scalable and abs(right - left) >= lower.size:
                return True
    return False
