"""Ops that treat each row by itself become one op for each row."""

from dialect_arith import ConstantOp
from dialect_vector.element_ops import FromElementsOp, ToElementsOp
from dialect_vector.layout_ops import BitCastOp, DeinterleaveOp, InterleaveOp, ShuffleOp
from dialect_vector.lowering.building import assemble, can_unroll, filled, part_type, parts, poison, positions
from dialect_vector.memory_ops import GatherOp, ScatterOp
from dialect_vector.misc_ops import StepOp
from dialect_vector.reduction_ops import FMAOp
from dialecta.ir import DenseElementsAttr, Type, Value, VectorType
from dialecta.rewrite import PatternGroup, pattern

LOWER_BITCASTS = PatternGroup("lower-bitcasts")
LOWER_INTERLEAVES = PatternGroup("lower-interleaves")
INTERLEAVES_TO_SHUFFLES = PatternGroup("interleaves-to-shuffles")
LOWER_GATHERS = PatternGroup("lower-gathers")
LOWER_SCATTERS = PatternGroup("lower-scatters")
LOWER_STEPS = PatternGroup("lower-steps")
UNROLL_FMAS = PatternGroup("unroll-fmas")
UNROLL_FROM_ELEMENTS = PatternGroup("unroll-from-elements")
UNROLL_TO_ELEMENTS = PatternGroup("unroll-to-elements")


def _fixed_depth(type: Type) -> int:
    """How many leading dimensions can be unrolled."""
    scalable = VectorType(type).scalable_dims[:-1]
    return [*scalable, True].index(True)


@pattern(group=LOWER_BITCASTS)
def unroll_bitcast(op: BitCastOp) -> Value | None:
    type = op.result.type
    if not (depth := _fixed_depth(type)):
        return None
    row = part_type(type, depth)
    return assemble(poison(type), [BitCastOp(row, part).result for part in parts(op.source, depth)], depth)


@pattern(group=LOWER_INTERLEAVES)
def unroll_interleave(op: InterleaveOp) -> Value | None:
    if not (depth := _fixed_depth(op.result.type)):
        return None
    pairs = zip(parts(op.lhs, depth), parts(op.rhs, depth), strict=True)
    return assemble(filled(op.result.type), [InterleaveOp(lhs, rhs).result for lhs, rhs in pairs], depth)


@pattern(group=LOWER_INTERLEAVES)
def unroll_deinterleave(op: DeinterleaveOp) -> list[Value] | None:
    if not (depth := _fixed_depth(op.source.type)):
        return None
    rows, start = [DeinterleaveOp(part) for part in parts(op.source, depth)], filled(op.res1.type)
    return [assemble(start, [row.results[half] for row in rows], depth) for half in (0, 1)]


@pattern(group=INTERLEAVES_TO_SHUFFLES)
def interleave_to_shuffle(op: InterleaveOp) -> ShuffleOp | None:
    """interleave(x, y) → shuffle(x, y, [0, n, 1, n + 1, ...])"""
    type = op.lhs.type
    if type.rank != 1 or type.scalable:
        return None
    return ShuffleOp(op.lhs, op.rhs, [lane + side * type.shape[0] for lane, side in positions([type.shape[0], 2])])


@pattern(group=UNROLL_FMAS)
def unroll_fma(op: FMAOp) -> Value | None:
    if not can_unroll(op.result.type):
        return None
    rows = zip(parts(op.lhs), parts(op.rhs), parts(op.acc), strict=True)
    return assemble(filled(op.result.type), [FMAOp(*operands).result for operands in rows])


@pattern(group=LOWER_GATHERS)
def unroll_gather(op: GatherOp) -> Value | None:
    type = op.result.type
    if not can_unroll(type) or op.masking_op is not None:
        return None
    rows = [
        GatherOp(part_type(type), op.base, op.offsets, indices, mask, others, op.alignment).result
        for indices, mask, others in zip(parts(op.indices), parts(op.mask), parts(op.pass_thru), strict=True)
    ]
    return assemble(poison(type), rows)


@pattern(group=LOWER_SCATTERS)
def unroll_scatter(op: ScatterOp) -> list[Value] | None:
    if op.results or not can_unroll(op.valueToStore.type):
        return None
    for indices, mask, stored in zip(parts(op.indices), parts(op.mask), parts(op.valueToStore), strict=True):
        ScatterOp(None, op.base, op.offsets, indices, mask, stored, op.alignment)
    return []


@pattern(group=UNROLL_FROM_ELEMENTS)
def unroll_from_elements(op: FromElementsOp) -> Value | None:
    type, elements = op.dest.type, list(op.elements)
    if not can_unroll(type):
        return None
    row = part_type(type)
    starts = range(0, len(elements), row.num_elements)
    return assemble(poison(type), [FromElementsOp(row, elements[at : at + row.num_elements]).dest for at in starts])


@pattern(group=UNROLL_TO_ELEMENTS)
def unroll_to_elements(op: ToElementsOp) -> list[Value] | None:
    if not can_unroll(op.source.type):
        return None
    return [element for part in parts(op.source) for element in ToElementsOp(part).elements]


def lane_numbers(type: VectorType) -> Value:
    """The constant 0, 1, 2, ..."""
    lanes = [lane for (lane,) in positions([type.num_elements])]
    return ConstantOp(None, DenseElementsAttr.from_words(type, lanes)).result


@pattern(group=LOWER_STEPS)
def step_to_constant(op: StepOp) -> Value | None:
    return None if op.result.type.scalable else lane_numbers(op.result.type)


UNROLL_ROWS = PatternGroup(
    "unroll-rows",
    LOWER_BITCASTS,
    LOWER_INTERLEAVES,
    LOWER_GATHERS,
    LOWER_STEPS,
    UNROLL_FMAS,
    UNROLL_FROM_ELEMENTS,
    UNROLL_TO_ELEMENTS,
)
