"""What it takes to put a buffer on the stack."""

import math

from dialect_memref import AllocaOp, AllocOp
from dialecta.ir import (
    ComplexType,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
    VectorType,
)
from dialecta.rewrite import BeforeOp


def _index_width(op: Operation | None) -> int:
    while op is not None:
        layout = op.discardable_attributes.get("dlti.dl_spec")
        lookup = getattr(layout, "lookup", None)  # only if the dlti dialect is installed
        if lookup is not None and isinstance(width := lookup(IndexType.get()), IntegerAttr):
            return width.value
        op = op.parent
    return 64


def _bit_width(type: Type, near: Operation) -> float:
    """Infinite where it is unknown."""
    if isinstance(type, IntegerType | FloatType):
        return type.width
    if isinstance(type, ComplexType):
        return 2 * _bit_width(type.element_type, near)
    if isinstance(type, VectorType) and not type.scalable:
        return math.prod(type.shape) * _bit_width(type.element_type, near)
    return _index_width(near) if isinstance(type, IndexType) else math.inf


def allocated_bytes(op: AllocOp) -> float:
    """The size of a buffer's elements; infinite unless it is static."""
    type = op.memref.type
    return math.prod(type.shape) * _bit_width(type.element_type, op) / 8 if type.has_static_shape else math.inf


def move_to_stack(op: AllocOp) -> None:
    """Makes an `alloca` of an `alloc` that nothing frees."""
    with BeforeOp(op):
        new = AllocaOp(op.memref.type, op.dynamicSizes, op.symbolOperands, alignment=op.alignment)
    op.replace_with(new.with_attributes_of(op))
