"""Transform ops for loops."""

from typing import Annotated, TypeVar

from dialect_scf.conversions import forall_to_parallel, make_sequential
from dialect_scf.editing import inline_forall_iteration
from dialect_scf.extensions import LOOP_OPS
from dialect_scf.forall import ForallOp
from dialect_scf.hoisting import hoist_invariant_subsets
from dialect_scf.loops import ForOp
from dialect_scf.parallel import ParallelOp
from dialect_scf.trip_counts import trip_count
from dialect_scf.unrolling import UnrollableOpInterface, promote_if_single_iteration, unroll_by_factor
from dialect_shaping import index_value
from dialect_transform import FUNCTIONAL, OpHandle, Produced, TransformEachOp, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Results
from dialecta.ir import Operation

_Loop = TypeVar("_Loop", bound=Operation)
Positive = Annotated[ext.I64Attr, ext.Constraint("whose value is positive", lambda number: number.value > 0)]


class _OnEachLoopOp(TransformEachOp, extension=LOOP_OPS, format="$target attr-dict `:` type($target)"):
    target: Operand[OpHandle]


class LoopUnrollOp(_OnEachLoopOp, name="loop.unroll"):
    """Unrolls each loop by a factor."""

    consumes = ("target",)

    factor: Attr[Positive]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        with self.refusing("failed to unroll", target):
            if isinstance(target, ForOp):
                unroll_by_factor(target, self.factor.value)
            elif (unrollable := UnrollableOpInterface.of(target)) is not None:
                unrollable.unroll(self.factor.value)
            else:
                raise self.silenceable("failed to unroll, incorrect type of payload")


class LoopPromoteIfOneIterationOp(_OnEachLoopOp, name="loop.promote_if_one_iteration"):
    """Replaces each `scf.for` or `scf.forall` that runs exactly once with its body."""

    consumes = ("target",)
    target_class = ext.LoopLikeOpInterface

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        if isinstance(target, ForOp):
            promote_if_single_iteration(target)
        elif isinstance(target, ForallOp) and all(trip_count(*bounds) == 1 for bounds in target.loop_bounds):
            counters = [index_value(lower) for lower, _, _ in target.loop_bounds]
            target.replace_with(inline_forall_iteration(target, counters, target.outputs, target))


class HoistLoopInvariantSubsetsOp(_OnEachLoopOp, name="loop.hoist_loop_invariant_subsets"):
    """Moves the read and the write of a fixed part of a carried tensor out of each `scf.for`."""

    target_class = ext.LoopLikeOpInterface
    reports_tracking_failures = True

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        if isinstance(target, ForOp):
            hoist_invariant_subsets(target)


class _ConvertsLoopOp(TransformOp, extension=LOOP_OPS, format="$target" + FUNCTIONAL):
    consumes = ("target",)

    transformed: Results[OpHandle]
    target: Operand[OpHandle]

    def only_loop(self, state: TransformState, kind: type[_Loop]) -> _Loop:
        ops = state.ops(self.target)
        if len(ops) != 1:
            raise self.silenceable("expected a single payload op")
        if not isinstance(ops[0], kind):
            raise self.silenceable(f"expected the payload to be {kind.OPERATION_NAME}").note(
                "payload op", ops[0].location
            )
        return ops[0]

    def check_result_count(self, count: int, reason: str, loop: Operation) -> None:
        if len(self.results) != count:
            raise self.silenceable(f"op expects {reason}").note("payload op", loop.location)


class ForallToForOp(_ConvertsLoopOp, name="loop.forall_to_for"):
    """Replaces one `scf.forall` with a nest of `scf.for`, and gives each of those."""

    def apply(self, state: TransformState) -> Produced:
        loop = self.only_loop(state, ForallOp)
        reason = f"as many results ({len(self.results)}) as payload has induction variables ({loop.rank})"
        self.check_result_count(loop.rank, reason, loop)
        return [[inner] for inner in make_sequential(loop)]


class ForallToParallelOp(_ConvertsLoopOp, name="loop.forall_to_parallel"):
    """Replaces one `scf.forall` on buffers with an `scf.parallel`."""

    def apply(self, state: TransformState) -> Produced:
        loop = self.only_loop(state, ForallOp)
        if loop.outputs:
            raise self.silenceable("unsupported shared outputs (didn't bufferize?)")
        self.check_result_count(1, f"one result, given {len(self.results)}", loop)
        with self.refusing("failed to convert forall into parallel", loop):
            return [[forall_to_parallel(loop)]]


class ParallelForToNestedForOps(_ConvertsLoopOp, name="loop.parallel_for_to_nested_fors"):
    """Replaces one `scf.parallel` with a nest of `scf.for`, and gives the outermost."""

    def apply(self, state: TransformState) -> Produced:
        loop = self.only_loop(state, ParallelOp)
        self.check_result_count(1, f"one result, given {len(self.results)}", loop)
        return [make_sequential(loop)[:1]]
