"""The dialect, its common terminator, and what its ops with regions share."""

from collections.abc import Sequence

from dialecta.dialects import ext
from dialecta.dialects.ext import Operands, Results
from dialecta.ir import Block, Location, Region, Type, Value


class SCF(ext.Dialect, name="scf"):
    """Structured control flow: loops and conditionals whose bodies are regions."""

    dependent_dialects = ("arith",)
    patterns_module = "dialect_scf.patterns"
    allows_inlining = True


class YieldOp(
    ext.Operation,
    dialect=SCF,
    name="yield",
    traits=[
        ext.Pure,
        ext.ReturnLike,
        ext.HasParent("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"),
    ],
    format="attr-dict ($results^ `:` type($results))?",
):
    """Ends a region, and passes values to wherever the op around it goes next."""

    results_: Operands[Type]


class StructuredOp(ext.Operation, dialect=SCF, traits=[ext.RecursiveMemoryEffects]):
    results_: Results[Type]


def add_block(region: Region, types: Sequence[Type], loc: Location | None) -> Block:
    return region.blocks.append(*types, arg_locs=None if loc is None else [loc] * len(types))


def parse_body(
    kind: type[ext.Operation], parser: ext.OpParser, state: ext.OperationState, arguments: Sequence[ext.Argument] = ()
) -> None:
    """Reads a region whose terminator may be left out."""
    region = parser.parse_region(arguments)
    kind.complete_region(region, state.location)
    state.regions.append(region)


def set_types(arguments: Sequence[ext.Argument], types: Sequence[Type]) -> None:
    for argument, type in zip(arguments, types, strict=True):
        argument.type = type


def assignments_text(printer: ext.OpPrinter, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    """`(%argument = %value, ...)`"""
    pairs = zip(arguments, values, strict=True)
    return f"({', '.join([f'{printer.name(argument)} = {printer.name(value)}' for argument, value in pairs])})"
