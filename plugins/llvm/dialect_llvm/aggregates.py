"""Reading and replacing the parts of structs, arrays and vectors."""

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm.constraints import SAME, Aggregate, Compatible, Int, Primitive, Vector, is_compatible_vector
from dialect_llvm.dialect import LLVM, PoisonAttr, UndefAttr, ZeroAttr
from dialect_llvm.types import ArrayType, StructType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Result
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DenseI32ArrayAttr,
    DenseI64ArrayAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    ShapedType,
    SparseElementsAttr,
    Type,
    VectorType,
)


def type_at(container: Type, position: Sequence[int]) -> Type:
    """The type of a part of an aggregate. Raises `ValueError` if there is no such part."""
    for index in position:
        if ArrayType.isinstance(container):
            if not 0 <= index < ArrayType(container).num_elements:
                raise ValueError(f"position out of bounds: {index}")
            container = ArrayType(container).element_type
        elif StructType.isinstance(container):
            if not 0 <= index < len(StructType(container).fields):
                raise ValueError(f"position out of bounds: {index}")
            container = StructType(container).fields[index]
        else:
            raise ValueError(f"expected LLVM IR structure/array type, got: '{container}'")
    return container


class PartType(ext.Directive):
    """Has no text: the type follows from the container and the position."""

    @staticmethod
    def parse(parser: ext.OpParser, container: Type, position: DenseI64ArrayAttr) -> Type:
        try:
            return type_at(container, position.values)
        except ValueError as error:
            raise parser.error(str(error)) from None

    @staticmethod
    def print(*unused: object) -> None:
        pass


def _part_type(op: "ExtractValueOp | InsertValueOp") -> Type:
    try:
        return type_at(op.container.type, op.position.values)
    except ValueError as error:
        raise op.error(str(error)) from None


def _constant_part(whole: Attribute | None, container: Type, position: Sequence[int]) -> Attribute | None:
    type = type_at(container, position)
    for index in position:
        if isinstance(whole, ArrayAttr) and index < len(whole):
            whole = whole[index]
        elif isinstance(whole, DenseElementsAttr | SparseElementsAttr):
            whole = _element(whole, index) if _is_flat(whole, container) else None
        elif not _is_uniform(whole):
            return None
    return whole if _is_uniform(whole) or (isinstance(whole, IntegerAttr | FloatAttr) and whole.type is type) else None


def _is_flat(elements: Attribute, container: Type) -> bool:
    """Whether the constant has one element for each of the array's."""
    shape = ShapedType(elements.type).shape
    return ArrayType.isinstance(container) and list(shape) == [ArrayType(container).num_elements]


def _is_uniform(constant: Attribute | None) -> bool:
    return any(kind.isinstance(constant) for kind in (UndefAttr, PoisonAttr, ZeroAttr))


def _element(elements: DenseElementsAttr | SparseElementsAttr, index: int) -> Attribute | None:
    if isinstance(elements, DenseElementsAttr):
        return elements.element(index)
    places, type = list(elements.indices), ShapedType(elements.type).element_type
    if index in places:
        return elements.values.element(places.index(index))
    if isinstance(type, FloatType):
        return FloatAttr.get(type, 0)
    return IntegerAttr.get(type, 0) if isinstance(type, IntegerType) else None


