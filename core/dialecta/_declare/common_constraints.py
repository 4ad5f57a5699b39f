"""The constraints that most dialects need, in upstream's words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

from dialecta._declare.constraints import Constraint, Syntax
from dialecta._ir.affine_map import AffineMapAttr
from dialecta._ir.attributes import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
)
from dialecta._ir.context import Context
from dialecta._ir.shaped import MemRefType, RankedTensorType, ShapedType, TensorType, VectorType
from dialecta._ir.types import ComplexType, F32Type, F64Type, FloatType, FunctionType, IndexType, IntegerType, Type


def instance_of(kind: Any, summary: str) -> Constraint:
    """A type or an attribute of the class `kind`, which errors call `summary`."""
    return Constraint(summary, lambda item: issubclass(item._definition, kind))


def signless(width: int) -> Constraint:
    """The signless integer type of this width, which a format need not spell."""
    return Constraint(
        f"{width}-bit signless integer",
        lambda type: isinstance(type, IntegerType) and type.is_signless and type.width == width,
        type=lambda context: IntegerType.get_signless(width, context),
    )


def shaped_of(element: Constraint, kind: Any = ShapedType, noun: str = "shaped") -> Constraint:
    """A shaped type of the class `kind`, which errors call `noun`, whose elements satisfy `element`."""
    summary = f"{noun} of {element.summary} values"
    return Constraint(summary, lambda type: isinstance(type, kind) and element(type._element_type))


def vector_of(element: Constraint) -> Constraint:
    """A vector whose elements satisfy `element`."""
    return shaped_of(element, VectorType, "vector")


def tensor_of(element: Constraint) -> Constraint:
    """A ranked or unranked tensor whose elements satisfy `element`."""
    return shaped_of(element, TensorType, "tensor")


def ranked_tensor_of(element: Constraint) -> Constraint:
    """A ranked tensor whose elements satisfy `element`."""
    return shaped_of(element, RankedTensorType, "ranked tensor")


def memref_of(element: Constraint) -> Constraint:
    """A ranked memref whose elements satisfy `element`."""
    return shaped_of(element, MemRefType, "memref")


def like(element: Constraint, summary: str) -> Constraint:
    """`element` itself, or a vector or tensor of it."""
    return (element | shaped_of(element, VectorType | TensorType)).described(summary)


any_type = Constraint("any type", lambda type: True)
any_integer = instance_of(IntegerType, "integer")
any_float = instance_of(FloatType, "floating-point")
any_complex = instance_of(ComplexType, "complex-type")
index = Constraint("index", IndexType.isinstance, type=IndexType.get)
signless_int = Constraint("signless integer", lambda type: isinstance(type, IntegerType) and type.is_signless)
signless_int_or_index = signless_int | index
bool_like = like(signless(1), "bool-like")
signless_int_like = like(signless_int_or_index, "signless-integer-like")
signless_fixed_width_int_like = like(signless_int, "signless-fixed-width-integer-like")
float_like = like(any_float, "floating-point-like")

I1 = Annotated[IntegerType, signless(1)]
I8 = Annotated[IntegerType, signless(8)]
I16 = Annotated[IntegerType, signless(16)]
I32 = Annotated[IntegerType, signless(32)]
I64 = Annotated[IntegerType, signless(64)]


def scalar_attr(type: Constraint) -> Constraint:
    """An integer or float attribute of the one type that `type` builds."""
    build = type.type
    if build is None:
        raise ValueError(f"'{type.summary}' is not a single type")

    def convert(value: Any, context: Context) -> Attribute:
        scalar = build(context)
        return FloatAttr.get(scalar, value) if isinstance(scalar, FloatType) else IntegerAttr.get(scalar, value)

    return Constraint(
        f"{type.summary} attribute",
        lambda attribute: isinstance(attribute, IntegerAttr | FloatAttr) and type(attribute._type),
        type=build,
        convert=convert,
    )


def at_least(minimum: int) -> Constraint:
    """An integer attribute whose value is `minimum` or more."""
    return Constraint(f"whose minimum value is {minimum}", lambda attribute: attribute.value >= minimum)


def array_of(element: Constraint, summary: str) -> Constraint:
    """An `ArrayAttr` whose elements all satisfy `element`. A builder takes a list for it."""

    def convert(items: Any, context: Context) -> Attribute:
        make = element.convert
        return ArrayAttr.get([x if isinstance(x, Attribute) or not make else make(x, context) for x in items], context)

    return Constraint(
        summary, lambda array: isinstance(array, ArrayAttr) and all(map(element, array._elements)), convert=convert
    )


def type_attr_of(type: Constraint) -> Constraint:
    """A `TypeAttr` that holds a type which satisfies `type`."""
    return Constraint(f"type attribute of {type.summary}", lambda attribute: type(attribute._value))


def _made_by(kind: Any, convert: Callable[[Any, Context], Attribute]) -> Constraint:
    return Constraint(kind.__name__, kind.isinstance, convert=convert)


def _parse_symbol_name(parser: Any) -> Attribute | None:
    name = parser.parse_optional_symbol_name()
    return None if name is None else StringAttr.get(name, parser.context)


_symbol_name = Syntax(
    _parse_symbol_name,
    lambda printer, name: printer.print_symbol_name(name.value),
    "valid '@'-identifier for symbol name",
)
_types = _made_by(TypeAttr, lambda type, _: TypeAttr.get(type))
_maps = _made_by(AffineMapAttr, lambda map, _: AffineMapAttr.get(map))

I8Attr = Annotated[IntegerAttr, scalar_attr(signless(8))]
I16Attr = Annotated[IntegerAttr, scalar_attr(signless(16))]
I32Attr = Annotated[IntegerAttr, scalar_attr(signless(32))]
I64Attr = Annotated[IntegerAttr, scalar_attr(signless(64))]
IndexAttr = Annotated[IntegerAttr, scalar_attr(index)]
F32Attr = Annotated[FloatAttr, scalar_attr(Constraint("32-bit float", F32Type.isinstance, type=F32Type.get))]
F64Attr = Annotated[FloatAttr, scalar_attr(Constraint("64-bit float", F64Type.isinstance, type=F64Type.get))]
TypedAttr = Annotated[Attribute, Constraint("TypedAttr instance", lambda attribute: attribute.is_typed)]
SymbolNameAttr = Annotated[StringAttr, _symbol_name]
FunctionTypeAttr = Annotated[TypeAttr, type_attr_of(instance_of(FunctionType, "function type"))]
I32ArrayAttr = Annotated[ArrayAttr, array_of(scalar_attr(signless(32)), "32-bit integer array attribute")]
I64ArrayAttr = Annotated[ArrayAttr, array_of(scalar_attr(signless(64)), "64-bit integer array attribute")]
BoolArrayAttr = Annotated[ArrayAttr, array_of(_made_by(BoolAttr, BoolAttr.get), "1-bit boolean array attribute")]
StrArrayAttr = Annotated[ArrayAttr, array_of(_made_by(StringAttr, StringAttr.get), "string array attribute")]
DictArrayAttr = Annotated[ArrayAttr, array_of(_made_by(DictAttr, DictAttr.get), "Array of dictionary attributes")]
TypeArrayAttr = Annotated[ArrayAttr, array_of(_types, "type array attribute")]
AffineMapArrayAttr = Annotated[ArrayAttr, array_of(_maps, "AffineMap array attribute")]


def with_i1_elements(type: Type) -> Type:
    """`i1`, in the container that `type` has."""
    i1 = IntegerType.get_signless(1, type._context)
    return type.with_element_type(i1) if isinstance(type, ShapedType) else i1
