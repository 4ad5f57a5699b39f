"""Whole inputs: aliases, ops and the resource section."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from dialecta._ir import edit
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.creation import create_op
from dialecta._ir.late import late
from dialecta._ir.locations import FileLineColLoc, Location
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import attribute_set
from dialecta._ir.types import Type
from dialecta._ir.uniqued import intern_own
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError, describe
from dialecta._support.limits import TooDeepError
from dialecta._support.source import BinarySource, Source
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.line_shapes import read_operations_of_block
from dialecta._syntax.memory import context_memory
from dialecta._syntax.op_parser import OpParser
from dialecta._syntax.resources import ExternalResources, read_metadata
from dialecta._syntax.scopes import raise_at_each

_T = TypeVar("_T")


@contextlib.contextmanager
def _parsing(parser: AttributeParser) -> Iterator[None]:
    with DefinitionScope(parser.context) as ambient, PausedCollector(), parser._nesting:
        ambient.ip = None
        listener, ambient.listener = ambient.listener, None
        try:
            yield
        except (DiagnosticError, MemoryError, KeyboardInterrupt):
            raise
        except TooDeepError as error:
            raise parser._error(str(error), parser._previous_end) from None
        except BaseException as error:  # from a plugin: the input must still get a located error
            raise parser.error(describe(error), parser._previous_end) from error
        finally:
            ambient.listener = listener


def _alias_definition(parser: OpParser) -> None:
    noun = "type" if parser.next_character == "!" else "attribute"
    start, name = parser.position, parser._prefixed_name()
    if name in parser._aliases:
        raise parser._error(f"redefinition of {noun} alias id '{name[1:]}'", start)
    if "." in name:
        raise parser._error(f"{noun} names with a '.' are reserved for dialect-defined names", start)
    parser._require("=", f"expected '=' in {noun} alias definition")
    parser._define_alias(name, parser.parse_type if noun == "type" else parser.parse_attribute, start)


def read_file(context: Context, source: Source, external: ExternalResources | None = None) -> Block:
    """The top-level ops, in a block of their own. Resources of no dialect go into `external`."""
    if isinstance(source, BinarySource):
        return late.read_bytecode(context, source, external)
    parser, block = OpParser(context, source), Block(context)
    with _parsing(parser):
        while first := parser.next_character:
            if first in "#!":
                _alias_definition(parser)
            elif parser.accept("{-#"):
                read_metadata(parser, external)
            elif first in "}^":
                raise parser.wrong_token("expected operation name in quotes")
            else:
                read_operations_of_block(parser, block, stops=("", "#", "!", "{", "}", "^"))
                if parser.peek("{"):
                    raise parser.wrong_token("expected operation name in quotes")
        undefined = parser._undefined_uses + [position for _, position in parser._values.awaited.values()]
        raise_at_each(parser, "use of undeclared SSA value name", undefined)
        for holder, alias in parser._late_locations:
            edit.set_location(holder, parser._aliased_location(alias))
        parser._block_names.check_all_defined()
    del parser._values, parser._block_names, parser._trace  # so that the tables need not wait for the collector
    return block


def read_module(context: Context, source: Source, external: ExternalResources | None = None) -> Operation:
    """The file's module, or one made to hold its ops. It is not verified."""
    kind, block = context._top_level_op(), read_file(context, source, external)
    if block._first is not None and block._first is block._last and type(block._first) is kind:
        return block._first.detach_from_parent()
    region, location = Region(context), intern_own(FileLineColLoc, context, (source.name, *source.origin * 2))
    block._link(region, None)
    return create_op(kind, (), (), attribute_set(context, {}), location, regions=(region,))


def read_single_operation(context: Context, source: Source, external: ExternalResources | None = None) -> Operation:
    block = read_file(context, source, external)
    if block._first is None or block._first is not block._last:
        message = f"source must contain a single top-level operation, found: {len(block._listing())}"
        raise DiagnosticError(Location.file(source.name, *source.origin, context), message)
    return block._first.detach_from_parent()


def parse_module(context: Context, source: Source) -> Operation:
    with context._capturing("Unable to parse module assembly"):
        op = read_module(context, source)
        late.verify(op)
    return op


def parse_operation(context: Context, source: Source) -> Operation:
    with context._capturing("Unable to parse operation assembly"):
        op = read_single_operation(context, source)
        late.verify(op)
    return op


def _parse_whole(context: Context, text: str, noun: str, read: Callable[[AttributeParser], _T]) -> _T:
    """Remembers what it has read, so that a program which parses `i32` in a loop does not grow."""
    found: _T | None = context_memory(context).get((read, text))
    if found is None:
        parser = AttributeParser(context, Source(text, text))
        with context._capturing(f"Unable to parse {noun}"), _parsing(parser):
            found = read(parser)
            if parser.next_character:
                raise parser._error(f"found trailing characters: '{text[parser.position :]}'")
        parser._memory.keep((read, text), text, found)
    return found


def parse_type(context: Context, text: str) -> Type:
    return _parse_whole(context, text, "type", AttributeParser.parse_type)


def parse_attribute(context: Context, text: str) -> Attribute:
    return _parse_whole(context, text, "attribute", AttributeParser.parse_attribute)
