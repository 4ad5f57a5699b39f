"""The bases of interfaces and of their models."""

from __future__ import annotations

from typing import Any, Generic, Self, TypeVar

from dialecta._declare.hooks import refuse_misnamed_hooks
from dialecta._declare.operations import Slotted
from dialecta._ir.operation import Operation

_Op = TypeVar("_Op", bound=Operation)
_HOOKS = ("verify_signature_interface", "verify_interface", "verify_regions_interface", "fold_interface")


class OpInterface(metaclass=Slotted):
    """An op implements an interface by inheriting from it, or through a `Model` in an extension.

    An interface may define `verify_interface` and `verify_regions_interface`, which check each op that inherits it.
    """

    def __init_subclass__(cls, **keywords: Any) -> None:
        if not issubclass(cls, Operation):
            refuse_misnamed_hooks(
                cls, _HOOKS, {"verify_interface": "verify", "verify_regions_interface": "verify_regions"}
            )
        super().__init_subclass__(**keywords)

    @classmethod
    def of(cls, op: object) -> Self | None:
        """The op's implementation of this interface, if it has one. Anything that is not an op has none."""
        if not isinstance(op, Operation):
            return None
        raw = op._raw
        if isinstance(raw, cls):
            return raw
        context = raw._attrs.context
        model = context._models.get((cls, type(raw)), cls)  # this spares a call for most ops
        if model is cls:
            model = context._model(cls, type(raw))
        return None if model is None else model(raw)

    @property
    def this_op(self) -> Operation:
        """The op, whether it implements the interface itself or through a model."""
        return self._raw  # type: ignore[attr-defined, no-any-return]


class Model(Generic[_Op], metaclass=Slotted):
    """With an interface as its other base, implements that interface for an op that is declared elsewhere."""

    __slots__ = ("_raw", "op")
    _has_state = True

    def __init__(self, op: _Op) -> None:
        self.op = self._raw = op
