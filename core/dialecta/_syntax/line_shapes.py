"""The parser's fast path. Tuned: this is most of the time that reading a large file takes.

Take the value names out of a line such as `%3 = arith.addi %1, %2 : i32`, and what is left, its *shape*,
decides everything else about the op. So the careful parser reads each shape once, and every later line of
that shape costs one regular expression and one look-up. This works for any op and any syntax. Whatever
is unusual about a line, errors included, makes it miss and go the careful way.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from dialecta._ir.block import Block
from dialecta._ir.creation import insert_like
from dialecta._ir.operation import Operation
from dialecta._ir.signature import signature_of
from dialecta._ir.values import Value
from dialecta._syntax.literal_shapes import LiteralShapes
from dialecta._syntax.long_shapes import MOST_SHAPES, read_long_line
from dialecta._syntax.read_operations import read_operation
from dialecta._syntax.scanner import matcher

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser

LineShapes = dict[tuple[str | None, ...], tuple[Any, ...]]
"""For a line's text: its signature, whether it names a result, the types of its three uses, and what reorders them."""

# Ranges are matched faster than negations and `\w`. `_TEXT` is Latin-1 without `%` and newlines.
_TEXT, _USE = r"([ -$&-~\t\r\x7f-\xff]{0,400}+)", r"(%[0-9a-zA-Z_$.#-]++)"
_NAME = r"(%(?:[A-Za-z$._-][0-9a-zA-Z_$.-]*+|[0-9]++))"
# A parser may look at the token after its op, so that is part of the shape.
_line = matcher(
    rf"(?:{_NAME} = )?+{_TEXT}(?:{_USE}{_TEXT}(?:{_USE}{_TEXT}(?:{_USE}{_TEXT})?+)?+)?+"
    r"\n[ \t\r\n]*+(?=(%|[\w$.]++|.))"
)
_USE_GROUPS = (3, 5, 7)


def read_operations_of_block(parser: OpParser, block: Block, stops: tuple[str, ...] = ("}", "^")) -> None:
    """Reads ops up to the next token that starts with one of `stops`."""
    text, base = parser._text, parser._base
    if parser._default_dialect not in parser._shapes:
        parser._shapes[parser._default_dialect] = {}, LiteralShapes()
    shapes, literals = parser._shapes[parser._default_dialect]
    values, awaited = parser._values.defined, parser._values.awaited
    find = values.get
    while True:
        position = parser.position
        while match := _line(text, position):
            name, head, first, after_first, second, after_second, third, tail, following = match.groups()
            shape = shapes.get((head, after_first, after_second, tail, following))
            if shape is None:
                shape = literals.shape(head, following) if first is None else None
                if shape is None:
                    break
                _keep(shapes, match, shape)
            signature, has_result, first_type, second_type, third_type, order = shape
            if (name is None) is has_result or name in values or (awaited and name in awaited):
                break
            operands: Sequence[Value] = ()
            if first is not None:
                a = find(first)
                if a is None or a._type is not first_type:
                    break
                if second is None:
                    operands = (a,)
                else:
                    b = find(second)
                    if b is None or b._type is not second_type:
                        break
                    operands = (a, b)
                    if third is not None:
                        c = find(third)
                        if c is None or c._type is not third_type:
                            break
                        operands = (a, b, c)
                    if order is not None:
                        operands = order(operands)
            if name is None:
                insert_like(signature, operands, base + position, block)
            else:
                values[name] = insert_like(signature, operands, base + position + len(name) + 3, block)._results[0]
            position = match.end()
        if position != parser.position:
            parser.position, start = position, max(position - 400, 0)
            parser._previous_end = start + len(text[start:position].rstrip())
        if text[position : position + 1] in stops:
            return
        if (match is None or "^" in match[0]) and read_long_line(parser, block) is not None:
            continue
        op = read_operation(parser, block)
        if match is not None and match.end() == parser.position:
            _remember(parser, match, op)


def _remember(parser: OpParser, match: re.Match[str], op: Operation) -> None:
    resolved, operands = parser._resolved, op._operands
    if resolved is None or op._regions or op._successors or op._loc != parser._base + match.start(2):
        return
    if len(op._results) != (match[1] is not None):
        return
    resolved.sort(key=lambda use: use[0])
    # Each use must be just the name that the fast path looks up, which `%x #1` is not.
    find = parser._values.defined.get
    if resolved != [(match.start(group), find(match[group])) for group in _USE_GROUPS if match[group]]:
        return
    written = [value for _, value in resolved]
    # With one value used twice, it is unknown which use became which operand.
    if len(set(written)) != len(written) or len(operands) != len(written) or set(operands) != set(written):
        return
    order = None if written == operands else itemgetter(*[written.index(operand) for operand in operands])
    types = [*[value._type for value in written], None, None, None][:3]
    shapes, literals = parser._shapes[parser._default_dialect]
    _keep(shapes, match, (signature_of(op), bool(op._results), *types, order))
    if signature_of(op).constant is not None:
        literals.remember(match[2], match[9], op)


def _keep(shapes: LineShapes, match: re.Match[str], shape: tuple[Any, ...]) -> None:
    if len(shapes) >= MOST_SHAPES:  # then few lines are alike
        shapes.clear()
    shapes[match.group(2, 4, 6, 8, 9)] = shape
