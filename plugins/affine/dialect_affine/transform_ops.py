"""The `transform.affine` ops."""

from dialect_affine.arithmetic_ops import Extremum
from dialect_affine.extensions import TRANSFORM_OPS
from dialect_affine.extrema import drop_beaten_results, simplify_extremum
from dialect_shaping.value_bounds import Facts
from dialect_transform import OpHandle, TransformOp, TransformState
from dialecta.dialects.ext import Attr, Operand, Operands
from dialecta.ir import DenseI64ArrayAttr, IndexType, Value


class _SimplifyOp(TransformOp, extension=TRANSFORM_OPS):
    consumes = ("target",)

    target: Operand[OpHandle]

    def extrema(self, state: TransformState) -> list[Extremum]:
        found = []
        for op in state.ops(self.target):
            if not isinstance(op, Extremum):
                raise self.definite("target must be affine.min or affine.max").note("target op", op.location)
            found.append(op)
        return found


class SimplifyBoundedAffineOpsOp(
    _SimplifyOp,
    name="affine.simplify_bounded_affine_ops",
    format="$target `with` `[` ($bounded_values^ `:` type($bounded_values))? `]` "
    "`within` $lower_bounds `and` $upper_bounds attr-dict `:` type($target)",
):
    """Simplifies minima and maxima, given that some results are at least one bound and less than another."""

    bounded_values: Operands[OpHandle]
    lower_bounds: Attr[DenseI64ArrayAttr]
    upper_bounds: Attr[DenseI64ArrayAttr]

    def verify_invariants(self) -> None:
        for side, bounds in (("lower", self.lower_bounds), ("upper", self.upper_bounds)):
            if len(bounds) != len(self.bounded_values):
                raise self.error(
                    f"incorrect number of {side} bounds, expected {len(self.bounded_values)} but found {len(bounds)}"
                )

    def apply(self, state: TransformState) -> None:
        ranges: list[tuple[int, Value, int]] = []
        for handle, lower, upper in zip(self.bounded_values, self.lower_bounds, self.upper_bounds, strict=True):
            for op in state.ops(handle):
                if len(op.results) != 1 or not isinstance(op.result.type, IndexType):
                    raise self.definite(
                        "expected bounded value handle to point to one or multiple single-result index-typed ops"
                    ).note("multiple/non-index result", op.location)
                ranges.append((lower, op.result, upper - 1))
        targets, bounded = self.extrema(state), {value for _, value, _ in ranges}
        for op in [op for op in targets if op.result in bounded]:
            raise self.definite("target op result must not be constrained").note("target/constrained op", op.location)

        def assume(facts: Facts) -> None:
            for bounds in ranges:
                facts.ordered(*bounds)

        for op in targets:
            simplify_extremum(op, assume)


class SimplifyMinMaxAffineOpsOp(
    _SimplifyOp, name="affine.simplify_min_max_affine_ops", format="$target attr-dict `:` type($target)"
):
    """Drops the results of minima and maxima that the bounds of their operands show never to decide."""

    def apply(self, state: TransformState) -> None:
        changes = [simplify_extremum(op) or drop_beaten_results(op) for op in self.extrema(state)]
        if not any(changes):
            raise self.silenceable("the transform failed to simplify any of the target operations")
