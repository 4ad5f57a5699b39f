"""The shapes of lines, and how they are learned from an op that the careful parser has read.

Take the names out of a line such as `%3 = arith.addi %1, %2 : i32`, and what is left, its *shape*, decides everything
else about the op. A line is split into *pieces*, which are text and names in turns; a shape refers to them by number.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from dialecta._ir.attributes import StringAttr
from dialecta._ir.block import Block
from dialecta._ir.creation import insert_like
from dialecta._ir.locations import Location, UnknownLoc, materialize
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region, end_watch
from dialecta._ir.signature import Signature, signature_of
from dialecta._ir.types import Type
from dialecta._ir.uniqued import descendants
from dialecta._ir.values import BlockArgument, Value
from dialecta._syntax.memory import repeats
from dialecta._syntax.scanner import matcher

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser
    from dialecta._syntax.read_operations import OperationState, RegionRead
    from dialecta._syntax.scopes import UnresolvedOperand

# A parser may look at the token after its op, so that is part of the shape, unless the line opens a region.
match_line = matcher(r"([^\n]{0,1000}+)(?:(?<=\{)(?=\n)|\n[ \t\r\n]*+(?=(%|[\w$.]++|.)))")
LOCATION = " loc("

Uses = Sequence[tuple[int, Type]]
"""For each operand, the piece that names it, and its type."""


class Line(NamedTuple):
    """From an op's first token, or from the end of one of its regions, to the end of that line or to `loc(`."""

    text: str
    following: str | None  # the next token; None if the text ends with the brace of a region
    start: int
    next_token: int

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip())


def line_at(source: str, start: int) -> Line | None:
    match = match_line(source, start)
    if match is None:
        return None
    text, location, _ = match[1].partition(LOCATION)
    return Line(text, "loc", start, start + len(text) + 1) if location else Line(text, match[2], start, match.end())


class Opening:
    """The shape of a line that opens a region. What may follow that region is remembered under this object."""

    __slots__ = ("arguments", "default_dialect", "hides_outer_names", "uses")
    is_plain = False

    def __init__(self, read: RegionRead, arguments: Uses, uses: Uses) -> None:
        self.arguments, self.uses = arguments, uses
        self.default_dialect, self.hides_outer_names = read.default_dialect, read.hides_outer_names


class WrittenRegion(NamedTuple):
    """A region that is in the text."""

    number: int
    complete: Callable[[Region, int], None] | None


class ImpliedRegion(NamedTuple):
    """A region that the op's parser builds: empty, or one block. A location of None is that of the op's name."""

    arguments: Sequence[tuple[Type, Location | None]] | None
    operations: Sequence[tuple[Signature, Sequence[int], Location | None]] = ()

    def build(self, region: Region, place: int) -> None:
        if self.arguments is not None:
            block = Block(region._context)
            block._link(region, None)
            values: list[Value] = [block._append_argument(type, loc or place) for type, loc in self.arguments]
            for signature, operands, loc in self.operations:
                values += insert_like(signature, [values[number] for number in operands], loc or place, block)._results


class Shape:
    """The op that a line, or the last of its lines, stands for."""

    __slots__ = (
        "depends_on_repeats",
        "gap",
        "is_plain",
        "lends_location",
        "named",
        "regions",
        "signature",
        "successors",
        "uses",
    )

    def __init__(
        self,
        signature: Signature,
        uses: Uses,
        named: int,
        gap: int,
        successors: Sequence[int] = (),
        regions: Sequence[WrittenRegion | ImpliedRegion] = (),
        lends_location: bool = False,
    ) -> None:
        self.signature, self.uses, self.successors, self.regions = signature, uses, successors, regions
        self.named = named  # how many results
        self.gap = gap  # from the `=` to the op's name
        self.lends_location = lends_location  # to all that is in its regions
        self.depends_on_repeats = False  # it holds only where the same names are equal
        self.is_plain = named < 2 and not successors and not regions


def learn(
    parser: OpParser, line: Line, key: tuple[Any, ...], pieces: list[str], op: Operation, state: OperationState
) -> Shape | None:
    """Remembers the shape, if each name in the line became an operand, a successor or a region's argument."""
    trace, named = state._trace, 0
    for _, count, _ in state._trace.results:
        named += count
    lines = _lines_of(parser, line, trace.regions)
    if lines is None or trace.is_unusual or op._loc != parser._base + state.position:
        return None
    found = _meaning_of_names(parser, pieces, op, state) if named in (0, len(op._results)) else None
    regions = _regions_of(parser, op, state) if found and (op._regions or trace.regions) else ()
    if found is None or regions is None:
        return None
    pieces_of, arguments = found
    uses = [(pieces_of[operand], operand._type) for operand in op._operands]
    gap = state.position - line.start - line.text.index("=") if named else 0
    successors = [pieces_of[successor] for successor in op._successors] if op._successors else ()
    shape = Shape(signature_of(op), uses, named, gap, successors, regions, bool(state.implied))
    memory, text = parser._memory, line.text
    if trace.depends_on_repeats or len(pieces_of) + len(arguments) < len(trace.names):
        key, shape.depends_on_repeats = (key, repeats(pieces)), True
    for number, region in enumerate(trace.regions, 1):
        opening = memory.get(key)
        if opening is None:
            typed = [(arguments[each.name], each.type._raw) for each in region.arguments]  # type: ignore[union-attr]
            memory.keep(key, text, opening := Opening(region, typed, uses))
        key, text = (opening, lines[number].text, lines[number].following), text + lines[number].text
    memory.keep(key, text, shape)
    return shape


