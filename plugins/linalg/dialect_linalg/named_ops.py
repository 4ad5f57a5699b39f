"""Named ops, whose maps and body follow from their name, attributes and types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

from dialect_linalg import scalars
from dialect_linalg.dialect import MEMOIZED_MAPS, ElementwiseKindAttr, TypeFnAttr
from dialect_linalg.enums import IteratorType, TypeFn
from dialect_linalg.generic_op import SegmentedOp
from dialect_linalg.indexing import element_of, maps_attribute, maps_in, projection, shape_of
from dialect_linalg.structured import YieldOp
from dialect_linalg.syntax import (
    SEGMENT_SIZES,
    parse_indexing_maps,
    parse_segmented_operands,
    print_attributes,
    print_ins_and_outs,
)
from dialect_linalg.values import tensor_types
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import (
    AffineMap,
    ArrayAttr,
    Attribute,
    BaseMemRefType,
    InsertionPoint,
    Location,
    Region,
    TensorType,
    Value,
)

Attributes = Mapping[str, Attribute]


class NamedOp(SegmentedOp):
    """The body is in the IR, but not in the custom syntax. The builder leaves it to `build_body`."""

    prints_from_signature = parses_any_sizes = True
    arity: ClassVar[int]
    """The number of inputs."""

    @classmethod
    def compute(cls, attributes: Attributes, *arguments: Value) -> Value:
        """Builds the new element of the output from an element of each operand."""
        raise NotImplementedError

    @classmethod
    def operand_count(cls, attributes: Attributes) -> int:
        return cls.arity + 1

    @classmethod
    def _fill(cls, region: Region, operands: Sequence[Value], attributes: Attributes, location: Location) -> None:
        types = [element_of(operand.type) for operand in operands]
        block = region.blocks.append(*types, arg_locs=[location] * len(types))
        with InsertionPoint(block), location:
            YieldOp([cls.compute(attributes, *block.arguments)])

    @classmethod
    def complete(cls, inputs: Iterable[ext.ValueLike], outputs: Iterable[ext.ValueLike], **keywords: Any) -> Self:
        """Builds the op with its result types and its body."""
        inits = ext.as_values(outputs)
        op = cls(tensor_types(inits), inputs, inits, **keywords)
        try:
            op.build_body()
        except ValueError as error:
            op.erase()
            raise ValueError(f"cannot build '{cls.OPERATION_NAME}': {error}") from None
        return op

    def build_body(self) -> None:
        """Raises `ValueError` if the op's function is not defined on these element types."""
        attributes = dict(self.attributes.items())
        if len(self.operands) != (count := self.operand_count(attributes)):
            raise ValueError(f"expected {count} operands, but got {len(self.operands)}")
        self._fill(self.region, self.operands, attributes, self.location)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        start = parser.position
        parse_segmented_operands(parser, state)
        state.attributes.update(parser.parse_attribute_dict())
        state.types = parser.parse_optional_arrow_types()
        if len(state.operands) != (count := cls.operand_count(state.attributes)):
            raise parser.error(
                f"[parseNamedStructuredOpRegion] ods-gen generated region expects {count} args, "
                f"got {len(state.operands)}"
            )
        key = (cls, *state.attributes.items(), *[element_of(operand.type) for operand in state.operands])

        def fill(region: Region) -> None:
            cls._fill(region, state.operands, state.attributes, Location.unknown(parser.context))

        try:
            state.regions.append(parser.implied_region(key, fill))
        except ValueError as error:
            raise parser.error(str(error), start) from None

    def print_custom(self, printer: ext.OpPrinter) -> None:
        self.print_named(printer)

    def print_named(self, printer: ext.OpPrinter, *elided: str) -> None:
        print_attributes(printer, self, (SEGMENT_SIZES, MEMOIZED_MAPS, *elided))
        print_ins_and_outs(printer, self)
        printer.print_optional_arrow_types(self.results.types)

    def verify_definition(self) -> None:
        inputs = self.operand_count(dict(self.attributes.items())) - 1
        if (len(self.inputs), len(self.outputs)) != (inputs, 1):
            raise self.error(f"expected op with {inputs} input{'s' * (inputs != 1)} and 1 output")


