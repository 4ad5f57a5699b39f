"""Whole outputs: the text of an op, a block, a value, a type or an attribute."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.block import Block
from dialecta._ir.late import late
from dialecta._ir.locations import Location
from dialecta._ir.operation import Operation
from dialecta._ir.types import FloatType, IndexType, IntegerType
from dialecta._ir.uniqued import Uniqued, memoized
from dialecta._ir.values import BlockArgument, Value
from dialecta._ir.walk import pre_order
from dialecta._support.collector import PausedCollector
from dialecta._syntax.aliases import AliasFinder
from dialecta._syntax.attribute_printer import AliasesNeededError, AliasKey, AttributePrinter
from dialecta._syntax.names import Names
from dialecta._syntax.op_printer import OpPrinter
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.resources import ExternalResources, metadata_text

_DEFAULTS = PrintOptions()


def text_of(item: Uniqued) -> str:
    return _text_of_number_type(item) if isinstance(item, IntegerType | IndexType | FloatType) else _spelled_out(item)


def _spelled_out(item: Uniqued) -> str:
    printer = AttributePrinter(_DEFAULTS, {})
    with DefinitionScope(item._context), printer._nesting:
        return printer.location_text(item) if isinstance(item, Location) else printer.text(item)


# The names of constants ask for the same few again and again. Other types may hold a struct whose body comes later.
_text_of_number_type = memoized(_spelled_out)


def _scope(op: Operation, options: PrintOptions) -> list[Operation]:
    """`op` and the ops around it, up to the one where numbering starts."""
    path, parent = [op], op._parent_op()
    while parent is not None and not (options.use_local_scope and path[-1]._is_isolated):
        path.append(parent)
        parent = parent._parent_op()
    return path


def _checked(root: Operation, options: PrintOptions) -> PrintOptions:
    """A custom printer may assume that its op is valid."""
    if options.assume_verified or options.print_generic_op_form or late.is_valid(root):
        return options
    return options._replace(print_generic_op_form=True)


class AsmState:
    """The names of the values around an op or a value, worked out once for many look-ups."""

    def __init__(self, value_or_op: Value | Operation, /, use_local_scope: bool = False, **options: Any) -> None:
        anchor = value_or_op._raw
        settings = PrintOptions(use_local_scope=use_local_scope, **options)
        root = _scope(anchor if isinstance(anchor, Operation) else _holder(anchor), settings)[-1]
        self._options = _checked(root, settings)
        with DefinitionScope(root._attrs.context):
            self._names = Names(root, self._options)


def _holder(value: Value) -> Operation:
    return value.owner.owner if isinstance(value, BlockArgument) else value._owner


def _fragment(
    op: Operation, options: PrintOptions, emit: Callable[[OpPrinter], None], names: Names | None = None
) -> str:
    """Text that is not a whole file, and so has no aliases."""
    with DefinitionScope(op._attrs.context), PausedCollector():
        if names is None:
            path = _scope(op, options)
            options = _checked(path[-1], options)
            shown = {*path, *[inner for inner in pre_order(op) if inner._regions]}
            names = Names(path[-1], options, shown.__contains__)
        printer = OpPrinter(options, {})
        printer._use_names(names)
        with printer._nesting:
            return printer.capture(emit, printer)


def file_pieces(op: Operation, options: PrintOptions, external: ExternalResources | None = None) -> Iterable[str]:
    """The text of a top-level op with its aliases and resources, in pieces."""
    if options.use_local_scope:
        return [_fragment(op, options, lambda printer: printer.print_operation(op))]
    options = _checked(op, options)
    with DefinitionScope(op._attrs.context), PausedCollector():
        printer = OpPrinter(options)
        printer._blobs = []
        with printer._nesting:
            printer._use_names(Names(op, options, printer._shows_regions))
        try:
            return _write_file(op, printer, {}, set(), external)
        except AliasesNeededError:
            printer._rewind(0, 0, True)
        finder = AliasFinder(printer)
        with finder._nesting, printer._nesting:
            finder.print_operation(op)
        aliases, deferred = finder.aliases()
        printer._start_over(aliases)
        return _write_file(op, printer, aliases, deferred, external)


def _write_file(
    op: Operation,
    printer: OpPrinter,
    aliases: dict[AliasKey, str],
    deferred: set[AliasKey],
    external: ExternalResources | None,
) -> Iterable[str]:
    def define(are_deferred: bool) -> None:
        for item, alias in aliases.items():
            if (item in deferred) == are_deferred:
                if isinstance(item, str):
                    text = f"loc({item})"
                else:
                    text = printer.location_text(item, False) if isinstance(item, Location) else printer._spell(item)
                printer.write(f"{alias} = {text}\n")

    with printer._nesting:
        define(are_deferred=False)
        printer.print_operation(op)
        printer.write("\n")
        define(are_deferred=True)
    printer.write(metadata_text(printer, external or {}))
    return printer._chunks()


def operation_text(op: Operation, *arguments: Any, state: AsmState | None = None, **keywords: Any) -> str:
    if arguments and isinstance(arguments[0], AsmState):
        state = arguments[0]
    options = PrintOptions(*arguments, **keywords) if state is None else state._options
    if op._block is None:
        return "".join(file_pieces(op, options))
    return _fragment(op, options, lambda printer: printer.print_operation(op), None if state is None else state._names)


def operation_summary(op: Operation, is_suspect: bool) -> str:
    """The op as a diagnostic's note shows it."""
    options = PrintOptions(16, use_local_scope=True, print_generic_op_form=is_suspect)
    return _fragment(op, options, lambda printer: printer.print_operation(op))


def block_text(block: Block) -> str:
    owner = block._parent_op()
    if owner is None:
        return "<<UNLINKED BLOCK>>\n"
    return _fragment(owner, _DEFAULTS, lambda printer: printer._print_block(block))


def value_text(value: Value) -> str:
    if isinstance(value, BlockArgument):
        return f"<block argument> of type '{value._type}' at index: {value._index}"
    return operation_text(value._owner)


def value_name(value: Value, state: AsmState | bool = False, *more: bool, **options: bool) -> str:
    if not isinstance(state, AsmState):
        given = dict(zip(("use_local_scope", "use_name_loc_as_prefix"), (state, *more), strict=False))
        state = AsmState(value, **{**given, **options})
    return state._names.values[value]
