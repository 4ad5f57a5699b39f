"""Ops that make a tensor from sizes and elements."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from dialect_shaping import ReifyRankedShapedTypeOpInterface
from dialect_tensor.dialect import Index, Ranked, TensorOp, YieldOp, element_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Operands, Pure, Result, TypeFrom
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    ComplexType,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Location,
    RankedTensorType,
    Region,
    ShapedType,
    Type,
    Value,
)


class SizedOp(TensorOp, ReifyRankedShapedTypeOpInterface):
    """An op that has an operand for each dynamic size of its result."""

    @property
    def dynamic_sizes(self) -> Sequence[Value]:
        return self.operands

    @property
    def mixed_sizes(self) -> list[ext.Index]:
        return ext.merge_indices(RankedTensorType(self.results[0].type).shape, self.dynamic_sizes)

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        return [self.mixed_sizes]

    def verify_signature(self) -> None:
        self.require_dynamic_sizes(RankedTensorType(self.results[0].type), self.dynamic_sizes)


class EmptyOp(SizedOp, name="empty", traits=[Pure], format="`(` $dynamicSizes `)` attr-dict `:` type($result)"):
    """A tensor of a given shape whose elements are unspecified."""

    result: Result[Ranked]
    dynamicSizes: Operands[Index]

    def __init__(
        self,
        sizes: Iterable[Any],
        element_type: Type,
        encoding: Attribute | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """Each size is a number or a value."""
        shape, dynamic = ext.split_indices(sizes)
        self.build(RankedTensorType.get(shape, element_type, encoding, loc), dynamic, loc=loc, ip=ip)


_SplatElement = Annotated[Type, element_of("aggregate", "operand type matches element type of result")]


class SplatOp(
    SizedOp, name="splat", traits=[Pure], format="$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($aggregate)"
):
    """A tensor with one value for every element."""

    aggregate: Result[Ranked]
    input: Operand[_SplatElement]
    dynamicSizes: Operands[Index]

    @property
    def dynamic_sizes(self) -> Sequence[Value]:
        return self.dynamicSizes

    def result_names(self) -> Sequence[str]:
        return ["splat"]

    def fold(self) -> Folded:
        element, type = self.input.constant, self.aggregate.type
        if isinstance(element, IntegerAttr | FloatAttr) and type.has_static_shape:
            return DenseElementsAttr.get_splat(type, element)
        return None


class GenerateOp(
    SizedOp,
    name="generate",
    traits=[ext.RecursiveMemoryEffects, ext.ImplicitTerminator(YieldOp)],
    format="$dynamicExtents $body attr-dict `:` type($result)",
):
    """A tensor whose elements the region computes from their indices."""

    result: Result[Ranked]
    dynamicExtents: Operands[Index]
    body: Region = ext.region(blocks=1)

    def result_names(self) -> Sequence[str]:
        return ["generated"]

    def verify_region_invariants(self) -> None:
        block, type = self.body.entry, self.result.type
        if not all(isinstance(argument, IndexType) for argument in block.arguments.types):
            raise self.error("all body arguments must be index", prefix=False)
        if len(block.arguments) != type.rank:
            raise self.error("must have one body argument per input dimension", prefix=False)
        if block.terminator.operands.types != [type.element_type]:
            raise self.error("body must be terminated with a `yield` operation of the tensor element type")


def element_types(type: ShapedType) -> list[Type]:
    """The element type, once for each element."""
    # The limit keeps one short line from exhausting memory with its results.
    if type.num_elements > 1 << 20:
        raise ValueError(f"'{type}' has too many elements to list")
    return [type.element_type] * type.num_elements


_static = ext.Constraint("statically shaped tensor of any type values", lambda type: type.has_static_shape)
_Element = Annotated[Type, TypeFrom("result", element_types, "operand types match result element type")]


class FromElementsOp(TensorOp, name="from_elements", traits=[Pure], format="$elements attr-dict `:` type($result)"):
    """A tensor of the given elements, in row-major order."""

    result: Result[Annotated[RankedTensorType, _static]]
    elements: Operands[_Element]

    def result_names(self) -> Sequence[str]:
        return ["from_elements"]

    def fold(self) -> Folded:
        return dense_constant(self.result.type, self.elements)


def dense_constant(type: ShapedType, elements: Iterable[Value]) -> DenseElementsAttr | None:
    """The elements as one constant, if each is a constant number."""
    kind = ArrayAttr if isinstance(type.element_type, ComplexType) else IntegerAttr | FloatAttr
    if not isinstance(type.element_type, IntegerType | IndexType | FloatType | ComplexType):
        return None
    constants = [element.constant for element in elements]
    return DenseElementsAttr.get(constants, type=type) if all(isinstance(item, kind) for item in constants) else None
