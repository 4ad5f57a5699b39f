"""Intrinsics on numbers, which apply to each element of a vector."""

from typing import ClassVar

from dialect_llvm.arithmetic import Fastmath, SameFloat, SameInt
from dialect_llvm.constraints import Compatible, Float, FloatLike, I1Attr, Int, IntLike
from dialect_llvm.enums import FPExceptionBehavior, RoundingMode
from dialect_llvm.intrinsics.base import CALL_FORMAT, Intrinsic
from dialect_llvm.types import StructType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, I32Attr, Operand, Result


class Function(Intrinsic, traits=[ext.Pure], format=CALL_FORMAT):
    """It is written like a call."""


class UnaryFloat(Function, Fastmath):
    """A function of one float."""

    res: Result[SameFloat] = ext.result(infer_type=True)
    in_: Operand[SameFloat]


ExpOp = UnaryFloat.member("ExpOp", "exp")
Exp2Op = UnaryFloat.member("Exp2Op", "exp2")
Exp10Op = UnaryFloat.member("Exp10Op", "exp10")
FAbsOp = UnaryFloat.member("FAbsOp", "fabs")
FCeilOp = UnaryFloat.member("FCeilOp", "ceil")
FFloorOp = UnaryFloat.member("FFloorOp", "floor")
Log10Op = UnaryFloat.member("Log10Op", "log10")
Log2Op = UnaryFloat.member("Log2Op", "log2")
LogOp = UnaryFloat.member("LogOp", "log")
RoundEvenOp = UnaryFloat.member("RoundEvenOp", "roundeven")
RoundOp = UnaryFloat.member("RoundOp", "round")
FTruncOp = UnaryFloat.member("FTruncOp", "trunc")
SqrtOp = UnaryFloat.member("SqrtOp", "sqrt")
RintOp = UnaryFloat.member("RintOp", "rint")
NearbyintOp = UnaryFloat.member("NearbyintOp", "nearbyint")
SinOp = UnaryFloat.member("SinOp", "sin")
CosOp = UnaryFloat.member("CosOp", "cos")
TanOp = UnaryFloat.member("TanOp", "tan")
ASinOp = UnaryFloat.member("ASinOp", "asin")
ACosOp = UnaryFloat.member("ACosOp", "acos")
ATanOp = UnaryFloat.member("ATanOp", "atan")
SinhOp = UnaryFloat.member("SinhOp", "sinh")
CoshOp = UnaryFloat.member("CoshOp", "cosh")
TanhOp = UnaryFloat.member("TanhOp", "tanh")


class BinaryFloat(Function, Fastmath):
    """A function of two floats."""

    res: Result[SameFloat] = ext.result(infer_type=True)
    a: Operand[SameFloat]
    b: Operand[SameFloat]


CopySignOp = BinaryFloat.member("CopySignOp", "copysign")
PowOp = BinaryFloat.member("PowOp", "pow")
MaxNumOp = BinaryFloat.member("MaxNumOp", "maxnum")
MinNumOp = BinaryFloat.member("MinNumOp", "minnum")
MaximumOp = BinaryFloat.member("MaximumOp", "maximum")
MinimumOp = BinaryFloat.member("MinimumOp", "minimum")
ATan2Op = BinaryFloat.member("ATan2Op", "atan2")


class TernaryFloat(BinaryFloat):
    """a * b + c"""

    c: Operand[SameFloat]


FMAOp = TernaryFloat.member("FMAOp", "fma")
FMulAddOp = TernaryFloat.member("FMulAddOp", "fmuladd")


class UnaryInt(Function):
    """A function of one integer."""

    res: Result[SameInt] = ext.result(infer_type=True)
    in_: Operand[SameInt]


BitReverseOp = UnaryInt.member("BitReverseOp", "bitreverse")
ByteSwapOp = UnaryInt.member("ByteSwapOp", "bswap")
CtPopOp = UnaryInt.member("CtPopOp", "ctpop")


class BinaryInt(Function):
    """A function of two integers."""

    res: Result[SameInt] = ext.result(infer_type=True)
    a: Operand[SameInt]
    b: Operand[SameInt]


SMaxOp = BinaryInt.member("SMaxOp", "smax")
SMinOp = BinaryInt.member("SMinOp", "smin")
UMaxOp = BinaryInt.member("UMaxOp", "umax")
UMinOp = BinaryInt.member("UMinOp", "umin")
SAddSat = BinaryInt.member("SAddSat", "sadd.sat")
UAddSat = BinaryInt.member("UAddSat", "uadd.sat")
SSubSat = BinaryInt.member("SSubSat", "ssub.sat")
USubSat = BinaryInt.member("USubSat", "usub.sat")
SSHLSat = BinaryInt.member("SSHLSat", "sshl.sat")
USHLSat = BinaryInt.member("USHLSat", "ushl.sat")


class FunnelShift(BinaryInt):
    """Shifts `a` and `b`, side by side, by `c`."""

    c: Operand[SameInt]


