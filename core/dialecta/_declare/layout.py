"""Where each field lies among an op's operands, results, regions or successors."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from dialecta._declare.fields import Arity, Field, Role
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.operation import Operation

_SLOTS = {Role.OPERAND: "_operands", Role.RESULT: "_results", Role.REGION: "_regions", Role.SUCCESSOR: "_successors"}


class Layout:
    """With several fields of variable length, an attribute holds the sizes, unless they are declared equal."""

    def __init__(
        self, role: Role, fields: Sequence[Field], has_equal_sizes: bool = False, always_has_sizes: bool = False
    ) -> None:
        self.role = role
        self.slot = _SLOTS[role]
        self.fields = [field for field in fields if field.role is role]
        self.variable = [field for field in self.fields if field.arity is not Arity.ONE]
        self.fixed_count = len(self.fields) - len(self.variable)
        has_sizes = always_has_sizes or (len(self.variable) > 1 and not has_equal_sizes)
        self.sizes_name = f"{role.value}SegmentSizes" if has_sizes else None
        if self.sizes_name and role not in (Role.OPERAND, Role.RESULT):
            raise TypeError(f"only one {role.value} field may be a sequence")

    @property
    def segments(self) -> list[int]:
        """In upstream's terms: 1 for a field of one item, 0 for an optional one, and -1 for a list."""
        return [{Arity.ONE: 1, Arity.OPTIONAL: 0}.get(field.arity, -1) for field in self.fields]

    def sizes(self, op: Operation) -> Sequence[int]:
        if self.sizes_name is not None:
            stored = op._attrs.get(self.sizes_name)
            if not isinstance(stored, DenseI32ArrayAttr) or len(stored.values) != len(self.fields):
                raise ValueError(f"'{op.OPERATION_NAME}' has no valid '{self.sizes_name}'")
            return stored.values
        each = (len(getattr(op, self.slot)) - self.fixed_count) // max(len(self.variable), 1)
        return [1 if field.arity is Arity.ONE else each for field in self.fields]

    def constant_span(self, index: int) -> slice | None:
        """Where a field lies in every op, if at most one field has a variable length. Its ends may count back."""
        if len(self.variable) > 1:
            return None
        middle, count = self.fields.index(self.variable[0]) if self.variable else len(self.fields), len(self.fields)
        return slice(
            index if index <= middle else index - count, index + 1 if index < middle else index + 1 - count or None
        )

    def span(self, op: Operation, index: int) -> slice:
        key = (self, op._attrs.get(self.sizes_name) if self.sizes_name else len(getattr(op, self.slot)))
        spans: list[slice] | None = op._attrs.context._caches.get(key)
        if spans is None:
            ends = itertools.accumulate(self.sizes(op), initial=0)
            spans = op._attrs.context._caches[key] = list(itertools.starmap(slice, itertools.pairwise(ends)))
        return spans[index]

    def split(self, op: Operation) -> dict[str, Sequence[Any]]:
        """The items of each field."""
        items, start, found = getattr(op, self.slot), 0, {}
        if len(self.fields) < 2:
            return {field.name: items[:] for field in self.fields}
        for field, size in zip(self.fields, self.sizes(op), strict=True):
            found[field.name] = items[start : start + size]
            start += size
        return found

    def fixed_position(self, index: int) -> int | None:
        """The index, maybe from the end, at which a field of one item always is."""
        if not any(field in self.variable for field in self.fields[: index + 1]):
            return index
        return None if any(field in self.variable for field in self.fields[index:]) else index - len(self.fields)

    def verify(self, op: Operation) -> None:
        count, noun = len(getattr(op, self.slot)), self.role.value
        if count < self.fixed_count or (count > self.fixed_count and not self.variable):
            raise op.error(self._count_problem(count))
        if not self.variable:
            return
        if self.sizes_name is not None:
            stored = op._attrs.get(self.sizes_name)
            if not isinstance(stored, DenseI32ArrayAttr):
                raise op.error(f"requires dense i32 array attribute '{self.sizes_name}'")
            _verify_sizes(op, self.sizes_name, stored.values, count, noun)
            if len(stored.values) != len(self.fields):
                raise op.error(
                    f"'{self.sizes_name}' attribute for specifying {noun} segments must have {len(self.fields)} "
                    f"elements, but got {len(stored.values)}"
                )
        start = 0
        for field, size in zip(self.fields, self.sizes(op), strict=True):
            if field.arity in (Arity.ONE, Arity.OPTIONAL) and not (field.arity is Arity.ONE) <= size <= 1:
                allowed = "1 element" if field.arity is Arity.ONE else "0 or 1 element"
                raise op.error(f"{noun} group starting at #{start} requires {allowed}, but found {size}")
            if field.options.sizes is not None:
                stored = op._attrs.get(field.options.sizes)
                if not isinstance(stored, DenseI32ArrayAttr):
                    raise op.error(f"requires attribute '{field.options.sizes}'")
                _verify_sizes(op, field.options.sizes, stored.values, size, field.name)
            start += size
        if start != count:
            raise op.error(f"requires the same number of {noun}s in each variadic group")

    def _count_problem(self, count: int) -> str:
        noun, wanted = self.role.value, self.fixed_count
        if self.role is Role.SUCCESSOR:
            return (
                f"requires {'at least ' * bool(self.variable)}{wanted} successor{'s' * (wanted != 1)} but found {count}"
            )
        found = f", but found {count}" * (self.role is Role.OPERAND)
        if self.variable:
            return f"expected {wanted} or more {noun}s{found}"
        if wanted == 1:
            return "requires a single operand" if self.role is Role.OPERAND else f"requires one {noun}"
        return f"expected {wanted} {noun}s{found}" if wanted else f"requires zero {noun}s"


def _verify_sizes(op: Operation, name: str, sizes: Sequence[int], count: int, noun: str) -> None:
    if min(sizes, default=0) < 0:
        raise op.error(f"'{name}' attribute cannot have negative elements")
    if sum(sizes) != count:
        raise op.error(
            f"{noun} count ({count}) does not match with the total size ({sum(sizes)}) specified in attribute '{name}'"
        )
