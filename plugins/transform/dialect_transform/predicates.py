"""Ops that test the payload or a parameter, and fail silenceably if the test does."""

import operator
from typing import Annotated

from dialect_transform.base import MatchOp
from dialect_transform.handles import OpHandle, Param
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Operand
from dialecta.ir import IntegerAttr, StringAttr


class MatchOperationEmptyOp(
    MatchOp, name="match.operation_empty", format="$operand_handle attr-dict `:` type($operand_handle)"
):
    """Matches a handle to no op."""

    operand_handle: Operand[OpHandle]

    def apply(self, state: TransformState) -> None:
        ops = state.ops(self.operand_handle)
        if len(ops) > 1:
            raise self.definite(
                "AtMostOneOpMatcherOpTrait requires the operand handle to point to at most one payload op"
            )
        if ops:
            raise self.silenceable("operation is not empty")


class MatchOperationNameOp(
    MatchOp, name="match.operation_name", format="$operand_handle $op_names attr-dict `:` type($operand_handle)"
):
    """Matches one op that has any of these names."""

    operand_handle: Operand[OpHandle]
    op_names: Attr[ext.StrArrayAttr]

    def apply(self, state: TransformState) -> None:
        ops = state.ops(self.operand_handle)
        if len(ops) != 1:
            raise self.definite("SingleOpMatchOpTrait requires the operand handle to point to a single payload op")
        if all(StringAttr(name).value != ops[0].OPERATION_NAME for name in self.op_names):
            raise self.silenceable("wrong operation name")


class MatchCmpIPredicate(ext.Enum):
    """The comparison that `match.param.cmpi` makes."""

    eq = 0
    ne = 1
    lt = 2
    le = 3
    gt = 4
    ge = 5


_COMPARISONS = {
    MatchCmpIPredicate.eq: (operator.eq, "equal to"),
    MatchCmpIPredicate.ne: (operator.ne, "not equal to"),
    MatchCmpIPredicate.lt: (operator.lt, "less than"),
    MatchCmpIPredicate.le: (operator.le, "less than or equal to"),
    MatchCmpIPredicate.gt: (operator.gt, "greater than"),
    MatchCmpIPredicate.ge: (operator.ge, "greater than or equal to"),
}
_Compared = Annotated[Param, ext.Same("T")]


class MatchParamCmpIOp(
    MatchOp, name="match.param.cmpi", format="$predicate $param `,` $reference attr-dict `:` type($param)"
):
    """Compares two lists of integers, pair by pair."""

    param: Operand[_Compared]
    reference: Operand[_Compared]
    predicate: EnumAttr[MatchCmpIPredicate]

    def apply(self, state: TransformState) -> None:
        params, references = state.params(self.param), state.params(self.reference)
        if len(params) != len(references):
            raise self.silenceable(f"parameters have different payload lengths ({len(params)} vs {len(references)})")
        holds, relation = _COMPARISONS[MatchCmpIPredicate(self.predicate.value)]
        for index, (param, reference) in enumerate(zip(params, references, strict=True)):
            if not (isinstance(param, IntegerAttr) and isinstance(reference, IntegerAttr)):
                raise self.definite("non-integer parameter value not expected")
            if param.type != reference.type:
                raise self.definite(f"mismatching integer attribute types in parameter #{index}")
            if not holds(param.value, reference.value):
                failure = self.silenceable(f"expected parameter to be {relation} {reference.value}, got {param.value}")
                raise failure.note(f"value # {index} associated with the parameter defined here", self.param.location)
