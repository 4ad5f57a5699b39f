"""The effects that ops have on memory and other resources."""

from __future__ import annotations

import enum
from typing import Any, NamedTuple

from dialecta._ir.ambient import resolve_context
from dialecta._ir.context import Context
from dialecta._ir.values import Value


class EffectKind(enum.Enum):
    """As a marker in the annotation of an operand or a result, declares this effect on it."""

    READ = enum.auto()
    WRITE = enum.auto()
    ALLOCATE = enum.auto()
    FREE = enum.auto()

    __hash__ = object.__hash__  # that of `Enum` is written in Python, and sets of these are asked for every op


ALL_KINDS = frozenset(EffectKind)
"""What unknown effects may be."""
ONLY_READS = frozenset([EffectKind.READ])


class Effect(NamedTuple):
    """One thing that an op does to memory or to another resource."""

    kind: EffectKind
    value: Value | None = None
    """What is affected; None for anything in the resource."""
    resource: str = "default"


class MemoryEffectsOpInterface:
    """Upstream's way to give effects to an op whose class declares none: derive from this, and `attach` that class."""

    @staticmethod
    def get_effects(op: Any, effects: list[Effect]) -> None:
        """Appends the op's effects."""
        raise NotImplementedError

    @classmethod
    def attach(cls, op_name: str, context: Context | None = None) -> None:
        """Applies in one context, and takes the place of what was attached before."""
        resolve_context(context)._caches.setdefault(MemoryEffectsOpInterface, {})[op_name] = cls


def attached_effects(op: Any) -> list[Effect] | None:
    models = op._attrs.context._caches.get(MemoryEffectsOpInterface)
    if models is None or op.OPERATION_NAME not in models:
        return None
    effects: list[Effect] = []
    models[op.OPERATION_NAME].get_effects(op, effects)
    return effects
