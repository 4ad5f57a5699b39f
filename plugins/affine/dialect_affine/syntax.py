"""The syntax that the ops share."""

from collections.abc import Sequence

from dialecta.dialects import ext
from dialecta.ir import AffineMap, IndexType, IntegerSet, Operation, Region, Value


def resolve_indices(parser: ext.OpParser, operands: Sequence[ext.UnresolvedOperand]) -> list[Value]:
    return parser.resolve_all(operands, IndexType.get(parser.context))


def parse_dims_and_symbols(parser: ext.OpParser) -> tuple[list[Value], list[Value]]:
    """`(%i, %j)[%n]`, where the square brackets may be left out."""
    dims, symbols = parser.parse_operands("()"), parser.parse_operands("[]", optional=True)
    return resolve_indices(parser, dims), resolve_indices(parser, symbols)


def parse_inputs_of(parser: ext.OpParser, state: ext.OperationState, over: AffineMap | IntegerSet) -> list[Value]:
    """Exactly the dimensions and symbols that a map or a set has."""
    dims, symbols = parse_dims_and_symbols(parser)
    noun = "affine map" if isinstance(over, AffineMap) else "integer set"
    for kind, given, wanted in (("dim", dims, over.n_dims), ("symbol", symbols, over.n_symbols)):
        if len(given) != wanted:
            raise parser.error(f"{kind} operand count and {noun} {kind} count must match", state.position)
    return dims + symbols


def print_dims_and_symbols(printer: ext.OpPrinter, operands: Sequence[Value], n_dims: int) -> None:
    printer.write(f"({printer.names(operands[:n_dims])})")
    if len(operands) > n_dims:
        printer.write(f"[{printer.names(operands[n_dims:])}]")


def print_body(printer: ext.OpPrinter, op: Operation, region: Region) -> None:
    printer.write(" ")
    printer.print_region(region, entry_arguments=False, terminators=bool(op.results))
