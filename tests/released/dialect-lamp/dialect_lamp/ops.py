# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""The ops."""

from typing import Annotated

from dialecta import ir
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Result

from . import support
from .constraints import LampSmall
from .dialect import LampDialect
from .parametric import BulbType, TintAttr


class LightOp(
    support.Operation,
    dialect=LampDialect,
    name="light",
    traits=[ext.Pure],
    format="$tint (`spare` $spare^)? attr-dict `:` qualified(type($bulb))",
):
    """Makes a bulb"""

    bulb: Result[BulbType]
    tint: Attr[TintAttr]
    count: Attr[ext.I32Attr] = ext.attribute(default=1)
    spare: bool = False


class MixOp(
    support.Operation,
    dialect=LampDialect,
    name="mix",
    traits=[ext.Pure, ext.Commutative],
    format="$lhs `,` $rhs attr-dict `:` qualified(type($result))",
):
    result: Result[Annotated[BulbType, ext.Same("T")]] = ext.result(infer_type=True)
    lhs: Operand[Annotated[BulbType, ext.Same("T")]]
    rhs: Operand[Annotated[BulbType, ext.Same("T")]]


class ShowOp(
    support.Operation,
    dialect=LampDialect,
    name="show",
    traits=[ext.NoTerminator, ext.SingleBlock],
    format="`(` $things `:` type($things) `)` (`at` $level^ `:` type($level))? $body attr-dict",
):
    things: Operands[Annotated[ir.Type, ext.EffectKind.WRITE]]
    level: OptionalOperand[LampSmall] = ext.operand(default=None)
    body: ir.Region = ext.region(blocks=1)
