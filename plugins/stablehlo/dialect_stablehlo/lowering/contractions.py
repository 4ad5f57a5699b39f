"""Products and convolutions, as generics that read their operands in the layouts that they have."""

from collections.abc import Sequence

import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.elementwise import converted
from dialect_stablehlo.lowering.movement import padded, reversed_along
from dialect_stablehlo.lowering.rules import Rewriter, lowering, signless
from dialect_stablehlo.lowering.scalars import as_index, compute, convert
from dialect_stablehlo.lowering.tensors import (
    Size,
    Subscripts,
    filled,
    generic,
    larger,
    merged,
    number,
    rank,
    read,
    replaced,
    sizes,
    split,
)
from dialect_stablehlo.shapes import element_of
from dialect_stablehlo.windows import pairs_in
from dialecta.ir import (
    AffineExpr,
    DenseI64ArrayAttr,
    DenseIntElementsAttr,
    F32Type,
    FloatType,
    Operation,
    Value,
)
from dialecta.rewrite import PatternGroup

CONTRACTIONS = PatternGroup("stablehlo-contractions-to-linalg")


def _contract(op: Operation, inputs: Sequence[tuple[Value, Subscripts]], shape: Sequence[Size], summed: int) -> Value:
    """Sums the inputs' products over the last loops. Sums of narrow floats are rounded once, from single precision."""
    result = element_of(op.results[0])
    total = F32Type.get() if isinstance(result, FloatType) and result.width < 32 else result
    sources = [element_of(operand) for operand in op.operands[: len(inputs)]]
    for source in sources:
        if isinstance(source, FloatType) and isinstance(total, FloatType) and source.width > total.width:
            total = source

    def accumulate(*elements: Term) -> Term:
        first, *others = [convert(x, source, total) for x, source in zip(elements, sources, strict=False)]
        return compute(hlo.AddOp, elements[-1], compute(hlo.MulOp, first, *others) if others else first)

    start = filled(number(signless(total), 0), shape)
    return converted(generic(inputs, [start], accumulate, range(len(shape), len(shape) + summed))[0], total, result)


def _einsum(
    op: Operation, operands: Sequence[Value], labels: Sequence[Sequence[object]], kept: Sequence[object]
) -> Value:
    extents: dict[object, Size] = {}
    for operand, own in zip(operands, labels, strict=True):
        for label, size in zip(own, sizes(operand), strict=True):
            if not isinstance(extents.get(label), int):
                extents[label] = size
    loops = list(dict.fromkeys([*kept, *extents]))
    inputs = [(operand, list(map(loops.index, own))) for operand, own in zip(operands, labels, strict=True)]
    return _contract(op, inputs, [extents[label] for label in kept], len(loops) - len(kept))


@lowering(CONTRACTIONS)
def dot_general(op: hlo.DotGeneralOp, new: hlo.DotGeneralOp, rewriter: Rewriter) -> Value:
    numbers = hlo.DotDimensionNumbers(op.dot_dimension_numbers)
    batch, summed = numbers.lhs_batching_dimensions, numbers.lhs_contracting_dimensions
    paired = [*numbers.rhs_batching_dimensions, *numbers.rhs_contracting_dimensions]
    partners, count = dict(zip(paired, [*batch, *summed], strict=True)), rank(new.lhs)
    lhs, rhs = range(count), [partners.get(axis, count + axis) for axis in range(rank(new.rhs))]
    free = [label for label in (*lhs, *rhs) if label not in partners.values()]
    return _einsum(op, new.operands, [lhs, rhs], [*batch, *free])


@lowering(CONTRACTIONS)
def dot(op: hlo.DotOp, new: hlo.DotOp, rewriter: Rewriter) -> Value:
    lhs, rhs = "mk"[-rank(new.lhs) :], "kn"[: rank(new.rhs)]
    return _einsum(op, new.operands, [lhs, rhs], (lhs + rhs).replace("k", ""))


@lowering(CONTRACTIONS)
def einsum(op: hlo.EinsumOp | hlo.UnaryEinsumOp, new: Operation, rewriter: Rewriter) -> Value:
    given, arrow, kept = op.einsum_config.value.replace(" ", "").partition("->")
    labels, shapes = given.split(","), [value.type.shape for value in (*op.operands, op.result)]  # type: ignore[attr-defined]
    letters = "".join(labels)
    is_plain = arrow and all(map(str.isalpha, letters)) and set(kept) <= set(letters) and len(set(kept)) == len(kept)
    if not is_plain or list(map(len, [*labels, kept])) != list(map(len, shapes)):
        raise op.error("expects a configuration such as 'ab,bc->ac', with a letter for each dimension")
    return _einsum(op, new.operands, labels, kept)


