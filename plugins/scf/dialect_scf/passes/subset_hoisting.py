"""`--loop-invariant-subset-hoisting`"""

from dialect_scf import ForOp
from dialect_scf.hoisting import hoist_invariant_subsets
from dialecta.ir import Operation
from dialecta.passmanager import Pass


class LoopInvariantSubsetHoisting(Pass, name="loop-invariant-subset-hoisting"):
    """Move the read and the write of a fixed part of a carried tensor out of each scf.for"""

    dependent_dialects = ("arith",)

    def run(self, op: Operation) -> None:
        for loop in [loop for loop in op.walk(op_class=ForOp) if loop != op]:
            hoist_invariant_subsets(loop)
