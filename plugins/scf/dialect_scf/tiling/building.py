"""What the drivers share: their checks, and building IR that can be taken back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from dialect_scf.conditionals import IfOp
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_shaping.tiling import TilingInterface
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import IndexType, Location, Operation, ShapedType, Value
from dialecta.rewrite import BeforeOp, DominanceInfo, is_trivially_dead


def tiling_for(op: Operation) -> TilingInterface:
    """The op's implementation of the interface, which it must have."""
    if (tiling := TilingInterface.of(op)) is None or not op.attached:
        raise ValueError("only ops implementing TilingInterface are supported")
    return tiling


def has_empty_dimension(op: Operation) -> bool:
    """No slice fits such a dimension."""
    types = [*op.operands.types, *op.results.types]
    return any(isinstance(type, ShapedType) and type.has_rank and 0 in type.shape for type in types)


def check_cuts(tiling: TilingInterface, loops: Iterable[int], sizes: Sequence[Index] = ()) -> None:
    """Raises `ValueError` unless the op's `loops` can be cut into pieces of these sizes."""
    op, cut = tiling.this_op, set(loops)
    if cut and (obstacle := tiling.obstacle(cut)):
        raise ValueError(obstacle)
    if cut and has_empty_dimension(op):
        raise ValueError("the tiled op would be invalid: no slice fits an empty dimension")
    if any((constant_index(size) or 0) < 0 for size in sizes):
        raise ValueError("tile sizes must not be negative")
    if not all(DominanceInfo().properly_dominates(size, op) for size in sizes if isinstance(size, Value)):
        raise ValueError("tile sizes must be defined before the op")


def erase_unused_indices(ops: Sequence[Operation]) -> None:
    """Among these ops, which are in order, and in the loops and conditionals among them."""
    for op in reversed(ops):
        if isinstance(op, ForOp | ForallOp | IfOp):
            erase_unused_indices([inner for region in op.regions for block in region for inner in block])
        elif not op.has_uses and len(op.results) == 1 and isinstance(op.results[0].type, IndexType):
            if is_trivially_dead(op):
                op.erase()


def _ops_between(start: Operation | None, end: Operation) -> list[Operation]:
    found, op = [], end.previous_op
    while op is not None and op is not start:
        found.append(op)
        op = op.previous_op
    return found[::-1]


@contextmanager
def building_before(
    op: Operation, location: Location | None = None, *, sweeps: bool = True
) -> Iterator[list[Operation]]:
    """Builds before `op`. Afterwards, the list holds the new ops of that block. A `ValueError` erases them all.

    If it `sweeps`, the new indices that nothing uses in the end are erased.
    """
    start, built = op.previous_op, list[Operation]()
    try:
        with BeforeOp(op), location or nullcontext():
            yield built
    except ValueError:
        for each in reversed(_ops_between(start, op)):
            each.erase()
        raise
    if sweeps:
        erase_unused_indices(_ops_between(start, op))
    built += _ops_between(start, op)