def or_ones(given: DenseI64ArrayAttr | None, count: int) -> Sequence[int]:
    return given.values if given else [1] * count


def edges_in(padding: DenseIntElementsAttr | None, count: int) -> list[tuple[int, int]]:
    return (padding is not None and pairs_in("padding", padding)) or [(0, 0)] * count


def window_count(size: Size, extent: Size, stride: int, dilation: int) -> Size:
    """How many places a window has along a dimension that is already padded."""
    return larger(size - ((extent - 1) * dilation + 1) + stride, 0) // stride


def _padded_input(op: hlo.ConvolutionOp | hlo.DynamicConvOp, new: Operation, axes: Sequence[int]) -> Value:
    source, edges = new.operands[0], list[Sequence[Size]]()
    table = op.padding if isinstance(op, hlo.ConvolutionOp) else new.operands[2].constant
    if isinstance(op, hlo.ConvolutionOp) or isinstance(table, DenseIntElementsAttr):
        edges += edges_in(table, len(axes))  # type: ignore[arg-type]
    else:
        for row in range(len(axes)):
            edges.append([as_index(read(new.operands[2], [row, end]), element_of(op.padding)) for end in (0, 1)])
    lows, highs, gaps = (list[Size]([0] * rank(source)) for _ in range(3))
    for axis, edge, dilation in zip(axes, edges, or_ones(op.lhs_dilation, len(axes)), strict=True):
        lows[axis], highs[axis], gaps[axis] = edge[0], edge[1], dilation - 1
    return padded(source, number(element_of(source), 0), lows, highs, gaps)


@lowering(CONTRACTIONS)
def convolution(op: hlo.ConvolutionOp | hlo.DynamicConvOp, new: Operation, rewriter: Rewriter) -> Value:
    """The loops are those of the result, and then the kernel's. Groups split a dimension of each operand in two."""
    (batch, feature, *spatial), (taken, made, *taps), (out_batch, out_feature, *places) = hlo.ConvDimensionNumbers(
        op.dimension_numbers
    ).layouts
    source = _padded_input(op, new, spatial)
    kernel = reversed_along(
        new.operands[1], [tap for tap, flag in zip(taps, op.window_reversal or (), strict=False) if flag]
    )
    groups, count = op.feature_group_count.value * op.batch_group_count.value, rank(source)
    source_shape, kernel_shape = sizes(source), sizes(kernel)
    # With groups, the loop `out_feature` counts those, and the next one the features of each.
    outer = [axis + (groups > 1 and axis > out_feature) for axis in range(count)]
    inner = {axis: count + (groups > 1) + at for at, axis in enumerate(sorted([taken, *taps]))}
    shape: list[Size] = [0] * count
    shape[out_batch], shape[out_feature] = source_shape[batch], kernel_shape[made]
    reads: list[int | AffineExpr] = [0] * count
    reads[batch], reads[feature] = outer[out_batch], inner[taken]
    steps = or_ones(op.window_strides, len(taps)), or_ones(op.rhs_dilation, len(taps))
    for axis, tap, place, stride, dilation in zip(spatial, taps, places, *steps, strict=True):
        shape[place] = window_count(source_shape[axis], kernel_shape[tap], stride, dilation)
        reads[axis] = AffineExpr.get_dim(outer[place]) * stride + AffineExpr.get_dim(inner[tap]) * dilation
    weights = [inner.get(axis, out_feature) for axis in range(count)]
    if groups == 1:
        return _contract(op, [(source, reads), (kernel, weights)], shape, count - 1)
    grouped = feature if op.batch_group_count.value == 1 else batch
    shape[out_batch] //= op.batch_group_count.value
    inputs = [
        (split(source, grouped, groups), replaced(reads, grouped, out_feature, reads[grouped])),
        (split(kernel, made, groups), replaced(weights, made, out_feature, out_feature + 1)),
    ]
    shape = replaced(shape, out_feature, groups, shape[out_feature] // groups)
    return merged(_contract(op, inputs, shape, count - 1), out_feature)
