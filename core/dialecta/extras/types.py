"""Short names for the builtin types, in the current context."""

from __future__ import annotations

import builtins
import functools
from collections.abc import Sequence
from typing import Any

from dialecta import ir

index, none = ir.IndexType.get, ir.NoneType.get
i, si, ui = ir.IntegerType.get_signless, ir.IntegerType.get_signed, ir.IntegerType.get_unsigned
bool, i8, i16, i32, i64 = (functools.partial(i, width) for width in (1, 8, 16, 32, 64))
si8, si16, si32, si64 = (functools.partial(si, width) for width in (8, 16, 32, 64))
ui8, ui16, ui32, ui64 = (functools.partial(ui, width) for width in (8, 16, 32, 64))
f16, f32, f64, bf16, tf32 = (kind.get for kind in (ir.F16Type, ir.F32Type, ir.F64Type, ir.BF16Type, ir.FloatTF32Type))
f4E2M1FN, f6E2M3FN, f6E3M2FN = ir.Float4E2M1FNType.get, ir.Float6E2M3FNType.get, ir.Float6E3M2FNType.get
f8E3M4, f8E4M3, f8E5M2 = ir.Float8E3M4Type.get, ir.Float8E4M3Type.get, ir.Float8E5M2Type.get
f8E4M3FN, f8E4M3B11FNUZ, f8E8M0FNU = ir.Float8E4M3FNType.get, ir.Float8E4M3B11FNUZType.get, ir.Float8E8M0FNUType.get
opaque = ir.OpaqueType.get


def complex(type: ir.Type) -> ir.ComplexType:
    """`complex(f32())` is `complex<f32>`."""
    return ir.ComplexType.get(type)


def _split(shape: Sequence[Any], element_type: ir.Type | None) -> builtins.tuple[Sequence[int], ir.Type]:
    """The element type comes after the sizes, or by keyword."""
    is_last = len(shape) > 0 and isinstance(shape[-1], ir.Type)
    if is_last == (element_type is not None):
        raise ValueError("give the element type either last or as `element_type`")
    return (shape[:-1], shape[-1]) if element_type is None else (shape, element_type)


def vector(*shape: Any, element_type: ir.Type | None = None, **scalability: Any) -> ir.VectorType:
    """`vector(4, 8, f32())` is `vector<4x8xf32>`. It takes `scalable` or `scalable_dims` as `VectorType.get` does."""
    return ir.VectorType.get(*_split(shape, element_type), **scalability)


def tensor(*shape: Any, element_type: ir.Type | None = None, encoding: str | None = None) -> ir.TensorType:
    """With no sizes, it is unranked."""
    sizes, element = _split(shape, element_type)
    if not sizes and encoding is None:
        return ir.UnrankedTensorType.get(element)
    if not sizes:
        raise ValueError("an unranked tensor has no encoding")
    return ir.RankedTensorType.get(sizes, element, None if encoding is None else ir.StringAttr.get(encoding))


def memref(
    *shape: Any,
    element_type: ir.Type | None = None,
    memory_space: int | None = None,
    layout: ir.Attribute | None = None,
) -> ir.BaseMemRefType:
    """With no sizes, it is unranked."""
    sizes, element = _split(shape, element_type)
    space = None if memory_space is None else ir.IntegerAttr.get(i64(), memory_space)
    return ir.MemRefType.get(sizes, element, layout, space) if sizes else ir.UnrankedMemRefType.get(element, space)


def tuple(*elements: ir.Type) -> ir.TupleType:
    """`tuple(i32(), f32())` is `tuple<i32, f32>`."""
    return ir.TupleType.get_tuple(elements)


def function(*, inputs: Sequence[ir.Type], results: Sequence[ir.Type]) -> ir.FunctionType:
    """The type `(inputs) -> results`."""
    return ir.FunctionType.get(inputs, results)
