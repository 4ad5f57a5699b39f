"""Regions with shardings at their borders."""

from collections.abc import Sequence
from typing import Annotated

from dialect_sdy.dialect import (
    AxisRefAttr,
    DimensionShardingAttr,
    ManualAxesAttr,
    Sdy,
    TensorShardingAttr,
    TensorShardingPerValueAttr,
    listed,
    verify_shardings,
)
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


class _Computation(
    ext.Operation, dialect=Sdy, traits=[ext.RecursiveMemoryEffects, ext.IsolatedFromAbove], directives=[Body]
):
    results_: Results[Type]
    body: Region = ext.region(blocks=1)

    def check_body(self, arguments: Sequence[Type], results: Sequence[Type]) -> None:
        block = self.body.entry
        if not isinstance(block.last_op, ReturnOp):
            raise ValueError("expects regions to end with 'sdy.return'")
        for verb, expected, actual in (
            ("take", arguments, block.arguments.types),
            ("return", results, block.last_op.operands.types),
        ):
            if list(expected) != list(actual):
                raise ValueError(f"body must {verb} ({types_text(expected)}), but has ({types_text(actual)})")


class ManualComputationOp(
    _Computation,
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

    def local_type(self, type: Type, sharding: TensorShardingAttr) -> Type:
        """The type that a value has inside the body."""
        mesh, manual = sharding.mesh_at(self), {name.value for name in ManualAxesAttr(self.manual_axes).manual_axes}
        require(manual <= mesh.sizes.keys(), f"unknown manual axis: {', '.join(sorted(manual - mesh.sizes.keys()))}")
        if not isinstance(type, RankedTensorType):
            return type
        shape = type.shape
        for index, dimension in enumerate(sharding.dimension_shardings):
            for axis in map(AxisRefAttr, DimensionShardingAttr(dimension).axes):
                start, end = axis.span(mesh)
                parts, size = end // start if axis.name in manual else 1, shape[index]
                if not type.is_dynamic_dim(index):
                    require(
                        not size % parts, f'dimension size {size} is not divisible by the manual axis "{axis.name}"'
                    )
                    shape[index] = size // parts
        return RankedTensorType.get(shape, type.element_type, type.encoding)

    def _local_types(self, noun: str, attribute: Attribute, types: Sequence[Type]) -> list[Type]:
        verify_shardings(self, noun, attribute, types)
        shardings = map(TensorShardingAttr, TensorShardingPerValueAttr(attribute).shardings)
        return list(map(self.local_type, types, shardings))

    @reported
    def verify_symbol_uses(self) -> None:
        self.check_body(
            self._local_types("operand", self.in_shardings, self.operands.types),
            self._local_types("result", self.out_shardings, self.results.types),
        )


class NamedComputationOp(
    _Computation,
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
        self.check_body(self.operands.types, self.results.types)

    def verify_symbol_uses(self) -> None:
        if self.in_shardings is not None:
            verify_shardings(self, "operand", self.in_shardings, self.operands.types)
        if self.out_shardings is not None:
            verify_shardings(self, "result", self.out_shardings, self.results.types)