class ExtractValueOp(
    ext.Operation,
    dialect=LLVM,
    name="extractvalue",
    traits=[ext.Pure],
    directives=[PartType],
    format="""
        $container `` $position attr-dict `:` type($container)
        custom<PartType>(type($res), ref(type($container)), ref($position))
    """,
):
    """A part of a struct or an array."""

    prints_from_signature = True

    res: Result[Compatible]
    container: Operand[Aggregate]
    position: Attr[DenseI64ArrayAttr]

    def verify_signature(self) -> None:
        if (part := _part_type(self)) is not self.res.type:
            raise self.error(
                f"Type mismatch: extracting from '{self.container.type}' should produce '{part}' "
                f"but this op returns '{self.res.type}'"
            )

    def fold(self) -> Folded:
        container, position, seen = self.container, self.position.values, {self}
        while isinstance(source := container.owner, ExtractValueOp | InsertValueOp) and source not in seen:
            seen.add(source)  # type: ignore[arg-type]
            other = source.position.values
            if isinstance(source, ExtractValueOp):
                container, position = source.container, other + position
            elif other == position:
                return source.value
            elif other == position[: len(other)]:
                container, position = source.value, position[len(other) :]
            elif position == other[: len(position)]:
                break
            else:
                container = source.container
        if (part := _constant_part(container.constant, container.type, position)) is not None:
            return part
        if container is self.container:
            return None
        self.container, self.position = container, position
        return True


class InsertValueOp(
    ext.Operation,
    dialect=LLVM,
    name="insertvalue",
    traits=[ext.Pure],
    directives=[PartType],
    format="""
        $value `,` $container `` $position attr-dict `:` type($container)
        custom<PartType>(type($value), ref(type($container)), ref($position))
    """,
):
    """A struct or an array with one part replaced."""

    prints_from_signature = True

    res: Result[Annotated[Aggregate, SAME]] = ext.result(infer_type=True)
    container: Operand[Annotated[Aggregate, SAME]]
    value: Operand[Primitive]
    position: Attr[DenseI64ArrayAttr]

    def verify_signature(self) -> None:
        if _part_type(self) is not self.value.type:
            raise self.error(f"Type mismatch: cannot insert '{self.value.type}' into '{self.container.type}'")


def _element_of_vector(what: str) -> ext.TypeFrom:
    return ext.TypeFrom("vector", lambda vector: vector.element_type, f"{what} type matches vector element type")


class ExtractElementOp(
    ext.Operation,
    dialect=LLVM,
    name="extractelement",
    traits=[ext.Pure],
    format="$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
):
    """An element of a vector."""

    res: Result[Annotated[Compatible, _element_of_vector("result")]] = ext.result(infer_type=True)
    vector: Operand[Vector]
    position: Operand[Int]


class InsertElementOp(
    ext.Operation,
    dialect=LLVM,
    name="insertelement",
    traits=[ext.Pure],
    format="$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
):
    """A vector with one element replaced."""

    res: Result[Annotated[Vector, SAME]] = ext.result(infer_type=True)
    vector: Operand[Annotated[Vector, SAME]]
    value: Operand[Annotated[Primitive, _element_of_vector("argument")]]
    position: Operand[Int]


def _shuffled(source: VectorType, mask: DenseI32ArrayAttr) -> VectorType:
    return VectorType.get([len(mask)], source.element_type, scalable=[source.scalable])


class ShuffleType(PartType):
    """Has no text: the type follows from the operands and the mask."""

    @staticmethod
    def parse(parser: ext.OpParser, source: Type, mask: Attribute) -> Type:
        if not is_compatible_vector(source):
            raise parser.error("expected an LLVM compatible vector type")
        return parser.checked(parser.position, _shuffled, source, mask)


class ShuffleVectorOp(
    ext.Operation,
    dialect=LLVM,
    name="shufflevector",
    traits=[ext.Pure],
    directives=[ShuffleType],
    format="$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<ShuffleType>(ref(type($v1)), type($res), ref($mask))",
):
    """A vector of elements picked from two others."""

    res: Result[Vector]
    v1: Operand[Annotated[Vector, SAME]]
    v2: Operand[Annotated[Vector, SAME]]
    mask: Attr[DenseI32ArrayAttr]

    def verify_signature(self) -> None:
        if self.v1.type.scalable and any(self.mask.values):
            raise self.error("expected a splat operation for scalable vectors")

    def fold(self) -> Folded:
        type = self.v1.type
        is_identity = self.mask.values == (0,) and type is self.res.type and not type.scalable
        return self.v1 if is_identity else None
