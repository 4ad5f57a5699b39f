"""Use lists. Only this module changes them, or the operands and successors that they mirror.

A value's `_uses` maps each op that uses it to the number of that operand, oldest first. A block's `_uses` has the ops
that branch to it as keys. Everything here takes raw objects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._ir.ambient import check_context, thread

if TYPE_CHECKING:
    from dialecta._ir.block import Block
    from dialecta._ir.operation import Operation
    from dialecta._ir.values import Value

SEVERAL = -1
"""Stands for the operand number of an op that may use the value more than once."""

# An op's list of operands refuses plain writes, since users are handed it.
_store_operand: Callable[[list[Any], Any, Any], None] = list.__setitem__
_append_operand: Callable[[list[Any], Any], None] = list.append
_ALL = slice(None)


def note_edit(op: Operation) -> None:
    """Ends the `Snapshot` that has the op."""
    if op._block is not None:
        op._block._stamp = None


def operand_numbers(value: Value, op: Operation) -> Sequence[int]:
    """The numbers of the operands of `op` that are `value`."""
    index = value._uses[op]
    return (index,) if index >= 0 else [index for index, operand in enumerate(op._operands) if operand is value]


def add_operand_uses(op: Operation, operands: Sequence[Value]) -> None:
    """Records the uses of a new op, whose operands these are."""
    if len(operands) == 2:  # most ops, and quicker than a loop
        first, second = operands
        first._uses[op] = 0
        second._uses[op] = SEVERAL if first is second else 1
        return
    index = 0
    for operand in operands:
        uses = operand._uses
        uses[op] = SEVERAL if op in uses else index
        index += 1


def add_successors(op: Operation, successors: Iterable[Block]) -> None:
    """Gives a new op its successors."""
    op._successors = tuple(successors)
    for block in op._successors:
        block._uses[op] = None


def add_references(op: Operation, operands: Sequence[Value], successors: Sequence[Block] = ()) -> None:
    """Completes an op that was created with no operands or successors, because they did not all exist yet."""
    _store_operand(op._operands, _ALL, operands)
    add_operand_uses(op, operands)
    if successors:
        add_successors(op, successors)
    op._signature = None
    note_edit(op)


def copy_references(copies: Sequence[Operation], mapping: Mapping[Any, Any]) -> None:
    """`add_references` for the ops that `creation.append_copies` has made, to what `mapping` has for the originals'."""
    find, pairs = mapping.get, iter(copies)
    for original, copy in zip(pairs, pairs):  # noqa: B905 (they come in pairs)
        operands, signature, index = copy._operands, original._signature, 0
        for old in original._operands:
            new = find(old, old)._raw
            _append_operand(operands, new)
            uses = new._uses
            uses[copy] = SEVERAL if copy in uses else index
            index += 1
            if new._type is not old._type:
                signature = None
        copy._signature = signature
        if original._successors:
            add_successors(copy, [find(block, block) for block in original._successors])


def drop_references(op: Operation) -> None:
    """Takes an op that is about to be erased out of all use lists."""
    for operand in op._operands:
        operand._uses.pop(op, None)
    if op._successors:
        for block in op._successors:
            block._uses.pop(op, None)
        op._successors = ()


def set_user_order(used: Value | Block, users: Iterable[Operation]) -> None:
    """Orders a use list, oldest first. `users` has each of its ops at least once, and the first time counts."""
    old: dict[Operation, Any] = used._uses
    new = {user: old[user] for user in users}
    if len(new) != len(old):
        raise ValueError(f"the order names {len(new)} of {len(old)} users")
    used._uses = new


def set_operand(op: Operation, index: int, new: Value) -> None:
    """Makes `new` the operand of `op` at `index`."""
    operands = op._operands
    old = operands[index]
    if new._type is not old._type:
        check_context(new, op._attrs.context)
        op._signature = None
    if new is not old:
        _store_operand(operands, index, new)
        if old._uses[op] >= 0 or old not in operands:
            del old._uses[op]
        new._uses[op] = SEVERAL if op in new._uses else index
        note_edit(op)
    if listener := thread.ambient.listener:
        listener.modified(op)


def set_operands(op: Operation, operands: Sequence[Value]) -> None:
    """Replaces all operands of `op`, with any number."""
    for value in operands:
        check_context(value, op._attrs.context)
    for old in op._operands:
        old._uses.pop(op, None)
    add_references(op, operands)
    if listener := thread.ambient.listener:
        listener.modified(op)


def set_successors(op: Operation, successors: Sequence[Block]) -> None:
    """A block that stays a successor keeps its order of uses."""
    for block in successors:
        check_context(block, op._attrs.context)
    for block in set(op._successors).difference(successors):
        del block._uses[op]
    add_successors(op, successors)
    op._signature = None
    note_edit(op)
    if listener := thread.ambient.listener:
        listener.modified(op)


def replace_uses(old: Value, new: Value) -> None:
    """Makes each user of `old` use `new`."""
    if old is new or not old._uses:
        return
    if new._type is not old._type:
        check_context(new, old.context)
        for op in old._uses:
            op._signature = None
    listener = thread.ambient.listener
    if listener is None:
        move_uses(old, new)
        return
    users = [*reversed(old._uses)]
    move_uses(old, new)
    for op in users:
        listener.modified(op)


def move_uses(old: Value, new: Value) -> None:
    """`replace_uses` for another value of the same type, newest use first. It tells no listener."""
    uses, new_uses = old._uses, new._uses
    while uses:
        op, index = uses.popitem()
        if index >= 0:
            _store_operand(op._operands, index, new)
        else:
            _replace_operands(op, old, new)
        new_uses[op] = SEVERAL if op in new_uses else index
        if (block := op._block) is not None:  # `note_edit`, inline
            block._stamp = None


def _replace_operands(op: Operation, old: Value, new: Value) -> None:
    _store_operand(op._operands, _ALL, [new if operand is old else operand for operand in op._operands])
