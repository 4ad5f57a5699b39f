"""Canonicalizations of `affine.linearize_index` and `affine.delinearize_index`."""

from collections.abc import Iterator
from typing import NamedTuple

from dialect_affine.arithmetic_ops import AffineApplyOp
from dialect_affine.index_ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp, PaddedBasis
from dialect_arith import constant
from dialecta.dialects.ext import Index, Rewritten, constant_index, pattern
from dialecta.ir import AffineExpr, AffineMap, Context, InsertionPoint, OpResult, Value
from dialecta.rewrite import BeforeOp

_delinearize, _linearize = AffineDelinearizeIndexOp.with_basis, AffineLinearizeIndexOp.with_basis


@pattern
def drop_unit_digits(op: AffineDelinearizeIndexOp) -> Rewritten:
    """delinearize x into (a, 1, b) → the digits of x in (a, b), with a 0 between them"""
    basis = op.padded_basis
    kept = [size for size in basis if constant_index(size) != 1]
    if len(kept) == len(basis):
        return None
    zero = constant(op.linear_index.type, 0)
    digits = iter(_delinearize(op.linear_index, kept).results if kept else ())
    return [zero if constant_index(size) == 1 else next(digits) for size in basis]


def _disjoint_source(op: AffineDelinearizeIndexOp) -> AffineLinearizeIndexOp | None:
    source = op.linear_index.owner
    return source if isinstance(source, AffineLinearizeIndexOp) and source.disjoint and source.multi_index else None


def _leading_digits(
    op: AffineDelinearizeIndexOp, source: AffineLinearizeIndexOp, digit_count: int, index_count: int
) -> list[Value]:
    """What is left of `op` without its last digits, and of `source` without the last indices, which they equal."""
    rest = _linearize(source.multi_index[:-index_count], source.padded_basis[:-index_count], True, source.location)
    basis = op.padded_basis[:-digit_count]
    return list(_delinearize(rest.linear_index, basis).results) if basis else []


@pattern
def cancel_common_tail(op: AffineDelinearizeIndexOp) -> Rewritten:
    """delinearize (linearize disjoint [.., y] by (.., n)) into (.., n) → .., y"""
    source = _disjoint_source(op)
    if source is None:
        return None
    theirs, ours, count = source.padded_basis, op.padded_basis, 0
    while count < min(len(theirs), len(ours)) and theirs[-1 - count] == ours[-1 - count]:
        count += 1
    if not count or (count == 1 and ours[-1] is None):
        return None
    if count == len(theirs) == len(ours):
        return source.multi_index
    if count == len(ours) and ours[0] is not None:
        count -= 1  # the first digit is not reduced, so the indices before it count
    return _leading_digits(op, source, count, count) + source.multi_index[-count:] if count else None


@pattern
def split_last_index(op: AffineDelinearizeIndexOp) -> Rewritten:
    """delinearize (linearize disjoint [.., y] by (.., a * b)) into (.., a, b) → .., delinearize y into (a, b)"""
    source = _disjoint_source(op)
    target = None if source is None else source.padded_basis[-1]
    if source is None or not isinstance(target, int):
        return None
    basis, product, count = op.padded_basis, 1, 0
    while product < target and count < len(basis) and isinstance(size := basis[-1 - count], int):
        product, count = product * size, count + 1
    if product != target or count < 2 or (count == len(basis) and len(source.multi_index) > 1):
        return None
    return [*_leading_digits(op, source, count, 1), *_delinearize(source.multi_index[-1], basis[-count:]).results]


class _Run(NamedTuple):
    """Neighbouring digits of `digits`, from `first`, that are the indices in `span` and have the same sizes."""

    digits: AffineDelinearizeIndexOp
    first: int
    span: slice


