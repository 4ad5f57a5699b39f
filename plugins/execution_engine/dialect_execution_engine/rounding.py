"""Truncation of floats in a given direction.

To LLVM, the rounding mode of a constrained intrinsic only says what the processor is set to, so it rounds to nearest.
"""

import dialect_llvm as llvm
from dialect_llvm.constraints import bit_width
from dialect_to_llvm import emit
from dialecta.ir import InsertionPoint, IntegerType, Operation, Type, Value, element_type_or_self, with_element_type

_Mode = llvm.RoundingMode


def _truncated(exact: Value, type: Type, mode: llvm.RoundingMode) -> Value:
    """The nearest value, or its neighbour if the mode wants that. Adding 1 to a float's bits moves it away from 0."""
    bits_type = with_element_type(type, IntegerType.get_signless(bit_width(element_type_or_self(type))))
    nearest = emit.value("fptrunc", type, exact)
    bits, back = emit.value("bitcast", bits_type, nearest), emit.value("fpext", exact.type, nearest)
    has_grown = emit.compare_floats("ogt", *[emit.value("intr.fabs", exact.type, each) for each in (back, exact)])
    step = emit.select(has_grown, emit.number(bits_type, -1), emit.number(bits_type, 1))
    other = emit.value("bitcast", type, emit.binary("add", bits, step))
    if mode is _Mode.TowardZero:
        is_wrong = has_grown
    elif mode is _Mode.NearestTiesToAway:
        gaps = emit.binary("fsub", exact, back), emit.binary("fsub", emit.value("fpext", exact.type, other), exact)
        is_wrong = emit.select(has_grown, emit.number(has_grown.type, 0), emit.compare_floats("oeq", *gaps))
    else:
        is_wrong = emit.compare_floats("olt" if mode is _Mode.TowardPositive else "ogt", back, exact)
    return emit.select(is_wrong, other, nearest)


def expand_directed_truncations(module: Operation) -> None:
    for op in list(module.walk(op_class=llvm.ConstrainedFPTruncIntr)):
        mode, type = _Mode(op.roundingmode.value), op.res.type
        is_directed = mode in (_Mode.TowardZero, _Mode.TowardPositive, _Mode.TowardNegative, _Mode.NearestTiesToAway)
        # The bits of an f80 are not in the order of its values.
        if is_directed and bit_width(element_type_or_self(type)) != 80:
            with InsertionPoint(op), op.location:
                op.res.replace_all_uses_with(_truncated(op.arg_0, type, mode))
            op.erase()
