"""What the ops require while a program runs."""

from dialect_linalg import PackOp, RelayoutOp, SoftmaxOp, StructuredOp
from dialect_linalg.extensions import CHECKS
from dialect_linalg.size_checks import size_conditions
from dialect_linalg.values import sizes_of
from dialect_shaping import (
    Conditions,
    index_product,
    index_sum,
    require_at_least,
    require_below,
    require_equal,
    require_sizes,
)
from dialecta.dialects.ext import Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable


@CHECKS.implements(Verifiable, StructuredOp)
class _Structured(Model[StructuredOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        return size_conditions(self.op.operands, self.op.maps())


@CHECKS.implements(Verifiable, SoftmaxOp)
class _Softmax(Model[SoftmaxOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        return require_sizes(sizes_of(self.op.output), sizes_of(self.op.input), "the input")


@CHECKS.implements(Verifiable, RelayoutOp)
class _Relayout(Model[RelayoutOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op = self.op
        plain, packed = map(sizes_of, (op.source, op.dest) if isinstance(op, PackOp) else (op.dest, op.source))
        yield from require_at_least(op.tiles, 1, "requires tiles that are not empty")
        yield from require_sizes(packed, [*packed[: len(plain)], *op.tiles], "its tile")
        is_padded = not isinstance(op, PackOp) or op.padding_value is not None
        for dimension, outer in zip(op.outer_permutation or range(len(plain)), packed, strict=False):
            tile, problem = op.tile_by_dimension.get(dimension), f"requires its tiles to cover dimension #{dimension}"
            room = outer if tile is None else index_product(outer, tile)
            if is_padded and tile is not None:
                yield from require_below(plain[dimension], index_sum(room, 1), problem)
            else:
                yield from require_equal(plain[dimension], room, problem)
