"""Walks over nested ops. None of them recurses, so depth is no concern."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dialecta._ir.operation import Operation


class WalkOrder(enum.Enum):
    """Whether a walk visits an op before or after the ops inside it."""

    PRE_ORDER = 0
    POST_ORDER = 1


class WalkResult(enum.Enum):
    """What a walk's callback returns: go on, stop, or (in pre-order) skip the inside of this op."""

    ADVANCE = 0
    INTERRUPT = 1
    SKIP = 2


def children(op: Operation) -> list[Operation]:
    """The ops directly inside `op`, as they are now."""
    found = []
    for region in op._regions:
        block = region._first
        while block is not None:
            child = block._first
            while child is not None:
                found.append(child)
                child = child._next
            block = block._next
    return found


def pre_order(root: Operation, descend: Callable[[Operation], bool] | None = None) -> Iterator[Operation]:
    """Parents first. Ops erased on the way are skipped, and ops added to a block already entered are not seen."""
    stack = [iter((root,))]
    while stack:
        for op in stack[-1]:
            if type(op)._is_erased:
                continue
            yield op
            if not type(op)._is_erased and op._regions and (descend is None or descend(op)):
                stack.append(iter(children(op)))
                break
        else:
            stack.pop()


def post_order(root: Operation, reverse: bool = False) -> Iterator[Operation]:
    """Children first, with the same tolerance of edits as `pre_order`."""
    ordered: Callable[[list[Operation]], Iterator[Operation]] = reversed if reverse else iter
    stack = [(root, ordered(children(root)))]
    while stack:
        for op in stack[-1][1]:
            if type(op)._is_erased:
                continue
            if op._regions:
                stack.append((op, ordered(children(op))))
                break
            yield op
        else:
            op = stack.pop()[0]
            if not type(op)._is_erased:
                yield op


def run_walk(root: Operation, visit: Callable[[Operation], WalkResult | None], order: WalkOrder) -> None:
    """Calls `visit` as `pre_order` or `post_order` would yield, but with the generic view of each op.

    Tuned, for users' walks: no generator or wrapper stands between this loop and the callback.
    """
    parents_first, interrupt = order is WalkOrder.PRE_ORDER, WalkResult.INTERRUPT
    stack: list[tuple[Operation | None, Iterator[Operation]]] = [(None, iter((root,)))]
    while stack:
        for op in stack[-1][1]:
            try:
                is_leaf = not op._regions
            except RuntimeError:  # it was erased
                continue
            if is_leaf or parents_first:
                result = visit(op._generic_view() if op._hides_generic_names else op)
                if result is interrupt:
                    return
                if is_leaf or result is WalkResult.SKIP or type(op)._is_erased:
                    continue
            stack.append((None if parents_first else op, iter(children(op))))
            break
        else:
            parent = stack.pop()[0]
            if parent is not None and not type(parent)._is_erased and visit(parent._generic_view()) is interrupt:
                return
