"""Transposes become moves of elements, or shuffles."""

from collections.abc import Sequence

from dialect_vector.analysis import preserves_order
from dialect_vector.layout_ops import ShuffleOp, TransposeOp
from dialect_vector.lowering.building import (
    Parts,
    assemble,
    configured,
    parts,
    poison,
    positions,
    reshape,
)
from dialect_vector.shapes import Dim, dims_of, vector_type
from dialecta.dialects import ext
from dialecta.ir import Value
from dialecta.rewrite import PatternGroup, pattern


class VectorTransposeLowering(ext.Enum, summary="control the lowering of `vector.transpose` operations."):
    """What a transpose of two dimensions becomes. Any other moves its elements one by one."""

    EltWise = 0, "eltwise"
    LLVMIntr = 1, "llvmintr"
    Shuffle1D = 2, "shuffle_1d"
    Shuffle16x16 = 3, "shuffle_16x16"


_BY_ELEMENTS = PatternGroup("transposes-to-elements")
_BY_SHUFFLES = PatternGroup("transposes-to-shuffles")


def lower_transposes(
    strategy: VectorTransposeLowering = VectorTransposeLowering.EltWise, *, shuffles_8x8: bool = False
) -> PatternGroup:
    """`shuffles_8x8` gives a square of that size a network of shuffles, whatever the strategy."""
    squares = [8] * shuffles_8x8 + [16] * (strategy is VectorTransposeLowering.Shuffle16x16)
    flattens = strategy in (VectorTransposeLowering.Shuffle1D, VectorTransposeLowering.Shuffle16x16)
    return PatternGroup("lower-transposes", configured(_BY_SHUFFLES, squares=squares, flattens=flattens), _BY_ELEMENTS)


def transpose_square(rows: Sequence[Value]) -> list[Value]:
    """The columns of 4, 8, 16, ... rows of that length, in n log n shuffles.

    The first two rounds stay inside groups of four lanes and the others move whole groups, as machines' shuffles do.
    """
    size, rows = len(rows), list(rows)
    groups = range(0, size, 4)

    def shuffle(first: Value, second: Value, starts: range, picks: Sequence[int]) -> Value:
        return ShuffleOp(first, second, [start + pick for start in starts for pick in picks]).vector

    singles, pairs = [0, size, 1, size + 1], [0, 1, size, size + 1]
    halves = groups, range(2, size, 4)
    for top in groups:
        upper, lower = ([shuffle(rows[row], rows[row + 1], half, singles) for half in halves] for row in (top, top + 2))
        rows[top : top + 4] = [shuffle(upper[side], lower[side], half, pairs) for side in (0, 1) for half in halves]
    distance = 4
    while distance < size:
        for row in [row for row in range(size) if not row & distance]:
            rows[row], rows[row + distance] = (
                shuffle(rows[row], rows[row + distance], range(start, 2 * size, 8), range(4)) for start in (0, 4)
            )
        distance *= 2
    return rows


def swapped_sizes(op: TransposeOp) -> tuple[int, int] | None:
    """The rows and columns of the operand, if it is a matrix but for unit dimensions and the op swaps those two."""
    shape = op.vector.type.shape
    moved = [dim for dim in op.permutation if shape[dim] > 1]
    if op.vector.type.scalable or len(moved) != 2 or moved[0] < moved[1]:
        return None
    return shape[moved[1]], shape[moved[0]]


@pattern(group=_BY_SHUFFLES, benefit=2)
def transpose_by_shuffles(op: TransposeOp, *, squares: Sequence[int], flattens: bool) -> Value | None:
    if (sizes := swapped_sizes(op)) is None:
        return None
    height, width = sizes
    if height == width and width in squares:
        square = [Dim(height), Dim(width)]
        columns = transpose_square(parts(reshape(op.vector, square)))
        result = assemble(poison(vector_type(square, op.result.type.element_type)), columns)
    elif flattens:
        flat = reshape(op.vector, [Dim(height * width)])
        result = ShuffleOp(flat, flat, [row * width + column for column, row in positions([width, height])]).vector
    else:
        return None
    return reshape(result, dims_of(op.result.type))


@pattern(group=_BY_ELEMENTS)
def transpose_by_elements(op: TransposeOp) -> Value | None:
    """Trailing dimensions that stay in place move as whole vectors."""
    if op.vector.type.rank == 2 and preserves_order(op):
        return reshape(op.vector, dims_of(op.result.type))
    if op.vector.type.scalable:
        return None
    order = list(op.permutation)
    while order and order[-1] == len(order) - 1:
        order.pop()
    if not order:
        return op.vector
    source, depth, inverse = Parts(op.vector, len(order)), len(order), list(map(order.index, range(len(order))))
    moved = [source[tuple([position[dim] for dim in inverse])] for position in positions(op.result.type.shape[:depth])]
    return assemble(poison(op.result.type), moved, depth)
