"""What generated matchers and rewrites call."""

from collections.abc import Callable, Sequence
from typing import Any

from dialect_pdl.dialect import AttributeType, OperationType, RangeType, TypeType, ValueType, element_or_self
from dialecta.dialects.ext import as_value
from dialecta.ir import Attribute, DenseI32ArrayAttr, DiagnosticError, Operation, Type, TypeAttr, Value
from dialecta.rewrite import PatternRewriter, call_with_casters


class PDLResultList:
    """Where a native function puts its results."""

    def __init__(self) -> None:
        self.items: list[Any] = []

    def append(self, item: Value | Operation | Type | Attribute | Sequence[Any]) -> None:
        self.items.append(item)


NativeFunction = Callable[[PatternRewriter, PDLResultList, list[Any]], object]
"""`function(rewriter, results, arguments)`, which returns something falsy when it succeeds."""


class NativeCall:
    """A native function, with the results that a pattern expects of it."""

    def __init__(self, name: str, function: NativeFunction, caller: Operation) -> None:
        self._name, self._function, self._location = name, function, caller.location
        self._types = caller.results.types

    def __call__(self, *arguments: Any) -> list[Any] | None:
        """The results, or None if it failed."""
        results = PDLResultList()
        given = [list(item) if isinstance(item, tuple) else item for item in arguments]
        if call_with_casters(self._function, PatternRewriter(), results, given):
            return None
        if len(results.items) != len(self._types):
            raise self._error(f"gave {len(results.items)} results, but the pattern expects {len(self._types)}")
        return [self._checked(item, type) for item, type in zip(results.items, self._types, strict=True)]

    def must_succeed(self, *arguments: Any) -> list[Any]:
        results = self(*arguments)
        if results is None:
            raise self._error("failed, and a rewrite cannot be undone")
        return results

    def _error(self, problem: str) -> DiagnosticError:
        return DiagnosticError(self._location, f"the native function '{self._name}' {problem}")

    def _checked(self, item: Any, type: Type) -> Any:
        if RangeType.isinstance(type) and isinstance(item, Sequence):
            return tuple([self._checked(element, element_or_self(type)) for element in item])
        if not any(handle.isinstance(type) and isinstance(item, kind) for handle, kind in _KINDS):
            raise self._error(f"gave {item!r} for a result of type '{type}'")
        if isinstance(item, Type):
            return TypeAttr.get(item).value  # as the IR holds it, without the user's cast
        return as_value(item) if isinstance(item, Value) else item.opview if isinstance(item, Operation) else item


_KINDS = ((AttributeType, Attribute), (OperationType, Operation), (TypeType, Type), (ValueType, Value))


def group(op: Operation, role: str, index: int, count: int, variadic: int) -> tuple[Value, ...] | None:
    """Group `index` of an op's operands or results, or None if it has no such group.

    An attribute of the op may give the sizes. Otherwise there are `count` groups, and all but `variadic` are single.
    """
    values = tuple(op.operands if role == "operand" else op.results)
    sizes = op.attributes.get(role + "SegmentSizes")
    if isinstance(sizes, DenseI32ArrayAttr):
        lengths = list(sizes)
    elif variadic >= 0 and len(values) >= count - 1:
        lengths = [1] * variadic + [len(values) - count + 1] + [1] * (count - variadic - 1)
    else:
        return None
    if not 0 <= index < len(lengths) or min(lengths) < 0 or sum(lengths) != len(values):
        return None
    return values[sum(lengths[:index]) :][: lengths[index]]


def only(values: Sequence[Value] | None) -> Value | None:
    return values[0] if values is not None and len(values) == 1 else None


def required(values: Any) -> Any:
    if values is None:
        raise ValueError("the op has no such group of results")
    return values
