"""Where new ops go."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from dialecta._ir import edit
from dialecta._ir.ambient import thread
from dialecta._ir.block import Block
from dialecta._ir.casters import casting_accessors
from dialecta._support.collector import restore_full_collections, space_out_full_collections

if TYPE_CHECKING:
    from dialecta._ir.operation import Operation


class _CurrentInsertionPoint:
    def __get__(self, instance: object, owner: type) -> InsertionPoint:
        ip = thread.ambient.ip
        if ip is None:
            raise ValueError("No current InsertionPoint")
        return ip


@casting_accessors(ops=["ref_operation"])
class InsertionPoint:
    """Before an op, or at the end of a block. `with ip:` makes it the default for new ops."""

    __slots__ = ("_before", "_block")
    current = _CurrentInsertionPoint()

    def __init__(self, block_or_op: Block | Operation, /) -> None:
        self._block: Block
        self._before: Operation | None
        if isinstance(block_or_op, Block):
            self._block, self._before = block_or_op, None
        else:
            self._block, self._before = block_or_op._attached_block(), block_or_op._raw

    @staticmethod
    def at_block_begin(block: Block) -> InsertionPoint:
        """Before the op that is first in `block` now, or at its end if it is empty."""
        return InsertionPoint(block._first or block)

    @staticmethod
    def at_block_terminator(block: Block) -> InsertionPoint:
        """Before the terminator of `block`. Raises `ValueError` unless the last op is declared to be one."""
        if block._last is None or not block._last._is_terminator:
            raise ValueError("Block has no terminator")
        return InsertionPoint(block._last)

    @staticmethod
    def after(operation: Operation) -> InsertionPoint:
        """Before the op that follows `operation` now, or at the end of its block."""
        return InsertionPoint(operation._next or operation._attached_block())

    @property
    def block(self) -> Block:
        return self._block if self._before is None else self._before._attached_block()

    @property
    def ref_operation(self) -> Operation | None:
        """The op before which new ones go; None at the end of a block."""
        return None if self._before is None else self._before.operation

    def insert(self, operation: Operation) -> None:
        """Puts an op that is in no block here."""
        if operation._block is not None:
            raise ValueError("Attempt to insert operation that is already attached")
        edit.move(operation._raw, self._target(), self._before)

    def _target(self) -> Block:
        """The block, once it is known that an op can go here."""
        if self._before is not None:
            return self._before._attached_block()
        last = self._block._last
        if last is not None and last._is_terminator:
            raise IndexError(
                "Cannot insert operation at the end of a block that already has a terminator. Did you mean to use "
                "'InsertionPoint.at_block_terminator(block)' versus 'InsertionPoint(block)'?"
            )
        return self._block

    def _step_past(self, op: Operation) -> None:
        """Keeps its place when `op`, which it stands before, is erased."""
        self._block, self._before = op._attached_block(), op._next

    def __enter__(self) -> Self:
        ambient = thread.ambient
        ambient.push(self, self._block._context)
        ambient.ip = self
        if ambient.casting:  # definitions run with the collector paused
            if not ambient.open_points:
                space_out_full_collections()
            ambient.open_points += 1
        return self

    def __exit__(self, *exception: object) -> None:
        ambient = thread.ambient
        ambient.pop(self, "InsertionPoint")
        if ambient.casting:
            ambient.open_points -= 1
            if not ambient.open_points:
                restore_full_collections()


class BeforeOp(InsertionPoint):
    """`with BeforeOp(op):` makes new ops go before `op`, and have its location."""

    __slots__ = ()

    def __enter__(self) -> Self:
        super().__enter__()
        if self._before is not None:
            thread.ambient.location = self._before._loc  # which need not become an object
        return self
