"""The parser's fast path. Tuned: this is most of the time that reading a large file takes.

The careful parser reads each shape once, and every later line of that shape costs two regular expressions and a
look-up. This works for any op and any syntax. Whatever is unusual about a line, errors included, makes it miss and go
the careful way. Learning costs as much as reading, so after a run of lines that all miss, as many again are only read.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialecta._ir.block import Block
from dialecta._ir.creation import add_regions, insert_like
from dialecta._ir.region import Region
from dialecta._ir.values import Value
from dialecta._syntax.memory import split_at_values, split_at_values_and_blocks
from dialecta._syntax.read_locations import PRINTED_PLACE
from dialecta._syntax.read_operations import finish_operation, read_operation, read_result_names, start_operation
from dialecta._syntax.scanner import matcher
from dialecta._syntax.scopes import Argument, UnresolvedOperand
from dialecta._syntax.shapes import (
    LOCATION,
    Line,
    Opening,
    Shape,
    Uses,
    WrittenRegion,
    contents,
    learn,
    line_at,
    match_line,
)
from dialecta._syntax.variants import learn_variants, variant

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser

_MISSES_IN_A_ROW = 32
_match_place = matcher(rf"loc\(({PRINTED_PLACE})\)[ \t\r\n]*+(?![/\0])")


def read_operations_of_block(parser: OpParser, block: Block, stops: tuple[str, ...] = ("}", "^")) -> None:
    """Reads ops up to the next token that starts with one of `stops`."""
    source, base, dialect = parser._text, parser._base, parser._default_dialect
    shared, own = parser._memory.shared.get, parser._memory.own.get
    values, awaited = parser._values.defined, parser._values.awaited
    find = values.get
    position = start = parser.position  # the parser is brought up to date only when it is needed
    misses, missed_from, missed_to, rests_until = 0, position, position, 0
    while source[position : position + 1] not in stops:
        match = match_line(source, position) if position >= rests_until else None
        if match is None:
            _catch_up(parser, start, position)
            read_operation(parser, block)
            if position == missed_to:
                missed_to = parser.position
            position = parser.position
            continue
        text, following = match.groups()  # `line_at`, inline
        if is_located := LOCATION in text:
            text, following = text.partition(LOCATION)[0], "loc"
        pieces = split_at_values_and_blocks(text) if "^" in text else split_at_values(text)
        key = (dialect, following, *pieces[::2])
        shape = shared(key) or own(key) or variant(parser, key, pieces, position)
        next_token = position + len(text) + 1 if is_located else match.end()
        if shape is not None and shape.is_plain:  # `_replay`, inline for most ops
            operands = []
            for piece, type in shape.uses:
                value = find(pieces[piece])
                if value is None or value._type is not type:
                    break
                operands.append(value)
            else:
                place = None
                if is_located and (written := _match_place(source, next_token)):
                    place, next_token, is_located = written[1], written.end(), False
                if not shape.named:
                    op = insert_like(shape.signature, operands, place or base + position, block)
                elif (name := pieces[1]) in values or "#" in name or (awaited and name in awaited):
                    op, next_token = None, position + len(text) + 1 if place else next_token
                else:
                    location = place or base + source.index("=", position) + shape.gap
                    op = insert_like(shape.signature, operands, location, block)
                    values[name] = op._results[0]
                if op is not None:
                    start, position = position, next_token
                    if is_located:
                        parser.position = position
                        parser._locate(op, parser._optional_trailing_location())
                        position = parser.position
                    continue
        _catch_up(parser, start, position)
        line = Line(text, following, position, next_token)
        if shape is None or shape.is_plain or not _replay(parser, block, shape, line, pieces):
            parser.position = position
            op, state = start_operation(parser, block)
            if (shape := learn(parser, line, key, pieces, op, state)) and not state._trace.regions:
                learn_variants(parser, line, key, pieces, shape, state._trace)
            finish_operation(parser, op, state._trace.results, state.implied)
            if position != missed_to:
                misses, missed_from = 0, position
            misses, missed_to = misses + 1, parser.position
            if misses % _MISSES_IN_A_ROW == 0:
                rests_until = 2 * missed_to - missed_from
        position = parser.position
    _catch_up(parser, start, position)


def _catch_up(parser: OpParser, start: int, position: int) -> None:
    """Moves the parser to `position`, if it is not there because the line at `start` was read without it."""
    if position != parser.position:
        parser.position, parser._previous_end = position, start + len(parser._text[start:position].rstrip())


def _operands(parser: OpParser, uses: Uses, pieces: list[str]) -> list[Value] | None:
    """None unless each is defined already, with its type."""
    find, operands = parser._values.defined.get, []
    for piece, type in uses:
        value = find(pieces[piece])
        if value is None or value._type is not type:
            return None
        operands.append(value)
    return operands


def _declared(line: Line, pieces: list[str], piece: int, sigil: str) -> UnresolvedOperand | None:
    """The name of a block or of an argument, and its position."""
    name = pieces[piece]
    if name[0] != sigil or "#" in name:
        return None
    return UnresolvedOperand(name, line.start + len("".join(pieces[:piece])))


def _replay(parser: OpParser, block: Block, shape: Shape | Opening, line: Line, pieces: list[str]) -> bool:
    """Reads an op of any shape. Where it gives up, the careful parser finds the regions that have been read."""
    operands = _operands(parser, shape.uses, pieces)
    if operands is None:
        return False
    results = read_result_names(parser)
    position, last, uses = parser.position, line, shape.uses
    regions: list[tuple[int, Region, int]] = []
    while isinstance(shape, Opening):
        start, region = last.next_token - 1, _read_region(parser, shape, line, pieces, last.next_token - 1)
        if region is not None:
            regions.append((start, region, parser._previous_end))
        rest = None if region is None else line_at(parser._text, parser._previous_end)
        found = rest and parser._memory.get((shape, rest.text, rest.following))
        if not rest or not found or found.uses != uses:
            parser._regions_read.update({start: (region, end) for start, region, end in regions})
            return False
        shape, last = found, rest
    targets = [_declared(line, pieces, piece, "^") for piece in shape.successors]
    if None in targets:
        return False
    successors, place = [parser._block_names.use(*target) for target in targets if target], parser._base + position
    own = _all_regions(parser, shape, [region for _, region, _ in regions], place) if shape.regions else ()
    op = insert_like(shape.signature, operands, place, block, None, successors)
    add_regions(op, own)
    parser._advance(last.end)
    finish_operation(parser, op, results, contents(op) if shape.lends_location else ())
    return True


def _read_region(parser: OpParser, opening: Opening, line: Line, pieces: list[str], start: int) -> Region | None:
    arguments = []
    for piece, type in opening.arguments:
        name = _declared(line, pieces, piece, "%")
        if name is None:
            return None
        arguments.append(Argument(name, type))
    outer, parser._default_dialect, parser.position = parser._default_dialect, opening.default_dialect, start
    region = parser._read_region(arguments, opening.hides_outer_names)
    parser._default_dialect = outer
    return region


def _all_regions(parser: OpParser, shape: Shape, written: Sequence[Region], place: int) -> tuple[Region, ...]:
    regions = []
    for recipe in shape.regions:
        if isinstance(recipe, WrittenRegion):
            regions.append(written[recipe.number])
            if recipe.complete is not None:
                recipe.complete(regions[-1], place)
        else:
            regions.append(Region(parser.context))
            recipe.build(regions[-1], place)
    return tuple(regions)
