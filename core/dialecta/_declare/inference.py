"""Works out the types that an op's text or builder leaves out, and checks the same relations in the verifier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from dialecta._declare.constraints import TypeFrom
from dialecta._declare.fields import Arity, Field, Role
from dialecta._ir.attributes import Attribute
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.types import Type

KnownTypes = dict[str, Sequence[Type]]
"""The types of each field, by its name."""

# Gives one type for every item of a field, or a type for each.
Rule = Callable[[KnownTypes, Context], Type | Sequence[Type]]


def attribute_types(fields: Iterable[Field], attributes: Mapping[str, Attribute]) -> KnownTypes:
    return {
        field.name: [value._type]
        for field in fields
        if (value := attributes.get(field.name)) is not None and value._type is not None
    }


def _first(known: KnownTypes, name: str) -> Type:
    if not known.get(name):
        raise ValueError(f"cannot infer a type, because '{name}' has none")
    return known[name][0]


def _derived(marker: TypeFrom, source: Field, known: KnownTypes) -> Type | Sequence[Type]:
    given = known[source.name] if source.arity is Arity.MANY else _first(known, source.name)
    if isinstance(given, Type) and source.role is not Role.ATTRIBUTE and not source.constraint(given):
        raise ValueError(f"'{source.name}' must be {source.constraint.summary}, but got '{given}'")
    derived: Type | Sequence[Type] = marker.derive(given)
    return derived


def _rule(field: Field, sources: Mapping[str, Field]) -> Rule | None:
    if build := field.constraint.type:
        return lambda known, context: build(context)
    peers = [source for source in sources.values() if set(source.same) & set(field.same)]
    if peers:
        peer = min(peers, key=lambda source: source.arity is not Arity.ONE)
        if peer.arity is Arity.MANY and field.arity is Arity.MANY:
            return lambda known, context: known[peer.name]
        return lambda known, context: _first(known, peer.name)
    for marker in field.type_from:
        if marker.field in sources:
            return lambda known, context, marker=marker: _derived(marker, sources[marker.field], known)  # type: ignore[misc]
    return None


def plan(fields: Sequence[Field], known: Iterable[str]) -> tuple[list[tuple[Field, Rule]], list[Field]]:
    """The rules that give the other fields' types from the `known` ones, in order; and the fields left over."""
    known = set(known)
    sources = {field.name: field for field in fields if field.name in known or field.role is Role.ATTRIBUTE}
    missing = [field for field in fields if field.role in (Role.OPERAND, Role.RESULT) and field.name not in known]
    rules = []
    while found := next(((field, rule) for field in missing if (rule := _rule(field, sources))), None):
        rules.append(found)
        missing.remove(found[0])
        sources = {**sources, found[0].name: found[0]}
    return rules, missing


def apply_rules(
    rules: Sequence[tuple[Field, Rule]], known: KnownTypes, counts: Mapping[str, int], context: Context
) -> None:
    """`counts` has the number of items of each field that may not have exactly one."""
    for field, rule in rules:
        count = counts.get(field.name, 1)
        types = rule(known, context) if count or field.arity is Arity.MANY else []
        known[field.name] = [types._raw] * count if isinstance(types, Type) else [type._raw for type in types]


def verify_relations(op: Operation, fields: Sequence[Field], known: KnownTypes) -> None:
    by_name = {field.name: field for field in fields}
    values = [field for field in fields if field.role in (Role.OPERAND, Role.RESULT)]
    for group in dict.fromkeys([name for field in fields for name in field.same]):
        members = [field for field in fields if group in field.same]
        lists: list[Any] = [tuple(known.get(field.name, ())) for field in members]
        is_pairwise = len(members) > 1 and all(field.arity is Arity.MANY for field in members)
        if len(set(lists) if is_pairwise else {type for types in lists for type in types}) > 1:
            if members == values:
                noun = "operands and results" if op._results else "operands"
                raise op.error(f"requires the same type for all {noun}")
            names = ", ".join([field.name for field in sorted(members, key=lambda field: field.role is Role.RESULT)])
            raise op.error(f"failed to verify that all of {{{names}}} have same type")
    for field in values:
        for marker in field.type_from:
            source, actual = by_name[marker.field], known[field.name]
            if (known.get(source.name) or source.arity is Arity.MANY) and (actual or field.arity is Arity.MANY):
                try:
                    expected = _derived(marker, source, known)
                except ValueError:
                    expected = ()
                if list(actual) != ([expected] * len(actual) if isinstance(expected, Type) else list(expected)):
                    raise op.error(f"failed to verify that {marker.summary}")
