"""The module, and the cast that stands between the steps of a conversion."""

from pathlib import Path

from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operands, Results
from dialecta.ir import Block, Location, Region, StringAttr, Type


class Builtin(ext.Dialect, name="builtin"):
    """The ops that any IR may need. The builtin types and attributes are part of the core."""

    allows_inlining = True

    @classmethod
    def explain_missing_pass(cls, name: str) -> str | None:
        is_upstream = name in Path(__file__).with_name("upstream_passes.txt").read_text().split()
        return "MLIR 22 has this pass, but no installed plugin implements it" if is_upstream else None

    @classmethod
    def explain_missing_dialect(cls, namespace: str) -> str | None:
        packages = dict(map(str.split, Path(__file__).with_name("known_dialects.txt").read_text().splitlines()))
        return f"install the package {packages[namespace]}" if namespace in packages else None


class ModuleOp(
    ext.Operation,
    dialect=Builtin,
    name="module",
    traits=[
        ext.AffineScope,
        ext.IsolatedFromAbove,
        ext.NoRegionArguments,
        ext.IsSymbolTable,
        ext.Symbol(optional=True),
        ext.GraphRegions,
        ext.NoTerminator,
        ext.SingleBlock,
    ],
    format="($sym_name^)? attr-dict-with-keyword $bodyRegion",
):
    """A container of symbols and other ops."""

    default_dialect = "builtin"

    sym_name: Attr[ext.SymbolNameAttr | None] = ext.attribute(default=None)
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None)
    bodyRegion: Region = ext.region(blocks=1)

    def __init__(
        self,
        *,
        sym_name: str | StringAttr | None = None,
        sym_visibility: str | StringAttr | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(sym_name, sym_visibility, loc=loc, ip=ip)
        self.bodyRegion.blocks.append()

    @property
    def body(self) -> Block:
        return self.bodyRegion.entry

    def verify_signature(self) -> None:
        for name in self.discardable_attributes:
            if "." not in name:
                raise self.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")


class UnrealizedConversionCastOp(
    ext.Operation,
    dialect=Builtin,
    name="unrealized_conversion_cast",
    traits=[ext.Pure],
    format="($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
):
    """Values of some types as values of others, until both sides have been converted."""

    outputs: Results[Type]
    inputs: Operands[Type]

    def verify_signature(self) -> None:
        if not self.outputs:
            raise self.error("expected at least one result for cast operation")

    def fold(self) -> Folded:
        inputs, types = list(self.inputs), self.outputs.types
        if self.inputs.types == types:
            return inputs
        match inputs[0].owner if inputs else None:
            case UnrealizedConversionCastOp() as inner if list(inner.outputs) == inputs and inner.inputs.types == types:
                return list(inner.inputs)
        return None


Builtin.top_level_op, Builtin.conversion_cast_op = ModuleOp, UnrealizedConversionCastOp
