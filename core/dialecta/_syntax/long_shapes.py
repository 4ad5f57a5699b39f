"""The shapes of lines that name blocks or more than three values. It is the idea of `line_shapes`, less tuned."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from dialecta._ir.block import Block
from dialecta._ir.creation import insert_like
from dialecta._ir.operation import Operation
from dialecta._ir.signature import Signature, signature_of
from dialecta._ir.types import Type
from dialecta._syntax.read_operations import read_operation
from dialecta._syntax.scanner import SUFFIX_ID, matcher

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser

MOST_SHAPES = 30_000

# A line that ends in a brace may begin a region. As ever, the token after the op is part of the shape.
_line = matcher(rf"(?:(%{SUFFIX_ID}) = )?+([^\n]{{1,400}}+)(?<!{{)\n[ \t\r\n]*+(?=(%|[\w$.]++|.))")
_split_at_names = re.compile(rf"((?<=%)[\w$.#-]++|(?<=\^){SUFFIX_ID})", re.ASCII).split


class _Shape(NamedTuple):
    signature: Signature
    operands: list[tuple[int, Type]]
    """For each, which piece of the line names it, and its type."""
    successors: list[int]


LongShapes = dict[tuple[object, ...], _Shape]


def read_long_line(parser: OpParser, block: Block) -> Operation | None:
    """Reads the next op and returns it, if its line is of this kind."""
    match = _line(parser._text, parser.position)
    if match is None or (match[2].count("%") < 4 and "^" not in match[2]):
        return None
    pieces = _split_at_names(match[2])
    names = pieces[1::2]  # which of them are equal is part of the shape
    key = (parser._default_dialect, match[1] is None, match[3], *pieces[::2], *map(names.index, names))
    shape = parser._long_shapes.get(key)
    op = None if shape is None else _append(parser, block, shape, match, pieces)
    if op is not None:
        parser._advance(match.start(2) + len(match[2].rstrip()))
        return op
    op = read_operation(parser, block)
    shape = _shape_of(parser, op, match, pieces) if match.end() == parser.position else None
    if shape is not None:
        if len(parser._long_shapes) >= MOST_SHAPES:
            parser._long_shapes.clear()
        parser._long_shapes[key] = shape
    return op


def _append(parser: OpParser, block: Block, shape: _Shape, match: re.Match[str], pieces: list[str]) -> Operation | None:
    names, start, operands = parser._values, match.start(2), []
    for piece, type in shape.operands:
        value = names.defined.get("%" + pieces[piece])
        if value is None or value._type is not type:
            return None
        operands.append(value)
    if match[1] in names.defined:
        return None
    successors = [
        parser._block_names.use("^" + pieces[piece], start + len("".join(pieces[:piece])) - 1)
        for piece in shape.successors
    ]
    op = insert_like(shape.signature, operands, parser._base + start, block, None, successors)
    if match[1] is not None:
        names.define(match[1], op._results[0], match.start())
    return op


def _shape_of(parser: OpParser, op: Operation, match: re.Match[str], pieces: list[str]) -> _Shape | None:
    """None unless each name in the line became exactly one operand or successor."""
    if parser._resolved is None or op._regions or op._loc != parser._base + match.start(2):
        return None
    used: dict[int, object] = {**dict(parser._resolved), **dict(parser._resolved_blocks)}
    piece_of, position = {}, match.start(2)
    for number, piece in enumerate(pieces):
        if number % 2:
            named = used.get(position - 1)
            if not isinstance(named, Block) and named is not parser._values.defined.get("%" + piece):
                return None
            piece_of[named] = number
        position += len(piece)
    parts = [*op._operands, *op._successors]
    if len(op._results) != (match[1] is not None) or not len(used) == len(parts) == len(pieces) // 2:
        return None
    if piece_of.keys() != set(parts):
        return None
    return _Shape(
        signature_of(op),
        [(piece_of[operand], operand._type) for operand in op._operands],
        [piece_of[successor] for successor in op._successors],
    )
