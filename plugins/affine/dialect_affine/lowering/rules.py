"""The table of lowerings."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dialecta.ir import Operation, Value

Lowered = Sequence[Value]
_Rule = TypeVar("_Rule", bound=Callable[[Any], Lowered])

RULES: dict[type[Operation], Callable[[Any], Lowered]] = {}


def lowers(*kinds: type[Operation]) -> Callable[[_Rule], _Rule]:
    """Decorates a function that builds what replaces such an op and returns its values, or raises `ValueError`."""

    def register(rule: _Rule) -> _Rule:
        RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register
