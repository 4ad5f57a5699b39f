"""Arithmetic, transposes and loops lose all their dimensions of size 1. Shape casts drop them and bring them back."""

import dialect_scf as scf
from dialect_vector.layout_ops import ShapeCastOp, TransposeOp
from dialect_vector.lowering.building import reorder, reshape
from dialect_vector.shapes import UNIT, Dim, dims_of
from dialect_vector.transforms.elementwise import elementwise_pattern, on_each_vector
from dialecta.ir import InsertionPoint, Operation, Type, Value
from dialecta.rewrite import PatternGroup, pattern

DROP_UNIT_DIMS = PatternGroup("drop-unit-dims")


def _without_units(type: Type) -> list[Dim] | None:
    """None if there is nothing to drop. One dimension always stays."""
    kept = [dim for dim in dims_of(type) if dim != UNIT] or [UNIT]
    return kept if len(kept) < len(dims_of(type)) else None


@elementwise_pattern(DROP_UNIT_DIMS)
def elementwise_without_units(op: Operation) -> Value | None:
    if (kept := _without_units(op.result.type)) is None:
        return None
    return reshape(on_each_vector(op, lambda operand: reshape(operand, kept), kept), dims_of(op.result.type))


@pattern(group=DROP_UNIT_DIMS)
def transpose_without_units(op: TransposeOp) -> Value | None:
    if (kept := _without_units(op.vector.type)) is None:
        return None
    dims = dims_of(op.vector.type)
    order = [dim for dim in op.permutation if dims[dim] != UNIT]
    return reshape(reorder(reshape(op.vector, kept), sorted(order), order), dims_of(op.result.type))


def _retype(value: Value, type: Type, at: InsertionPoint) -> None:
    """Gives the value another type, and its users a cast to the old one."""
    cast = ShapeCastOp(value.type, value, ip=at)
    value.replace_all_uses_except(cast.result, cast)
    value.set_type(type)


@pattern(group=DROP_UNIT_DIMS)
def loop_without_units(op: scf.ForOp) -> bool:
    end, has_changed = op.body.terminator, False
    for number, (argument, result) in enumerate(zip(op.inner_iter_args, op.results, strict=True)):
        if (kept := _without_units(result.type)) is None:
            continue
        place = len(op.operands) - len(op.results) + number
        op.operands[place] = start = reshape(op.operands[place], kept)
        with InsertionPoint(end):
            end.operands[number] = reshape(end.operands[number], kept)
        _retype(argument, start.type, InsertionPoint.at_block_begin(op.body))
        _retype(result, start.type, InsertionPoint.after(op))
        has_changed = True
    return has_changed
