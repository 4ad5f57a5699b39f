"""`linalg.generic`, and the base of the ops that list their inputs and outputs as it does."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from dialect_linalg.dialect import IteratorTypeAttr
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import maps_in
from dialect_linalg.structured import AnyRankedTensor, AnyShaped, StructuredOp
from dialect_linalg.syntax import SEGMENT_SIZES, parse_segmented_operands, print_attributes, print_ins_and_outs
from dialect_memref import fold_memref_casts
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, Results
from dialecta.ir import (
    AffineMap,
    ArrayAttr,
    Attribute,
    BlockArgument,
    Context,
    DictAttr,
    Region,
    StringAttr,
    Type,
)

_LEADING_ATTRIBUTES = ("doc", "indexing_maps", "iterator_types", "library_call")


def _iterator_attribute(kind: Any, context: Context) -> Attribute:
    return IteratorTypeAttr.get(IteratorType[kind] if isinstance(kind, str) else kind, context)


_iterator = ext.Constraint("iterator type", IteratorTypeAttr.isinstance, convert=_iterator_attribute)
IteratorTypeArrayAttr = Annotated[ArrayAttr, ext.array_of(_iterator, "Iterator type should be an enum.")]


def iterators_attribute(kinds: Sequence[IteratorType], context: Context) -> ArrayAttr:
    """What a generic with such loops has as `iterator_types`."""
    return context.cached(
        (iterators_attribute, *kinds), lambda: ArrayAttr.get([_iterator_attribute(x, context) for x in kinds], context)
    )


class SegmentedOp(StructuredOp):
    """A structured op with a list of inputs and a list of outputs."""

    result_tensors: Results[AnyRankedTensor]
    inputs: Operands[Type]
    outputs: Operands[AnyShaped]
    region: Region = ext.region()

    @property
    def init_positions(self) -> range:
        return range(len(self.inputs), len(self.operands))

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)


class GenericOp(SegmentedOp, name="generic"):
    """A structured op that spells out its maps, its loops and its body."""

    prints_from_signature = True

    indexing_maps: Attr[ext.AffineMapArrayAttr]
    iterator_types: Attr[IteratorTypeArrayAttr]
    doc: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)
    library_call: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)

    def maps(self) -> list[AffineMap]:
        return maps_in(self.indexing_maps)

    def iterators(self) -> list[IteratorType]:
        array = self.iterator_types
        return self.context.cached((IteratorType, array), lambda: [IteratorTypeAttr(x).value for x in array]).copy()

    def argument_names(self, region: Region) -> Mapping[BlockArgument, str]:
        inputs, arguments = len(self.inputs), () if region.is_empty else region.entry.arguments
        return dict(zip(arguments, ["in"] * inputs + ["out"] * len(arguments), strict=False))

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        start = parser.position
        state.attributes = dict(parser.parse_attribute_of(DictAttr).items())
        names = state.attributes.get("iterator_types")
        if not isinstance(names, ArrayAttr):
            raise parser.error('expected "iterator_types" array attribute', start)
        state.attributes["iterator_types"] = parser.context.cached(
            (_iterator_named, names), lambda: ArrayAttr.get([_iterator_named(parser, x) for x in names], parser.context)
        )
        parse_segmented_operands(parser, state)
        if parser.accept("attrs"):
            parser.expect("=")
            state.attributes.update(parser.parse_attribute_dict())
        state.regions.append(parser.parse_region())
        state.types = parser.parse_optional_arrow_types()

    def print_custom(self, printer: ext.OpPrinter) -> None:
        context, attributes = self.context, self.attributes
        leading = {name: attributes[name] for name in _LEADING_ATTRIBUTES if name in attributes}
        leading["iterator_types"] = context.cached(
            (GenericOp.print_custom, self.iterator_types),
            lambda: ArrayAttr.get([StringAttr.get(str(kind), context) for kind in self.iterators()], context),
        )
        printer.print_attribute_dict(leading)
        print_ins_and_outs(printer, self)
        if self.discardable_attributes:
            printer.write(" attrs = ")
            print_attributes(printer, self, (*_LEADING_ATTRIBUTES, SEGMENT_SIZES))
        printer.write(" ")
        printer.print_region(self.region)
        printer.print_optional_arrow_types(self.results.types)


def _iterator_named(parser: ext.OpParser, name: Attribute) -> Attribute:
    if IteratorTypeAttr.isinstance(name):
        return name
    spelling = name.value if isinstance(name, StringAttr) else str(name)
    if not isinstance(name, StringAttr) or spelling not in IteratorType.__members__:
        raise parser.error(f"unexpected iterator_type ({spelling})")
    return _iterator_attribute(spelling, parser.context)
