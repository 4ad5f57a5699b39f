"""`--math-uplift-to-fma` and `--math-sincos-fusion`"""

import dialect_arith as arith
import dialect_math as math
from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialecta.ir import Operation, Value
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup, pattern

UPLIFT_TO_FMA = PatternGroup("math-uplift-to-fma")
FUSE_SINCOS = PatternGroup("math-sincos-fusion")


@pattern(group=UPLIFT_TO_FMA, commuted=True)
def fuse_product(op: arith.AddFOp, lhs: arith.MulFOp, rhs: Value) -> Operation | None:
    """a * b + c → fma(a, b, c), if both may contract"""
    flags = FastMathFlagsAttr(op.fastmath).value & FastMathFlagsAttr(lhs.fastmath).value
    return math.FmaOp(lhs.lhs, lhs.rhs, rhs, fastmath=flags) if FastMathFlags.contract in flags else None


@pattern(group=FUSE_SINCOS)
def fuse_sincos(op: math.SinOp | math.CosOp) -> Value | None:
    """The earlier of a sine and a cosine in one block, of one value and with the same flags, computes both."""
    other = math.CosOp if isinstance(op, math.SinOp) else math.SinOp
    for user in [use.owner for use in op.operand.uses]:
        if isinstance(user, other) and user.block is op.block and user.fastmath is op.fastmath:
            if op.is_before_in_block(user):
                both = math.SincosOp(op.operand, fastmath=op.fastmath)
                own, partner = (both.sin, both.cos) if other is math.CosOp else (both.cos, both.sin)
                user.replace_with([partner])
                return own
    return None


class UpliftToFMA(GreedyPass, name="math-uplift-to-fma"):
    """Fuse products into sums where their fast-math flags allow it"""

    title = "MathUpliftToFMA"
    dependent_dialects = ("math",)
    groups = (UPLIFT_TO_FMA,)


class SincosFusion(GreedyPass, name="math-sincos-fusion"):
    """Compute the sine and the cosine of one value together"""

    title = "MathSincosFusionPass"
    dependent_dialects = ("math",)
    groups = (FUSE_SINCOS,)
