"""The ops and blocks that concern tensors, in one line."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dialecta.dialects import ext
from dialecta.ir import Block, Operation, Region, TensorType, Value
from dialecta.rewrite import reachable_blocks


class Place(NamedTuple):
    """The positions that an op or a block takes up, with all inside it, and the block or the op that holds it."""

    start: int
    end: int
    parent: Any


def _is_function(op: Operation) -> bool:
    return isinstance(op, ext.FunctionOpInterface) and op.has_trait(ext.IsolatedFromAbove)


def tensors_among(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, TensorType)]


def has_tensors(op: Operation) -> bool:
    """Whether an operand, a result, an argument of one of its blocks or a part of its signature is a tensor."""
    for values in (op.operands, op.results):
        for value in values:
            if isinstance(value.type, TensorType):
                return True
    if not op.regions:
        return False
    if isinstance(op, ext.FunctionOpInterface):
        if any(isinstance(type, TensorType) for type in (*op.argument_types, *op.result_types)):
            return True
    return any(tensors_among(block.arguments) for region in op.regions for block in region)


def _blocks(region: Region) -> Iterable[Block]:
    return region if region.has_one_block else dict.fromkeys([*reachable_blocks(region), *region])


class ProgramOrder:
    """Numbers what is in `root`, short of other functions and modules, so that a definition comes before its uses.

    It leaves out what has nothing to do with tensors.
    """

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.places: dict[Any, Place] = {}
        """Inner ops come before the op that holds them."""
        self.ops: list[Operation] = []
        """Those that have tensors. An op comes before those inside it."""
        self.functions: list[Operation] = []
        self.modules: list[Operation] = []
        """These two are what was left out, to be bufferized by itself."""
        self._number(root)
        self.ops.sort(key=self.places.__getitem__)

    def _number(self, root: Operation) -> None:
        places, position = self.places, 0
        stack: list[tuple[Any, int, Iterator[Any]]] = [(None, 0, iter((root,)))]
        while True:
            holder, start, items = stack[-1]
            for item in items:
                if isinstance(item, Block):
                    inside: Iterable[Any] = item
                elif not item.regions:
                    if has_tensors(item):
                        position += 1
                        places[item] = Place(position, position, holder)
                        self.ops.append(item)
                    continue
                elif item is not root and (_is_function(item) or item.has_trait(ext.IsSymbolTable)):
                    (self.functions if _is_function(item) else self.modules).append(item)
                    continue
                else:
                    inside = [block for region in item.regions for block in _blocks(region)]
                position += 1
                stack.append((item, position, iter(inside)))
                break
            else:
                stack.pop()
                if holder is None:
                    return
                if self._keep(holder) or position > start:
                    position += position > start
                    places[holder] = Place(start, position, stack[-1][0])
                else:
                    position -= 1

    def _keep(self, item: Block | Operation) -> bool:
        if isinstance(item, Block):
            return not item.region.has_one_block or bool(tensors_among(item.arguments))
        if has_tensors(item):
            self.ops.append(item)
            return True
        return False

    def tensors(self) -> Iterator[tuple[Value, Operation, Block | None, int]]:
        """Each tensor that is defined here, in order: with the op that owns it, its block, and its position."""
        definers = [
            (place.start if isinstance(item, Block) else place.end, item, place.parent)
            for item, place in self.places.items()
        ]
        for position, item, parent in sorted(definers, key=lambda definer: definer[0]):
            if isinstance(item, Block):
                for argument in tensors_among(item.arguments):
                    yield argument, parent, item, position
            else:
                for result in tensors_among(item.results):
                    yield result, item, parent, position
