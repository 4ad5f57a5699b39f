"""Comparisons, and selection by their outcome."""

import operator
from collections.abc import Callable
from typing import Annotated

from dialect_arith.cast_ops import ExtSIOp, ExtUIOp, width
from dialect_arith.dialect import FastMathFlagsAttr
from dialect_arith.enums import CmpFPredicate, CmpIPredicate, FastMathFlags
from dialect_arith.float_ops import Float, format_of
from dialect_arith.folding import constant_like, fold_elementwise, int_of
from dialect_arith.integer_ops import ArithOp, Int
from dialect_ub import is_poison
from dialecta.dialects import ext
from dialecta.dialects.ext import AlwaysSpeculatable, Attr, EnumAttr, Folded, Operand, Result, Same
from dialecta.ir import (
    BoolAttr,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Operation,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)

Outcome = Annotated[
    Type,
    ext.bool_like,
    ext.TypeFrom("lhs", ext.with_i1_elements, "result type has i1 element type and same shape as operands"),
]

_P = CmpIPredicate
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
_TESTS = {case.value: _RELATIONS[case.name[-2:]] for case in CmpIPredicate}
_MIRRORED = {_P.slt: _P.sgt, _P.sle: _P.sge, _P.ult: _P.ugt, _P.ule: _P.uge, _P.eq: _P.eq, _P.ne: _P.ne}
_MIRRORED |= {after: before for before, after in _MIRRORED.items()}
_NEGATED = {_P.eq: _P.ne, _P.slt: _P.sge, _P.sle: _P.sgt, _P.ult: _P.uge, _P.ule: _P.ugt}
_NEGATED |= {after: before for before, after in _NEGATED.items()}


def negated(predicate: int) -> CmpIPredicate:
    return _NEGATED[_P(predicate)]


def compare_integers(predicate: int, a: IntegerAttr, b: IntegerAttr) -> bool:
    test = _TESTS[predicate]
    return test(a.unsigned, b.unsigned) if predicate >= _P.ult else test(a.signed, b.signed)


def compare_floats(predicate: int, order: int | None) -> bool:
    """`order` is -1, 0 or 1, or None if an operand is NaN."""
    name = str(CmpFPredicate(predicate))
    if name[1:] in _RELATIONS:
        return name[0] == "u" if order is None else _RELATIONS[name[1:]](order, 0)
    return name in ("true", "uno" if order is None else "ord")


class CmpIOp(
    ArithOp, name="cmpi", traits=[AlwaysSpeculatable], format="$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"
):
    """Compares integers."""

    predicate: EnumAttr[CmpIPredicate]
    lhs: Operand[Int]
    rhs: Operand[Int]
    result: Result[Outcome] = ext.result(infer_type=True)

    def fold(self) -> Folded:
        x, y = self.lhs, self.rhs
        if x is not y and x.constant is None and y.constant is None:
            return None
        predicate, right = self.predicate.value, int_of(y.constant)
        if x is y:
            return constant_like(self.result, _TESTS[predicate](0, 0))
        if (
            (predicate, right) == (_P.ne, 0)
            and isinstance(inner := x.owner, ExtSIOp | ExtUIOp)
            and width(inner.in_) == 1
        ):
            return inner.in_
        if (predicate, right) in ((_P.ne, 0), (_P.eq, -1)) and width(x) == 1:
            return x
        if y.constant is None:
            self.predicate, self.lhs, self.rhs = _MIRRORED[_P(predicate)], y, x
            return True
        if x.constant is None or is_poison(x.constant):
            return None
        return fold_elementwise(
            self.result.type, lambda a, b: compare_integers(predicate, a, b), x.constant, y.constant
        )


class CmpFOp(
    ArithOp,
    name="cmpf",
    traits=[AlwaysSpeculatable],
    format="$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
):
    """Compares floats."""

    predicate: EnumAttr[CmpFPredicate]
    lhs: Operand[Float]
    rhs: Operand[Float]
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)
    result: Result[Outcome] = ext.result(infer_type=True)

    def fold(self) -> Folded:
        """One NaN decides the outcome, whatever the other operand is."""
        known = [value.bits for value in (self.lhs.constant, self.rhs.constant) if isinstance(value, FloatAttr)]
        if not known:
            return None
        order = format_of(self.lhs).compare(known[0], known[-1])
        is_decided = order is None or len(known) == 2
        return BoolAttr.get(compare_floats(self.predicate.value, order)) if is_decided else None


Selected = Annotated[Type, Same("T")]


class _MaskFitsResult(ext.OpTrait):
    def verify_signature(self, op: Operation) -> None:
        mask, type = op.operands[0].type, op.results[0].type
        if isinstance(mask, ShapedType):
            if not isinstance(type, TensorType | VectorType) or mask is not ext.with_i1_elements(type):
                raise op.error("failed to verify that condition is signless i1 or has matching shape")


class _Selection(ext.Operation, traits=[_MaskFitsResult]):
    """As a later base than `ArithOp`, it has the mask checked before the shapes that any element-wise op needs."""


class SelectOp(ArithOp, _Selection, name="select", traits=[AlwaysSpeculatable]):
    """One of two values, by a condition or elementwise by a mask."""

    condition: Operand[Annotated[Type, ext.bool_like]]
    true_value: Operand[Selected]
    false_value: Operand[Selected]
    result: Result[Selected] = ext.result(infer_type=True)

    prints_from_signature = True

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        start, operands = parser.position, parser.parse_operands()
        if len(operands) != 3:
            raise parser.error("expected 3 operands", start)
        state.attributes = parser.parse_attribute_dict()
        first = parser.parse_colon_type()
        mask, type = (first, parser.parse_type()) if parser.accept(",") else (IntegerType.get_signless(1), first)
        state.operands, state.types = parser.resolve_all(operands, [mask, type, type]), [type]

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(" " + printer.names(self.operands))
        printer.print_attribute_dict(self.discardable_attributes)
        mask = self.condition.type
        printer.write(" : " + printer.list_text([mask, self.result.type][not isinstance(mask, ShapedType) :]))

    def fold(self) -> Folded:
        condition, x, y = self.condition, self.true_value, self.false_value
        if x is y:
            return x
        if condition.constant is not None and (truth := int_of(condition.constant)) is not None:
            return x if truth else y
        if x.constant is not None or y.constant is not None:
            if is_poison(x.constant) or is_poison(y.constant):
                return y if is_poison(x.constant) else x
            if isinstance(x.constant, BoolAttr) and x.constant.value and int_of(y.constant) == 0:
                return condition
        if isinstance(test := condition.owner, CmpIOp) and test.predicate.value <= _P.ne:
            if (test.lhs is x and test.rhs is y) or (test.lhs is y and test.rhs is x):
                return x if test.predicate.value == _P.ne else y
        return None if condition.constant is None else self._fold_by_mask()

    def _fold_by_mask(self) -> Folded:
        mask, x, y = (operand.constant for operand in self.operands)
        if (
            isinstance(mask, DenseElementsAttr)
            and isinstance(x, DenseElementsAttr)
            and isinstance(y, DenseElementsAttr)
        ):
            rows = zip(mask.elements(), x.elements(), y.elements(), strict=True)
            return DenseElementsAttr.get([a if int_of(chosen) else b for chosen, a, b in rows], type=self.result.type)
        return None
