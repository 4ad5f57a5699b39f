"""Expansions of rounded division, of minimum and maximum, and of scaled conversions."""

import dialect_arith as arith
from dialect_arith import CmpFOp, CmpFPredicate, CmpIOp, CmpIPredicate, SelectOp
from dialect_arith.cast_ops import width
from dialect_arith.dialect import constant
from dialect_arith.expand.building import bits_of, constants, require_static
from dialect_arith.float_ops import FloatExtremumOp, format_of
from dialect_arith.integer_ops import ExtremumOp
from dialecta.ir import Float8E8M0FNUType, Type, Value, with_element_type
from dialecta.rewrite import NoMatchError, PatternGroup, pattern

ARITHMETIC_EXPANSIONS = PatternGroup("expand-arithmetic")


@pattern(group=ARITHMETIC_EXPANSIONS)
def unsigned_ceiling(op: arith.CeilDivUIOp) -> Value:
    """a == 0 ? 0 : (a - 1) / b + 1"""
    require_static(op.result.type)
    zero = constant(op.result.type, 0)
    is_zero = CmpIOp(CmpIPredicate.eq, op.lhs, zero)
    one = constant(op.result.type, 1)
    return SelectOp(is_zero, zero, arith.AddIOp(arith.DivUIOp(arith.SubIOp(op.lhs, one), op.rhs), one)).result


def _inexact_quotient(a: Value, b: Value) -> tuple[Value, Value]:
    """a / b, and whether it leaves a remainder."""
    quotient = arith.DivSIOp(a, b).result
    return quotient, CmpIOp(CmpIPredicate.ne, a, arith.MulIOp(quotient, b)).result


def _compare_signs(predicate: CmpIPredicate, a: Value, b: Value, zero: Value) -> CmpIOp:
    return CmpIOp(predicate, CmpIOp(CmpIPredicate.slt, a, zero), CmpIOp(CmpIPredicate.slt, b, zero))


@pattern(group=ARITHMETIC_EXPANSIONS)
def signed_ceiling(op: arith.CeilDivSIOp) -> Value:
    """a / b, plus 1 if it is inexact and the signs agree"""
    require_static(op.result.type)
    zero, one = constants(op.result.type, 0, 1)
    quotient, is_inexact = _inexact_quotient(op.lhs, op.rhs)
    is_low = arith.AndIOp(is_inexact, _compare_signs(CmpIPredicate.eq, op.lhs, op.rhs, zero))
    return SelectOp(is_low, arith.AddIOp(quotient, one), quotient).result


@pattern(group=ARITHMETIC_EXPANSIONS)
def signed_floor(op: arith.FloorDivSIOp) -> Value:
    """a / b, minus 1 if it is inexact and the signs differ"""
    require_static(op.result.type)
    quotient, is_inexact = _inexact_quotient(op.lhs, op.rhs)
    zero = constant(op.result.type, 0)
    is_high = arith.AndIOp(is_inexact, _compare_signs(CmpIPredicate.ne, op.lhs, op.rhs, zero))
    return SelectOp(is_high, arith.AddIOp(quotient, constant(op.result.type, -1)), quotient).result


@pattern(group=ARITHMETIC_EXPANSIONS)
def integer_extremum(op: ExtremumOp) -> Value:
    predicate = CmpIPredicate[("s" if op.is_signed else "u") + ("gt" if op.is_maximum else "lt")]
    return SelectOp(CmpIOp(predicate, op.lhs, op.rhs), op.lhs, op.rhs).result


def _winner_or_lhs(op: FloatExtremumOp) -> Value:
    """The left operand if either is NaN, and the right one if they compare equal."""
    predicate = CmpFPredicate.UGT if isinstance(op, arith.MaximumFOp | arith.MaxNumFOp) else CmpFPredicate.ULT
    return SelectOp(CmpFOp(predicate, op.lhs, op.rhs), op.lhs, op.rhs).result


@pattern(group=ARITHMETIC_EXPANSIONS)
def extremum_of_numbers(op: arith.MaxNumFOp | arith.MinNumFOp) -> Value:
    """A NaN loses."""
    winner = _winner_or_lhs(op)
    return SelectOp(CmpFOp(CmpFPredicate.UNO, op.lhs, op.lhs), op.rhs, winner).result


def _may_tie_on_zero(op: FloatExtremumOp) -> bool:
    known = arith.float_of(op.rhs.constant)
    if known is not None and not format_of(op.rhs).is_zero(known.bits):
        return False
    return arith.FastMathFlags.nsz not in arith.FastMathFlagsAttr(op.fastmath).value


@pattern(group=ARITHMETIC_EXPANSIONS)
def extremum_with_nans(op: arith.MaximumFOp | arith.MinimumFOp) -> Value:
    """A NaN wins, and -0 is less than 0."""
    x, y, winner = op.lhs, op.rhs, _winner_or_lhs(op)
    if _may_tie_on_zero(op):
        # Equal numbers differ in the sign bit at most.
        merge = arith.AndIOp if isinstance(op, arith.MaximumFOp) else arith.OrIOp
        tie = arith.BitcastOp(x.type, merge(bits_of(x), bits_of(y)))
        winner = SelectOp(CmpFOp(CmpFPredicate.OEQ, x, y), tie, winner).result
    return SelectOp(CmpFOp(CmpFPredicate.UNO, y, y), y, winner).result


def _power_of_two(op: arith.ScalingExtFOp | arith.ScalingTruncFOp, type: Type) -> Value:
    """The exponent part of the op's scale, as a value of `type`."""
    scale, exponent = op.scale, Float8E8M0FNUType.get()
    if with_element_type(scale.type, exponent) is not with_element_type(type, exponent):
        raise NoMatchError("its scale does not have the shape of its input")
    if width(type) <= exponent.width:
        raise NoMatchError(f"'{type}' is too narrow for its scale")
    if width(scale) >= 16:
        scale = arith.TruncFOp(with_element_type(scale.type, exponent), scale, fastmath=op.fastmath).out
    if not format_of(scale).is_scale:
        raise NoMatchError(f"a scale of '{scale.type}' cannot be truncated to '{exponent}'")
    return arith.ExtFOp(type, scale, op.fastmath).out


@pattern(group=ARITHMETIC_EXPANSIONS)
def scaled_extension(op: arith.ScalingExtFOp) -> Value:
    factor = _power_of_two(op, op.out.type)
    return arith.MulFOp(arith.ExtFOp(op.out.type, op.in_, op.fastmath), factor, op.fastmath).result


@pattern(group=ARITHMETIC_EXPANSIONS)
def scaled_truncation(op: arith.ScalingTruncFOp) -> Value:
    scaled = arith.DivFOp(op.in_, _power_of_two(op, op.in_.type), op.fastmath)
    return arith.TruncFOp(op.out.type, scaled, op.roundingmode, op.fastmath).out