FshlOp = FunnelShift.member("FshlOp", "fshl")
FshrOp = FunnelShift.member("FshrOp", "fshr")


class ThreeWay(Function):
    """-1, 0 or 1, as `a` is below, equal to or above `b`."""

    res: Result[IntLike]
    a: Operand[SameInt]
    b: Operand[SameInt]


SCmpOp = ThreeWay.member("SCmpOp", "scmp")
UCmpOp = ThreeWay.member("UCmpOp", "ucmp")


class Scaled(Function, Fastmath):
    """A function of a float and an integer exponent."""

    res: Result[Compatible]
    val: Operand[FloatLike]
    power: Operand[Int]


LoadExpOp = Scaled.member("LoadExpOp", "ldexp")
PowIOp = Scaled.member("PowIOp", "powi")


class Rounded(Function):
    """Rounds a float to an integer."""

    res: Result[Compatible]
    val: Operand[FloatLike]


LroundOp = Rounded.member("LroundOp", "lround")
LrintOp = Rounded.member("LrintOp", "lrint")
LlrintOp = Rounded.member("LlrintOp", "llrint")


class LlroundOp(Rounded, name="intr.llround"):
    """Rounds a scalar to a long integer, with ties away from zero."""

    val: Operand[Float]


class FractionExpOp(Function, Fastmath, name="intr.frexp"):
    """The fraction and the exponent of a float, as a struct."""

    res: Result[Compatible]
    val: Operand[FloatLike]


class SincosOp(Function, Fastmath, name="intr.sincos"):
    """The sine and the cosine, as a struct."""

    res: Result[Compatible]
    val: Operand[FloatLike]

    def verify_signature(self) -> None:
        type = self.res.type
        if not StructType.isinstance(type) or list(StructType(type).fields) != [self.val.type] * 2:
            raise self.error(
                "expected result type to be an homogeneous struct with two elements matching the operand type, "
                f"but got '{type}'"
            )


class CountZeros(Intrinsic, traits=[ext.Pure]):
    """Counts the zero bits at one end."""

    immediates: ClassVar = {1: "is_zero_poison"}

    res: Result[SameInt] = ext.result(infer_type=True)
    in_: Operand[SameInt]
    is_zero_poison: Attr[I1Attr]


CountLeadingZerosOp = CountZeros.member("CountLeadingZerosOp", "ctlz")
CountTrailingZerosOp = CountZeros.member("CountTrailingZerosOp", "cttz")


class AbsOp(Intrinsic, name="intr.abs", traits=[ext.Pure]):
    """The magnitude of a signed integer."""

    immediates: ClassVar = {1: "is_int_min_poison"}

    res: Result[Compatible]
    in_: Operand[IntLike]
    is_int_min_poison: Attr[I1Attr]


class IsFPClass(Intrinsic, name="intr.is.fpclass", traits=[ext.Pure]):
    """Whether a float is in one of the classes whose bits are set."""

    immediates: ClassVar = {1: "bit"}

    res: Result[Compatible]
    in_: Operand[FloatLike]
    bit: Attr[I32Attr]


class Checked(Intrinsic, traits=[ext.Pure]):
    """The result and whether it overflowed, as a struct."""

    res: Result[Compatible]
    a: Operand[SameInt]
    b: Operand[SameInt]


SAddWithOverflowOp = Checked.member("SAddWithOverflowOp", "sadd.with.overflow")
UAddWithOverflowOp = Checked.member("UAddWithOverflowOp", "uadd.with.overflow")
SSubWithOverflowOp = Checked.member("SSubWithOverflowOp", "ssub.with.overflow")
USubWithOverflowOp = Checked.member("USubWithOverflowOp", "usub.with.overflow")
SMulWithOverflowOp = Checked.member("SMulWithOverflowOp", "smul.with.overflow")
UMulWithOverflowOp = Checked.member("UMulWithOverflowOp", "umul.with.overflow")


class ConstrainedCast(
    Intrinsic,
    traits=[ext.Pure],
    format="$arg_0 $roundingmode $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)",
):
    """A conversion with a rounding mode, which may raise floating-point exceptions."""

    res: Result[Compatible]
    arg_0: Operand[Compatible]
    roundingmode: EnumAttr[RoundingMode]
    fpExceptionBehavior: EnumAttr[FPExceptionBehavior]


ConstrainedUIToFP = ConstrainedCast.member("ConstrainedUIToFP", "experimental.constrained.uitofp")
ConstrainedSIToFP = ConstrainedCast.member("ConstrainedSIToFP", "experimental.constrained.sitofp")
ConstrainedFPTruncIntr = ConstrainedCast.member("ConstrainedFPTruncIntr", "experimental.constrained.fptrunc")


class ConstrainedFPExtIntr(
    Intrinsic,
    name="intr.experimental.constrained.fpext",
    traits=[ext.Pure],
    format="$arg_0 $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)",
):
    """Widens a float, which may raise floating-point exceptions."""

    res: Result[Compatible]
    arg_0: Operand[Compatible]
    fpExceptionBehavior: EnumAttr[FPExceptionBehavior]
