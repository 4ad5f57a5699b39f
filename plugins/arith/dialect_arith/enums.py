"""Predicates, flags and modes."""

from dialecta.dialects import ext


class CmpIPredicate(ext.Enum, width=64):
    """A comparison of integers, read as signed (`s`) or unsigned (`u`)."""

    eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge = range(10)


class CmpFPredicate(ext.Enum, width=64):
    """A comparison of floats. With a NaN, an ordered one (`O`) is false and an unordered one (`U`) true."""

    AlwaysFalse = 0, "false"
    OEQ = 1, "oeq"
    OGT = 2, "ogt"
    OGE = 3, "oge"
    OLT = 4, "olt"
    OLE = 5, "ole"
    ONE = 6, "one"
    ORD = 7, "ord"
    UEQ = 8, "ueq"
    UGT = 9, "ugt"
    UGE = 10, "uge"
    ULT = 11, "ult"
    ULE = 12, "ule"
    UNE = 13, "une"
    UNO = 14, "uno"
    AlwaysTrue = 15, "true"


class AtomicRMWKind(ext.Enum, width=64):
    """How an atomic update or a reduction combines two values."""

    addf, addi, andi, assign, maximumf, maxnumf, maxs, maxu = range(8)
    minimumf, minnumf, mins, minu, mulf, muli, ori, xori = range(8, 16)


class RoundingMode(ext.Enum, summary="Floating point rounding mode"):
    """Where a float goes that the narrower type cannot hold exactly."""

    to_nearest_even, downward, upward, toward_zero, to_nearest_away = range(5)


class FastMathFlags(ext.Flags, separator=",", summary="Floating point fast math flags"):
    """What a rewrite may assume of a float op, or change in its result."""

    none, reassoc, nnan, ninf, nsz, arcp, contract, afn, fast = 0, 1, 2, 4, 8, 16, 32, 64, 127


class IntegerOverflowFlags(ext.Flags, separator=", ", summary="Integer overflow arith flags"):
    """Makes the result poison on signed (`nsw`) or unsigned (`nuw`) overflow."""

    none, nsw, nuw = range(3)
