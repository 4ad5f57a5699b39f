"""The primitive edits of ops: placing, replacing and erasing them. Everything here takes raw objects."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from dialecta._ir.ambient import raise_wrong_context, thread
from dialecta._ir.attributes import StringAttr
from dialecta._ir.operands import ErasedOperands
from dialecta._ir.uses import drop_references, replace_uses
from dialecta._ir.values import BlockArgument, ErasedArgument, ErasedResult, Value
from dialecta._ir.walk import children

if TYPE_CHECKING:
    from dialecta._ir.block import Block
    from dialecta._ir.locations import RawLocation
    from dialecta._ir.operation import Operation
    from dialecta._ir.signature import AttributeSet


class Listener:
    """Hears of each edit that its thread makes inside `with listener:`."""

    __slots__ = ("outer",)
    outer: Listener | None

    def inserted(self, op: Operation) -> None:
        """`op` was put in a block: it is new, or it moved."""

    def modified(self, op: Operation) -> None:
        """An operand, attribute, successor or type of `op` changed."""

    def replacing(self, op: Operation, values: Sequence[Value]) -> None:
        """The results of `op` are about to be replaced."""

    def erasing(self, op: Operation) -> None:
        """`op` is about to be erased. The ops inside it have been announced already."""

    def __enter__(self) -> Any:
        ambient = thread.ambient
        self.outer, ambient.listener = ambient.listener, self
        return self

    def __exit__(self, *exception: object) -> None:
        thread.ambient.listener = self.outer


class Erased:
    """The classes that erased objects are given. Their modules fill these in."""

    operation: ClassVar[type[Any]]
    block: ClassVar[type[Any]]
    region: ClassVar[type[Any]]


def link(op: Operation, block: Block, before: Operation | None) -> None:
    """Puts a detached op in `block`: before another op, or last."""
    previous = block._last if before is None else before._prev
    op._block, op._prev, op._next = block, previous, before
    block._stamp = None
    if previous is None:
        block._first = op
    else:
        previous._next = op
    if before is None:
        block._last = op
    else:
        before._prev = op
    if block._index is not None:
        block._index.add(op)


def unlink(op: Operation) -> None:
    """Takes `op` out of its block, if it is in one. It keeps its operands and its uses."""
    block, previous, following = op._block, op._prev, op._next
    if block is None:
        return
    if previous is None:
        block._first = following
    else:
        previous._next = following
    if following is None:
        block._last = previous
    else:
        following._prev = previous
    op._block = op._prev = op._next = block._stamp = None
    if block._index is not None:
        block._index.remove(op)


def move(op: Operation, block: Block, before: Operation | None) -> None:
    """Puts `op` in `block`, from wherever it is."""
    if op._attrs.context is not block._context:
        raise_wrong_context(op)
    if op._regions:
        ancestor = block._parent_op()
        while ancestor is not None:
            if ancestor is op:
                raise ValueError(f"cannot move '{op.OPERATION_NAME}' into itself")
            ancestor = ancestor._parent_op()
    if before is not op:
        unlink(op)
        link(op, block, before)
    if listener := thread.ambient.listener:
        listener.inserted(op)


def set_attributes(op: Operation, attrs: AttributeSet) -> None:
    block = op._block
    if block is not None:
        block._stamp = None
        if block._index is not None and op._attrs.get("sym_name") is not attrs.get("sym_name"):
            block._index.remove_symbol(op)
            op._attrs = attrs
            block._index.add_symbol(op)
    op._attrs, op._signature = attrs, None
    listener = thread.ambient.listener
    if listener:
        listener.modified(op)
    if op._is_constant and len(op._results) == 1:
        op._results[0].constant = op._constant_of(attrs, op._results[0]._type)


def symbol_name(op: Operation) -> str | None:
    """None if `op` is no symbol."""
    name = op._attrs.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def set_location(holder: Operation | BlockArgument, loc: RawLocation) -> None:
    """Unlike other edits, it is not announced, since no rewrite depends on a location."""
    holder._loc = loc


def replace(op: Operation, values: Sequence[Value]) -> None:
    """Replaces the results of `op`, and erases it."""
    results = op._results
    if len(values) != len(results):
        raise ValueError(f"'{op.OPERATION_NAME}' has {len(results)} results, but {len(values)} values replace them")
    for value in values:
        if value._owner is op:
            raise ValueError(f"cannot replace '{op.OPERATION_NAME}' with one of its own results")
    if listener := thread.ambient.listener:
        listener.replacing(op, values)
    for result in results:
        replace_uses(result, values[result._index])
    erase(op)


def erase(op: Operation) -> None:
    """Erases an op with all inside it. Raises `RuntimeError`, and changes nothing, if anything else uses them."""
    op = op._raw  # this is `Operation.erase` too
    if op._regions:
        erase_together([op], [])
        return
    for result in op._results:
        if result._uses and result._uses.keys() != {op}:
            raise _still_used([op], result._uses, [op])
    if listener := thread.ambient.listener:
        listener.erasing(op)
    drop_references(op)
    destroy(op)


def erase_together(ops: Sequence[Operation], blocks: Sequence[Block]) -> None:
    """Erases ops and blocks, which may refer to each other. Changes nothing if anything else refers to them."""
    doomed, doomed_blocks = _last_to_first(ops, blocks)
    used: Value | Block
    for block in doomed_blocks:
        parts: list[Value | Block] = [block, *block._arguments]
        for used in parts:
            if used._uses and not used._uses.keys() <= doomed.keys():
                raise _still_used(ops, used._uses, doomed)
    for op in doomed:
        for used in op._results:
            if used._uses and not used._uses.keys() <= doomed.keys():
                raise _still_used(ops, used._uses, doomed)
    listener = thread.ambient.listener
    for op in doomed:
        if listener:
            listener.erasing(op)
        drop_references(op)
    for block in blocks:
        block._unlink()
    for op in ops:
        unlink(op)
    for op in doomed:
        op._block = None  # its block goes too, and need not be kept in order
        if op._regions:
            for region in op._regions:
                region._owner = region._first = region._last = region._blocks = None
                region.__class__ = Erased.region
            op._regions = ()
        destroy(op)
    for block in doomed_blocks:
        for argument in block._arguments:
            argument._owner = argument._raw = None  # type: ignore[assignment]
            argument.__class__ = ErasedArgument
        block._region = block._first = block._last = block._prev = block._next = block._index = None
        block.__class__ = Erased.block


def _last_to_first(ops: Sequence[Operation], blocks: Sequence[Block]) -> tuple[dict[Operation, None], list[Block]]:
    """These ops and those of these blocks, with all that is inside them, each after its inside. And all the blocks."""
    parents_first, all_blocks = [], [*blocks]
    pending = [*ops, *[op for block in blocks for op in block._iterate()]][::-1]
    while pending:
        op = pending.pop()
        parents_first.append(op)
        if op._regions:
            pending += reversed(children(op))
            for region in op._regions:
                all_blocks += region._listing()
    return dict.fromkeys(reversed(parents_first)), [*dict.fromkeys(all_blocks)]


def _still_used(ops: Sequence[Operation], users: Iterable[Operation], doomed: Container[Operation]) -> RuntimeError:
    what = f"'{ops[0].OPERATION_NAME}'" if ops else "a block"
    user = next(user for user in users if user not in doomed)
    return RuntimeError(
        f"cannot erase {what}: it still has uses, such as '{user.OPERATION_NAME}' at {user._location()}"
    )


def destroy(op: Operation) -> None:
    """The end of every erased op, once it is out of all use lists, its regions are gone and the listener knows.

    It makes every handle to the op stale, and breaks its cycles to free it at once.
    """
    block = op._block
    if block is not None:
        previous, following, block._stamp = op._prev, op._next, None
        if previous is None or block._index is not None:
            unlink(op)
        elif following is None:  # `unlink`, inline for most ops
            previous._next, block._last = None, previous
        else:
            previous._next, following._prev = following, previous
    for result in op._results:
        result._owner = result._raw = None  # type: ignore[assignment]
        result.__class__ = ErasedResult
    op._operands.__class__ = ErasedOperands
    op.__class__ = Erased.operation  # before the stores, which are fast where the class never varies
    op._block = op._prev = op._next = None
    del op._operands, op._raw


def notify_inserted(new_ops: Sequence[Operation]) -> None:
    """Tells the listener of ops that were linked without its knowing."""
    if listener := thread.ambient.listener:
        for op in new_ops:
            listener.inserted(op)


def replace_contents(op: Operation, other: Operation) -> None:
    """Gives `op` the attributes, location and blocks of `other`. It stays the same object, so handles to it hold."""
    set_attributes(op, other._attrs)
    op._loc = other._loc
    for region, new in zip(op._regions, other._regions, strict=True):
        region.clear()
        new.move_blocks_to(region)
