"""Upstream's helpers and interface classes for asking about ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from dialecta._ir.ambient import resolve_context
from dialecta._ir.attributes import Attribute, DictAttr
from dialecta._ir.casters import apply_casters
from dialecta._ir.context import Context
from dialecta._ir.locations import Location
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.shaped import RankedTensorType, ShapedType
from dialecta._ir.types import Type
from dialecta._ir.values import as_values
from dialecta._ir.views import OpView

_Op = TypeVar("_Op", bound=Operation)


def get_parent_of_type(op: Operation, op_class: type[_Op]) -> _Op | None:
    """The closest op around `op` that is an `op_class`, if any."""
    if not (isinstance(op_class, type) and issubclass(op_class, OpView)):
        raise TypeError(f"op_class must be an OpView subclass, got {op_class!r}")
    parent: Any = op._parent_op()
    while parent is not None and not isinstance(apply_casters(parent), op_class):
        parent = parent._parent_op()
    return apply_casters(parent)  # type: ignore[no-any-return]


def get_ops_of_type(root: Operation | Module, op_class: type[Any] | None = None) -> list[Any]:
    """`root` and the ops inside it, children first, or only those that are an `op_class`."""
    return list(root.operation.walk(op_class=op_class or Operation))


class InferTypeOpInterface:
    """Takes an op, or an op class, whose result types can be inferred."""

    def __init__(self, object: Operation | type[Operation], context: Context | None = None) -> None:
        self._op = object._raw if isinstance(object, Operation) else None
        self._context = resolve_context(context if self._op is None else self._op._attrs.context)
        self._spec = self._context._operation_class(object.OPERATION_NAME)._spec
        if self._spec is None or not self._spec.can_infer_types:
            raise ValueError(f"the operation does not implement {type(self).__name__}")

    @property
    def operation(self) -> Operation:
        """The op that this was made from. Raises `TypeError` if it was made from a class."""
        if self._op is None:
            raise TypeError("Cannot get an operation from a static interface")
        return self._op.operation

    @property
    def opview(self) -> Operation:
        return self.operation.opview

    def inferReturnTypes(
        self,
        operands: Sequence[Any] | None = None,
        attributes: Attribute | None = None,
        properties: None = None,
        regions: object = None,
        context: Context | None = None,
        loc: Location | None = None,
    ) -> list[Type]:
        """The result types of such an op with these operands and this dictionary of attributes."""
        groups = [item if isinstance(item, Sequence) else [item] for item in operands or () if item is not None]
        entries = {} if attributes is None else dict(DictAttr(attributes)._entries)
        self._spec.add_defaults(entries, self._context)
        values = as_values([value for group in groups for value in group])
        return apply_casters(list(self._spec.infer_for_builder(values, entries, self._context)))


class ShapedTypeComponents(NamedTuple):
    """The parts of a shaped type. `shape` is None if it has no rank, and `attribute` is a tensor's encoding."""

    shape: list[int] | None
    element_type: Type
    attribute: Attribute | None = None

    @staticmethod
    def get(*parts: Any, **named: Any) -> ShapedTypeComponents:
        """Takes an `element_type`; or a `shape`, an `element_type` and maybe an `attribute`."""
        parts += tuple([named.pop(name) for name in ("shape", "element_type", "attribute") if name in named])
        if named:
            raise TypeError(f"unexpected keyword '{min(named)}'")
        return ShapedTypeComponents(None, *parts) if len(parts) == 1 else ShapedTypeComponents(*parts)

    @property
    def has_rank(self) -> bool:
        return self.shape is not None

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)


class InferShapedTypeOpInterface(InferTypeOpInterface):
    """Takes an op, or an op class, whose results are of shaped types that can be inferred."""

    def inferReturnTypeComponents(self, *arguments: Any, **keywords: Any) -> list[ShapedTypeComponents]:
        """The parts of each type that `inferReturnTypes` gives for these arguments."""
        return [
            ShapedTypeComponents(
                type.shape if type.has_rank else None,
                type.element_type,
                type.encoding if isinstance(type, RankedTensorType) else None,
            )
            for type in map(ShapedType, self.inferReturnTypes(*arguments, **keywords))
        ]
