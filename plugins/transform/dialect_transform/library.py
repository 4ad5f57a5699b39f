"""Libraries of named sequences, and running a script with one."""

import itertools
from collections.abc import Sequence
from typing import Any

from dialect_transform.base import TransformOp
from dialect_transform.dialect import CONSUMED, READONLY
from dialect_transform.named_sequences import NamedSequenceOp
from dialect_transform.state import TransformOptions, TransformState
from dialecta.ir import ArrayAttr, DictAttr, Operation, SymbolTable
from dialecta.rewrite import PausedCollector


def _is_private(symbol: Operation) -> bool:
    return SymbolTable.visibility_of(symbol) == "private"


def _declares(declaration: Operation, other: Operation) -> bool:
    return (
        isinstance(declaration, NamedSequenceOp)
        and isinstance(other, NamedSequenceOp)
        and declaration.is_declaration
        and (other.is_declaration or SymbolTable.visibility_of(other) == "public")
    )


def _check_agreement(declaration: NamedSequenceOp, definition: NamedSequenceOp) -> None:
    declared, defined = declaration.function_type.value, definition.function_type.value
    if declared != defined:
        raise declaration.definite(f"external definition has a mismatching signature ('{defined}')")
    for index in range(len(declaration.argument_types)):
        marks = [mark for mark in (CONSUMED, READONLY) if definition.is_marked(index, mark)]
        if not marks and not definition.is_declaration:
            entries = definition.arg_attrs or [DictAttr.get({}, definition.context)] * len(definition.argument_types)
            given = DictAttr(ArrayAttr(declaration.attributes["arg_attrs"])[index])
            added = {name: value for name, value in given.items() if name in (CONSUMED, READONLY)}
            merged = {**dict(DictAttr(entries[index]).items()), **added}
            definition.arg_attrs = [merged if position == index else entry for position, entry in enumerate(entries)]
        elif not all(declaration.is_marked(index, mark) for mark in marks):
            raise declaration.definite(
                f"external definition has mismatching consumption annotations for argument #{index}"
            )


def merge_symbols(target: Operation, other: Operation) -> None:
    """Moves the symbols of `other` into `target`. Definitions replace declarations; private symbols get new names."""
    ours, theirs = SymbolTable(target), SymbolTable(other)
    for name in [name for name in ours if name in theirs]:
        own, foreign = ours[name], theirs[name]
        if _declares(own, foreign) or _declares(foreign, own):
            continue
        if not (_is_private(own) or _is_private(foreign)):
            error = own.error(f"doubly defined symbol @{name}", prefix=False)
            raise error.note("previously defined here", foreign.location)
        symbol, table = (own, target) if _is_private(own) else (foreign, other)
        fresh = next(new for n in itertools.count() if (new := f"{name}_{n}") not in ours and new not in theirs)
        SymbolTable.replace_all_symbol_uses(name, fresh, table)
        SymbolTable.set_symbol_name(symbol, fresh)
    for name in theirs:
        own_sequence, foreign = ours[name] if name in ours else None, theirs[name]
        if isinstance(own_sequence, NamedSequenceOp) and isinstance(foreign, NamedSequenceOp):
            if _declares(foreign, own_sequence):
                _check_agreement(foreign, own_sequence)
                continue
            _check_agreement(own_sequence, foreign)
            own_sequence.erase()
        ours.insert(foreign.detach_from_parent())


def run_script(
    root: Operation,
    entry: Operation,
    library: Operation | None,
    options: TransformOptions,
    bindings: Sequence[Sequence[Any]] = (),
) -> None:
    """Runs `entry` on the payload `root`, once a copy of the library is merged into the module that holds it."""
    entry = entry.opview
    if not isinstance(entry, TransformOp):
        raise entry.error("must implement TransformOpInterface to be used as transform root")
    table = None if entry.parent is None else SymbolTable.nearest(entry.parent)
    if library is not None and table is not None and not library.is_ancestor_of(entry):
        is_declared = isinstance(entry, NamedSequenceOp) and entry.is_declaration
        name = SymbolTable.get_symbol_name(entry).value if is_declared else None
        merge_symbols(table, library.clone(ip=False))
        table.verify()
        if name is not None:
            run_script(root, SymbolTable(table)[name], None, options, bindings)
            return
    with PausedCollector():
        TransformState(root.opview, bindings, options).run(entry)
