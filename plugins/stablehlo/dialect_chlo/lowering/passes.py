"""`--chlo-legalize-to-stablehlo`"""

import dialect_chlo as chlo
import dialect_stablehlo as hlo
from dialecta.ir import Operation
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import PatternGroup, pattern

TO_STABLEHLO = PatternGroup("chlo-to-stablehlo")


@pattern(group=TO_STABLEHLO)
def square(op: chlo.SquareOp) -> Operation:
    return hlo.MulOp(op.operand, op.operand)


class LegalizeToStableHLO(ConversionPass, name="chlo-legalize-to-stablehlo"):
    """Rewrite CHLO's ops as StableHLO's"""

    dependent_dialects = ("stablehlo",)
    groups = (TO_STABLEHLO,)
    legal, illegal = (Operation,), ("chlo",)