def _meaning_of_names(
    parser: OpParser, pieces: list[str], op: Operation, state: OperationState
) -> tuple[dict[object, int], dict[UnresolvedOperand, int]] | None:
    """The piece that names each operand or successor, and each region's argument. None if any piece is left over."""
    trace, piece = state._trace, 1 + 2 * len(state._trace.results)
    if len(pieces) != piece + 2 * len(trace.names):
        return None
    pieces_of: dict[object, int] = {}
    arguments = {each.name: 0 for read in trace.regions for each in read.arguments} if trace.regions else {}
    for use in trace.names:
        name = use[0]
        if name != pieces[piece]:
            return None
        if use in arguments:
            arguments[use] = piece
        else:
            pieces_of.setdefault(parser._values.defined.get(name) or parser._block_names.get(name), piece)
        piece += 2
    if arguments and not (all(arguments.values()) and _are_only_names(trace.regions, op)):
        return None
    return (pieces_of, arguments) if pieces_of.keys() == {*op._operands, *op._successors} else None


def _lines_of(parser: OpParser, first: Line, regions: Sequence[RegionRead]) -> list[Line] | None:
    """None unless each line but the last opens one of the regions, and the op fills the last."""
    lines = [first]
    for region in regions:
        rest = line_at(parser._text, region.end)
        if rest is None or not region.is_unseen or lines[-1].following or lines[-1].next_token != region.start + 1:
            return None
        lines.append(rest)
    last = lines[-1]
    return lines if last.following and (last.end, last.next_token) == (parser._previous_end, parser.position) else None


def _are_only_names(regions: Sequence[RegionRead], op: Operation) -> bool:
    """Whether the regions' arguments have no location, and no attribute can have recorded what they are called."""
    known = op._attrs.context._caches
    for attribute in op._attrs.values():
        if (key := (StringAttr, attribute)) not in known:
            known[key] = any(isinstance(part, StringAttr) for part in descendants(attribute))
        if known[key]:
            return False
    return all(each.location is None for read in regions for each in read.arguments)


def _regions_of(parser: OpParser, op: Operation, state: OperationState) -> list[WrittenRegion | ImpliedRegion] | None:
    written = {read.region: WrittenRegion(number, read.complete) for number, read in enumerate(state._trace.regions)}
    if state.implied and (written or {*state.implied} != {*contents(op)}):
        return None
    found = [
        written.pop(region, None)
        or end_watch(region)[1]
        or implied_region(parser, region, state.position, op._operands)
        for region in op._regions
    ]
    return None if written or None in found else found  # type: ignore[return-value]


def contents(op: Operation) -> list[Operation | Value]:
    """The arguments and the ops in its implied regions."""
    blocks: list[Any] = [region._first for region in op._regions if region._first is not None]
    return [holder for block in blocks for holder in (*block._arguments, *block._iterate())]


def implied_region(parser: OpParser, region: Region, position: int, operands: Sequence[Value]) -> ImpliedRegion | None:
    """How to copy a region that the op at `position` has built, if that can be done."""
    block, context = region._first, parser.context
    if block is None or block is not region._last:
        return ImpliedRegion(None) if block is None else None
    ops = list(block._iterate())
    holders: list[Any] = [*block._arguments, *ops]
    places = {loc: materialize(loc, context) for loc in {holder._loc for holder in holders}}
    for loc, place in places.items():
        if not isinstance(place, UnknownLoc) and place is not parser.location_at(position):
            return None
        for operand in operands:  # the place may have been taken from one of these
            held = (operand if isinstance(operand, BlockArgument) else operand._owner)._loc
            if type(held) is not int and materialize(held, context) is place:
                return None
        places[loc] = place if isinstance(place, UnknownLoc) else None  # type: ignore[assignment]
    numbers: dict[Value, int] = {argument: number for number, argument in enumerate(block._arguments)}
    operations = []
    for inner in ops:
        if inner._regions or inner._successors or not all(operand in numbers for operand in inner._operands):
            return None
        operations.append((signature_of(inner), [numbers[operand] for operand in inner._operands], places[inner._loc]))
        for result in inner._results:
            numbers[result] = len(numbers)
    return ImpliedRegion([(argument._type, places[argument._loc]) for argument in block._arguments], operations)
