"""What the `transform.structured` ops share."""

from collections.abc import Sequence
from typing import Any

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_transform import (
    AnyOpType,
    OpHandle,
    TransformEachOp,
)
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import (
    ArrayAttr,
    IntegerAttr,
    Operation,
    Value,
)

FUNCTIONAL = " attr-dict `:` functional-type(operands, results)"


def split_result_type(arguments: Sequence[Any]) -> tuple[Any, Sequence[Any]]:
    """Builders take a result type first, or leave it out for `!transform.any_op`."""
    if isinstance(arguments[0], Value | Operation):
        return AnyOpType.get(context=arguments[0].context), arguments
    return arguments[0], arguments[1:]


def integers_in(array: ArrayAttr) -> list[int]:
    return [IntegerAttr(item).value for item in array]


class RewriteEachOp(TransformEachOp, extension=STRUCTURED_OPS):
    """Consumes its targets, and gives the op that each one becomes."""

    consumes = ("target",)
    reports_tracking_failures = True

    transformed: Result[OpHandle]
    target: Operand[OpHandle]

    def build_on(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> None:
        type, rest = split_result_type(arguments)
        self.build(type, *rest, **keywords)
