"""Contractions, reductions and rearrangements of any rank become arithmetic on rows, as suits their shapes."""

from collections.abc import Mapping, Sequence

import dialect_arith as arith
from dialect_shaping import index_value
from dialect_vector.combining import accumulate, has_arith_op, multiply, neutral_element
from dialect_vector.dialect import CombiningKindAttr
from dialect_vector.element_ops import ExtractOp, FromElementsOp, InsertOp
from dialect_vector.layout_ops import BroadcastOp, TransposeOp
from dialect_vector.lowering.building import assemble, can_unroll, filled, parts, poison, positions, replace_maskable
from dialect_vector.lowering.contractions import require_arithmetic, widened
from dialect_vector.lowering.lanes import Lanes
from dialect_vector.lowering.masks import lanes_below
from dialect_vector.mask_ops import CreateMaskOp
from dialect_vector.product_ops import ContractionOp
from dialect_vector.reduction_ops import MultiDimReductionOp, ReductionOp
from dialect_vector.shapes import Dim, dims_of
from dialecta.ir import Attribute, FloatType, Value, VectorType, element_type_or_self
from dialecta.rewrite import NoMatchError, PatternGroup, Rewritten, folded, pattern

REDUCE_BY_ROWS = PatternGroup("reduce-by-rows")
REARRANGE_BY_ROWS = PatternGroup("rearrange-by-rows")


def _assignments(loops: Sequence[int], extents: Mapping[int, Dim]) -> list[dict[int, int]]:
    return [dict(zip(loops, indices, strict=True)) for indices in positions([extents[loop].size for loop in loops])]


def _neutral_where_off(kind: Attribute, vector: Value, mask: Value | None) -> Value:
    if mask is None:
        return vector
    neutral = neutral_element(CombiningKindAttr(kind).value, element_type_or_self(vector.type))
    return arith.SelectOp(mask, vector, filled(vector.type, neutral)).result


def _lane_loop(factors: Sequence[Sequence[int]], kept: Sequence[int], extents: Mapping[int, Dim]) -> int:
    """The loop along which rows run: the result's last, unless the factors' rows are much longer and are reduced."""
    last = max([loops[-1] for loops in factors], key=lambda loop: extents[loop].size)
    is_dot = all(loops[-1] == last for loops in factors) and last not in kept
    if not kept or (is_dot and (extents[last].is_scalable or extents[last].size > 2 * extents[kept[-1]].size)):
        lane = last
    else:
        lane = kept[-1]
    if any(dim.is_scalable and loop != lane for loop, dim in extents.items()):
        raise NoMatchError("a scalable dimension cannot be unrolled")
    if extents[lane].is_scalable and any(lane in loops[:-1] for loops in factors):
        raise NoMatchError("a scalable dimension cannot be transposed")
    return lane


def _reduce(
    op: ContractionOp | MultiDimReductionOp,
    loops: Sequence[Sequence[int]],
    kept: Sequence[int],
    extents: Mapping[int, Dim],
) -> Rewritten:
    """Combines the products of the op's first operands, which have `loops`, along the loops that are not kept."""
    lane, type = _lane_loop(loops, kept, extents), op.acc.type
    outer = [loop for loop in kept if loop != lane]
    reduced = [loop for loop in sorted(extents) if loop not in kept and loop != lane]
    positions([extents[loop].size for loop in outer + reduced])  # refuses too many

    def build(mask: Value | None) -> Value:
        factors = [Lanes(widened(factor, type), labels) for factor, labels in zip(op.operands, loops, strict=False)]
        start, masks = Lanes(op.acc, kept), None if mask is None else Lanes(mask, sorted(extents))
        places = _assignments(outer, extents)
        totals = [start.row(place, lane, extents[lane]) if lane in kept else None for place in places]
        # The reduced loops are outermost, so that adjacent instructions do not wait for one another.
        for step in _assignments(reduced, extents):
            for number, place in enumerate(places):
                rows = [factor.row(step | place, lane, extents[lane]) for factor in factors]
                selected = None if masks is None else masks.row(step | place, lane, extents[lane])
                if totals[number] is None:
                    totals[number] = _neutral_where_off(op.kind, multiply(rows), selected)
                else:
                    totals[number] = accumulate(op.kind, rows, totals[number], selected)
        results = [total for total in totals if total is not None]
        if lane in kept:
            return assemble(poison(type), results, len(outer))
        element = element_type_or_self(type)
        scalars = [
            ReductionOp(element, op.kind, row, start.element(place)).dest
            for row, place in zip(results, places, strict=True)
        ]
        return FromElementsOp(type, scalars).dest if kept else scalars[0]

    return replace_maskable(op, build)


