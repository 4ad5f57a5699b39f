"""The rewrite that ends a pattern, and the ops that only it may hold."""

from collections.abc import Sequence
from typing import Annotated

from dialect_pdl.dialect import (
    PDL,
    AnyPDL,
    OperationType,
    RangeType,
    TypeType,
    ValueOrRange,
    ValueType,
    element_or_self,
    range_of,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Result, Results
from dialecta.ir import Block, Location, Operation, Region, StringAttr, Type


class RewriteOp(
    ext.Operation,
    dialect=PDL,
    name="rewrite",
    traits=[ext.IsTerminator, ext.HasParent("pdl.pattern"), ext.NoTerminator, ext.NoRegionArguments, ext.SingleBlock],
    format="($root^)? (`with` $name^ (`(` $externalArgs^ `:` type($externalArgs) `)`)?)? ($bodyRegion^)? "
    "attr-dict-with-keyword",
):
    """What to do on a match: its body, or the native rewrite that it names."""

    default_dialect = "pdl"

    root: OptionalOperand[OperationType]
    name: Attr[StringAttr | None]  # type: ignore[assignment]
    externalArgs: Operands[AnyPDL]
    bodyRegion: Region = ext.region()

    def __init__(
        self,
        root: ext.ValueLike | None = None,
        name: str | StringAttr | None = None,
        args: Sequence[ext.ValueLike] | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(args, root=root, name=name, loc=loc, ip=ip)

    @classmethod
    def complete_region(cls, region: Region, location: object) -> None:
        """`{}` stays without a block, so that the verifier refuses it."""

    def add_body(self) -> Block:
        return self.bodyRegion.blocks.append()

    @property
    def body(self) -> Block:
        return self.bodyRegion.entry

    def verify_region_invariants(self) -> None:
        if self.name is not None:
            if not self.bodyRegion.is_empty:
                raise self.error("expected rewrite region to be empty when rewrite is external")
        elif self.bodyRegion.is_empty:
            raise self.error("expected rewrite region to be non-empty if external name is not specified")
        elif self.externalArgs:
            raise self.error("expected no external arguments when the rewrite is specified inline")


def is_in_rewrite(op: Operation) -> bool:
    return op.attached and isinstance(op.block.owner, RewriteOp)


class _InRewrite(ext.Operation, dialect=PDL, traits=[ext.HasParent(RewriteOp)]):
    pass


class ApplyNativeRewriteOp(
    _InRewrite,
    name="apply_native_rewrite",
    format="$name (`(` $args^ `:` type($args) `)`)? (`:` type($results)^)? attr-dict",
):
    """Calls a registered rewrite function."""

    results_: Results[AnyPDL]
    name: Attr[StringAttr]  # type: ignore[assignment]
    args: Operands[AnyPDL]

    def verify_signature(self) -> None:
        if not (self.args or self.results):
            raise self.error("expected at least one argument or result")


class EraseOp(_InRewrite, name="erase", format="$opValue attr-dict"):
    """Erases an op."""

    opValue: Operand[OperationType]


class ReplaceOp(
    _InRewrite,
    name="replace",
    format="$opValue `with` (`(` $replValues^ `:` type($replValues) `)`)? ($replOperation^)? attr-dict",
):
    """Replaces an op with values, or with the results of another op."""

    opValue: Operand[OperationType]
    replOperation: OptionalOperand[OperationType]
    replValues: Operands[ValueOrRange]

    def __init__(
        self,
        op: ext.ValueLike,
        *,
        with_op: ext.ValueLike | None = None,
        with_values: Sequence[ext.ValueLike] | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(op, with_values, replOperation=with_op, loc=loc, ip=ip)

    def verify_signature(self) -> None:
        if self.replOperation is not None and self.replValues:
            raise self.error("expected no replacement values to be provided when the replacement operation is present")


class RangeResultType(ext.Directive):
    """Follows from the first argument, and is written only if there is none."""

    @staticmethod
    def parse(parser: ext.OpParser, types: Sequence[Type]) -> Type:
        if not types:
            return parser.parse_colon_type()
        return parser.checked(parser.position, RangeType.get, element_or_self(types[0]))

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, types: Sequence[Type], result: Type) -> None:
        if not types:
            printer.print(": ", result)


class RangeOp(
    _InRewrite,
    name="range",
    traits=[ext.Pure],
    format="($arguments^ `:` type($arguments))? custom<RangeResultType>(ref(type($arguments)), type($result)) "
    "attr-dict",
    directives=[RangeResultType],
):
    """Joins types or values, and ranges of them, into one range."""

    result: Result[Annotated[Type, range_of(TypeType) | range_of(ValueType)]]
    arguments: Operands[AnyPDL]

    def verify_signature(self) -> None:
        expected = element_or_self(self.result.type)
        for given in map(element_or_self, self.arguments.types):
            if given != expected:
                raise self.error(f"expected operand to have element type '{expected}', but got '{given}'")
