"""Shapes that follow from another's: for a line that differs in one literal, or in the sizes of its types.

Most constants, callees and combinations of sizes are written only once, so their own shape is never met again.
"""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from dialecta._ir.shaped import ShapedType
from dialecta._ir.signature import AttributeSet, attribute_set, signature_for
from dialecta._ir.types import Type
from dialecta._ir.uniqued import Uniqued, descendants, memoized
from dialecta._support.diagnostics import DiagnosticError
from dialecta._syntax.memory import repeats
from dialecta._syntax.shapes import Line, Shape, Uses

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser
    from dialecta._syntax.read_operations import Trace

_find_literal = re.compile(r"(?<=[ (])(?:-?\d[\w.+-]*+|@[\w$.]++)", re.ASCII).search
_split_at_sized = re.compile(r"((?:tensor|memref|vector)<(?:[1-9]\d*+x|\?x)++[a-z]\w*+>)", re.ASCII).split
_may_spell_sized = re.compile(r"(?:tensor|memref|vector)\s*<|![\w$-]++(?![.<])").search
_without_sizes = functools.lru_cache(maxsize=4096)(functools.partial(re.compile(r"(?<=[<x])\d+x").sub, "x"))
_read_type = operator.methodcaller("parse_type")


class _Literal(NamedTuple):
    """A number or a symbol that the op's format reads as an attribute."""

    shape: Shape
    name: str
    read: Callable[[OpParser], Any]
    suffix: int  # how much more than the literal it reads, such as a type


class _Sized(NamedTuple):
    shape: Shape
    types: Sequence[Type]  # as they are written


def _literal_key(key: tuple[Any, ...], pieces: list[str]) -> tuple[Hashable, int, int] | None:
    """The key without the first literal before the operands, and where in the line that starts and ends."""
    first = 0 if pieces[0] or len(pieces) == 1 else 2
    match = _find_literal(pieces[first])
    if match is None:
        return None
    (start, end), skipped = match.span(), first and len(pieces[1])
    around = (pieces[first][:start], pieces[first][end:])
    return (*key[: 2 + first // 2], around, *key[3 + first // 2 :]), skipped + start, skipped + end


def _sized_key(key: tuple[Any, ...], repeated: tuple[int, ...]) -> tuple[Hashable, list[str]] | None:
    """The key without the sizes of its types, and its text split at those types."""
    parts = _split_at_sized("\n".join(key[2:]))
    if len(parts) == 1:
        return None
    return (repeated, repeats(parts), key[0], key[1], *parts[::2], *map(_without_sizes, parts[1::2])), parts


def learn_variants(
    parser: OpParser, line: Line, key: tuple[Any, ...], pieces: list[str], shape: Shape, trace: Trace
) -> None:
    """For a shape of one line that has just been learned."""
    memory, signature = parser._memory, shape.signature
    if trace.attributes and not shape.regions and not shape.depends_on_repeats and (found := _literal_key(key, pieces)):
        name, read, end = trace.attributes.get(line.start + found[1], ("", None, 0))
        if read is not None:
            memory.keep(found[0], line.text, _Literal(shape, name, read, end - line.start - found[2]))
    if not (trace.is_generic or signature.kind._spec.parses_any_sizes(parser.context)):
        return
    if (sized := _sized_key(key, repeats(pieces))) is None or _may_spell_sized("".join(sized[1][::2])):
        return
    written = [memory.get(text) for text in sized[1][1::2]]
    own = {*signature.result_types, *[type for _, type in shape.uses]}
    if own.issuperset(written) and not any(map(_may_hold_sizes, [*own.difference(written), *signature.attrs.values()])):
        memory.keep(sized[0], line.text, _Sized(shape, written))


@memoized
def _may_hold_sizes(item: Uniqued) -> bool:
    parts = list(descendants(item))
    texts = [param for part in parts for param in part._params if isinstance(param, str)]
    return any(isinstance(part, ShapedType) for part in parts) or "<" in "".join(texts)


def variant(parser: OpParser, key: tuple[Any, ...], pieces: list[str], start: int) -> Any:
    """For a key that is not known: a shape that holds where the same names are equal, one that follows, or None."""
    repeated = repeats(pieces)
    shape = parser._memory.get((key, repeated))
    if shape is None:
        shape = _with_literal(parser, key, pieces, start) or _with_sizes(parser, key, repeated, start)
        if shape is not None:
            parser._memory.keep((key, repeated) if shape.depends_on_repeats else key, "".join(pieces), shape)
    return shape


def _with_literal(parser: OpParser, key: tuple[Any, ...], pieces: list[str], start: int) -> Shape | None:
    found = _literal_key(key, pieces)
    literal: _Literal | None = found and parser._memory.get(found[0])
    if found is None or literal is None:
        return None
    (new, end), like = _read_aside(parser, start + found[1], literal.read), literal.shape.signature
    old = like.attrs[literal.name]
    if type(new) is not type(old) or new._type is not old._type or end != start + found[2] + literal.suffix:
        return None
    attrs = attribute_set(parser.context, {**like.attrs, literal.name: new})
    return _changed(literal.shape, attrs, like.result_types, literal.shape.uses)


def _with_sizes(parser: OpParser, key: tuple[Any, ...], repeated: tuple[int, ...], start: int) -> Shape | None:
    found = _sized_key(key, repeated)
    sized: _Sized | None = found and parser._memory.get(found[0])
    if found is None or sized is None:
        return None
    new: dict[Type, Type] = {}
    for old, text in zip(sized.types, found[1][1::2]):  # noqa: B905 (the key counts them)
        new[old] = parser._memory.get(text) or _read_aside(parser, parser._text.index(text, start), _read_type)[0]
        if new[old] is None:
            return None
    like = sized.shape.signature
    results = [new.get(type, type) for type in like.result_types]
    return _changed(
        sized.shape, like.attrs, results, [(piece, new.get(type, type)) for piece, type in sized.shape.uses]
    )


def _read_aside(parser: OpParser, position: int, read: Callable[[OpParser], Any]) -> tuple[Any, int]:
    """What is at `position`, or None if that has an error, and its end. The parser stays where it is."""
    saved = parser.position, parser._previous_end, parser._nesting.depth
    parser.position = position
    try:
        return read(parser), parser._previous_end
    except DiagnosticError:
        return None, position
    finally:
        parser.position, parser._previous_end, parser._nesting.depth = saved


def _changed(like: Shape, attrs: AttributeSet, results: Sequence[Type], uses: Uses) -> Shape:
    key = [like.signature.kind, attrs, len(like.regions), len(like.successors), len(results), *results]
    for _, type in uses:
        key.append(type)
    shape = Shape(signature_for(key), uses, like.named, like.gap, like.successors, like.regions, like.lends_location)
    shape.depends_on_repeats = like.depends_on_repeats
    return shape
