"""The syntax of ml_program that only C++ says. This file is yours: `dialecta import-td` never changes it."""

from collections.abc import Sequence

from dialecta import ir
from dialecta.dialects import ext

from . import pieces

GlobalLoadOp = GlobalLoadConstOp = pieces.result_named(lambda op: str(op.global_).rpartition("::")[2].strip('@"'))


class TokenOrdering(ext.Directive):
    """` ordering(%a, %b -> !ml_program.token)`, with `()` for no tokens."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], ir.Type]:
        parser.expect("ordering")
        parser.expect("(")
        tokens = parser.parse_operands("()" if parser.peek("(") else "")
        parser.expect("->")
        type = parser.parse_type()
        parser.expect(")")
        return tokens, type

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, tokens: Sequence[ir.Value], type: ir.Type) -> None:
        printer.print(" ordering(", printer.names(tokens) or "()", " -> ", type, ")")
