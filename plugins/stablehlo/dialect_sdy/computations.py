"""Regions with shardings at their borders."""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated

from dialect_sdy.dialect import Sdy, listed
from dialect_sdy.meshes import ManualAxesAttr
from dialect_sdy.shardings import TensorShardingAttr, TensorShardingPerValueAttr, check_not_manual, check_shardings
from dialect_stablehlo.base import SIGNATURE, reported
from dialect_stablehlo.shapes import require, types_text
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, OpParser, OpPrinter, Region, Results
from dialecta.ir import Attribute, Operation, RankedTensorType, StringAttr, Type

_list = listed(TensorShardingAttr, "[]")
_Shardings = Annotated[
    TensorShardingPerValueAttr,
    ext.Syntax(
        lambda parser: TensorShardingPerValueAttr.get(_list.parse(parser), context=parser.context),
        lambda printer, shardings: _list.print(printer, TensorShardingPerValueAttr(shardings).shardings),
    ),
]


class ReturnOp(
    ext.Operation,
    dialect=Sdy,
    name="return",
    traits=[ext.Pure, ext.IsTerminator],
    format="attr-dict ($results^ `:` type($results))?",
):
    """Gives the results of a computation."""

    results_: Operands[Type]


class Body(ext.Directive):
    """`(%a: type) { ... }`"""

    @staticmethod
    def parse(parser: OpParser) -> Region:
        return parser.parse_region(parser.parse_arguments("()", with_type=True))

    @staticmethod
    def print(printer: OpPrinter, op: Operation, body: Region) -> None:
        printer.write("(")
        printer.print_list(body.entry.arguments, printer.print_argument)
        printer.write(") ")
        printer.print_region(body, entry_arguments=False)


class Computation(
    ext.Operation, dialect=Sdy, traits=[ext.RecursiveMemoryEffects, ext.IsolatedFromAbove], directives=[Body]
):
    """Its `in_shardings` and `out_shardings` are those of its body's arguments and of its results."""

    results_: Results[Type]
    body: Region = ext.region(blocks=1)

    def returned_types(self) -> Sequence[Type]:
        end = self.body.entry.last_op
        if not isinstance(end, ReturnOp):
            raise ValueError("expects regions to end with 'sdy.return'")
        return end.operands.types


class ManualComputationOp(
    Computation,
    name="manual_computation",
    format="""`(` operands `)` `in_shardings` `` `=` `` $in_shardings `out_shardings` `` `=` `` $out_shardings
        `manual_axes` `` `=` `` $manual_axes custom<Body>($body)"""
    + SIGNATURE,
):
    """JAX's `shard_map`: the body sees one device's part of each tensor along the manual axes."""

    tensors: Operands[Type]
    in_shardings: Attr[_Shardings]
    out_shardings: Attr[_Shardings]
    manual_axes: Attr[ManualAxesAttr]

    def _local_type(self, noun: str, index: int, type: Type, sharding: TensorShardingAttr) -> Type:
        """The type that an operand or a result has inside the body."""
        layout, manual = sharding.layout_at(self), list(ManualAxesAttr(self.manual_axes))
        if not isinstance(type, RankedTensorType):
            return type
        shape = type.shape
        for axis, spans in enumerate(layout.dimensions):
            for major, minor in itertools.pairwise(spans):
                require(
                    major.name in manual or minor.name not in manual,
                    f"{noun} sharding at index {index} must have all manual axes come before free axes in its "
                    f"dimension sharding at index {axis}. Saw manual axis {minor} after free axis {major}",
                )
            if not type.is_dynamic_dim(axis):
                size, parts = shape[axis], math.prod([span.size for span in spans if span.name in manual])
                require(
                    not size % parts, f"{noun} dimension size {size} is not divisible by the manual axes size {parts}"
                )
                shape[axis] = size // parts
        return RankedTensorType.get(shape, type.element_type, type.encoding)

    def _check_border(self, noun: str, attribute: Attribute, outer: Sequence[Type], inner: Sequence[Type]) -> None:
        check_shardings(self, noun, attribute, outer)
        require(
            len(outer) == len(inner),
            f"number of op {noun}s and region {noun}s must match. "
            f"Op has {len(outer)} op {noun}s and {len(inner)} region {noun}s",
        )
        shardings = TensorShardingPerValueAttr(attribute).shardings
        for index, (type, actual) in enumerate(zip(outer, inner, strict=True)):
            local = self._local_type(noun, index, type, TensorShardingAttr(shardings[index]))
            require(
                local == actual,
                f"{noun} shape, corresponding sharding, and region {noun} shape at index {index} must match. "
                f"Expected local shape '{local}', actual local shape '{actual}'",
            )

    @reported
    def verify_symbol_uses(self) -> None:
        self._check_border("operand", self.in_shardings, self.operands.types, self.body.entry.arguments.types)
        self._check_border("result", self.out_shardings, self.results.types, self.returned_types())
        self._check_manual_axes()

    def _check_manual_axes(self) -> None:
        borders = map(TensorShardingPerValueAttr, (self.in_shardings, self.out_shardings))
        meshes = [TensorShardingAttr(sharding).mesh_at(self) for border in borders for sharding in border.shardings]
        manual, chosen = (
            list(ManualAxesAttr(self.manual_axes)),
            {mesh for mesh in meshes if mesh.axes or mesh.device_ids},
        )
        require(
            len(chosen) < 2 or not manual, "all in and out shardings must be bound to the same mesh or an empty mesh."
        )
        for name in manual if meshes else ():
            require(any(name in mesh.sizes for mesh in chosen), f'unknown manual axis: "{name}"')
        check_not_manual(self, manual)


class NamedComputationOp(
    Computation,
    name="named_computation",
    format="""`<` $name `>` `` `(` $operands `)` (`in_shardings` `` `=` `` $in_shardings^)?
        (`out_shardings` `` `=` `` $out_shardings^)? custom<Body>($body)"""
    + SIGNATURE,
):
    """A call whose callee stands in its place, so that shardings pass through it."""

    name: Attr[StringAttr]  # type: ignore[assignment]
    operands_: Operands[Type]
    in_shardings: Attr[_Shardings | None] = ext.attribute(default=None)
    out_shardings: Attr[_Shardings | None] = ext.attribute(default=None)

    @reported
    def verify_region_invariants(self) -> None:
        for verb, expected, actual in (
            ("take", self.operands.types, self.body.entry.arguments.types),
            ("return", self.results.types, self.returned_types()),
        ):
            if list(expected) != list(actual):
                raise ValueError(f"body must {verb} ({types_text(expected)}), but has ({types_text(actual)})")

    @reported
    def verify_symbol_uses(self) -> None:
        if self.in_shardings is not None:
            check_shardings(self, "in_shardings", self.in_shardings, self.operands.types)
        if self.out_shardings is not None:
            check_shardings(self, "out_shardings", self.out_shardings, self.results.types)
