"""The CHLO dialect. Importing this registers its casters."""

from dialect_chlo import *
from dialecta.dialects.ext import export, function_builder, value_builder
from dialecta.ir import Context

_Dialect = CHLO
CHLO.register_casters()


def register_dialect(context: Context, load: bool = True) -> None:
    """For programs written for upstream's bindings. Here a dialect loads when it is first used."""
    if load:
        CHLO.load(context)


_asin_acos_kernel = value_builder(AsinAcosKernelOp)
acos = value_builder(AcosOp)
acosh = value_builder(AcoshOp)
asin = value_builder(AsinOp)
asinh = value_builder(AsinhOp)
atan = value_builder(AtanOp)
atanh = value_builder(AtanhOp)
bessel_i1e = value_builder(BesselI1eOp)
broadcast_add = value_builder(BroadcastAddOp)
broadcast_and = value_builder(BroadcastAndOp)
broadcast_atan2 = value_builder(BroadcastAtan2Op)
broadcast_compare = value_builder(BroadcastCompareOp)
broadcast_complex = value_builder(BroadcastComplexOp)
broadcast_divide = value_builder(BroadcastDivOp)
broadcast_maximum = value_builder(BroadcastMaxOp)
broadcast_minimum = value_builder(BroadcastMinOp)
broadcast_multiply = value_builder(BroadcastMulOp)
broadcast_next_after = value_builder(BroadcastNextAfterOp)
broadcast_or = value_builder(BroadcastOrOp)
broadcast_polygamma = value_builder(BroadcastPolygammaOp)
broadcast_power = value_builder(BroadcastPowOp)
broadcast_remainder = value_builder(BroadcastRemOp)
broadcast_select = value_builder(BroadcastSelectOp)
broadcast_shift_left = value_builder(BroadcastShiftLeftOp)
broadcast_shift_right_arithmetic = value_builder(BroadcastShiftRightArithmeticOp)
broadcast_shift_right_logical = value_builder(BroadcastShiftRightLogicalOp)
broadcast_subtract = value_builder(BroadcastSubOp)
broadcast_xor = value_builder(BroadcastXorOp)
broadcast_zeta = value_builder(BroadcastZetaOp)
conj = value_builder(ConjOp)
constant = value_builder(ConstantOp)
constant_like = value_builder(ConstantLikeOp)
cosh = value_builder(CoshOp)
digamma = value_builder(DigammaOp)
erf = value_builder(ErfOp)
erf_inv = value_builder(ErfInvOp)
erfc = value_builder(ErfcOp)
is_inf = value_builder(IsInfOp)
is_neg_inf = value_builder(IsNegInfOp)
is_pos_inf = value_builder(IsPosInfOp)
lgamma = value_builder(LgammaOp)
mulhi = value_builder(MulhiOp)
next_after = value_builder(NextAfterOp)
polygamma = value_builder(PolygammaOp)
ragged_dot = value_builder(RaggedDotOp)
scan = function_builder(ScanOp)
sinh = value_builder(SinhOp)
square = value_builder(SquareOp)
tan = value_builder(TanOp)
top_k = function_builder(TopKOp)
zeta = value_builder(ZetaOp)

export(__name__, "dialect_chlo")
