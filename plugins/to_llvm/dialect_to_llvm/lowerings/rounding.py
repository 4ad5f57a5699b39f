"""Truncation of floats in a given direction.

To LLVM, the rounding mode of a constrained intrinsic only says what the processor is set to, so it rounds to nearest.
"""

from dialect_arith import RoundingMode
from dialect_llvm import FPExceptionBehavior, RoundingMode as AssumedMode
from dialect_llvm.constraints import bit_width
from dialect_to_llvm import emit
from dialecta.ir import IntegerType, Type, Value, element_type_or_self, with_element_type


def _step_f80(bits: Value, step: Value) -> Value:
    """An f80 stores the leading bit of its significand, bit 63, which a carry must pass over."""

    def apply(name: str, value: Value, number: int) -> Value:
        return emit.binary(name, value, emit.number(bits.type, number))

    fraction, leading, zero = (1 << 63) - 1, emit.number(bits.type, 1 << 63), emit.number(bits.type, 0)
    packed = emit.binary("or", apply("shl", apply("lshr", bits, 64), 63), apply("and", bits, fraction))
    packed = emit.binary("add", packed, step)
    high = apply("lshr", packed, 63)
    is_normal = emit.compare("ne", apply("and", high, 0x7FFF), zero)
    significand = emit.binary("or", emit.select(is_normal, leading, zero), apply("and", packed, fraction))
    return emit.binary("or", apply("shl", high, 64), significand)


def _neighbour(number: Value, is_toward_zero: Value) -> Value:
    """Adding 1 to a float's bits moves it away from 0."""
    width = bit_width(element_type_or_self(number.type))
    bits = emit.value("bitcast", with_element_type(number.type, IntegerType.get_signless(width)), number)
    step = emit.select(is_toward_zero, emit.number(bits.type, -1), emit.number(bits.type, 1))
    return emit.value("bitcast", number.type, _step_f80(bits, step) if width == 80 else emit.binary("add", bits, step))


def truncate(type: Type, exact: Value, mode: RoundingMode) -> Value:
    """The nearest value of the type, or its neighbour if the mode wants that."""
    if mode is RoundingMode.to_nearest_even:
        assumed, behavior = emit.integer(AssumedMode.NearestTiesToEven), emit.integer(FPExceptionBehavior.Ignore)
        name = "intr.experimental.constrained.fptrunc"
        return emit.value(name, type, exact, roundingmode=assumed, fpExceptionBehavior=behavior)
    nearest = emit.value("fptrunc", type, exact)
    back = emit.value("fpext", exact.type, nearest)
    has_grown = emit.compare_floats("ogt", *[emit.value("intr.fabs", exact.type, each) for each in (back, exact)])
    other = _neighbour(nearest, has_grown)
    if mode is RoundingMode.toward_zero:
        is_wrong = has_grown
    elif mode is RoundingMode.to_nearest_away:
        gaps = emit.binary("fsub", exact, back), emit.binary("fsub", emit.value("fpext", exact.type, other), exact)
        is_wrong = emit.select(has_grown, emit.number(has_grown.type, 0), emit.compare_floats("oeq", *gaps))
    else:
        is_wrong = emit.compare_floats("olt" if mode is RoundingMode.upward else "ogt", back, exact)
    return emit.select(is_wrong, other, nearest)
