"""`--scf-for-loop-peeling`"""

import contextlib

from dialect_scf import ForOp
from dialect_scf.peeling import peel_first_iteration, peel_last_iteration
from dialecta.ir import Operation, WalkOrder
from dialecta.passmanager import GreedyPass, option


class SCFForLoopPeeling(GreedyPass, name="scf-for-loop-peeling"):
    """Give the last iteration of each scf.for a loop of its own, if it is less than a whole step"""

    dependent_dialects = ("affine", "arith")
    peel_front: bool = option(default=False, help="Split off the first iteration instead")
    skip_partial: bool = option(default=True, help="Leave the loops inside an iteration that has been split off")

    def run(self, op: Operation) -> None:
        peel = peel_first_iteration if self.peel_front else peel_last_iteration
        roots = [op]
        for root in roots:
            for loop in [loop for loop in root.walk(walk_order=WalkOrder.PRE_ORDER, op_class=ForOp) if loop != root]:
                with contextlib.suppress(ValueError):
                    peeled = peel(loop)
                    roots += [] if self.skip_partial else [peeled]
        super().run(op)
