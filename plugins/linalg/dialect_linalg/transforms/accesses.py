"""Takes a structured op apart into its operands, and builds a `linalg.generic` from such parts."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp, iterators_attribute
from dialect_linalg.indexing import element_of, maps_attribute, plain_loops
from dialect_linalg.structured import StructuredOp, YieldOp
from dialect_linalg.values import tensor_types
from dialecta.dialects import ext
from dialecta.ir import AffineMap, BlockArgument, InsertionPoint, Value
from dialecta.rewrite import BeforeOp


class Access(NamedTuple):
    """An operand, the element of it that an iteration touches, and the argument through which a body sees that."""

    value: Value[Any]
    map: AffineMap
    argument: BlockArgument | None = None

    @property
    def is_read(self) -> bool:
        return self.argument is not None and self.argument.has_uses

    def read_as(self, element: Value | None) -> None:
        """Makes the body use `element` in place of the argument."""
        if self.argument is not None and element is not None:
            self.argument.replace_all_uses_with(element)


def accesses_of(op: StructuredOp) -> tuple[list[Access], list[Access]]:
    """The inputs and the outputs."""
    accesses, count = list(map(Access, op.operands, op.maps(), op.body.arguments)), op.init_positions.start
    return accesses[:count], accesses[count:]


class SizeSources(Counter[int]):
    """For each loop, how many dimensions of operands give its size. The last of them has to stay."""

    def __init__(self, accesses: Iterable[Access] = ()) -> None:
        super().__init__([loop for access in accesses for loop in plain_loops(access.map)])

    def release(self, access: Access) -> bool:
        """Stops counting on an operand, if the others give the size of every loop."""
        loops = plain_loops(access.map)
        if any(self[loop] <= loops.count(loop) for loop in loops):
            return False
        self.subtract(loops)
        return True


def is_parallel(op: StructuredOp) -> bool:
    return IteratorType.reduction not in op.iterators()


def _without_body(inputs: Sequence[Access], outputs: Sequence[Access], iterators: Sequence[IteratorType]) -> GenericOp:
    inits, maps = [access.value for access in outputs], [access.map for access in (*inputs, *outputs)]
    context = maps[0].context
    attributes = maps_attribute(maps, context), iterators_attribute(iterators, context)
    return GenericOp(tensor_types(inits), [access.value for access in inputs], inits, *attributes)


def build_generic(
    inputs: Sequence[Access],
    outputs: Sequence[Access],
    body: Callable[..., Any],
    iterators: Sequence[IteratorType] | None = None,
) -> GenericOp:
    """`body` takes an element of each operand, and returns a value or an op. The loops are parallel by default."""
    op = _without_body(inputs, outputs, iterators or [IteratorType.parallel] * outputs[0].map.n_dims)
    block = op.region.blocks.append(*[element_of(type) for type in op.operands.types])
    with InsertionPoint(block):
        made = body(*block.arguments)
        YieldOp([made] if isinstance(made, Value) else ext.as_values(made))
    return op


def with_accesses(
    op: StructuredOp,
    inputs: Sequence[Access],
    outputs: Sequence[Access],
    iterators: Sequence[IteratorType] | None = None,
) -> GenericOp:
    """Builds a generic that takes the body of `op`, which the caller then replaces.

    The arguments that are left out must be unused. Nothing is copied, so the time does not depend on the body's size.
    """
    block = op.body
    with BeforeOp(op):
        generic = _without_body(inputs, outputs, op.iterators() if iterators is None else iterators)
        op.regions[0].move_blocks_to(generic.region)
        position, placed = 0, set()
        for access in (*inputs, *outputs):
            argument = access.argument
            if argument is None or argument.owner is not block or argument.arg_number < position:
                argument = block.insert_argument(position, element_of(access.value.type))
                access.read_as(argument)
            position = argument.arg_number + 1
            placed.add(argument)
    if len(placed) != len(block.arguments):
        block.erase_arguments([argument.arg_number for argument in block.arguments if argument not in placed])
    return generic


def rewrite_indices(op: StructuredOp, index_for: Callable[[int], Value]) -> None:
    """Replaces each `linalg.index` with what `index_for` builds from the number of its loop."""
    for index in op.index_ops():
        with BeforeOp(index):
            index.replace_with(index_for(index.dim.value))
