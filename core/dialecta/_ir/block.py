"""Blocks: a list of ops, with arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Self

from dialecta._ir import edit
from dialecta._ir.ambient import check_context, thread
from dialecta._ir.casters import casting_accessors
from dialecta._ir.late import late
from dialecta._ir.lists import BlockArgumentList, OperationList
from dialecta._ir.locations import Location, RawLocation, missing_location
from dialecta._ir.types import Type, expect
from dialecta._ir.uses import note_edit, replace_uses, set_successors
from dialecta._ir.values import BlockArgument, ErasedArgument, Value, as_values, new_argument, stale_handle

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.operation import Operation
    from dialecta._ir.region import Region

_ORDER_GAP = 1 << 32


class BlockIndex:
    """What is looked up in a block. Each part is built when first asked for, and kept through edits."""

    __slots__ = ("listing", "order", "symbols")

    def __init__(self) -> None:
        self.listing: list[Operation] | None = None
        self.order: dict[Operation, int] | None = None
        self.symbols: dict[str, list[Operation]] | None = None  # a name may be repeated until that is mended

    def add(self, op: Operation) -> None:
        if self.listing is not None and op._next is None:
            self.listing.append(op)
        else:
            self.listing = None
        order, before, after = self.order, op._prev, op._next
        if order is not None:
            if before is not None:
                self._number_between(order, before, op, after)
            else:
                order[op] = 0 if after is None else order[after] - _ORDER_GAP
        if self.symbols is not None:
            self.add_symbol(op)

    @staticmethod
    def _number_between(order: dict[Operation, int], before: Operation, op: Operation, after: Operation | None) -> None:
        """Renumbers only as many of the following ops as it takes to find room."""
        low, crowd = order[before], [op]
        while after is not None and order[after] - low <= (len(crowd) + 1) ** 2:
            crowd.append(after)
            after = after._next
        step = _ORDER_GAP if after is None else (order[after] - low) // (len(crowd) + 1)
        for position, member in enumerate(crowd, 1):
            order[member] = low + position * step

    def remove(self, op: Operation) -> None:
        self.listing = None
        if self.order is not None:
            del self.order[op]
        if self.symbols is not None:
            self.remove_symbol(op)

    def add_symbol(self, op: Operation) -> None:
        name = None if self.symbols is None else edit.symbol_name(op)
        if self.symbols is not None and name is not None:
            self.symbols.setdefault(name, []).append(op)

    def remove_symbol(self, op: Operation) -> None:
        name = None if self.symbols is None else edit.symbol_name(op)
        if self.symbols is not None and name is not None:
            self.symbols[name].remove(op)
            if not self.symbols[name]:
                del self.symbols[name]


@casting_accessors(values=["arguments", "add_argument"], ops=["owner", "__iter__", "terminator", "first_op", "last_op"])
class Block:
    """A list of ops, with arguments. Iterating gives the ops, and the current one may be erased or moved meanwhile."""

    __slots__ = ("_arguments", "_context", "_first", "_index", "_last", "_next", "_prev", "_region", "_stamp", "_uses")

    def __init__(self, context: Context) -> None:
        """A block with no arguments, in no region."""
        self._context = context
        self._arguments: list[BlockArgument] = []
        self._first: Operation | None = None
        self._last: Operation | None = None
        self._region: Region | None = None
        self._prev: Block | None = None
        self._next: Block | None = None
        self._uses: dict[Operation, None] = {}  # the ops that branch here, oldest first
        self._index: BlockIndex | None = None
        self._stamp: object = None  # that of a `Snapshot`, until the block or an op in it is edited

    @staticmethod
    def create_at_start(
        parent: Region, arg_types: Iterable[Type] = (), arg_locs: Sequence[Location] | None = None
    ) -> Block:
        """A new entry block of `parent`. Its arguments take the current location, unless `arg_locs` is given."""
        return new_block(parent, parent._first, arg_types, arg_locs)

    def create_before(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        """A new block with these arguments, just before this one."""
        return new_block(self.region, self, arg_types, arg_locs)

    def create_after(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        """A new block with these arguments, just after this one."""
        return new_block(self.region, self._next, arg_types, arg_locs)

    @property
    def context(self) -> Context:
        return self._context

    @property
    def region(self) -> Region:
        """The region that holds this block. Raises `ValueError` if there is none."""
        if self._region is None:
            raise ValueError("the block is in no region")
        return self._region

    @property
    def owner(self) -> Operation:
        """The op whose region holds this block."""
        return self.region._owner_op()

    def _parent_op(self) -> Operation | None:
        return None if self._region is None else self._region._owner

    @property
    def is_entry(self) -> bool:
        """Whether it is the first block of a region."""
        return self._region is not None and self._prev is None

    @property
    def arguments(self) -> BlockArgumentList:
        """The arguments as they are now. The list does not follow later changes."""
        return BlockArgumentList(self._arguments)

    def add_argument(self, type: Type, loc: Location | None = None) -> BlockArgument:
        """Appends an argument. What the predecessors pass is left as it is."""
        return self.insert_argument(len(self._arguments), type, loc)

    def insert_argument(self, index: int, type: Type, loc: Location | None = None) -> BlockArgument:
        """Adds an argument at `index`. What the predecessors pass is left as it is."""
        check_context(type, self._context)
        argument = new_argument(self, index, expect(type, Type), raw_location(loc, self._context))
        self._arguments.insert(index, argument)
        self._renumber_arguments(index)
        return argument

    def _append_argument(self, type: Type, loc: RawLocation) -> BlockArgument:
        """`add_argument` for raw objects, with no checks."""
        argument = new_argument(self, len(self._arguments), type, loc)
        self._arguments.append(argument)
        self._stamp = None
        return argument

    def erase_argument(self, index: int) -> None:
        """Erases an argument, which must be unused."""
        self.erase_arguments([index])

    def erase_arguments(self, indices: Iterable[int]) -> None:
        """Erases these arguments, or none if any of them is used."""
        doomed = {self._arguments[index] for index in indices}
        for argument in doomed:
            if argument._uses:
                raise RuntimeError(f"cannot erase block argument #{argument._index}: it still has uses")
        self._arguments = [argument for argument in self._arguments if argument not in doomed]
        self._renumber_arguments(0)
        for argument in doomed:
            argument.__class__ = ErasedArgument

    def _renumber_arguments(self, start: int) -> None:
        self._stamp = None
        for index in range(max(start, 0), len(self._arguments)):
            self._arguments[index]._index = index

    @property
    def operations(self) -> OperationList:
        """The ops, as a sequence that follows later changes."""
        return OperationList(self)

    def __iter__(self) -> Iterator[Operation]:
        return self._iterate()

    def _iterate(self) -> Iterator[Operation]:
        """The current op may be erased or moved; if the next one goes too, iteration ends with an error."""
        op = self._first
        while op is not None:
            following = op._next
            yield op
            try:
                has_left = following is not None and following._block is not self
            except RuntimeError:  # it was erased
                has_left = True
            if has_left:
                if type(op)._is_erased or op._block is not self:
                    raise RuntimeError("both the current and the next op left the block while it was iterated")
                following = op._next
            op = following

    def _indexed(self) -> BlockIndex:
        if self._index is None:
            self._index = BlockIndex()
        return self._index

    def _listing(self) -> list[Operation]:
        index = self._indexed()
        if index.listing is None:
            index.listing = list(self._iterate())
        return index.listing

    def _order(self) -> dict[Operation, int]:
        index = self._indexed()
        if index.order is None:
            index.order = {op: position * _ORDER_GAP for position, op in enumerate(self._iterate())}
        return index.order

    def _symbols(self) -> dict[str, list[Operation]]:
        index = self._indexed()
        if index.symbols is None:
            symbols: dict[str, list[Operation]] = {}
            for op in self._iterate():
                if (name := edit.symbol_name(op)) is not None:
                    symbols.setdefault(name, []).append(op)
            index.symbols = symbols
        return index.symbols

    @property
    def first_op(self) -> Operation | None:
        """None if the block is empty."""
        return self._first

    @property
    def last_op(self) -> Operation | None:
        """None if the block is empty."""
        return self._last

    @property
    def terminator(self) -> Operation:
        """The last op. Raises `ValueError` if there is none, or if it is known not to be a terminator."""
        last = self._last
        if last is None or not last._may_be_terminator:
            raise ValueError("Block has no terminator")
        return last

    @property
    def successors(self) -> list[Block]:
        """The blocks that its last op may branch to."""
        return [] if self._last is None else list(self._last._successors)

    @property
    def predecessors(self) -> list[Block]:
        """One block for each edge that leads here, newest first."""
        return [op._block for op, _ in self.incoming_edges if op._block is not None]

    @property
    def has_one_predecessor(self) -> bool:
        """Whether exactly one edge leads here."""
        return len(self._uses) == 1 and next(iter(self._uses))._successors.count(self) == 1

    @property
    def incoming_edges(self) -> list[tuple[Operation, int]]:
        """Each branch to this block, with the number of the successor, newest first."""
        edges = []
        for op in reversed(self._uses):
            successors, indices = op._successors, [-1]
            for _ in range(successors.count(self)):
                indices.append(successors.index(self, indices[-1] + 1))
            edges += [(op, index) for index in reversed(indices[1:])]
        return edges

    def append(self, operation: Operation) -> None:
        """Moves `operation` to the end of this block."""
        edit.move(operation._raw, self, None)

    def append_to(self, region: Region) -> None:
        """Moves this block to the end of `region`."""
        self._move(region, None)

    def move_before(self, other: Block) -> None:
        self._move(other.region, other)

    def move_after(self, other: Block) -> None:
        self._move(other.region, other._next)

    def _move(self, region: Region, before: Block | None) -> None:
        check_context(self, region._context)
        ancestor = region._owner
        while ancestor is not None:
            if ancestor._block is self:
                raise ValueError("cannot move a block into itself")
            ancestor = ancestor._parent_op()
        if before is not self:
            self._unlink()
            self._link(region, before)

    def _link(self, region: Region, before: Block | None) -> None:
        previous = region._last if before is None else before._prev
        self._region, self._prev, self._next, region._blocks = region, previous, before, None
        if neighbor := previous or before:
            neighbor._stamp = None
        elif region._owner is not None:
            note_edit(region._owner)
        if previous is None:
            region._first = self
        else:
            previous._next = self
        if before is None:
            region._last = self
        else:
            before._prev = self

    def _unlink(self) -> None:
        region = self._region
        if region is None:
            return
        if self._prev is None:
            region._first = self._next
        else:
            self._prev._next = self._next
        if self._next is None:
            region._last = self._prev
        else:
            self._next._prev = self._prev
        self._region = self._prev = self._next = self._stamp = region._blocks = None

    def split_before(self, op: Operation) -> Block:
        """Moves `op` and all that follows it to a new block after this one."""
        if op._block is not self:
            raise ValueError("the op is not in this block")
        tail = self.create_after()
        moving: Operation | None = op._raw
        while moving is not None:
            following = moving._next
            edit.move(moving, tail, None)
            moving = following
        return tail

    def split_head(self, op: Operation) -> Block:
        """Moves all that precedes `op`, the arguments and the predecessors to a new block before this one.

        The ops from `op` on are not touched, so splitting a long block at each op in turn takes linear time.
        """
        if op._block is not self:
            raise ValueError("the op is not in this block")
        head, first_to_stay = self.create_before(), op._raw
        head._arguments, self._arguments = self._arguments, []
        for argument in head._arguments:
            argument._owner = head
        for branch in list(self._uses):  # oldest first, which keeps their order
            set_successors(branch, [head if block is self else block for block in branch._successors])
        while (moving := self._first) is not None and moving is not first_to_stay:
            edit.unlink(moving)  # no listener is told, since each op keeps its place among the others
            edit.link(moving, head, None)
        return head

    def inline_before(self, op: Operation, arguments: Sequence[Value] = ()) -> None:
        """Moves the ops of this block before `op`, with `arguments` for its own, and erases it."""
        self._inline(op._attached_block(), op._raw, arguments)

    def merge_into(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Moves the ops of this block to the end of `block`, with `arguments` for its own, and erases it."""
        self._inline(block, None, arguments)

    def _inline(self, block: Block, before: Operation | None, arguments: Sequence[Value]) -> None:
        if block is self or self._uses:
            raise ValueError("cannot inline a block that has predecessors, or into itself")
        if len(arguments) != len(self._arguments):
            raise ValueError(f"the block has {len(self._arguments)} arguments, but {len(arguments)} values were given")
        for argument, value in zip(self._arguments, as_values(arguments), strict=True):
            replace_uses(argument, value)
        while self._first is not None:
            edit.move(self._first, block, before)
        self.erase()

    def replace_all_uses_with(self, other: Block) -> None:
        """Makes each branch to this block go to `other`."""
        for op in list(reversed(self._uses)):
            set_successors(op, [other if block is self else block for block in op._successors])

    def erase(self) -> None:
        """Erases the block and its ops. Raises `RuntimeError`, and changes nothing, if anything else uses them."""
        edit.erase_together([], [self])

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        """It is copied only with the op that holds it."""
        return self

    def __str__(self) -> str:
        return late.block_text(self)


class _ErasedBlock(Block):
    __slots__ = ()
    __getattribute__ = stale_handle("block")


edit.Erased.block = _ErasedBlock


def raw_location(loc: Location | None, context: Context) -> RawLocation:
    """`loc`, or else the current location."""
    if loc is not None:
        check_context(loc, context)
        return loc._raw
    ambient = thread.ambient
    if ambient.location is None:
        raise missing_location()
    if ambient.context is not context:
        raise ValueError("the current Location belongs to another Context")
    return ambient.location


def new_block(region: Region, before: Block | None, types: Iterable[Type], locs: Sequence[Location] | None) -> Block:
    types = list(types)
    if locs is not None and len(locs) != len(types):
        raise ValueError(f"Expected {len(types)} locations, got: {len(locs)}")
    block = Block(region._context)
    for index, type in enumerate(types):
        check_context(type, block._context)
        block._append_argument(expect(type, Type), raw_location(None if locs is None else locs[index], block._context))
    block._link(region, before)
    return block
