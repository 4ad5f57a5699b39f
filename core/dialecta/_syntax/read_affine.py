"""The grammar of affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap, IntegerSet

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

_MULTIPLICATIVE = {
    "*": AffineExpr.get_mul,
    "floordiv": AffineExpr.get_floor_div,
    "ceildiv": AffineExpr.get_ceil_div,
    "mod": AffineExpr.get_mod,
}


class ExpressionReader:
    """`read_ssa_id`, given whether it is a symbol, reads a `%name` where the expression is over values."""

    def __init__(self, parser: AttributeParser, read_ssa_id: Callable[[bool], AffineExpr] | None = None) -> None:
        self.parser = parser
        self.names: dict[str, AffineExpr] = {}
        self.read_ssa_id = read_ssa_id

    def sum(self) -> AffineExpr:
        parser, total = self.parser, self._product(False)
        while parser.peek("+") or parser.peek("-"):
            sign = parser.next_character
            parser.accept(sign)
            term = self._product(True)
            total = total + term if sign == "+" else total - term
        return total

    def _operator(self) -> str | None:
        return "*" if self.parser.accept("*") else self.parser.parse_optional_keyword(_MULTIPLICATIVE)

    def _product(self, follows_operator: bool) -> AffineExpr:
        parser, lhs = self.parser, self._operand(follows_operator)
        depth = parser._nesting.depth
        while True:
            position, operator = parser.position, self._operator()
            if operator is None:
                parser._nesting.depth = depth
                return lhs
            parser._nesting.enter()  # the chain is printed with a pair of parentheses for each operator
            rhs = self._operand(True)
            if not rhs.is_symbolic_or_constant and not (operator == "*" and lhs.is_symbolic_or_constant):
                subject = "at least one of the multiply operands" if operator == "*" else f"right operand of {operator}"
                raise parser._error(
                    f"non-affine expression: {subject} has to be either a constant or symbolic", position
                )
            lhs = _MULTIPLICATIVE[operator](lhs, rhs)

    def _operand(self, follows_operator: bool) -> AffineExpr:
        parser, start = self.parser, self.parser.position
        if parser.next_character == "%" or (self.read_ssa_id and parser.peek("symbol")):
            return self._ssa_id()
        value = parser._optional_natural()
        if value is not None:
            return parser.checked(start, AffineExpr.get_constant, value, parser.context)
        if parser.peek("(") or parser.peek("-"):
            parser._nesting.enter()
            expr = -self._operand(follows_operator) if parser.accept("-") else self._parenthesized()
            parser._nesting.leave()
            return expr
        if name := parser.parse_optional_keyword():
            if name not in self.names:
                raise parser._error("use of undeclared identifier", start)
            return self.names[name]
        if follows_operator:
            raise parser._error("missing right operand of binary operator")
        is_operator = parser.next_character in ("+", "*")
        raise parser._error("missing left operand of binary operator" if is_operator else "expected affine expression")

    def _parenthesized(self) -> AffineExpr:
        self.parser.expect("(")
        if self.parser.peek(")"):
            raise self.parser._error("no expression inside parentheses")
        expr = self.sum()
        self.parser.expect(")")
        return expr

    def _ssa_id(self) -> AffineExpr:
        parser = self.parser
        if self.read_ssa_id is None:
            raise parser.wrong_token("unexpected ssa identifier")
        if not parser.accept("symbol"):
            return self.read_ssa_id(False)
        parser._require("(", "expected '(' at start of SSA symbol")
        if parser.next_character != "%":
            raise parser.wrong_token("expected ssa identifier")
        symbol = self.read_ssa_id(True)
        parser._require(")", "expected ')' at end of SSA symbol")
        return symbol

    def declare(self, make: Callable[..., AffineExpr], brackets: str, where: str, optional: bool = False) -> int:
        parser, first = self.parser, len(self.names)

        def identifier() -> None:
            start, name = parser.position, parser.parse_optional_keyword()
            if name is None:
                raise parser.wrong_token("expected bare identifier")
            if name in self.names:
                raise parser._error(f"redefinition of identifier '{name}'", start)
            self.names[name] = make(len(self.names) - first, parser.context)

        return len(parser.parse_list(identifier, brackets, optional=optional, where=where))

    def constraint(self) -> tuple[AffineExpr, bool]:
        parser, lhs = self.parser, self.sum()
        relation = parser.next_character
        if relation not in ("<", ">", "=") or not (parser.accept(relation) and parser.accept("=")):
            raise parser._error("expected '== affine-expr' or '>= affine-expr' at end of affine constraint")
        rhs = self.sum()
        return rhs - lhs if relation == "<" else lhs - rhs, relation == "="


def read_map_or_set(parser: AttributeParser) -> AffineMap | IntegerSet:
    reader, context = ExpressionReader(parser), parser.context
    dims = reader.declare(AffineExpr.get_dim, "()", " in dimensional identifier list")
    symbols = reader.declare(AffineExpr.get_symbol, "[]", " in symbol list", optional=True)
    if parser.accept("->"):
        return AffineMap.get(dims, symbols, parser.parse_list(reader.sum, "()", where=" in affine map range"), context)
    parser._require(":", "expected '->' or ':'")
    constraints = parser.parse_list(reader.constraint, "()", where=" in integer set constraint list")
    exprs, flags = zip(*constraints or [(AffineExpr.get_constant(0, context), True)], strict=True)
    return IntegerSet.get(dims, symbols, exprs, flags)
