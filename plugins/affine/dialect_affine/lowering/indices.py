"""Lowers index arithmetic."""

import itertools

import dialect_arith as arith
from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp
from dialect_affine.bound_maps import BoundMap
from dialect_affine.expansion import expand_map
from dialect_affine.index_ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp, PaddedBasis
from dialect_arith import CmpIPredicate, IntegerOverflowFlags
from dialect_shaping import index_value
from dialecta.dialects import ext
from dialecta.ir import Operation, Region, Value
from dialecta.rewrite import PatternGroup, Rewritten, pattern

INDEX_PATTERNS = PatternGroup("lower-affine-indices")

_NSW = IntegerOverflowFlags.nsw


def expanded(op: Operation, bound: BoundMap) -> list[Value]:
    """The results of one of the op's maps, computed with arith ops."""
    try:
        return expand_map(*bound)
    except ValueError as error:
        raise op.error(str(error), prefix=False) from None


def extremum(op: Operation, bound: BoundMap, *, is_max: bool) -> Value:
    best, *others = expanded(op, bound)
    for other in others:
        best = (arith.MaxSIOp if is_max else arith.MinSIOp)(best, other).result
    return best


@pattern(group=INDEX_PATTERNS)
def lower_apply(op: AffineApplyOp) -> Rewritten:
    return expanded(op, op.bound_map)


@pattern(group=INDEX_PATTERNS)
def lower_extremum(op: AffineMinOp | AffineMaxOp) -> Rewritten:
    return [extremum(op, op.bound_map, is_max=isinstance(op, AffineMaxOp))]


def _strides(basis: PaddedBasis, *, are_positive: bool) -> list[Value]:
    """That of each index but the last."""
    flags = _NSW | IntegerOverflowFlags.nuw if are_positive else _NSW
    dynamic: Value | None = None
    static, strides = 1, []
    for size in reversed(basis[1:]):
        if isinstance(size, Value):
            dynamic = size if dynamic is None else arith.MulIOp(dynamic, size, overflowFlags=flags).result
        elif size is not None:
            static = ext.to_signed(static * size, 64)
        if dynamic is None:
            strides.append(index_value(static))
        else:
            strides.append(
                dynamic if static == 1 else arith.MulIOp(dynamic, index_value(static), overflowFlags=flags).result
            )
    return strides[::-1]


@pattern(group=INDEX_PATTERNS)
def lower_delinearize(op: AffineDelinearizeIndexOp) -> Rewritten:
    index, strides = op.linear_index, _strides(op.padded_basis, are_positive=True)
    if not strides:
        return [index] * len(op.results)
    zero = index_value(0)

    def modulo(stride: Value) -> Value:
        remainder = arith.RemSIOp(index, stride)
        is_negative = arith.CmpIOp(CmpIPredicate.slt, remainder, zero)
        return arith.SelectOp(is_negative, arith.AddIOp(remainder, stride, overflowFlags=_NSW), remainder).result

    first = arith.FloorDivSIOp(index, strides[0]).result
    middle = [arith.DivSIOp(modulo(outer), inner).result for outer, inner in itertools.pairwise(strides)]
    return [first, *middle, modulo(strides[-1])]


def _loop_depths(op: Operation) -> dict[Region | None, int]:
    """For each region around the op, how many loops it is in."""
    regions = []
    region: Region | None = op.block.region
    while region is not None:
        regions.append(region)
        region = region.parent_region
    counts = itertools.accumulate(ext.LoopLikeOpInterface.of(each.owner) is not None for each in reversed(regions))
    return dict(zip(reversed(regions), counts, strict=True))


@pattern(group=INDEX_PATTERNS)
def lower_linearize(op: AffineLinearizeIndexOp) -> Rewritten:
    indices, depths = list(op.multi_index), _loop_depths(op)
    if not indices:
        return [index_value(0)]
    pairs = zip(indices, _strides(op.padded_basis, are_positive=bool(op.disjoint)), strict=False)
    terms = [arith.MulIOp(index, stride, overflowFlags=_NSW).result for index, stride in pairs] + indices[-1:]

    # The terms that vary in the fewest loops are added first, so that their sum can be hoisted.
    total, *others = [
        terms[position] for position in sorted(range(len(terms)), key=lambda at: depths[indices[at].parent_region])
    ]
    for term in others:
        total = arith.AddIOp(total, term, overflowFlags=_NSW).result
    return [total]
