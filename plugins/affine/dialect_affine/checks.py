"""What the affine ops require while a program runs."""

from collections.abc import Iterable
from typing import Any

import dialect_affine as affine
import dialect_memref as memref
from dialect_affine.extensions import CHECKS
from dialect_shaping import Conditions, Slice, require_at_least, require_slice_inside
from dialecta.dialects.ext import Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import AffineCeilDivExpr, AffineFloorDivExpr, AffineModExpr

_DIVISION = "divides by zero or by a negative number"


def _require_divisors(maps: Iterable[affine.BoundMap]) -> Conditions:
    """An inner division comes first, so a divisor can be computed when its turn comes."""
    for bound in maps:
        for node in dict.fromkeys([node for result in bound.map.results for node in result.walk()]):
            if isinstance(node, AffineFloorDivExpr | AffineCeilDivExpr | AffineModExpr):
                divisor = affine.constant_of(node.rhs)
                computed = affine.expand_expr(node.rhs, bound.dims, bound.symbols) if divisor is None else divisor
                yield from require_at_least([computed], 1, _DIVISION)


@CHECKS.implements(Verifiable, affine.Evaluation, affine.AffineIfOp, affine.AffineForOp, affine.AffineParallelOp)
class _Maps(Model[Any], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op = self.op
        if checks is not RuntimeChecks.ALL:
            return
        if isinstance(op, affine.AffineForOp):
            yield from _require_divisors([op.lower_bound, op.upper_bound])
        elif isinstance(op, affine.AffineParallelOp):
            yield from _require_divisors([*op.lower_bounds, *op.upper_bounds])
        else:
            yield from _require_divisors([op.bound_map])


@CHECKS.implements(Verifiable, affine.Transfer)
class _Transfer(Model[affine.Transfer], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            op, bound = self.op, self.op.bound_map
            yield from _require_divisors([bound])
            buffer: Any = op.operands[op.memref_position]
            value: Any = op.operands[0] if op.memref_position else op.results[0]
            lengths = [] if value.type == buffer.type.element_type else value.type.shape
            sizes = [*[1] * buffer.type.rank, *lengths][len(lengths) :]
            yield from require_slice_inside(Slice.at(affine.expand_map(*bound), sizes), memref.mixed_sizes(buffer))


@CHECKS.implements(Verifiable, affine.AffineDelinearizeIndexOp)
class _Delinearization(Model[affine.AffineDelinearizeIndexOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_at_least(self.op.dynamic_basis, 1, _DIVISION)
