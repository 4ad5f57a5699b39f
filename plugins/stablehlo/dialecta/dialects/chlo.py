"""The CHLO dialect. Importing this registers its casters."""

from dialect_chlo import (
    CHLO,
    AcoshOp,
    AcosOp,
    AsinAcosKernelOp,
    AsinhOp,
    AsinOp,
    AtanhOp,
    AtanOp,
    BesselI1eOp,
    BroadcastAddOp,
    BroadcastAndOp,
    BroadcastAtan2Op,
    BroadcastCompareOp,
    BroadcastComplexOp,
    BroadcastDivOp,
    BroadcastMaxOp,
    BroadcastMinOp,
    BroadcastMulOp,
    BroadcastNextAfterOp,
    BroadcastOrOp,
    BroadcastPolygammaOp,
    BroadcastPowOp,
    BroadcastRemOp,
    BroadcastSelectOp,
    BroadcastShiftLeftOp,
    BroadcastShiftRightArithmeticOp,
    BroadcastShiftRightLogicalOp,
    BroadcastSubOp,
    BroadcastXorOp,
    BroadcastZetaOp,
    ComparisonDirectionAttr,
    ComparisonTypeAttr,
    ConjOp,
    ConstantLikeOp,
    ConstantOp,
    CoshOp,
    DigammaOp,
    ErfcOp,
    ErfInvOp,
    ErfOp,
    IsInfOp,
    IsNegInfOp,
    IsPosInfOp,
    LgammaOp,
    MulhiOp,
    NextAfterOp,
    PolygammaOp,
    PrecisionAttr,
    RaggedDotDimensionNumbers,
    RaggedDotOp,
    ScanOp,
    SinhOp,
    SquareOp,
    TanOp,
    TopKOp,
    ZetaOp,
)
from dialecta.dialects.ext import function_builder
from dialecta.ir import Context

__all__ = [
    "AcosOp",
    "AcoshOp",
    "AsinAcosKernelOp",
    "AsinOp",
    "AsinhOp",
    "AtanOp",
    "AtanhOp",
    "BesselI1eOp",
    "BroadcastAddOp",
    "BroadcastAndOp",
    "BroadcastAtan2Op",
    "BroadcastCompareOp",
    "BroadcastComplexOp",
    "BroadcastDivOp",
    "BroadcastMaxOp",
    "BroadcastMinOp",
    "BroadcastMulOp",
    "BroadcastNextAfterOp",
    "BroadcastOrOp",
    "BroadcastPolygammaOp",
    "BroadcastPowOp",
    "BroadcastRemOp",
    "BroadcastSelectOp",
    "BroadcastShiftLeftOp",
    "BroadcastShiftRightArithmeticOp",
    "BroadcastShiftRightLogicalOp",
    "BroadcastSubOp",
    "BroadcastXorOp",
    "BroadcastZetaOp",
    "CHLO",
    "ComparisonDirectionAttr",
    "ComparisonTypeAttr",
    "ConjOp",
    "ConstantLikeOp",
    "ConstantOp",
    "CoshOp",
    "DigammaOp",
    "ErfInvOp",
    "ErfOp",
    "ErfcOp",
    "IsInfOp",
    "IsNegInfOp",
    "IsPosInfOp",
    "LgammaOp",
    "MulhiOp",
    "NextAfterOp",
    "PolygammaOp",
    "PrecisionAttr",
    "RaggedDotDimensionNumbers",
    "RaggedDotOp",
    "ScanOp",
    "SinhOp",
    "SquareOp",
    "TanOp",
    "TopKOp",
    "ZetaOp",
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "bessel_i1e",
    "broadcast_add",
    "broadcast_and",
    "broadcast_atan2",
    "broadcast_compare",
    "broadcast_complex",
    "broadcast_divide",
    "broadcast_maximum",
    "broadcast_minimum",
    "broadcast_multiply",
    "broadcast_next_after",
    "broadcast_or",
    "broadcast_polygamma",
    "broadcast_power",
    "broadcast_remainder",
    "broadcast_select",
    "broadcast_shift_left",
    "broadcast_shift_right_arithmetic",
    "broadcast_shift_right_logical",
    "broadcast_subtract",
    "broadcast_xor",
    "broadcast_zeta",
    "conj",
    "constant",
    "constant_like",
    "cosh",
    "digamma",
    "erf",
    "erf_inv",
    "erfc",
    "is_inf",
    "is_neg_inf",
    "is_pos_inf",
    "lgamma",
    "mulhi",
    "next_after",
    "polygamma",
    "ragged_dot",
    "scan",
    "sinh",
    "square",
    "tan",
    "top_k",
    "zeta",
    "register_dialect",
]

_Dialect = CHLO
CHLO.register_casters()


def register_dialect(context: Context, load: bool = True) -> None:
    """For programs written for upstream's bindings. Here a dialect loads when it is first used."""
    if load:
        CHLO.load(context)


_asin_acos_kernel = function_builder(AsinAcosKernelOp)
acos = function_builder(AcosOp)
acosh = function_builder(AcoshOp)
asin = function_builder(AsinOp)
asinh = function_builder(AsinhOp)
atan = function_builder(AtanOp)
atanh = function_builder(AtanhOp)
bessel_i1e = function_builder(BesselI1eOp)
broadcast_add = function_builder(BroadcastAddOp)
broadcast_and = function_builder(BroadcastAndOp)
broadcast_atan2 = function_builder(BroadcastAtan2Op)
broadcast_compare = function_builder(BroadcastCompareOp)
broadcast_complex = function_builder(BroadcastComplexOp)
broadcast_divide = function_builder(BroadcastDivOp)
broadcast_maximum = function_builder(BroadcastMaxOp)
broadcast_minimum = function_builder(BroadcastMinOp)
broadcast_multiply = function_builder(BroadcastMulOp)
broadcast_next_after = function_builder(BroadcastNextAfterOp)
broadcast_or = function_builder(BroadcastOrOp)
broadcast_polygamma = function_builder(BroadcastPolygammaOp)
broadcast_power = function_builder(BroadcastPowOp)
broadcast_remainder = function_builder(BroadcastRemOp)
broadcast_select = function_builder(BroadcastSelectOp)
broadcast_shift_left = function_builder(BroadcastShiftLeftOp)
broadcast_shift_right_arithmetic = function_builder(BroadcastShiftRightArithmeticOp)
broadcast_shift_right_logical = function_builder(BroadcastShiftRightLogicalOp)
broadcast_subtract = function_builder(BroadcastSubOp)
broadcast_xor = function_builder(BroadcastXorOp)
broadcast_zeta = function_builder(BroadcastZetaOp)
conj = function_builder(ConjOp)
constant = function_builder(ConstantOp)
constant_like = function_builder(ConstantLikeOp)
cosh = function_builder(CoshOp)
digamma = function_builder(DigammaOp)
erf = function_builder(ErfOp)
erf_inv = function_builder(ErfInvOp)
erfc = function_builder(ErfcOp)
is_inf = function_builder(IsInfOp)
is_neg_inf = function_builder(IsNegInfOp)
is_pos_inf = function_builder(IsPosInfOp)
lgamma = function_builder(LgammaOp)
mulhi = function_builder(MulhiOp)
next_after = function_builder(NextAfterOp)
polygamma = function_builder(PolygammaOp)
ragged_dot = function_builder(RaggedDotOp)
scan = function_builder(ScanOp)
sinh = function_builder(SinhOp)
square = function_builder(SquareOp)
tan = function_builder(TanOp)
top_k = function_builder(TopKOp)
zeta = function_builder(ZetaOp)
