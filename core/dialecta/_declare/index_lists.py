"""Lists in which each index is a number or a value, such as `[0, %i, 4]`.

An op stores one as a dense array with `DYNAMIC` in the place of each value, and a variadic operand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from dialecta._declare.format_syntax import Directive
from dialecta._ir.attributes import Attribute, IntegerAttr
from dialecta._ir.operation import Operation
from dialecta._ir.shaped import DYNAMIC
from dialecta._ir.values import Value, as_value
from dialecta._syntax.op_parser import OpParser
from dialecta._syntax.op_printer import OpPrinter
from dialecta._syntax.scopes import UnresolvedOperand

Index = int | Value


def merge_indices(static: Iterable[int], dynamic: Iterable[Value]) -> list[Index]:
    """One list of numbers and values, from the two parts that `split_indices` gives."""
    values = iter(dynamic)
    return [next(values) if number == DYNAMIC else number for number in static]


def split_indices(indices: Iterable[Any]) -> tuple[list[int], list[Value]]:
    """The static and the dynamic part. Takes numbers, integer attributes, values, and ops with one result."""
    items = [
        int(item) if isinstance(item, IntegerAttr) or hasattr(item, "__index__") else as_value(item) for item in indices
    ]
    return [item if isinstance(item, int) else DYNAMIC for item in items], [x for x in items if isinstance(x, Value)]


def constant_index(index: Index | Attribute | None) -> int | None:
    """The number that an index is known to be."""
    known = index.constant if isinstance(index, Value) else index
    return known.signed if isinstance(known, IntegerAttr) else known if isinstance(known, int) else None


def verify_index_list(op: Operation, noun: str, count: int, static: Sequence[int], dynamic: Sequence[Value]) -> None:
    """Raises the op's error unless there are `count` indices, with a value for each dynamic one."""
    if len(static) != count:
        raise op.error(f"expected {count} {noun} values, got {len(static)}", prefix=False)
    if (expected := list(static).count(DYNAMIC)) != len(dynamic):
        raise op.error(f"expected {expected} dynamic {noun} values", prefix=False)


class DynamicIndexList(Directive):
    """`custom<DynamicIndexList>($values, $numbers)`. A subclass may choose other brackets."""

    brackets = "[]"

    @classmethod
    def parse(cls, parser: OpParser) -> tuple[list[UnresolvedOperand], list[int]]:
        def index() -> UnresolvedOperand | int:
            found = parser.parse_optional_operand() or parser.parse_optional_integer()
            if found is None:
                raise parser.error("expected SSA value or integer")
            return found

        items = parser.parse_list(index, cls.brackets, where=" in dynamic index list")
        return [x for x in items if not isinstance(x, int)], [x if isinstance(x, int) else DYNAMIC for x in items]

    @classmethod
    def print(cls, printer: OpPrinter, op: Operation, values: Iterable[Value], numbers: Iterable[int] | None) -> None:
        texts = [str(x) if isinstance(x, int) else printer.name(x) for x in merge_indices(numbers or (), values)]
        printer.write(cls.brackets[0] + ", ".join(texts) + cls.brackets[1])
