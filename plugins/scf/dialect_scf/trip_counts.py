"""How often a loop runs."""

from dialect_arith import AddIOp, IntegerOverflowFlags, IntegerOverflowFlagsAttr
from dialecta.dialects.ext import Index
from dialecta.ir import IntegerAttr


def known_integer(value: Index, unsigned: bool = False) -> int | None:
    if isinstance(value, int):
        return value
    constant = value.constant
    if isinstance(constant, IntegerAttr):
        return constant.unsigned if unsigned else constant.signed
    return None


def _distance(lower: Index, upper: Index, unsigned: bool) -> int | None:
    if (stop := known_integer(upper, unsigned)) is not None:
        start = known_integer(lower, unsigned)
        return None if start is None else stop - start
    addition = None if isinstance(upper, int) else upper.owner
    if not isinstance(addition, AddIOp) or addition.lhs is not lower:
        return None
    never_wraps = IntegerOverflowFlags.nuw if unsigned else IntegerOverflowFlags.nsw
    flags = IntegerOverflowFlagsAttr(addition.overflowFlags).value
    return known_integer(addition.rhs, unsigned) if never_wraps in flags else None


def trip_count(lower: Index, upper: Index, step: Index, *, unsigned: bool = False) -> int | None:
    """The number of iterations, if it is known. A step that is not positive is undefined, and counts as none."""
    if lower is upper:
        return 0
    distance, stride = _distance(lower, upper, unsigned), known_integer(step, unsigned)
    if (distance is not None and distance <= 0) or (stride is not None and stride <= 0):
        return 0
    return None if distance is None or stride is None else -(-distance // stride)
