"""CHLO's broadcasting ops, `top_k`, `ragged_dot` and `scan`, as StableHLO's."""

from collections.abc import Callable, Sequence
from typing import Any

import dialect_chlo as chlo
import dialect_complex as complex
import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.formulas import (
    Extent,
    TensorBuilder,
    broadcast,
    constant,
    extent_value,
    extents,
    iota,
    shape_value,
)
from dialect_stablehlo.lowering.rules import is_unsigned
from dialect_stablehlo.lowering.tensors import replaced
from dialect_stablehlo.shapes import element_of
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FloatType,
    InsertionPoint,
    Operation,
    RankedTensorType,
    Region,
    Type,
    Value,
)
from dialecta.rewrite import Pattern, PatternGroup, pattern

_PLAIN: dict[type[Operation], Callable[..., Operation]] = {
    chlo.BroadcastAddOp: hlo.AddOp,
    chlo.BroadcastAndOp: hlo.AndOp,
    chlo.BroadcastAtan2Op: hlo.Atan2Op,
    chlo.BroadcastCompareOp: hlo.CompareOp,
    chlo.BroadcastComplexOp: hlo.ComplexOp,
    chlo.BroadcastDivOp: hlo.DivOp,
    chlo.BroadcastMaxOp: hlo.MaxOp,
    chlo.BroadcastMinOp: hlo.MinOp,
    chlo.BroadcastMulOp: hlo.MulOp,
    chlo.BroadcastNextAfterOp: chlo.NextAfterOp,
    chlo.BroadcastOrOp: hlo.OrOp,
    chlo.BroadcastPolygammaOp: chlo.PolygammaOp,
    chlo.BroadcastPowOp: hlo.PowOp,
    chlo.BroadcastRemOp: hlo.RemOp,
    chlo.BroadcastSelectOp: hlo.SelectOp,
    chlo.BroadcastShiftLeftOp: hlo.ShiftLeftOp,
    chlo.BroadcastShiftRightArithmeticOp: hlo.ShiftRightArithmeticOp,
    chlo.BroadcastShiftRightLogicalOp: hlo.ShiftRightLogicalOp,
    chlo.BroadcastSubOp: hlo.SubtractOp,
    chlo.BroadcastXorOp: hlo.XorOp,
    chlo.BroadcastZetaOp: chlo.ZetaOp,
}


def require_ranks(op: Operation, *, is_static: bool = False) -> None:
    for type in (*op.operands.types, *op.results.types):
        if not isinstance(type, RankedTensorType) or (is_static and not type.has_static_shape):
            raise op.error(f"cannot be lowered with a value of type '{type}'")


def as_results(op: Operation, *values: Value) -> list[Value]:
    """Values whose types may be more or less static than those of the op's results, in the latter."""
    pairs = zip(values, op.results.types, strict=True)
    return [value if value.type is type else hlo.ConvertOp(type, value).result for value, type in pairs]


def _common(first: Extent, second: Extent) -> Extent:
    if isinstance(first, int):
        return second if first == 1 else first
    if isinstance(second, int):
        return first if second == 1 else second
    return hlo.SelectOp(hlo.CompareOp(first, extent_value(1), "EQ"), second, first).result


def _broadcast_first(op: Operation) -> list[Value]:
    require_ranks(op)
    shape: list[Extent] = [1] * RankedTensorType(op.result.type).rank
    given, placements = getattr(op, "broadcast_dimensions", None), list[Sequence[int]]()
    for own in map(extents, op.operands):
        is_placed = given is not None and len(own) < len(shape)
        placements.append(list(given or ()) if is_placed else range(len(shape) - len(own), len(shape)))
        for axis, size in zip(placements[-1], own, strict=True):
            shape[axis] = _common(shape[axis], size)
    operands = [broadcast(value, shape, axes) for value, axes in zip(op.operands, placements, strict=True)]
    if not isinstance(op, chlo.BroadcastCompareOp):
        return as_results(op, _PLAIN[type(op)](*operands).result)
    order = None if op.compare_type is None else chlo.ComparisonTypeAttr(op.compare_type).value
    direction = chlo.ComparisonDirectionAttr(op.comparison_direction).value
    return as_results(op, hlo.CompareOp(operands[0], operands[1], direction, compare_type=order).result)


