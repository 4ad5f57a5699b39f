"""Ops that move nothing, chains of ops that move elements, and dynamic ops whose operands are known."""

import dialect_stablehlo as hlo
from dialect_stablehlo.shapes import element_of, is_quantized
from dialect_stablehlo.simplification.arithmetic import in_place_of, repeated_number, splat_constant
from dialecta.ir import DYNAMIC, DenseElementsAttr, Operation, RankedTensorType, Value
from dialecta.rewrite import PatternGroup, pattern

MOVEMENT = PatternGroup("stablehlo-movement")


def _is_static(*values: Value) -> bool:
    """Quantized types are left alone, since their parameters move with the dimensions."""
    return all(
        RankedTensorType(value.type).has_static_shape and not is_quantized(element_of(value)) for value in values
    )


@pattern(group=MOVEMENT, benefit=3)
def move_splat(
    op: hlo.BroadcastInDimOp | hlo.BroadcastOp | hlo.ReshapeOp | hlo.TransposeOp | hlo.SliceOp | hlo.ReverseOp,
    operand: DenseElementsAttr,
) -> Operation | None:
    """Any constant can be reshaped without moving its elements."""
    is_free = operand.is_splat or isinstance(op, hlo.ReshapeOp)
    return hlo.ConstantOp(operand.reshape(op.result.type)) if is_free and _is_static(op.result) else None


@pattern(group=MOVEMENT, benefit=3)
def keep_shape(op: hlo.ReshapeOp | hlo.BroadcastOp | hlo.SliceOp | hlo.DynamicSliceOp) -> Value | None:
    return in_place_of(op, op.operand) if _is_static(op.result) else None


@pattern(group=MOVEMENT, benefit=3)
def keep_order(op: hlo.BroadcastInDimOp | hlo.TransposeOp) -> Value | None:
    order = list(op.permutation if isinstance(op, hlo.TransposeOp) else op.broadcast_dimensions)
    return in_place_of(op, op.operand) if order == sorted(order) else None


@pattern(group=MOVEMENT)
def pad_nothing(op: hlo.PadOp) -> Value | None:
    amounts = (*op.edge_padding_low, *op.edge_padding_high, *op.interior_padding)
    return None if any(amounts) else in_place_of(op, op.operand)


@pattern(group=MOVEMENT)
def reverse_nothing(op: hlo.ReverseOp) -> Value | None:
    return in_place_of(op, op.operand) if all(op.operand.type.shape[axis] == 1 for axis in op.dimensions) else None


@pattern(group=MOVEMENT)
def drop_empty_parts(op: hlo.ConcatenateOp) -> Value | bool | None:
    parts = [part for part in op.inputs if part.type.shape[op.dimension.value] != 0]
    if len(parts) == 1:
        return in_place_of(op, parts[0])
    if len(parts) in (0, len(op.inputs)):
        return None
    op.set_operands(parts)
    return True


@pattern(group=MOVEMENT)
def reshape_once(op: hlo.ReshapeOp, operand: hlo.ReshapeOp) -> Operation | None:
    return hlo.ReshapeOp(op.result.type, operand.operand) if _is_static(op.result) else None


@pattern(group=MOVEMENT)
def transpose_once(op: hlo.TransposeOp, operand: hlo.TransposeOp) -> Operation | None:
    order = [operand.permutation.values[axis] for axis in op.permutation]
    return hlo.TransposeOp(operand.operand, order) if _is_static(op.result, operand.operand) else None


@pattern(group=MOVEMENT)
def broadcast_once(op: hlo.BroadcastInDimOp, operand: hlo.BroadcastInDimOp) -> Operation | None:
    axes = [op.broadcast_dimensions.values[axis] for axis in operand.broadcast_dimensions]
    return hlo.BroadcastInDimOp(op.result.type, operand.operand, axes) if _is_static(operand.operand) else None


@pattern(group=MOVEMENT)
def slice_at_known_start(op: hlo.DynamicSliceOp) -> Operation | None:
    known = [repeated_number(start) for start in op.start_indices]
    if None in known or not _is_static(op.operand, op.result):
        return None
    extents = zip(known, op.operand.type.shape, op.slice_sizes, strict=True)
    starts = [min(max(int(start or 0), 0), size - extent) for start, size, extent in extents]
    limits = [start + extent for start, extent in zip(starts, op.slice_sizes, strict=True)]
    return hlo.SliceOp(op.operand, starts, limits, [1] * len(starts))


@pattern(group=MOVEMENT)
def make_static(op: hlo.DynamicReshapeOp | hlo.DynamicBroadcastInDimOp | hlo.DynamicIotaOp) -> Operation | None:
    """The result's type already says what the operand with the shape must hold."""
    if not _is_static(op.result, *op.operands):
        return None
    if isinstance(op, hlo.DynamicIotaOp):
        return hlo.IotaOp(op.result.type, op.iota_dimension)
    if isinstance(op, hlo.DynamicReshapeOp):
        return hlo.ReshapeOp(op.result.type, op.operand)
    return hlo.BroadcastInDimOp(op.result.type, op.operand, op.broadcast_dimensions)


@pattern(group=MOVEMENT)
def known_size(op: hlo.GetDimensionSizeOp) -> Value | None:
    size = op.operand.type.shape[op.dimension.value]
    return None if size == DYNAMIC else splat_constant(op.result.type, size)
