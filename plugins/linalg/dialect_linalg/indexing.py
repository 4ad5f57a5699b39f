"""Questions about indexing maps and permutations."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from dialecta.ir import (
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineMapAttr,
    ArrayAttr,
    Context,
    MemRefType,
    RankedTensorType,
    Type,
)

_T = TypeVar("_T")


def shape_of(type: Type) -> list[int]:
    """What is not a ranked tensor or memref counts as a scalar, even a vector."""
    return type.shape if isinstance(type, RankedTensorType | MemRefType) else []


def element_of(type: Type) -> Type:
    return type.element_type if isinstance(type, RankedTensorType | MemRefType) else type


def projection(loop_count: int, loops: Iterable[int], context: Context) -> AffineMap:
    """The map that picks these loops."""
    picked = tuple(loops)
    return context.cached(
        (projection, loop_count, picked),
        lambda: AffineMap.get(loop_count, 0, [AffineExpr.get_dim(loop, context) for loop in picked], context),
    )


def maps_attribute(maps: Iterable[AffineMap], context: Context) -> ArrayAttr:
    listed = tuple(maps)
    return context.cached(
        (maps_attribute, listed), lambda: ArrayAttr.get(list(map(AffineMapAttr.get, listed)), context)
    )


def maps_in(array: ArrayAttr) -> list[AffineMap]:
    return array.context.cached((maps_in, array), lambda: [AffineMapAttr(element).value for element in array]).copy()


def loops_in(expr: AffineExpr) -> set[int]:
    return {node.position for node in expr.walk() if isinstance(node, AffineDimExpr)}


def plain_loops(map: AffineMap) -> list[int]:
    """The loops that index a dimension all by themselves, in the order of those dimensions."""
    return [expr.position for expr in map.results if isinstance(expr, AffineDimExpr)]


def loop_sources(maps: Sequence[AffineMap]) -> dict[int, tuple[int, int]]:
    """For each loop, the first operand and dimension that it alone indexes, which gives the loop its size."""
    sources: dict[int, tuple[int, int]] = {}
    for operand, map in enumerate(maps):
        for dimension, expr in enumerate(map.results):
            if isinstance(expr, AffineDimExpr):
                sources.setdefault(expr.position, (operand, dimension))
    return sources


def evaluate(map: AffineMap, point: Sequence[int]) -> list[int | None]:
    """The map's results at a point; None for one that is undefined, such as a division by zero."""
    constants = [AffineExpr.get_constant(coordinate, map.context) for coordinate in point]
    results = [expr.replace_dims_and_symbols(constants) for expr in map.results]
    return [result.value if isinstance(result, AffineConstantExpr) else None for result in results]


def is_permutation(positions: Sequence[int]) -> bool:
    return sorted(positions) == list(range(len(positions)))


def inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)


def permuted(items: Sequence[_T], permutation: Sequence[int]) -> list[_T]:
    """An empty permutation changes nothing."""
    return [items[position] for position in permutation] if permutation else list(items)