STRUCTURED = PatternGroup("chlo-structured-to-stablehlo", [Pattern("broadcast", op, _broadcast_first) for op in _PLAIN])


@pattern(group=STRUCTURED)
def plain_constant(op: chlo.ConstantOp) -> Operation:
    return hlo.ConstantOp(op.value)


@pattern(group=STRUCTURED)
def constant_like(op: chlo.ConstantLikeOp) -> list[Value]:
    require_ranks(op)
    value: Attribute = op.value
    if complex.NumberAttr.isinstance(value):
        value = ArrayAttr.get([complex.NumberAttr(value).real, complex.NumberAttr(value).imag])
    scalar = DenseElementsAttr.get_splat(RankedTensorType.get([], element_of(op.result)), value)
    return as_results(op, broadcast(hlo.ConstantOp(scalar).output, extents(op.operand)))


@pattern(group=STRUCTURED)
def high_product(op: chlo.MulhiOp) -> list[Value]:
    """Long multiplication of half words, since there may be no wider type."""
    x, y = (Term(value, TensorBuilder(op.lhs)) for value in op.operands)
    half = x.width // 2
    mask = (1 << half) - 1
    (a, b), (c, d) = ((term >> half, term & mask) for term in (x, y))
    middle = a * d + ((b * d) >> half)
    high = a * c + (middle >> half) + (((middle & mask) + b * c) >> half)
    if not is_unsigned(element_of(op.lhs)):
        high = high - (x < 0).choose(y, 0) - (y < 0).choose(x, 0)
    return as_results(op, high.value)