@pattern(group=REDUCE_BY_ROWS)
def contract_by_rows(op: ContractionOp) -> Rewritten:
    """Each row of the result gathers fused multiply-adds of rows and of broadcast elements."""
    require_arithmetic(op)
    *loops, kept = op.operand_loops
    return _reduce(op, loops, kept, op.loop_extents())


@pattern(group=REDUCE_BY_ROWS)
def reduce_by_rows(op: MultiDimReductionOp) -> Rewritten:
    extents = dict(enumerate(dims_of(op.source.type)))
    kept = [dim for dim in extents if dim not in op.reduction_dims.values]
    return _reduce(op, [list(extents)], kept, extents) if has_arith_op(op.kind, op.source.type) else None


@pattern(group=REDUCE_BY_ROWS)
def reduce_in_any_order(op: ReductionOp) -> Rewritten:
    """Lanes that are masked off become neutral, and floats may be reassociated, so that a tree of shuffles will do."""
    flags = arith.FastMathFlagsAttr(op.fastmath).value
    wanted = flags | arith.FastMathFlags.reassoc if isinstance(op.dest.type, FloatType) else flags
    if (wanted == flags and op.masking_op is None) or not has_arith_op(op.kind, op.dest.type):
        return None
    if op.masking_op is not None:  # the neutral element may be either
        wanted &= ~(arith.FastMathFlags.nnan | arith.FastMathFlags.ninf)
    return replace_maskable(
        op,
        lambda mask: (
            ReductionOp(op.dest.type, op.kind, _neutral_where_off(op.kind, op.vector, mask), op.acc, wanted).dest
        ),
    )


@pattern(group=REARRANGE_BY_ROWS, benefit=2)
def rearrange_by_rows(op: TransposeOp | BroadcastOp) -> Value | None:
    type = VectorType(op.results[0].type)
    depth, extents = type.rank - 1, dict(enumerate(dims_of(type)))
    if not can_unroll(type, depth):
        return None
    lanes = Lanes(op.results[0], extents)
    if type.scalable and depth in lanes.labels[:-1]:
        return None
    rows = [lanes.row(place, depth, extents[depth]) for place in _assignments(range(depth), extents)]
    return assemble(poison(type), rows, depth)


@pattern(group=REARRANGE_BY_ROWS)
def clamp_and_compare(op: CreateMaskOp) -> Value | None:
    """Machines compare twice as many integers of 32 bits as of 64."""
    type = op.result.type
    return None if type.rank > 1 or type.scalable else lanes_below(op.operands[0], type, 32)


@pattern(group=REARRANGE_BY_ROWS)
def select_among_rows(op: ExtractOp | InsertOp) -> Value | None:
    """A leading index that is known only at run time → a selection for each that it may be"""
    whole, position = op.source if isinstance(op, ExtractOp) else op.dest, op.position
    if not can_unroll(whole.type) or all(isinstance(index, int) for index in position[: whole.type.rank - 1]):
        return None
    first, *rest = position
    rows = parts(whole)

    def chosen(number: int, then: Value, otherwise: Value) -> Value:
        is_it = folded(arith.CmpIOp(arith.CmpIPredicate.eq, index_value(first), index_value(number)))[0]
        return folded(arith.SelectOp(is_it, then, otherwise))[0]

    row = rows[0]
    for number in range(1, len(rows)):
        row = chosen(number, rows[number], row)
    if isinstance(op, ExtractOp):
        return ExtractOp.at(row, rest).result
    row = InsertOp.at(op.valueToStore, row, rest).result
    return assemble(poison(whole.type), [chosen(number, row, old) for number, old in enumerate(rows)])
