"""Which types LLVM can express, and the constraints on operands that follow."""

from typing import Annotated

from dialect_llvm.types import (
    ArrayType,
    FunctionType,
    LabelType,
    MetadataType,
    PointerType,
    PPCFP128Type,
    StructType,
    TargetExtType,
    TokenType,
    VoidType,
    X86AMXType,
    types_within,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint
from dialecta.ir import (
    BF16Type,
    F16Type,
    F32Type,
    F64Type,
    F80Type,
    F128Type,
    FloatType,
    IntegerAttr,
    IntegerType,
    Type,
    VectorType,
)

_FLOATS = (BF16Type, F16Type, F32Type, F64Type, F80Type, F128Type)
_UNSIZED = (VoidType, FunctionType, TokenType, LabelType, MetadataType)
_OWN = (PointerType, StructType, ArrayType, TargetExtType, X86AMXType, PPCFP128Type, *_UNSIZED)


def is_compatible_float(type: Type) -> bool:
    return isinstance(type, _FLOATS) or PPCFP128Type.isinstance(type)


def is_compatible_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return False
    element = type.element_type
    return ext.signless_int(element) or isinstance(element, _FLOATS) or PointerType.isinstance(element)


def is_compatible_outer_type(type: Type) -> bool:
    """Whether LLVM has this kind of type, whatever it holds."""
    if isinstance(type, IntegerType):
        return type.is_signless
    if isinstance(type, VectorType):
        return type.rank == 1
    return isinstance(type, _FLOATS) or any(kind.isinstance(type) for kind in _OWN)


def is_compatible_type(type: Type) -> bool:
    """Whether LLVM IR can express the type, and every type inside it."""
    return all(map(is_compatible_outer_type, types_within([type])))


def is_aggregate(type: Type) -> bool:
    return StructType.isinstance(type) or ArrayType.isinstance(type)


def is_loadable(type: Type) -> bool:
    if StructType.isinstance(type):
        return not StructType(type).opaque
    if TargetExtType.isinstance(type):
        return TargetExtType(type).supports_memory_ops
    return is_compatible_outer_type(type) and not any(kind.isinstance(type) for kind in _UNSIZED)


def bit_width(type: Type) -> int:
    """Of a number or a vector of numbers, before any scaling; 0 for other types."""
    if isinstance(type, VectorType):
        return type.num_elements * bit_width(type.element_type)
    return type.width if isinstance(type, IntegerType | FloatType) else 128 * PPCFP128Type.isinstance(type)


def lanes(type: Type) -> tuple[int, bool] | None:
    """The length of a vector, and whether it is scalable; None for other types."""
    return (type.num_elements, type.scalable) if isinstance(type, VectorType) else None


def vector_of(element: Constraint) -> Constraint:
    return Constraint(
        f"LLVM dialect-compatible vector of {element.summary}",
        lambda type: is_compatible_vector(type) and element(type.element_type),
    )


def scalar_or_vector_of(element: Constraint) -> Constraint:
    return element | vector_of(element)


any_type = Constraint("LLVM dialect-compatible type", is_compatible_outer_type)
any_float = Constraint("floating point LLVM type", is_compatible_float)
any_pointer = Constraint("LLVM pointer type", PointerType.isinstance)
integer_like = scalar_or_vector_of(ext.signless_int)
pointer_like = scalar_or_vector_of(any_pointer)
_primitive = Constraint(
    "primitive LLVM type",
    lambda type: any_type(type) and not VoidType.isinstance(type) and not FunctionType.isinstance(type),
)
_non_aggregate = Constraint(
    "LLVM-compatible non-aggregate type", lambda type: any_type(type) and not is_aggregate(type)
)

Compatible = Annotated[Type, any_type]
Primitive = Annotated[Type, _primitive]
Loadable = Annotated[Type, Constraint("LLVM type with size", is_loadable)]
Aggregate = Annotated[Type, Constraint("LLVM aggregate type", is_aggregate)]
NonAggregate = Annotated[Type, _non_aggregate]
Int = Annotated[IntegerType, ext.signless_int]
Float = Annotated[Type, any_float]
Pointer = Annotated[Type, any_pointer]
Vector = Annotated[VectorType, Constraint("LLVM dialect-compatible vector type", is_compatible_vector)]
IntLike = Annotated[Type, integer_like]
BoolLike = Annotated[Type, scalar_or_vector_of(ext.signless(1))]
FloatLike = Annotated[Type, scalar_or_vector_of(any_float)]
PointerLike = Annotated[Type, pointer_like]
IntVector = Annotated[VectorType, vector_of(ext.signless_int)]
FloatVector = Annotated[VectorType, vector_of(any_float)]
PointerVector = Annotated[VectorType, vector_of(any_pointer)]
Mask = Annotated[VectorType, vector_of(ext.signless(1))]
I1Attr = Annotated[IntegerAttr, ext.scalar_attr(ext.signless(1))]
SAME = ext.Same("T")
