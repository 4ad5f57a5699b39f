"""The pdl dialect. Importing this registers its casters."""

from collections.abc import Callable, Sequence
from typing import Any

from dialect_pdl import *
from dialecta import ir
from dialecta.dialects.ext import ValueLike, export, function_builder, op_builder, results_or_op, value_builder
from dialecta.extras.meta import op_region_builder
from dialecta.ir import InsertionPoint, IntegerAttr

_Dialect = PDL
PDL.register_casters()

OperationTypeT = OperationType

apply_native_constraint = function_builder(ApplyNativeConstraintOp)
apply_native_rewrite = function_builder(ApplyNativeRewriteOp)
attribute = value_builder(AttributeOp)
erase = op_builder(EraseOp)
operands = operands_ = value_builder(OperandsOp)
operation = operation_ = value_builder(OperationOp)
range = value_builder(RangeOp)
result = value_builder(ResultOp)
results = results_ = value_builder(ResultsOp)
type = type_ = value_builder(TypeOp)
types = value_builder(TypesOp)


def op_t() -> OperationType:
    """The type `!pdl.operation`."""
    return OperationType.get()


def operand(value_type: ValueLike | None = None, **placement: Any) -> Any:
    """Matches an operand, of the given type if there is one."""
    return results_or_op(OperandOp(value_type, **placement))


def replace(
    op_value: ValueLike,
    repl_values: Sequence[ValueLike] = (),
    *,
    repl_operation: ValueLike | None = None,
    **placement: Any,
) -> Any:
    """Replaces a matched op by values, or by the results of `repl_operation`."""
    return results_or_op(ReplaceOp(op_value, with_op=repl_operation, with_values=repl_values, **placement))


def pattern(
    benefit: int | IntegerAttr, name: str | None = None, *, sym_name: str | None = None, **placement: Any
) -> Callable[[Callable[[], object]], PatternOp]:
    """Decorates a function that builds the body of a `PatternOp`. `name` and `sym_name` mean the same."""
    op = PatternOp(benefit, sym_name or name, **placement)
    return op_region_builder(op, op.bodyRegion)


def rewrite(*arguments: Any, **keywords: Any) -> Callable[[Callable[[], object]], RewriteOp]:
    """Decorates a function that builds the body of a `RewriteOp`, which these arguments make."""

    def build(body: Callable[[], object]) -> RewriteOp:
        op = RewriteOp(*arguments, **keywords)
        with InsertionPoint(op.add_body()):
            body()
        return op

    return build


export(__name__, "dialect_pdl", ["PDLModule", "PDLResultList", "PDLType"], also=[ir])
