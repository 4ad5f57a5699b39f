"""`--affine-loop-unroll`"""

import contextlib

from dialect_affine.loops import AffineForOp
from dialect_affine.unrolling import known_trip_count, unroll_by_factor, unroll_fully
from dialect_shaping import innermost_ops
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import Operation
from dialecta.passmanager import Pass, option

_FULLY = -1


class AffineLoopUnroll(Pass, name="affine-loop-unroll", anchor=FunctionOpInterface):
    """Unroll the innermost affine.for loops, where that can be done"""

    dependent_dialects = ("arith",)
    unroll_factor: int = option(default=4, help="How many iterations become one; -1 for all of them")
    unroll_up_to_factor: bool = option(default=False, help="Unroll a shorter loop fully")
    unroll_num_reps: int = option(default=1, help="How often to do it all")
    unroll_full_threshold: int | None = option(
        default=None, help="With the factor -1: unroll all the loops with at most this many iterations, and no others"
    )
    cleanup_unroll: bool = option(default=False, help="Unroll a loop fully if it would leave a remainder")

    def run(self, op: Operation) -> None:
        if self.unroll_factor < 1 and self.unroll_factor != _FULLY:
            raise op.error(
                f"Invalid option: 'unroll-factor' should be greater than 0 or equal to {_FULLY}", prefix=False
            )
        if self.unroll_factor == _FULLY and self.unroll_full_threshold is not None:
            for loop in list(op.walk(op_class=AffineForOp)):
                if 0 < (known_trip_count(loop) or 0) <= self.unroll_full_threshold:
                    self._unroll(loop)
            return
        for _ in range(self.unroll_num_reps):
            for loop in innermost_ops(op, AffineForOp):
                self._unroll(loop)

    def _unroll(self, loop: AffineForOp) -> None:
        factor, count = self.unroll_factor, known_trip_count(loop)
        is_short = count is not None and self.unroll_up_to_factor and count < factor
        is_ragged = count is not None and self.cleanup_unroll and count % factor != 0
        with contextlib.suppress(ValueError):
            if factor == _FULLY or is_short or is_ragged:
                unroll_fully(loop)
            else:
                unroll_by_factor(loop, factor)
