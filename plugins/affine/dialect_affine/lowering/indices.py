"""Lowers index arithmetic."""

import itertools
from collections.abc import Sequence

import dialect_arith as arith
from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp
from dialect_affine.bound_maps import BoundMap
from dialect_affine.expansion import expand_map
from dialect_affine.index_ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp, PaddedBasis
from dialect_affine.lowering.rules import Lowered, lowers
from dialect_arith import CmpIPredicate, IntegerOverflowFlags
from dialect_shaping import index_value
from dialecta.dialects import ext
from dialecta.ir import Operation, Value

_NSW = IntegerOverflowFlags.nsw


def extremum(bound: BoundMap, *, is_max: bool) -> Value:
    best, *others = expand_map(*bound)
    for other in others:
        best = (arith.MaxSIOp if is_max else arith.MinSIOp)(best, other).result
    return best


@lowers(AffineApplyOp)
def lower_apply(op: AffineApplyOp) -> Lowered:
    return expand_map(*op.bound_map)


@lowers(AffineMinOp, AffineMaxOp)
def lower_extremum(op: AffineMinOp | AffineMaxOp) -> Lowered:
    return [extremum(op.bound_map, is_max=isinstance(op, AffineMaxOp))]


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


@lowers(AffineDelinearizeIndexOp)
def lower_delinearize(op: AffineDelinearizeIndexOp) -> Lowered:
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


def _loops_around(op: Operation) -> Sequence[Operation]:
    loops = []
    while (parent := op.parent) is not None:
        if ext.LoopLikeOpInterface.of(op := parent) is not None:
            loops.append(op)
    return loops


@lowers(AffineLinearizeIndexOp)
def lower_linearize(op: AffineLinearizeIndexOp) -> Lowered:
    indices, loops = list(op.multi_index), _loops_around(op)
    if not indices:
        return [index_value(0)]
    pairs = zip(indices, _strides(op.padded_basis, are_positive=bool(op.disjoint)), strict=False)
    terms = [arith.MulIOp(index, stride, overflowFlags=_NSW).result for index, stride in pairs] + indices[-1:]

    def depth(position: int) -> int:
        block = indices[position].parent_block
        return sum([loop.is_ancestor_of(None if block is None else block.owner) for loop in loops])

    # The terms that vary in the fewest loops are added first, so that their sum can be hoisted.
    total, *others = [terms[position] for position in sorted(range(len(terms)), key=depth)]
    for term in others:
        total = arith.AddIOp(total, term, overflowFlags=_NSW).result
    return [total]
