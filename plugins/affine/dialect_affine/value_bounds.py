"""What the affine ops say of the bounds of their indices."""

from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp
from dialect_affine.bound_maps import BoundMap
from dialect_affine.extensions import VALUE_BOUNDS
from dialect_affine.loops import AffineForOp
from dialect_shaping.inequalities import Linear
from dialect_shaping.value_bounds import Facts, ValueBoundsOpInterface
from dialecta.dialects import ext
from dialecta.ir import Value


def sums_of(bound: BoundMap, facts: Facts) -> list[Linear]:
    """The results of a map, as sums."""
    return [facts.of_affine(expr, bound.dims, bound.symbols) for expr in bound.map.results]


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, AffineApplyOp, AffineMinOp, AffineMaxOp)
class MapBounds(ext.Model[AffineApplyOp | AffineMinOp | AffineMaxOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        options = sums_of(self.op.bound_map, facts)
        facts.one_of(value, options)
        for option in options if len(options) > 1 else ():
            facts.ordered(*((option, value) if isinstance(self.op, AffineMaxOp) else (value, option)))


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, AffineForOp)
class LoopBounds(ext.Model[AffineForOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        if value is not self.op.induction_variable:
            return
        starts = sums_of(self.op.lower_bound, facts)
        for start in starts:
            facts.ordered(start, value)
        for end in sums_of(self.op.upper_bound, facts):
            facts.ordered(value, end - 1)
        if len(starts) == 1:
            facts.equal(value, starts[0] + facts.unknown() * self.op.step.value)
