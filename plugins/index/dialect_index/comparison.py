"""The comparison of indices."""

import operator

from dialect_index.binary_ops import MaxSOp, MaxUOp, MinSOp, MinUOp, SubOp
from dialect_index.dialect import WIDTHS, Index
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Folded, Operand, Result, pattern
from dialecta.ir import BoolAttr, IndexType, IntegerAttr, Value


class IndexCmpPredicate(ext.Enum, summary="index comparison predicate kind"):
    """A comparison of indices, read as signed or unsigned."""

    EQ = 0, "eq"
    NE = 1, "ne"
    SLT = 2, "slt"
    SLE = 3, "sle"
    SGT = 4, "sgt"
    SGE = 5, "sge"
    ULT = 6, "ult"
    ULE = 7, "ule"
    UGT = 8, "ugt"
    UGE = 9, "uge"


class IndexCmpPredicateAttr(ext.Attribute, dialect=Index, name="cmp_predicate", format="$value"):
    """How two indices are compared."""

    summary = "index comparison predicate kind"
    value: IndexCmpPredicate


def _bounds(value: Value, width: int, is_signed: bool) -> tuple[int, int] | None:
    """The least and the greatest that a constant, or a minimum or maximum with one, can be."""
    read, op = ext.to_signed if is_signed else ext.to_unsigned, value.owner
    if isinstance(value.constant, IntegerAttr):
        return (read(value.constant.signed, width),) * 2
    if not isinstance(op, MinSOp | MinUOp | MaxSOp | MaxUOp) or not isinstance(op.rhs.constant, IntegerAttr):
        return None
    count, limit = 1 << width, read(op.rhs.constant.signed, width)
    start = read(count // 2 * op.is_signed, width)
    least, greatest = (start, limit) if isinstance(op, MinSOp | MinUOp) else (limit, read(start - 1, width))
    # Read with the other signedness, the range may wrap around, and then it holds both extremes.
    lowest = -count // 2 * is_signed
    return (least, greatest) if least <= greatest else (lowest, lowest + count - 1)


def _outcomes(relation: str, value: Value, constant: int, width: int, is_signed: bool) -> set[bool]:
    """What comparing the value with the constant may give."""
    bounds = _bounds(value, width, is_signed)
    if bounds is None:
        return {False, True}
    constant = (ext.to_signed if is_signed else ext.to_unsigned)(constant, width)
    closest = min(max(constant, bounds[0]), bounds[1])
    return {getattr(operator, relation)(candidate, constant) for candidate in (*bounds, closest)}


class CmpOp(
    ext.Operation, dialect=Index, name="cmp", traits=[ext.Pure], format="`` $pred `(` $lhs `,` $rhs `)` attr-dict"
):
    """Compares indices."""

    pred: Attr[IndexCmpPredicateAttr]
    lhs: Operand[IndexType]
    rhs: Operand[IndexType]
    result: Result[I1] = ext.result(infer_type=True)

    @property
    def predicate(self) -> IndexCmpPredicate:
        return IndexCmpPredicateAttr(self.pred).value

    def fold(self) -> Folded:
        """The outcome, if it is the same at every width and for all that the left operand can be."""
        name, constant = str(self.predicate), self.rhs.constant
        sign, relation = name[:-2], name[-2:]
        if self.lhs is self.rhs:
            return BoolAttr.get(getattr(operator, relation)(0, 0))
        if not isinstance(constant, IntegerAttr):
            return None
        readings = [sign == "s"] if sign else [False, True]
        outcomes = {
            outcome
            for width in WIDTHS
            for is_signed in readings
            for outcome in _outcomes(relation, self.lhs, constant.signed, width, is_signed)
        }
        return BoolAttr.get(outcomes.pop()) if len(outcomes) == 1 else None


@pattern
def difference_is_zero(op: CmpOp) -> CmpOp | None:
    """x - y == 0 → x == y. An ordering would not survive a difference that wraps around."""
    if op.predicate in (IndexCmpPredicate.EQ, IndexCmpPredicate.NE):
        if isinstance(difference := op.lhs.owner, SubOp) and ext.constant_index(op.rhs) == 0:
            return CmpOp(op.pred, difference.lhs, difference.rhs)
        if isinstance(difference := op.rhs.owner, SubOp) and ext.constant_index(op.lhs) == 0:
            return CmpOp(op.pred, difference.rhs, difference.lhs)
    return None
