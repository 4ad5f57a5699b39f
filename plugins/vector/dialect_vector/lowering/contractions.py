"""Contractions become outer products, dot products or arithmetic, and outer products become fused multiply-adds."""

from collections.abc import Sequence

import dialect_arith as arith
from dialect_vector.combining import accumulate, combine, has_arith_op, multiply
from dialect_vector.lowering.building import (
    Parts,
    assemble,
    broadcast,
    can_unroll,
    extract,
    filled,
    masked,
    part_type,
    parts,
    positions,
    reorder,
    replace_maskable,
)
from dialect_vector.product_ops import ContractionOp, OuterProductOp
from dialect_vector.reduction_ops import ReductionOp
from dialect_vector.shapes import UNIT, dims_of, rank_of, vector_type
from dialecta.dialects import ext
from dialecta.ir import FloatType, IntegerType, Type, Value, VectorType, element_type_or_self
from dialecta.rewrite import NoMatchError, PatternGroup, Rewritten, pattern


class VectorContractLowering(ext.Enum, summary="control the lowering of `vector.contract` operations."):
    """What a contraction becomes. One that does not fit the strategy loses a loop at a time until it does."""

    Dot = 0, "dot"
    LLVMIntr = 1, "llvmintr"
    OuterProduct = 2, "outerproduct"
    ParallelArith = 3, "parallelarith"


LOWER_OUTER_PRODUCTS = PatternGroup("lower-outer-products")
_BY_STRATEGY = {strategy: PatternGroup(f"contractions-to-{strategy}") for strategy in VectorContractLowering}
_LOOP_BY_LOOP = PatternGroup("unroll-contractions")


def lower_contractions(strategy: VectorContractLowering = VectorContractLowering.OuterProduct) -> PatternGroup:
    """Leaves the outer products that it builds to `LOWER_OUTER_PRODUCTS`."""
    return PatternGroup("lower-contractions", _BY_STRATEGY[strategy], _LOOP_BY_LOOP)


def require_arithmetic(op: ContractionOp) -> None:
    """The pattern does not match unless `widened` can give the factors the element type of the accumulator."""
    narrow, wide = op.lhs.type.element_type, element_type_or_self(op.acc.type)
    extends = any(
        isinstance(narrow, kind) and isinstance(wide, kind) and narrow.width < wide.width
        for kind in (IntegerType, FloatType)
    )
    converts = isinstance(narrow, IntegerType) and isinstance(wide, FloatType)
    if not has_arith_op(op.kind, wide) or not (narrow is wide or extends or converts):
        raise NoMatchError(f"cannot accumulate products of '{narrow}' in '{wide}'")


def widened(factor: Value, like: Type) -> Value:
    """The factor, with the element type of `like`. Integers are signed."""
    narrow, wide = element_type_or_self(factor.type), element_type_or_self(like)
    if narrow is wide:
        return factor
    from_integer = arith.SIToFPOp if isinstance(wide, FloatType) else arith.ExtSIOp
    type = factor.type.with_element_type(wide) if isinstance(factor.type, VectorType) else wide
    return (arith.ExtFOp if isinstance(narrow, FloatType) else from_integer)(type, factor).result


def matrix_factors(op: ContractionOp) -> list[tuple[Value, list[int], list[int]]]:
    """For a matrix times a matrix or a vector: each factor, its loops, and the one that it gives the result.

    They come in the order of the result's dimensions, a vector last. Any other contraction does not match.
    """
    require_arithmetic(op)
    *loops, kept = op.operand_loops
    reduced = op.reduced_loops
    factors: list[tuple[Value, list[int], list[int]]] = [
        (factor, indexing, [loop for loop in indexing if loop not in reduced])
        for factor, indexing in zip((op.lhs, op.rhs), loops, strict=True)
    ]
    if factors[0][2] != kept[:1]:
        factors.reverse()
    if len(reduced) != 1 or not kept or [free for _, _, free in factors] != [kept[:1], kept[1:]] or len(kept) > 2:
        raise NoMatchError("it is not a product of a matrix with a matrix or a vector")
    return factors


@pattern(group=_BY_STRATEGY[VectorContractLowering.OuterProduct], benefit=2)
def contraction_to_outer_products(op: ContractionOp) -> Rewritten:
    """A × B + C → C + Σ outerproduct(column k of A, row k of B)"""
    factors, reduced, type = matrix_factors(op), op.reduced_loops, op.acc.type
    kept, result = op.operand_loops[2], dims_of(type)
    if op.loop_extents()[reduced[0]].is_scalable or result[0].is_scalable > result[-1].is_scalable:
        return None

    def build(mask: Value | None) -> Value:
        lhs, rhs = (parts(reorder(factor, loops, reduced + free)) for factor, loops, free in factors)
        masks = [None] * len(lhs) if mask is None else parts(reorder(mask, range(len(kept) + 1), reduced + kept))
        total = op.acc
        for column, row, lanes in zip(lhs, rhs, masks, strict=True):
            total = masked(OuterProductOp(type, widened(column, type), widened(row, type), total, op.kind), lanes)
        return total

    return replace_maskable(op, build)