def _define(region: Region, types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> None:
    block = region.blocks.append(*types)
    with InsertionPoint(block):
        hlo.ReturnOp(body(*block.arguments))


def _scalar_type(value: Value) -> Type:
    return RankedTensorType.get([], element_of(value))


@pattern(group=STRUCTURED)
def top_k(op: chlo.TopKOp) -> list[Value]:
    """The first columns of a stable sort, in which NaN is the greatest."""
    require_ranks(op)
    shape = extents(op.operand)
    inputs = [op.operand, iota(shape, len(shape) - 1, element_of(op.indices))]
    sort = hlo.SortOp([value.type for value in inputs], inputs, dimension=len(shape) - 1, is_stable=True)
    order = "TOTALORDER" if isinstance(element_of(op.operand), FloatType) else None
    parameters = [_scalar_type(value) for value in inputs for _ in range(2)]
    _define(sort.comparator, parameters, lambda x, y, *_: [hlo.CompareOp(x, y, "GT", compare_type=order).result])
    spans: list[Any] = [[0] * len(shape), [*shape[:-1], op.k.value], [1] * len(shape)]
    if all(isinstance(size, int) for size in shape):
        return as_results(op, *[hlo.SliceOp(value, *spans).result for value in sort.results])
    pairs = zip(op.results.types, sort.results, strict=True)
    return [hlo.RealDynamicSliceOp(type, value, *map(shape_value, spans)).result for type, value in pairs]


def _group_ends(sizes: Value) -> Value:
    *outer, count = RankedTensorType(sizes.type).shape
    edges = [[0, 0] for _ in outer] + [[count - 1, 0]]
    sums = hlo.ReduceWindowOp(
        [sizes.type], [sizes], [constant(element_of(sizes), 0)], [*[1] * len(outer), count], padding=edges
    )
    _define(sums.body, [_scalar_type(sizes)] * 2, lambda x, y: [hlo.AddOp(x, y).result])
    return sums.results[0]


@pattern(group=STRUCTURED)
def ragged_dot(op: chlo.RaggedDotOp) -> Operation:
    """The left operand gets a last dimension of groups, and is zero outside each one's rows."""
    require_ranks(op, is_static=True)
    numbers = chlo.RaggedDotDimensionNumbers(op.ragged_dot_dimension_numbers)
    batch, summed, (ragged,) = (
        numbers.lhs_batching_dimensions,
        numbers.lhs_contracting_dimensions,
        numbers.lhs_ragged_dimensions,
    )
    lhs, sizes, count = op.lhs, op.group_sizes, op.lhs.type.rank

    def product(type: Type, lhs: Value, groups: Sequence[int]) -> Operation:
        right = [*numbers.rhs_contracting_dimensions, *numbers.rhs_group_dimensions]
        pairs = hlo.DotDimensionNumbers.get(batch, numbers.rhs_batching_dimensions, [*summed, *groups], right)
        return hlo.DotGeneralOp(type, lhs, op.rhs, pairs)

    if ragged in batch:
        return product(op.result.type, lhs, [])
    shape, free = [*lhs.type.shape, sizes.type.shape[-1]], [at for at in range(count) if at not in (*batch, *summed)]
    axes = [*[*batch, *(summed if ragged in summed else free)][: sizes.type.rank - 1], count]
    whole = broadcast(lhs, shape, range(count))
    row, ends, lengths, elements = (
        Term(value, TensorBuilder(whole))
        for value in (
            iota(shape, ragged, element_of(sizes)),
            broadcast(_group_ends(sizes), shape, axes),
            broadcast(sizes, shape, axes),
            whole,
        )
    )
    masked = ((row >= ends - lengths) & (row < ends)).choose(elements, 0).value
    if ragged not in summed:
        return product(op.result.type, masked, [count])
    (groups, *rest), at = op.result.type.shape, len(batch) + len(free)
    made = product(RankedTensorType.get([*rest[:at], groups, *rest[at:]], element_of(op.result)), masked, [])
    return hlo.TransposeOp(made, [at, *range(at), *range(at + 1, len(rest) + 1)])


@pattern(group=STRUCTURED)
def scan(op: chlo.ScanOp) -> list[Value]:
    """A loop that carries a counter, the outputs and the carries."""
    require_ranks(op, is_static=True)
    axis, count, body = op.dimension.value, len(op.outputs), op.body.entry
    length = RankedTensorType([*op.inputs, *op.outputs][0].type).shape[axis]
    zero, outputs = extent_value(0), [broadcast(constant(element_of(value), 0), extents(value)) for value in op.outputs]
    if length == 0:
        return [*outputs, *op.inits]
    types = [zero.type, *op.results.types]
    loop = hlo.WhileOp(types, [zero, *outputs, *op.inits])

    def step(counter: Value, *carried: Value) -> list[Value]:
        at = hlo.SubtractOp(extent_value(length - 1), counter).result if op.is_reverse.value else counter

        def place(whole: Value) -> tuple[list[Value], list[int]]:
            shape = RankedTensorType(whole.type).shape
            return replaced([zero] * len(shape), axis, at), replaced(shape, axis, 1)

        pairs = zip(op.inputs, body.arguments.types, strict=False)
        slices = [hlo.ReshapeOp(type, hlo.DynamicSliceOp(whole, *place(whole))).result for whole, type in pairs]
        following, end = hlo.AddOp(counter, extent_value(1)), body.terminator
        body.inline_before(following, [*slices, *carried[count:]])
        results = list(end.operands)
        end.erase()
        for number, whole in enumerate(carried[:count]):
            starts, shape = place(whole)
            part = hlo.ReshapeOp(RankedTensorType.get(shape, element_of(whole)), results[number])
            results[number] = hlo.DynamicUpdateSliceOp(whole, part, starts).result
        return [following.result, *results]

    _define(loop.cond, types, lambda counter, *_: [hlo.CompareOp(counter, extent_value(length), "LT").result])
    _define(loop.body, types, step)
    return list[Value](loop.results)[1:]
