"""Constants."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar

from dialect_llvm.constraints import Compatible, is_compatible_float
from dialect_llvm.dialect import LLVM, PoisonAttr, UndefAttr, ZeroAttr
from dialect_llvm.types import ArrayType, StructType, TargetExtType, TokenType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Result
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DenseFPElementsAttr,
    DenseIntElementsAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    ShapedType,
    StringAttr,
    Type,
    VectorType,
)


def dimensions_of(type: Type) -> tuple[list[int], Type]:
    """The lengths of nested arrays and vectors, and what is innermost."""
    lengths = []
    while ArrayType.isinstance(type):
        lengths.append(ArrayType(type).num_elements)
        type = ArrayType(type).element_type
    return ([*lengths, type.num_elements], type.element_type) if isinstance(type, VectorType) else (lengths, type)


def is_scalable(type: Type) -> bool:
    while ArrayType.isinstance(type):
        type = ArrayType(type).element_type
    return isinstance(type, VectorType) and type.scalable


def string_type(text: StringAttr) -> Type:
    return ArrayType.get(IntegerType.get_signless(8, text.context), len(text.value_bytes))


def integer_value(bits: int, type: Type) -> int:
    """What the bits of a number stand for in an integer of any width."""
    if isinstance(type, IndexType) or (isinstance(type, IntegerType) and type.width > 1 and not type.is_unsigned):
        return ext.to_signed(bits, type.width)
    return bits


def _converted(value: Attribute, type: Type) -> Attribute:
    words: Sequence[int]
    if isinstance(value, IntegerAttr | FloatAttr):
        given, words = value.type, [value.unsigned if isinstance(value, IntegerAttr) else value.bits]
    elif isinstance(value, DenseIntElementsAttr | DenseFPElementsAttr) and isinstance(type, VectorType):
        given, words = ShapedType(value.type).element_type, value.words
    else:
        return value
    if isinstance(type, IntegerType):
        return IntegerAttr.get(type, integer_value(words[0], given))
    if isinstance(type, VectorType) and len(words) in (1, type.num_elements):
        if isinstance(type.element_type, IntegerType) or type.element_type is given:
            return DenseElementsAttr.from_words(type, [integer_value(bits, given) for bits in words])
    return value


class ConstantOp(
    ext.Operation,
    dialect=LLVM,
    name="mlir.constant",
    traits=[ext.Pure, ext.ConstantLike],
    format="`(` $value `)` attr-dict `:` type($res)",
):
    """A number, a string, or an aggregate of them."""

    res: Result[Compatible]
    value: Attr[Attribute]

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        """The attribute may have another type than the result, which folds do not expect."""
        value = attributes.get("value")
        return value if value is None or value.type is type else _converted(value, type)

    def verify_signature(self) -> None:
        value, type = self.value, self.res.type
        if isinstance(value, StringAttr):
            if type != string_type(value):
                raise self.error(f"expected array type of {len(value.value_bytes)} i8 elements for the string constant")
        elif StructType.isinstance(type):
            self._verify_struct(value, StructType(type))
        elif TargetExtType.isinstance(type):
            raise self.error("does not support target extension type.")
        elif isinstance(value, IntegerAttr):
            if not isinstance(type, IntegerType):
                raise self.error("expected integer type")
        elif isinstance(value, FloatAttr):
            self._verify_float(FloatType(value.type), dimensions_of(type)[1])
        elif isinstance(value, ElementsAttr):
            self._verify_elements(value, type)
        elif isinstance(value, ArrayAttr):
            if not ArrayType.isinstance(type):
                raise self.error("expected array or struct type for array attribute")
            self._verify_array(value, type)
        else:
            raise self.error("only supports integer, float, string or elements attributes")

    def _verify_struct(self, value: Attribute, type: StructType) -> None:
        if not isinstance(value, ArrayAttr):
            raise self.error("expected array attribute for struct type")
        if len(value) != len(type.fields):
            raise self.error(f"expected array attribute of size {len(type.fields)}")
        for index, (element, field) in enumerate(zip(value, type.fields, strict=True)):
            if not isinstance(field, IntegerType | FloatType):
                raise self.error("expected struct element types to be floating point type or integer type")
            if not isinstance(element, IntegerAttr | FloatAttr):
                raise self.error("expected element of array attribute to be floating point or integer")
            if element.type is not field:
                raise self.error(f"struct element at index {index} is of wrong type")

    def _verify_float(self, given: FloatType, element: Type) -> None:
        """A float that LLVM lacks is held in an integer of its width."""
        if is_compatible_float(element) and element is not given:
            raise self.error("attribute and type have different float semantics")
        if isinstance(element, IntegerType) and element.width != given.width:
            raise self.error(f"expected integer type of width {given.width}")

    def _verify_elements(self, value: ElementsAttr, type: Type) -> None:
        (lengths, element), given = dimensions_of(type), ShapedType(value.type)
        if not lengths:
            raise self.error("expected vector or array type")
        if is_scalable(type):
            if not (isinstance(value, DenseElementsAttr) and value.is_splat):
                raise self.error("scalable vector type requires a splat attribute")
        elif math.prod(lengths) != given.num_elements:
            raise self.error(
                f"type and attribute have a different number of elements: {math.prod(lengths)} vs. {given.num_elements}"
            )
        if isinstance(given.element_type, FloatType):
            self._verify_float(given.element_type, element)
        elif isinstance(given.element_type, IntegerType | IndexType) and not isinstance(element, IntegerType):
            raise self.error("expected integer element type for integer elements attribute")

    def _verify_array(self, root: Attribute, root_type: Type) -> None:
        pending, seen = [(root, root_type, 0)], set()
        while pending:
            item = value, type, depth = pending.pop()
            if item in seen or ZeroAttr.isinstance(value) or UndefAttr.isinstance(value):
                continue
            seen.add(item)
            if ArrayType.isinstance(type):
                count = ArrayType(type).num_elements
                if not isinstance(value, ArrayAttr):
                    raise self.error(f"nested attribute for sub-array in dimension {depth} must be an array attribute")
                if len(value) != count:
                    raise self.error(
                        f"array attribute size does not match array type size in dimension {depth}: "
                        f"{len(value)} vs. {count}"
                    )
                pending += [(element, ArrayType(type).element_type, depth + 1) for element in value]
            elif StructType.isinstance(type):
                count = len(StructType(type).fields)
                if not isinstance(value, ArrayAttr):
                    raise self.error("nested attribute for struct element must be an array attribute")
                if len(value) != count:
                    raise self.error(f"nested array attribute size must match struct size: {len(value)} vs. {count}")
            else:
                raise self.error("for array with an array attribute must have a struct element type")


class Uniform(ext.Operation, dialect=LLVM, traits=[ext.Pure, ext.ConstantLike], format="attr-dict `:` type($res)"):
    constant_kind: ClassVar[type[ext.Attribute]]

    res: Result[Compatible]

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        return cls.constant_kind.get(context=type.context)


class UndefOp(Uniform, name="mlir.undef"):
    """A value whose bits may be anything, at each use."""

    constant_kind = UndefAttr


class PoisonOp(Uniform, name="mlir.poison"):
    """A value that stands for deferred undefined behaviour."""

    constant_kind = PoisonAttr


class ZeroOp(Uniform, name="mlir.zero"):
    """The value whose bits are all zero, such as the null pointer."""

    constant_kind = ZeroAttr

    def verify_signature(self) -> None:
        if TargetExtType.isinstance(self.res.type) and not TargetExtType(self.res.type).has_zero:
            raise self.error("target extension type does not support zero-initializer")


class NoneTokenOp(
    ext.Operation, dialect=LLVM, name="mlir.none", traits=[ext.Pure], format="attr-dict `:` qualified(type($res))"
):
    """The empty token."""

    res: Result[TokenType] = ext.result(infer_type=True)
