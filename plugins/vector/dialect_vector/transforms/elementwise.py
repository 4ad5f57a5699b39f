"""What the rewrites of element-wise ops share."""

from collections.abc import Callable, Sequence
from typing import Any

from dialect_vector.shapes import Dim, vector_type
from dialecta.dialects import ext
from dialecta.ir import Operation, Value, VectorType, element_type_or_self
from dialecta.rewrite import Pattern, PatternGroup, Rewritten


def is_elementwise(op: object) -> bool:
    """Whether the op computes one vector, each lane from the same lane of its operands."""
    return (
        isinstance(op, Operation)
        and op.has_trait(ext.Elementwise)
        and not op.regions
        and len(op.results) == 1
        and isinstance(op.result.type, VectorType)
    )


def elementwise_pattern(group: PatternGroup) -> Callable[[Callable[[Operation], Rewritten]], None]:
    """Declares a pattern for every op that `is_elementwise`."""

    def declare(rule: Callable[[Operation], Rewritten]) -> None:
        group.append(Pattern(rule.__name__, ext.Elementwise, lambda op: is_elementwise(op) and rule(op)))

    return declare


def on_operands(op: Any, operands: Sequence[Value], dims: Sequence[Dim] | None) -> Value:
    """The same op on other operands, with a result of these dimensions, or for None a scalar."""
    element = element_type_or_self(op.result.type)
    type = element if dims is None else vector_type(dims, element)
    result: Value = op.factory(dict(op.attributes.items()), op.context)(list(operands), [type]).result
    return result


def on_each_vector(op: Operation, change: Callable[[Value], Value], dims: Sequence[Dim] | None) -> Value:
    """`on_operands`, with a change to each operand that is a vector."""
    return on_operands(op, [change(old) if isinstance(old.type, VectorType) else old for old in op.operands], dims)
