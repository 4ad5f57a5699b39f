"""The types and attributes that the ops' fields may have."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from dialect_quant import ScaledType
from dialect_stablehlo.dialect import DYNAMIC, FutureType, TokenType
from dialect_stablehlo.shapes import Dim, is_quantized, leaves, quantized_axis, shape_of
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
    Operation,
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


def _is_storable(element: Type) -> bool:
    if not is_quantized(element):
        return False
    type = ScaledType(element)
    in_range = all(type.storage_type_min <= zero <= type.storage_type_max for zero in type.zero_points)
    return in_range and type.storage_type.width in (2, 4, 8, 16, 32)


quantized = Constraint("per-tensor integer quantized", lambda type: _is_storable(type) and quantized_axis(type) is None)
per_axis = Constraint("per-axis integer quantized", lambda type: _is_storable(type) and not quantized(type))
unquantized = floating | boolean | integer | complex_
element = unquantized | quantized
any_element = element | per_axis


def _is_consistent(type: TensorType) -> bool:
    """Whether the bounds, and the scales along an axis, agree with the shape."""
    try:
        shape = shape_of(type) if type.has_rank else None
    except ValueError:
        return False
    axis = quantized_axis(type.element_type)
    if shape is None or axis is None:
        return True
    return axis < len(shape) and shape[axis].size in (None, len(ScaledType(type.element_type).scales))


def maybe_unranked_tensor_of(elements: Constraint) -> Constraint:
    tensors = ext.tensor_of(elements)
    return Constraint(tensors.summary, lambda type: tensors(type) and _is_consistent(type))


def tensor_of(elements: Constraint, rank: int | None = None) -> Constraint:
    ranked = ext.ranked_tensor_of(elements)
    return Constraint(
        ranked.summary if rank is None else f"{rank}D tensor of {elements.summary} values",
        lambda type: ranked(type) and rank in (None, type.rank) and _is_consistent(type),
    )


def sized_tensor_of(elements: Constraint) -> Constraint:
    ranked = tensor_of(elements)
    return Constraint(
        f"statically shaped or single bounded dimension tensor of {elements.summary} values",
        lambda type: ranked(type) and Dim() not in shape_of(type) and type.shape.count(DYNAMIC) <= 1,
    )


def _or_tuples_of(leaf: Constraint) -> Constraint:
    return Constraint(f"{leaf.summary} or nested tuple of these", lambda type: all(map(leaf, leaves(type))))


_token = Constraint("token", TokenType.isinstance)
_buffer = ext.memref_of(any_element)
_future = Constraint("future", FutureType.isinstance)
static_shape = Constraint("of static shape", lambda type: type.has_static_shape)

Tensor = Annotated[RankedTensorType, tensor_of(element)]
AnyTensor = Annotated[RankedTensorType, tensor_of(any_element)]
"""Only a few ops take tensors that are quantized along an axis."""
UnquantizedTensor = Annotated[RankedTensorType, tensor_of(unquantized)]
SizedTensor = Annotated[RankedTensorType, sized_tensor_of(any_element)]
ScalarTensor = Annotated[RankedTensorType, tensor_of(element, 0)]
BoolTensor = Annotated[RankedTensorType, tensor_of(boolean)]
IntTensor = Annotated[RankedTensorType, tensor_of(integer)]
IndexTensor = Annotated[RankedTensorType, tensor_of(integer | ext.index)]
FloatTensor = Annotated[RankedTensorType, tensor_of(floating | quantized)]
FloatVector = Annotated[RankedTensorType, tensor_of(floating | quantized, 1)]
InexactTensor = Annotated[RankedTensorType, tensor_of(floating | complex_ | quantized)]
ShapeTensor = Annotated[RankedTensorType, tensor_of(ext.index | integer, 1), static_shape]
MaybeUnrankedTensor = Annotated[TensorType, maybe_unranked_tensor_of(any_element)]
TensorOrToken = Annotated[Type, tensor_of(any_element) | _token]
BarrierValue = Annotated[Type, tensor_of(element) | _token]
_carried = tensor_of(any_element) | _token | _buffer
_tuple = Constraint("tuple", TupleType.isinstance) & _or_tuples_of(_carried)
CarriedValue = Annotated[Type, _carried]
TupleMember = Annotated[Type, _or_tuples_of(_carried)]
Tuple = Annotated[TupleType, _or_tuples_of(_carried)]
CompositeValue = Annotated[Type, tensor_of(any_element) | _token | _tuple]
AnyValue = Annotated[Type, _or_tuples_of(maybe_unranked_tensor_of(any_element) | _token | _buffer | _future)]


class Takes(ext.OpTrait):
    """Narrows the element type of the op's operands."""

    def __init__(self, elements: Constraint, tensors: Callable[[Constraint], Constraint] = tensor_of) -> None:
        self.constraint = tensors(elements)

    def verify_signature(self, op: Operation) -> None:
        for index, type in enumerate(op.operands.types):
            if not self.constraint(type):
                raise op.error(f"operand #{index} must be {self.constraint.summary}, but got '{type}'")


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
