"""What many ops have in common, interned so that work on it is done once.

Verifying a declaration, printing a line and finding a common subexpression all depend on an op's
class, attributes and types alone. Large programs have few distinct combinations of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dialecta._ir.ambient import raise_wrong_context
from dialecta._ir.attributes import Attribute, sorted_entries

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.operation import Operation
    from dialecta._ir.types import Type

PROPERTIES = ""
"""The key under which an unregistered op keeps its properties. No attribute can have this name."""


class AttributeSet(dict[str, Attribute]):
    """The attributes of an op, inherent or not, in name order. It is interned, and never changes."""

    __slots__ = ("context",)
    context: Context
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__


def attribute_set(context: Context, attributes: Mapping[str, Attribute]) -> AttributeSet:
    """The attributes must be raw."""
    key = tuple(attributes.items())
    found = context._attribute_sets.get(key[0] if len(key) == 1 else key)
    if found is None:
        for attribute in attributes.values():
            if attribute._context is not context:
                raise_wrong_context(attribute)
        entries = key if len(key) == 1 and type(key[0][0]) is str else sorted_entries(attributes)
        if len(entries) == 1:
            return one_attribute(*entries[0])
        made = AttributeSet(entries)
        made.context = context
        found = context._attribute_sets[key] = context._attribute_sets.setdefault(entries, made)
    return found


def one_attribute(name: str, attribute: Attribute) -> AttributeSet:
    """Tuned: each distinct constant has a set of its own."""
    context, key = attribute._context, (name, attribute)
    found = context._attribute_sets.get(key)
    if found is not None:
        return found
    made = AttributeSet()
    made[name] = attribute
    made.context = context
    return context._attribute_sets.setdefault(key, made)


def with_attribute(attrs: AttributeSet, name: str, attribute: Attribute) -> AttributeSet:
    """The set with one attribute added or replaced."""
    known, key = attrs.context._attribute_sets, (attrs, name, attribute)
    found = known.get(key)
    if found is None:
        found = known[key] = attribute_set(attrs.context, {**attrs, name: attribute})
    return found


class Signature:
    """An op's class, attributes, operand and result types, and numbers of regions and successors."""

    __slots__ = (
        *("attrs", "constant", "kind", "result_types"),
        *("is_verified", "may_have_dialect_attributes", "needs_no_checks", "needs_only_outline"),
    )

    def __init__(self, key: tuple[Any, ...]) -> None:
        self.kind: type[Operation] = key[0]
        self.attrs: AttributeSet = key[1]
        self.result_types: tuple[Type, ...] = key[5 : 5 + key[4]]
        is_constant = len(key) == 6 and key[4] == 1 and self.kind._is_constant
        self.constant: Attribute | None = self.kind._constant_of(key[1], key[5]) if is_constant else None
        self.is_verified = False
        self.needs_no_checks = False  # verified, and there is nothing else to check about such an op
        self.needs_only_outline = False  # likewise, once its outline has passed
        self.may_have_dialect_attributes = True


def signature_of(op: Operation) -> Signature:
    """The signature of `op`, which it keeps until it changes."""
    signature = op._signature
    if signature is None:
        key: list[Any] = [type(op), op._attrs, len(op._regions), len(op._successors), len(op._results)]
        for value in op._results:
            key.append(value._type)
        for operand in op._operands:
            key.append(operand._type)
        signature = op._signature = signature_for(key)
    return signature


def signature_for(key: list[Any]) -> Signature:
    """The class and attributes, the numbers of regions, successors and results, then the result and operand types."""
    signatures: dict[Any, Signature] = key[1].context._signatures
    frozen = tuple(key)
    return signatures.get(frozen) or signatures.setdefault(frozen, Signature(frozen))


def outline_of(op: Operation) -> tuple[Any, ...] | None:
    """The signature, and for each region its block's argument types and last op's signature. None for more blocks."""
    outline: list[Any] = [op._signature or signature_of(op)]
    for region in op._regions:
        block = region._first
        if block is None:
            outline.append(None)
        elif block is not region._last:
            return None
        else:
            last = block._last
            outline.append(last is not None and (last._signature or signature_of(last)))
            for argument in block._arguments:
                outline.append(argument._type)
    return tuple(outline)
