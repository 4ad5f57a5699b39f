"""Intrinsics that tie values to the variables of the source."""

from dialect_llvm.attributes.debug import DIExpressionAttr, DILabelAttr, DILocalVariableAttr
from dialect_llvm.constraints import Compatible, Pointer
from dialect_llvm.intrinsics.base import Intrinsic
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand

_VARIABLE = "qualified($varInfo) (qualified($locationExpr)^)? `=`"


class DbgDeclareOp(Intrinsic, name="intr.dbg.declare", format=f"{_VARIABLE} $addr `:` type($addr) attr-dict"):
    """A variable lives at this address."""

    addr: Operand[Pointer]
    varInfo: Attr[DILocalVariableAttr]
    locationExpr: Attr[DIExpressionAttr] = ext.attribute(default=())


class DbgValueOp(Intrinsic, name="intr.dbg.value", format=f"{_VARIABLE} $value `:` type($value) attr-dict"):
    """A variable has this value from here on."""

    value: Operand[Compatible]
    varInfo: Attr[DILocalVariableAttr]
    locationExpr: Attr[DIExpressionAttr] = ext.attribute(default=())


class DbgLabelOp(Intrinsic, name="intr.dbg.label", format="$label attr-dict"):
    """A label of the source is here."""

    label: Attr[DILabelAttr]
