"""Canonicalizations of logic, integer comparisons and selection."""

from dialect_arith.bitwise_ops import AndIOp, OrIOp, XOrIOp
from dialect_arith.cast_ops import ExtSIOp, ExtUIOp
from dialect_arith.comparison_ops import CmpIOp, SelectOp, negated
from dialect_arith.dialect import constant
from dialect_arith.enums import CmpIPredicate
from dialect_arith.folding import int_of
from dialecta.dialects.ext import pattern
from dialecta.ir import Attribute, BoolAttr, IntegerAttr, IntegerType, Operation, Value

Extension = ExtUIOp | ExtSIOp


def _are_alike(lhs: Extension, rhs: Extension) -> bool:
    return type(lhs) is type(rhs) and lhs.in_.type is rhs.in_.type


@pattern
def negated_comparison(op: XOrIOp, lhs: CmpIOp, rhs: BoolAttr) -> CmpIOp | None:
    """not (x < y) → x >= y"""
    return CmpIOp(negated(lhs.predicate.value), lhs.lhs, lhs.rhs) if rhs.value else None


@pattern
def logic_of_extensions(op: AndIOp | OrIOp | XOrIOp, lhs: Extension, rhs: Extension) -> Operation | None:
    """ext(x) & ext(y) → ext(x & y)"""
    return type(lhs)(op.result.type, type(op)(lhs.in_, rhs.in_)) if _are_alike(lhs, rhs) else None


@pattern
def equality_of_extensions(op: CmpIOp, lhs: Extension, rhs: Extension) -> CmpIOp | None:
    """ext(x) == ext(y) → x == y"""
    is_equality = op.predicate.value in (CmpIPredicate.eq, CmpIPredicate.ne)
    return CmpIOp(op.predicate, lhs.in_, rhs.in_) if is_equality and _are_alike(lhs, rhs) else None


@pattern(benefit=3)
def select_by_negation(op: SelectOp, condition: XOrIOp) -> SelectOp | None:
    """select(not c, x, y) → select(c, y, x)"""
    is_negation = isinstance(ones := condition.rhs.constant, IntegerAttr) and ones.signed == -1
    return SelectOp(condition.lhs, op.false_value, op.true_value) if is_negation else None


@pattern
def select_again_if_false(op: SelectOp, false_value: SelectOp) -> SelectOp | None:
    """select(c, x, select(c, y, z)) → select(c, x, z)"""
    is_same = false_value.condition is op.condition
    return SelectOp(op.condition, op.true_value, false_value.false_value) if is_same else None


@pattern
def select_again_if_true(op: SelectOp, true_value: SelectOp) -> SelectOp | None:
    """select(c, select(c, x, y), z) → select(c, x, z)"""
    is_same = true_value.condition is op.condition
    return SelectOp(op.condition, true_value.true_value, op.false_value) if is_same else None


@pattern(benefit=1)
def select_zero_or_one(op: SelectOp, true_value: Attribute, false_value: Attribute) -> Value | None:
    """select(c, 1, 0) → extui(c), and select(c, 0, 1) → extui(not c)"""
    type, condition = op.result.type, op.condition
    if not (isinstance(true_value, IntegerAttr) and isinstance(false_value, IntegerAttr)):
        return None
    if not isinstance(type, IntegerType) or {true_value.unsigned, false_value.unsigned} != {0, 1}:
        return None
    if not int_of(true_value):
        condition = XOrIOp(condition, constant(condition.type, 1)).result
    return condition if type.width == 1 else ExtUIOp(type, condition).out
