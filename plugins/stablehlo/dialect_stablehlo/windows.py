"""Windows that slide over a tensor, as in convolution and pooling."""

from collections.abc import Sequence

from dialect_stablehlo.shapes import Dim, Shape, check_length, integers_in, require
from dialecta.ir import DenseI64ArrayAttr, DenseIntElementsAttr, ShapedType


def pairs_in(name: str, table: DenseIntElementsAttr) -> list[tuple[int, int]]:
    shape = ShapedType(table.type).shape
    require(len(shape) == 2 and shape[1] == 2, f"expects the shape of {name} to be {{N, 2}}, but got {shape}.")
    numbers = integers_in(table)
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _positive(name: str, given: DenseI64ArrayAttr | None, rank: int) -> Sequence[int]:
    numbers = given.values if given else [1] * rank
    check_length(name, numbers, rank)
    require(min(numbers, default=1) > 0, f"expects positive {name}, but got {list(numbers)}.")
    return numbers


def window_positions(
    shape: Shape,
    window: Shape,
    strides: DenseI64ArrayAttr | None,
    padding: DenseIntElementsAttr | None,
    base_dilations: DenseI64ArrayAttr | None = None,
    window_dilations: DenseI64ArrayAttr | None = None,
) -> Shape:
    """How many places the window has along each dimension."""

    def count(dim: Dim, extent: Dim, stride: int, edges: tuple[int, int], spread: int, gap: int) -> Dim:
        if extent.size is None:
            return Dim()
        require(extent.size > 0, f"expects window to have positive sizes, but got {extent}.")
        covered = (extent.size - 1) * gap + 1
        return dim.map(lambda size: max((max((size - 1) * spread + 1, 0) + sum(edges) - covered) // stride + 1, 0))

    rank = len(shape)
    check_length("window-dimensions", window, rank)
    edges = (padding is not None and pairs_in("padding-attribute", padding)) or [(0, 0)] * rank
    check_length("padding-entries", edges, rank)
    steps = _positive("window-strides", strides, rank)
    spreads = _positive("base-dilation factors", base_dilations, rank)
    gaps = _positive("window-dilation factors", window_dilations, rank)
    return [count(*each) for each in zip(shape, window, steps, edges, spreads, gaps, strict=True)]
