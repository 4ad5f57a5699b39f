"""The effects that ops have on memory and other resources."""

from __future__ import annotations

import enum
from typing import NamedTuple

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
