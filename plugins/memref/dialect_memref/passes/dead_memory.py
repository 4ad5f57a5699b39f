"""Removes accesses and allocations that make no difference."""

from collections.abc import Hashable

from dialect_memref import AllocaOp, AllocOp
from dialect_shaping import ViewLikeOpInterface, fold_indices
from dialect_shaping.accesses import IndexedAccessOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind
from dialecta.ir import Block, BlockArgument, MemRefType, Operation, Value
from dialecta.rewrite import effects_of

_ARGUMENTS = "arguments"  # of the function, which may be one another but no allocation inside it


class _Forwarder:
    """Knows the last write to each allocation, while it goes through a block."""

    def __init__(self) -> None:
        self._homes: dict[Value, Hashable | None] = {}
        self._last: dict[Hashable, tuple[Hashable, Value]] = {}
        self._unread: dict[Hashable, Operation] = {}

    def _home(self, buffer: Value | None) -> Hashable | None:
        """Differs between buffers that cannot overlap. None for one that may overlap any."""
        chain: dict[Value, None] = {}
        while buffer is not None and buffer not in self._homes and buffer not in chain:
            chain[buffer] = None
            if (view := ViewLikeOpInterface.of(buffer.owner)) is not None:
                buffer = view.view_source
            elif isinstance(buffer, BlockArgument):
                is_argument = buffer.owner.is_entry and ext.FunctionOpInterface.of(buffer.owner.owner) is not None
                self._homes[buffer] = _ARGUMENTS if is_argument else None
            else:
                self._homes[buffer] = buffer if isinstance(buffer.owner, AllocOp | AllocaOp) else None
        home = None if buffer is None else self._homes.get(buffer)
        self._homes.update(dict.fromkeys(chain, home))
        return home

    def _forget(self, home: Hashable | None, *, is_written: bool) -> None:
        for known in (self._unread, self._last)[: 1 + is_written]:
            if home is None:
                known.clear()
            else:
                known.pop(home, None)

    def _visit_access(self, access: IndexedAccessOpInterface, home: Hashable) -> None:
        place = access.accessed_buffer, tuple(fold_indices(access.plain_indices or ())), access.footprint
        last_place, value = self._last.get(home, (None, None))
        if (written := access.written_value) is not None:
            if place == last_place and home in self._unread:
                self._unread[home].erase()
            self._last[home], self._unread[home] = (place, written), access.this_op
        elif value is not None and place == last_place:
            access.this_op.replace_with(value)
        else:
            self._forget(home, is_written=False)

    def visit(self, block: Block) -> None:
        self._forget(None, is_written=True)
        for op in list(block):
            access = IndexedAccessOpInterface.of(op)
            if (
                access is not None
                and access.footprint is not None
                and isinstance(access.accessed_buffer.type, MemRefType)
            ):
                if (home := self._home(access.accessed_buffer)) is not None:
                    self._visit_access(access, home)
                    continue
            effects = None if op.regions else effects_of(op)
            for effect in [ext.Effect(EffectKind.WRITE)] if effects is None else effects:
                self._forget(self._home(effect.value), is_written=effect.kind is not EffectKind.READ)


def forward_stores(root: Operation) -> None:
    """Within each block, replaces a read of what was just written, and erases a write that is overwritten unread."""
    forwarder = _Forwarder()
    for block in [block for op in root.walk() for region in op.regions for block in region]:
        forwarder.visit(block)


def _only_writers(buffer: Value) -> list[Operation] | None:
    """The views of a buffer and the ops that write or free it, users last. None if anything else uses it."""
    aliases, ops = {buffer}, dict[Operation, None]()
    pending = [buffer]
    while pending:
        value = pending.pop()
        for user in value.users:
            view = ViewLikeOpInterface.of(user)
            if view is not None and view.view_source is value and len(user.results) == 1:
                aliases.add(user.results[0])
                pending.append(user.results[0])
            elif user.results or user.regions or user.is_terminator:
                return None
            ops[user] = None
    for op in ops:
        effects = [] if op.results else effects_of(op)
        if effects is None or any((effect.kind is EffectKind.READ) == (effect.value in aliases) for effect in effects):
            return None
    return sorted(ops, key=lambda op: not op.results)


def erase_dead_allocations(root: Operation) -> None:
    """Erases each allocation that is never read, with its views and the writes to it."""
    for op in [op for op in root.walk() if isinstance(op, AllocOp | AllocaOp)][::-1]:
        if op is not root and (users := _only_writers(op.memref)) is not None:
            for user in [*reversed(users), op]:
                user.erase()