class PointwiseOp(NamedOp):
    """Works on any rank. An input has the shape of the output, or is a scalar."""

    def iterators(self) -> list[IteratorType]:
        return [IteratorType.parallel] * len(shape_of(self.operands[-1].type))

    def maps(self) -> list[AffineMap]:
        rank, context = len(self.iterators()), self.context
        whole, scalar = projection(rank, range(rank), context), projection(rank, (), context)
        return [whole if shape_of(type) else scalar for type in self.operands.types]


def casts_unsigned(attributes: Attributes) -> bool:
    cast = attributes.get("cast")
    return cast is not None and TypeFnAttr.isinstance(cast) and TypeFnAttr(cast).value is TypeFn.cast_unsigned


class CopyOp(PointwiseOp, name="copy"):
    """Copies the input, converting its elements to the type of the output."""

    arity = 1
    cast: Attr[TypeFnAttr | None] = ext.attribute(default=None, kw_only=True)

    @classmethod
    def compute(cls, attributes: Attributes, *arguments: Value) -> Value:
        return scalars.convert(arguments[0], arguments[1].type, unsigned=casts_unsigned(attributes))


class FillOp(PointwiseOp, name="fill"):
    """Sets every element of the output to a scalar."""

    arity = 1

    @property
    def value(self) -> Value:
        return self.operands[0]

    @property
    def output(self) -> Value:
        return self.operands[1]

    @classmethod
    def compute(cls, attributes: Attributes, *arguments: Value) -> Value:
        return arguments[0]

    def verify_definition(self) -> None:
        super().verify_definition()
        type, element = self.value.type, element_of(self.output.type)
        if isinstance(type, TensorType | BaseMemRefType):
            raise self.error("expected op with scalar input", prefix=False)
        if type != element:
            raise self.error(f"expected fill value type ('{type}') to match output element type ('{element}')")


class ElementwiseOp(NamedOp, name="elementwise"):
    """Applies the function `kind` to inputs that `indexing_maps` may transpose or broadcast."""

    kind: Attr[ElementwiseKindAttr]
    indexing_maps: Attr[ext.AffineMapArrayAttr | None] = ext.attribute(default=None, kw_only=True)

    @staticmethod
    def identity_maps(operands: Sequence[Value]) -> ArrayAttr:
        type = operands[-1].type
        return maps_attribute([AffineMap.get_identity(len(shape_of(type)), type.context)] * len(operands), type.context)

    @classmethod
    def operand_count(cls, attributes: Attributes) -> int:
        return ElementwiseKindAttr(attributes["kind"]).value.arity + 1

    @classmethod
    def compute(cls, attributes: Attributes, *arguments: Value) -> Value:
        return scalars.apply(ElementwiseKindAttr(attributes["kind"]).value.name, *arguments[:-1])

    def iterators(self) -> list[IteratorType]:
        return [IteratorType.parallel] * len(shape_of(self.operands[-1].type))

    def maps(self) -> list[AffineMap]:
        return maps_in(self.identity_maps(self.operands) if self.indexing_maps is None else self.indexing_maps)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        parser.expect("kind")
        parser.expect("=")
        state.attributes["kind"] = parser.parse_attribute()
        if not ElementwiseKindAttr.isinstance(state.attributes["kind"]):
            raise parser.error("expected ElementwiseKind attribute")
        maps = parse_indexing_maps(parser)
        super().parse_custom(parser, state)
        state.attributes.setdefault("indexing_maps", maps or cls.identity_maps(state.operands))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" kind=", self.kind)
        if self.indexing_maps is not None and self.indexing_maps is not self.identity_maps(self.operands):
            printer.print(" indexing_maps = ", self.indexing_maps)
        self.print_named(printer, "kind", "indexing_maps")
