"""What a conversion aims at: which ops are legal, and what becomes of each type."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dialecta._ir.ambient import UserScope
from dialecta._ir.casters import apply_casters
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.types import FunctionType, Type
from dialecta._ir.values import Value

Legality = Callable[[Any], bool | None]
Materialization = Callable[[Sequence[Type], Sequence[Value]], Value | Operation | Sequence[Value] | None]
"""Builds values of these types from these values, or returns None."""


def _op_key(op: type | str) -> type | str:
    """The name of one op; a family stays a class."""
    is_family = isinstance(op, type) and not any(vars(base).get("OPERATION_NAME") for base in op.__mro__)
    return op if is_family or isinstance(op, str) else op.OPERATION_NAME  # type: ignore[attr-defined]


def _namespace(dialect: Any) -> str:
    return dialect if isinstance(dialect, str) else str(dialect.DIALECT_NAMESPACE)


class _Callbacks:
    """Functions that a user has given see casters, and those of a plugin's pass do not."""

    def __init__(self) -> None:
        self._scope = UserScope.if_current()

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._scope():
            return function(*map(apply_casters, arguments))


class ConversionTarget(_Callbacks):
    """Says which ops a conversion must rewrite. Ops and dialects are given as classes or by name.

    What is said of an op overrides what is said of its dialect. In place of an op, a family of ops may be given: a base
    class, an interface or a trait. That overrides only a dialect that is legal.
    """

    def __init__(self, context: Context | None = None) -> None:
        super().__init__()
        self._ops: dict[str, bool | Legality] = {}
        self._families: list[tuple[type, bool | Legality]] = []  # the latest first
        self._dialects: dict[str, bool | Legality] = {}
        self._others: list[Legality] = []
        self._recursive: set[str | type] = set()
        self._by_class: dict[type, tuple[bool | Legality, ...]] = {}

    def _say(self, table: dict[str, bool | Legality], keys: Iterable[str | type], rule: bool | Legality) -> None:
        for key in keys:
            if isinstance(key, str):
                table[key] = rule
            else:
                self._families.insert(0, (key, rule))
        self._by_class.clear()

    def add_legal_op(self, *ops: type | str) -> None:
        self._say(self._ops, map(_op_key, ops), True)

    def add_illegal_op(self, *ops: type | str) -> None:
        self._say(self._ops, map(_op_key, ops), False)

    def add_legal_dialect(self, *dialects: Any) -> None:
        self._say(self._dialects, map(_namespace, dialects), True)

    def add_illegal_dialect(self, *dialects: Any) -> None:
        self._say(self._dialects, map(_namespace, dialects), False)

    def add_dynamically_legal_op(self, op: type | str, is_legal: Legality) -> None:
        """`is_legal(op)` may return None, to leave it to the other rules."""
        self._say(self._ops, [_op_key(op)], is_legal)

    def add_dynamically_legal_dialect(self, dialect: Any, is_legal: Legality) -> None:
        """`is_legal(op)` may return None, to leave it to the rule for unknown ops."""
        self._say(self._dialects, [_namespace(dialect)], is_legal)

    def mark_unknown_op_dynamically_legal(self, is_legal: Legality) -> None:
        """The rule for ops on which no other decides."""
        self._others = [is_legal]
        self._by_class.clear()

    def mark_op_recursively_legal(self, *ops: type[Operation] | str) -> None:
        """Where one of these is legal, so is everything inside it."""
        self._recursive.update(map(_op_key, ops))

    def _rules_for(self, op: Operation) -> tuple[bool | Legality, ...]:
        """Those that may decide on ops of its class, in order."""
        kind = type(op)
        if kind not in self._by_class:
            name, context = kind.OPERATION_NAME, op._attrs.context
            families = [rule for family, rule in self._families if context._is_kind_of(kind, family)]
            dialect = self._dialects.get(name.partition(".")[0])
            rules = [self._ops.get(name), *([] if dialect is False else families), dialect, *self._others]
            given = [rule for rule in rules if rule is not None]
            self._by_class[kind] = tuple(given[:1] if given and isinstance(given[0], bool) else given)
        return self._by_class[kind]

    def _doubtful(self, ops: Iterable[Operation]) -> list[Operation]:
        """Without the erased ops, and those whose class is legal, as most that patterns build are."""
        known, found = self._by_class.get, []
        for op in ops:
            rules = known(type(op))
            if rules is None and not type(op)._is_erased:
                rules = self._rules_for(op)
            if rules is not None and rules != (True,):
                found.append(op)
        return found

    def legality(self, op: Operation) -> bool | None:
        """None if nothing has been said of the op."""
        for rule in self._rules_for(op):
            verdict = rule if isinstance(rule, bool) else self._call(rule, op)
            if verdict is not None:
                return bool(verdict)
        return None


class TypeConverter(_Callbacks):
    """Says what each type becomes in a conversion. Until it is given a conversion, every type stays as it is.

    With `leaves_casts`, values that no materialization can bridge keep an `unrealized_conversion_cast`.
    """

    def __init__(self, *, leaves_casts: bool = False) -> None:
        super().__init__()
        self.leaves_casts = leaves_casts
        self._conversions: list[Callable[[Any], Type | Sequence[Type] | None]] = []
        self._to_source: list[Materialization] = []
        self._to_target: list[Materialization] = []
        self._known: dict[Type, tuple[Type, ...] | None] = {}

    def add_conversion(self, convert: Callable[[Any], Type | Sequence[Type] | None]) -> None:
        """`convert` gives a type, a list of any number of types, or None to let earlier conversions try."""
        self._conversions.append(convert)
        self._known.clear()

    def add_source_materialization(self, build: Materialization) -> None:
        """For an op that is not converted, and uses what a converted one gives."""
        self._to_source.append(build)

    def add_target_materialization(self, build: Materialization) -> None:
        """For a converted op that uses what an op that is not converted gives."""
        self._to_target.append(build)

    def convert_to_types(self, type: Type) -> tuple[Type, ...] | None:
        """None if no conversion knows the type."""
        type = type._raw
        if type not in self._known:
            answers = (self._call(convert, type) for convert in reversed(self._conversions))
            found = next((answer for answer in answers if answer is not None), None if self._conversions else type)
            found = [found] if isinstance(found, Type) else found
            self._known[type] = None if found is None else tuple([item._raw for item in found])
        return self._known[type]

    def convert_type(self, type: Type) -> Type | None:
        """None unless it converts to exactly one type."""
        types = self._known.get(type) or self.convert_to_types(type)
        return apply_casters(types[0]) if types is not None and len(types) == 1 else None

    def convert_types(self, types: Iterable[Type]) -> list[Type] | None:
        """All that they convert to, in one list; None if one has no conversion."""
        groups = [self.convert_to_types(type) for type in types]
        return None if None in groups else apply_casters([type for group in groups for type in group or ()])

    def is_legal(self, item: Type | Operation) -> bool:
        """Whether the type, or every operand and result of the op, stays as it is."""
        types = [item._raw] if isinstance(item, Type) else [value._type for value in (*item._operands, *item._results)]
        return all(self.convert_to_types(type) == (type,) for type in types)

    def is_signature_legal(self, type: FunctionType) -> bool:
        """Whether its inputs and results stay as they are."""
        return all(map(self.is_legal, (*type._inputs, *type._results)))