def _runs(op: AffineLinearizeIndexOp) -> Iterator[_Run]:
    """At most one for each delinearization."""
    indices, basis, seen, stop = list(op.multi_index), op.padded_basis, set(), 0
    for start, index in enumerate(indices):
        digits = index.owner
        if start < stop or not isinstance(digits, AffineDelinearizeIndexOp) or digits in seen:
            continue
        first, sizes = OpResult(index).result_number, digits.padded_basis
        is_free = not first and (not start or (op.disjoint and sizes[0] is None))
        if not is_free and sizes[first] != basis[start]:
            continue
        theirs, length = list(zip(digits.results, sizes, strict=True))[first:], 1
        while length < min(len(theirs), len(indices) - start):
            if theirs[length] != (indices[start + length], basis[start + length]):
                break
            length += 1
        if length > 1:
            seen.add(digits)
            stop = start + length
            yield _Run(digits, first, slice(start, stop))


def _product(sizes: PaddedBasis, context: Context) -> Index | None:
    expr: AffineExpr = AffineExpr.get_constant(1, context)
    values: list[Value] = []
    static = 1
    for size in sizes:
        if size is None:
            return None
        if (known := constant_index(size)) is not None:
            expr, static = expr * known, static * known
        elif isinstance(size, Value):
            expr *= AffineExpr.get_symbol(len(values), context)
            values.append(size)
    if not values and static < 1 << 63:
        return static
    return AffineApplyOp(AffineMap.get(0, len(values), [expr]), values).result


def _merge(op: AffineLinearizeIndexOp, run: _Run) -> tuple[Value, Index | None, list[Value]]:
    """One index for a run, its size, and what replaces the delinearization, if anything must."""
    digits, first, sizes = run.digits, run.first, op.padded_basis[run.span]
    basis, stop = digits.padded_basis, first + len(sizes)
    # The first size may be one that only the linearization has. That says nothing of the digits, which others use too.
    own_sizes = sizes if sizes[0] is None else basis[first:stop]
    with InsertionPoint(digits if own_sizes == sizes else op):
        size = _product(sizes, op.context)
    if len(sizes) == len(basis):
        return digits.linear_index, size, []
    with BeforeOp(digits):
        own_size = size if own_sizes == sizes else _product(own_sizes, op.context)
        coarse = _delinearize(digits.linear_index, [*basis[:first], own_size, *basis[stop:]]).results
        fine = _delinearize(coarse[first], own_sizes).results
    return coarse[first], size, [*coarse[:first], *fine, *coarse[first + 1 :]]


@pattern
def merge_runs_of_digits(op: AffineLinearizeIndexOp) -> Rewritten:
    """linearize [.., x / b % a, x % b, ..] by (.., a, b, ..) → linearize [.., x % (a * b), ..] by (.., a * b, ..)"""
    merged = [(run, *_merge(op, run)) for run in _runs(op)]
    if not merged:
        return None
    indices, basis = list(op.multi_index), op.padded_basis
    for run, index, size, _ in reversed(merged):
        indices[run.span], basis[run.span] = [index], [size]
    op.replace_with(_linearize(indices, basis, op.disjoint))
    for run, _, _, replacement in merged:
        if replacement:
            run.digits.replace_with(replacement)
    return True


@pattern
def drop_leading_zero(op: AffineLinearizeIndexOp) -> Rewritten:
    """linearize [0, x, y] by (a, b, c) → linearize [x, y] by (b, c)"""
    if len(op.multi_index) < 2 or constant_index(op.multi_index[0]) != 0:
        return None
    return _linearize(op.multi_index[1:], op.padded_basis[1:], op.disjoint)


@pattern
def drop_unit_indices(op: AffineLinearizeIndexOp) -> Rewritten:
    """linearize [x, y, z] by (a, 1, b) → linearize [x, z] by (a, b), if it is disjoint or y is 0"""
    kept = [
        (index, size)
        for index, size in zip(op.multi_index, op.padded_basis, strict=True)
        if constant_index(size) != 1 or not (op.disjoint or constant_index(index) == 0)
    ]
    if len(kept) == len(op.multi_index):
        return None
    if not kept:
        return constant(op.linear_index.type, 0)
    return _linearize([index for index, _ in kept], [size for _, size in kept], op.disjoint)
