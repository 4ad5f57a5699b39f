"""Regions: the list of blocks that an op holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from dialecta._ir import edit
from dialecta._ir.block import Block, new_block
from dialecta._ir.casters import casting_accessors
from dialecta._ir.live_list import LiveList
from dialecta._ir.values import stale_handle

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.locations import Location
    from dialecta._ir.operation import Operation
    from dialecta._ir.types import Type
    from dialecta._ir.values import Value


@casting_accessors(ops=["owner"])
class Region:
    """The blocks that an op holds. Iterating gives them as they were when it began."""

    __slots__ = ("_blocks", "_context", "_first", "_last", "_owner")

    def __init__(self, context: Context) -> None:
        """An empty region that no op holds yet."""
        self._context = context
        self._owner: Operation | None = None
        self._first: Block | None = None
        self._last: Block | None = None
        self._blocks: list[Block] | None = None

    @property
    def context(self) -> Context:
        return self._context

    @property
    def owner(self) -> Operation:
        """The op that holds this region. Raises `ValueError` if there is none."""
        return self._owner_op()

    def _owner_op(self) -> Operation:
        if self._owner is None:
            raise ValueError("the region belongs to no op")
        return self._owner

    @property
    def region_number(self) -> int:
        """Its position among the regions of its op."""
        return self._owner_op()._regions.index(self)

    @property
    def parent_region(self) -> Region | None:
        """The region that holds its op, if any."""
        owner = self._owner
        return None if owner is None or owner._block is None else owner._block._region

    @property
    def blocks(self) -> BlockList:
        return BlockList(self)

    def _listing(self) -> list[Block]:
        """The blocks. An edit makes a new list, and leaves this one as it is."""
        if self._blocks is None:
            self._blocks, block = [], self._first
            while block is not None:
                self._blocks.append(block)
                block = block._next
        return self._blocks

    def __iter__(self) -> Iterator[Block]:
        return iter(self._listing())

    @property
    def is_empty(self) -> bool:
        """Whether it has no blocks."""
        return self._first is None

    @property
    def has_one_block(self) -> bool:
        return self._first is not None and self._first is self._last

    @property
    def entry(self) -> Block:
        """The first block. Raises `IndexError` if there is none."""
        if self._first is None:
            raise IndexError("the region has no blocks")
        return self._first

    def is_ancestor_of(self, other: Region | None) -> bool:
        """Whether `other` is this region, or lies inside it."""
        while other is not None and other is not self:
            other = other.parent_region
        return other is self

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined in this region, at any depth."""
        return self.is_ancestor_of(value.parent_region)

    def move_blocks_to(self, region: Region, before: Block | None = None) -> None:
        """Moves all blocks into `region`: before one of its blocks, or to its end."""
        for block in self._listing():
            block._move(region, before)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        """It is copied only with the op that holds it."""
        return self

    def clear(self) -> None:
        """Erases all blocks. Raises `RuntimeError`, and changes nothing, if anything outside uses what they define."""
        edit.erase_together([], self._listing())


def new_regions(context: Context, count: int) -> tuple[Region, ...]:
    return tuple([Region(context) for _ in range(count)])


class _WatchedRegion(Region):
    """Becomes a plain region again at the first look. Until then, the slot for its list of blocks holds a note."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        end_watch(self)
        return getattr(self, name)


def watch(region: Region, note: Any = None) -> None:
    """Lets the parser find out whether an op's syntax depends on what is in a region."""
    region._blocks, region.__class__ = note, _WatchedRegion


def end_watch(region: Region) -> tuple[bool, Any]:
    """Whether nothing has looked at the region since `watch`, and the note."""
    if type(region) is not _WatchedRegion:
        return False, None
    region.__class__ = Region  # type: ignore[assignment]
    note, region._blocks = region._blocks, None
    return True, note


class _ErasedRegion(Region):
    __slots__ = ()
    __getattribute__ = stale_handle("region")


edit.Erased.region = _ErasedRegion


class BlockList(LiveList[Block]):
    """The blocks of a region, as a sequence that follows its changes."""

    __slots__ = ("_region",)

    def __init__(self, region: Region) -> None:
        self._region = region

    def _items(self) -> Sequence[Block]:
        return self._region._listing()

    def append(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        """Adds a new block with these arguments at the end, and returns it."""
        return new_block(self._region, None, arg_types, arg_locs)
