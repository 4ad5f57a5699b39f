"""Canonicalizations of chains of casts."""

from dialect_arith.bitwise_ops import ShRSIOp, ShRUIOp
from dialect_arith.cast_ops import (
    BitcastOp,
    ExtSIOp,
    ExtUIOp,
    IndexCastOp,
    IndexCastUIOp,
    SIToFPOp,
    TruncFOp,
    TruncIOp,
    UIToFPOp,
    width,
)
from dialect_arith.dialect import IntegerOverflowFlagsAttr
from dialect_arith.enums import IntegerOverflowFlags
from dialect_arith.float_ops import format_of
from dialect_arith.folding import int_of
from dialecta.dialects.ext import pattern
from dialecta.ir import Operation, Value


@pattern
def index_cast_and_back(op: IndexCastOp | IndexCastUIOp, in_: IndexCastOp | IndexCastUIOp) -> Value | None:
    """index_cast(index_cast(x)) → x, unless the type between them is narrower"""
    is_lossless = type(in_) is type(op) and width(in_.out) >= width(in_.in_)
    return in_.in_ if is_lossless and in_.in_.type is op.out.type else None


@pattern
def index_cast_of_sign_extension(op: IndexCastOp, in_: ExtSIOp) -> IndexCastOp:
    """index_cast(extsi(x)) → index_cast(x)"""
    return IndexCastOp(op.out.type, in_.in_)


@pattern
def index_cast_of_zero_extension(op: IndexCastUIOp, in_: ExtUIOp) -> IndexCastUIOp:
    """index_castui(extui(x)) → index_castui(x)"""
    return IndexCastUIOp(op.out.type, in_.in_)


@pattern
def bitcast_of_bitcast(op: BitcastOp, in_: BitcastOp) -> BitcastOp:
    return BitcastOp(op.out.type, in_.in_)


@pattern
def sign_extension_of_zero_extension(op: ExtSIOp, in_: ExtUIOp) -> ExtUIOp:
    """extsi(extui(x)) → extui(x)"""
    return ExtUIOp(op.out.type, in_.in_)


@pattern
def partial_truncation_of_extension(op: TruncIOp, in_: ExtSIOp | ExtUIOp) -> Operation | None:
    """trunci(ext(x)) → ext(x), if the result is still wider than x"""
    return type(in_)(op.out.type, in_.in_) if width(op.out) > width(in_.in_) else None


@pattern
def high_bits_by_signed_shift(op: TruncIOp, in_: ShRSIOp) -> TruncIOp | None:
    """trunci(shrsi(x, n)) → trunci(shrui(x, n)), if exactly the n bits of the sign are cut off"""
    if int_of(in_.rhs.constant) != width(in_.result) - width(op.out):
        return None
    # With zeros for the sign, `nsw` would make poison of every negative result.
    flags = IntegerOverflowFlagsAttr(op.overflowFlags).value & IntegerOverflowFlags.nuw
    return TruncIOp(op.out.type, ShRUIOp(in_.lhs, in_.rhs, in_.isExact), flags)


@pattern
def truncation_of_converted_integer(op: TruncFOp, in_: SIToFPOp | UIToFPOp) -> Operation | None:
    """truncf(sitofp(x)) → sitofp(x), if the first conversion is exact for all that the result can hold"""
    wide, bits = format_of(in_.out), width(in_.in_) - in_.is_signed
    is_exact = min(bits, format_of(op.out).max_exponent + 1) <= min(wide.precision, wide.max_exponent)
    return type(in_)(op.out.type, in_.in_) if is_exact and op.roundingmode is None else None