@pattern(group=_BY_STRATEGY[VectorContractLowering.Dot], benefit=2)
def contraction_to_dot_products(op: ContractionOp) -> Value | None:
    """A × B + C → C + [reduction(row i of A * column j of B)]"""
    factors, reduced, type = matrix_factors(op), op.reduced_loops, VectorType(op.acc.type)
    if op.masking_op is not None or type.scalable or reduced != [type.rank]:
        return None
    lhs, rhs = (
        parts(reorder(widened(factor, type), loops, free + reduced), len(free)) for factor, loops, free in factors
    )
    pairs = positions([len(lhs), len(rhs)])
    dots = [ReductionOp(type.element_type, op.kind, multiply([lhs[row], rhs[column]])).dest for row, column in pairs]
    return combine(op.kind, assemble(filled(type), dots, type.rank), op.acc)


@pattern(group=_BY_STRATEGY[VectorContractLowering.ParallelArith], benefit=2)
def contraction_to_arithmetic(op: ContractionOp) -> Value | None:
    """contract(x, y, z) → fma(x, y, z), where every reduced loop has one trip"""
    require_arithmetic(op)
    extents, reduced, (*loops, kept) = op.loop_extents(), op.reduced_loops, op.operand_loops
    if op.masking_op is not None or any(extents[loop] != UNIT for loop in reduced):
        return None

    def like_result(factor: Value, indexing: list[int]) -> Value:
        own = [loop for loop in indexing if loop in reduced]
        spread = [loop for loop in kept if loop not in indexing] + indexing
        repeated = broadcast(widened(factor, op.acc.type), [extents[loop] for loop in spread])
        return extract(reorder(repeated, spread, own + kept), *[0] * len(own))

    return accumulate(op.kind, list(map(like_result, (op.lhs, op.rhs), loops)), op.acc)


def _slices(vector: Value, dim: int) -> list[Value]:
    """What the vector has at each index of one dimension."""
    if not dim:
        return parts(vector)
    inner = [_slices(part, dim - 1) for part in parts(vector)]
    dims = dims_of(vector.type)
    start = filled(vector_type(dims[:dim] + dims[dim + 1 :], element_type_or_self(vector.type)))
    return [assemble(start, pieces) for pieces in zip(*inner, strict=True)]


def _with_slices(type: Type, dim: int, slices: Sequence[Value]) -> Value:
    """The reverse of `_slices`."""
    if not dim:
        return assemble(filled(type), slices)
    inner = zip(*map(parts, slices), strict=True)
    return assemble(filled(type), [_with_slices(part_type(type), dim - 1, pieces) for pieces in inner])


@pattern(group=_LOOP_BY_LOOP)
def unroll_contraction(op: ContractionOp) -> Rewritten:
    """Unrolls one loop: of the batch, of lhs alone, of rhs alone, or else reduced. The last becomes a reduction."""
    require_arithmetic(op)
    loops, reduced, extents = op.operand_loops, op.reduced_loops, op.loop_extents()
    shared = [loop for loop in sorted(extents) if loop in loops[0] and loop in loops[1]]
    alone = [loop for loop in loops[0] + loops[1] if loop not in shared]
    loop = [*[loop for loop in shared if loop not in reduced], *alone, *shared][0]

    def reduce(mask: Value | None) -> Value:
        product = multiply([widened(factor, op.acc.type) for factor in (op.lhs, op.rhs)])
        return masked(ReductionOp(op.acc.type, op.kind, product, op.acc), mask)

    if len(extents) == 1:
        return replace_maskable(op, reduce)
    indexings = loops + [sorted(extents)] * (op.masking_op is not None)
    passed = [other for indexing in indexings if loop in indexing for other in indexing[: indexing.index(loop) + 1]]
    if any(extents[other].is_scalable for other in passed):
        return None

    def slices(operand: Value, indexing: list[int]) -> list[Value]:
        return _slices(operand, indexing.index(loop)) if loop in indexing else [operand] * extents[loop].size

    def unroll(mask: Value | None) -> Value:
        lhs, rhs, starts = map(slices, op.operands, loops)
        masks = [None] * len(lhs) if mask is None else slices(mask, indexings[3])
        inner, totals = [[other for other in indexing if other != loop] for indexing in loops], list[Value]()
        for left, right, start, lanes in zip(lhs, rhs, starts, masks, strict=True):
            acc = totals[-1] if totals and loop not in loops[2] else start
            totals.append(masked(ContractionOp.over([left, right, acc], inner, reduced, op.kind), lanes))
        return _with_slices(op.acc.type, loops[2].index(loop), totals) if loop in loops[2] else totals[-1]

    return replace_maskable(op, unroll)


@pattern(group=LOWER_OUTER_PRODUCTS)
def lower_outer_product(op: OuterProductOp) -> Rewritten:
    """outerproduct(x, y, z) → fma(broadcast(x[i]), y, z[i]) for each i"""
    type, is_scaling = op.result.type, not rank_of(op.rhs.type)
    if not has_arith_op(op.kind, type) or not (is_scaling or can_unroll(type)):
        return None

    def build(mask: Value | None) -> Value:
        if is_scaling:
            return accumulate(op.kind, [op.lhs, broadcast(op.rhs, dims_of(type))], op.acc, mask)
        starts, masks = (None if vector is None else Parts(vector, 1) for vector in (op.acc, mask))
        rows = [
            accumulate(
                op.kind,
                [broadcast(scalar, dims_of(op.rhs.type)), op.rhs],
                None if starts is None else starts[index,],
                None if masks is None else masks[index,],
            )
            for index, scalar in enumerate(parts(op.lhs))
        ]
        return assemble(filled(type), rows)

    return replace_maskable(op, build)
