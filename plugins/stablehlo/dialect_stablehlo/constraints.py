"""The types and attributes that the ops' fields may have."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_stablehlo.dialect import FutureType, TokenType
from dialect_stablehlo.shapes import is_quantized, members, shape_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint
from dialecta.ir import (
    Attribute,
    ComplexType,
    Context,
    DenseElementsAttr,
    DenseIntElementsAttr,
    F32Type,
    F64Type,
    FloatTF32Type,
    FloatType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    TensorType,
    TupleType,
    Type,
)

boolean = ext.signless(1).described("bool")
integer = Constraint(
    "2/4/8/16/32/64-bit integer",
    lambda type: isinstance(type, IntegerType) and not type.is_signed and type.width in (2, 4, 8, 16, 32, 64),
)
signed = Constraint("2/4/8/16/32/64-bit signless integer", lambda type: integer(type) and type.is_signless)
floating = Constraint(
    "4/6/8/16/32/64-bit float",
    lambda type: isinstance(type, FloatType) and type.width <= 64 and not isinstance(type, FloatTF32Type),
)
f32_or_f64 = Constraint("32/64-bit float", lambda type: isinstance(type, F32Type | F64Type))
complex_ = Constraint(
    "complex type with 32/64-bit float elements",
    lambda type: isinstance(type, ComplexType) and f32_or_f64(type.element_type),
)
quantized = Constraint("integer quantized", is_quantized)
element = floating | boolean | integer | complex_ | quantized


def _has_valid_bounds(type: RankedTensorType) -> bool:
    try:
        shape_of(type)
    except ValueError:
        return False
    return True


def tensor_of(elements: Constraint, rank: int | None = None) -> Constraint:
    ranked = ext.ranked_tensor_of(elements)
    return Constraint(
        ranked.summary if rank is None else f"{rank}D tensor of {elements.summary} values",
        lambda type: ranked(type) and rank in (None, type.rank) and _has_valid_bounds(type),
    )


def _or_tuples_of(leaf: Constraint) -> Constraint:
    def test(type: Type) -> bool:
        pending, seen = [type], set()
        while pending:
            part = pending.pop()
            if isinstance(part, TupleType):
                pending += [] if part in seen else members(part)
                seen.add(part)
            elif not leaf(part):
                return False
        return True

    return Constraint(f"{leaf.summary} or nested tuple of these", test)


_tensor = tensor_of(element)
_token = Constraint("token", TokenType.isinstance)
_buffer = Constraint("memref", MemRefType.isinstance)
_future = Constraint("future", FutureType.isinstance)
_static = Constraint(
    "statically shaped or bounded",
    lambda type: _tensor(type) and all(dim.size is not None or dim.bound is not None for dim in shape_of(type)),
)
static_shape = Constraint("of static shape", lambda type: type.has_static_shape)

Tensor = Annotated[RankedTensorType, _tensor]
SizedTensor = Annotated[RankedTensorType, _static & _tensor]
ScalarTensor = Annotated[RankedTensorType, tensor_of(element, 0)]
BoolTensor = Annotated[RankedTensorType, tensor_of(boolean)]
IntTensor = Annotated[RankedTensorType, tensor_of(integer)]
IndexTensor = Annotated[RankedTensorType, tensor_of(integer | ext.index)]
FloatTensor = Annotated[RankedTensorType, tensor_of(floating | quantized)]
FloatVector = Annotated[RankedTensorType, tensor_of(floating | quantized, 1)]
InexactTensor = Annotated[RankedTensorType, tensor_of(floating | complex_ | quantized)]
ShapeTensor = Annotated[RankedTensorType, tensor_of(ext.index | integer, 1), static_shape]
MaybeUnrankedTensor = Annotated[TensorType, ext.tensor_of(element)]
TensorOrToken = Annotated[Type, _tensor | _token]
AnyValue = Annotated[Type, _or_tuples_of(ext.tensor_of(element) | _token | _buffer | _future)]


def integer_table(rows: Sequence[Sequence[int]], context: Context) -> DenseElementsAttr:
    """From a list of rows, or a NumPy array. With no rows, there are two columns, as for padding."""
    if len({len(row) for row in rows}) > 1:
        raise ValueError("the rows must have one length")
    shape = [len(rows), len(rows[0]) if len(rows) else 2]
    type = RankedTensorType.get(shape, IntegerType.get_signless(64, context))
    return DenseElementsAttr.from_words(type, [int(number) for row in rows for number in row])


def _is_i64_elements(attribute: Any) -> bool:
    return isinstance(attribute, DenseIntElementsAttr) and ext.shaped_of(ext.signless(64))(attribute.type)


i64_elements = Constraint("64-bit signless integer elements attribute", _is_i64_elements, convert=integer_table)
I64Table = Annotated[DenseIntElementsAttr, i64_elements]


def array_of(kind: type[Attribute], summary: str) -> Constraint:
    """The builder makes each element with the class's `get`."""
    get: Any = getattr(kind, "get")  # noqa: B009 (not every class of attributes has one)
    one = Constraint(summary, kind.isinstance, convert=lambda value, context: get(value, context=context))
    return ext.array_of(one, summary)
