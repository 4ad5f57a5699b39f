"""The shapes of lines that name blocks or more than three values. It is the idea of `line_shapes`, less tuned."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from dialecta._ir import edit
from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.signature import AttributeSet, Signature, signature_of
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
    kind: type[Operation]
    attrs: AttributeSet
    signature: Signature
    result_types: tuple[Type, ...]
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
    if shape is not None and (op := _make(parser, shape, match, pieces)) is not None:
        edit.link(op, block, None)
        parser._advance(match.start(2) + len(match[2].rstrip()))
        return op
    op = read_operation(parser, block)
    if match.end() == parser.position and (shape := _shape_of(parser, op, match, pieces)) is not None:
        if len(parser._long_shapes) >= MOST_SHAPES:
            parser._long_shapes.clear()
        parser._long_shapes[key] = shape
    return op


def _make(parser: OpParser, shape: _Shape, match: re.Match[str], pieces: list[str]) -> Operation | None:
    names, start, operands = parser._values, match.start(2), []
    for piece, type in shape.operands:
        value = names.defined.get("%" + pieces[piece])
        if value is None or value._type is not type:
            return None
        operands.append(value)
    if match[1] in names.defined:
        return None
    successors = [
        parser._blocks.use("^" + pieces[piece], start + len("".join(pieces[:piece])) - 1) for piece in shape.successors
    ]
    op = object.__new__(shape.kind)
    edit.initialize(op, operands, shape.result_types, shape.attrs, parser._base + start, successors)
    op._signature = shape.signature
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
        type(op),
        op._attrs,
        signature_of(op),
        tuple([result._type for result in op._results]),
        [(piece_of[operand], operand._type) for operand in op._operands],
        [piece_of[successor] for successor in op._successors],
    )
