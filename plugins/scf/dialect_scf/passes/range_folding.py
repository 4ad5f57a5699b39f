"""`--scf-for-loop-range-folding`"""

from dialect_arith import AddIOp, MulIOp
from dialect_scf import ForOp
from dialect_shaping.value_bounds import is_at_most
from dialecta.ir import IndexType, InsertionPoint, Operation
from dialecta.passmanager import Pass


def _fold_only_user(loop: ForOp) -> bool:
    """for i in a..b: f(i + x) → for i in a + x..b + x: f(i), and likewise with a positive factor"""
    counter = loop.induction_variable
    user = counter.users[0] if counter.has_one_use else None
    if not isinstance(user, AddIOp | MulIOp):
        return False
    other = user.rhs if user.lhs is counter else user.lhs
    if loop.region.defines(other) or (isinstance(user, MulIOp) and not is_at_most(1, other)):
        return False
    for position in range(3 if isinstance(user, MulIOp) else 2):
        operands = [loop.operands[position] if value is counter else value for value in user.operands]
        loop.operands[position] = type(user)(*operands, loc=user.location, ip=InsertionPoint(loop)).result
    user.replace_with(counter)
    return True


class SCFForLoopRangeFolding(Pass, name="scf-for-loop-range-folding"):
    """Move an addition or a multiplication that is the only use of a loop's index into its bounds"""

    def run(self, op: Operation) -> None:
        for loop in op.walk(op_class=ForOp):
            # Arithmetic on other counters may be meant to wrap around, which the bounds must not.
            while isinstance(loop.step.type, IndexType) and not loop.unsignedCmp and _fold_only_user(loop):
                pass
