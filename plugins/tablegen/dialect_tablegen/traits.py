"""Reads the lists of traits in records."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dialect_tablegen.records import Record


def flattened(traits: Sequence[Record]) -> list[Record]:
    """With lists spelled out, and with the traits that interfaces depend on."""
    found: list[Record] = []
    for trait in traits:
        if trait.is_a("TraitList"):
            found += flattened(trait.records("traits"))
        else:
            found += [*flattened(trait.records("dependentTraits") + trait.records("baseInterfaces")), trait]
    return list(dict.fromkeys(found))


def trait_name(trait: Record) -> str:
    """Its C++ name with no namespace, as `HasParent<ForOp>`; for a predicate, its summary."""
    name = re.sub(r"::(Trait|Impl)$", "", trait.text("trait"))
    return re.sub(r"^(\w*::)+", "", name) or trait.text("summary") or trait.name
