"""`OpView`, the base of op classes, and the views through which users may see an op."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Self, TypeVar

from dialecta._ir import edit
from dialecta._ir.ambient import resolve_context
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.casters import OPS, forward_slots
from dialecta._ir.creation import SLOTS
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.dialect import DIALECT_CLASSES, Dialect
from dialecta._ir.locations import Location
from dialecta._ir.operation import Operation, Where
from dialecta._ir.types import Type
from dialecta._ir.values import as_value, stale_handle

_Class = TypeVar("_Class", bound=type)
_FACTS = [name for name in Operation.__annotations__ if name not in (*SLOTS, "_raw")]


class OpView(Operation):
    """A subclass that is not declared with `dialecta.dialects.ext` wraps an op, as upstream's op classes do."""

    __slots__ = ()
    _is_view: ClassVar[bool] = False
    _generic_class: ClassVar[type[OpView]]
    _ODS_REGIONS: ClassVar[tuple[int, bool]] = (0, True)
    _ODS_OPERAND_SEGMENTS: ClassVar[Sequence[int] | None] = None
    _ODS_RESULT_SEGMENTS: ClassVar[Sequence[int] | None] = None

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__ and not cls.__module__.startswith("dialecta._declare."):
            make_view_class(cls)

    def __init__(self, operation: Operation | str, /, *specification: Any, **parts: Any) -> None:
        """Wraps an op. Or builds one, given a name and the three `_ODS_` values, and what `build_generic` takes."""
        if not self._is_view:
            raise TypeError("OpView is a base class; for the class of an op, use op.opview")
        if isinstance(operation, str):
            if parts.get("results", ()) is None:  # generated code leaves them to be inferred
                _require_definition(operation, parts.get("loc"))
            operation = _build_generic(operation, *specification, **parts)
        vars(self)["_raw"] = operation._raw

    @classmethod
    def build_generic(
        cls,
        results: Sequence[Any] | None = None,
        operands: Sequence[Any] | None = None,
        attributes: Mapping[str, Attribute] | None = None,
        successors: Sequence[Block] | None = None,
        regions: int | None = None,
        loc: Location | None = None,
        ip: Where = None,
    ) -> Self:
        """Takes an entry for each operand and result field: one item, a list, or None."""
        shape = (cls._ODS_REGIONS, cls._ODS_OPERAND_SEGMENTS, cls._ODS_RESULT_SEGMENTS)
        if (spec := cls._spec) is not None:
            segments = [layout.segments if layout.sizes_name else None for layout in (spec.operands, spec.results)]
            shape = ((spec.regions.fixed_count, not spec.regions.variable), segments[0], segments[1])
        op = _build_generic(cls.OPERATION_NAME, *shape, results, operands, attributes, successors, regions, loc, ip)
        return cls._view_of(op) if cls._is_view else op  # type: ignore[return-value]

    @classmethod
    def _view_of(cls, op: Operation) -> Self:
        view = object.__new__(cls)
        vars(view)["_raw"] = op._raw
        return view

    def _generic_view(self) -> Operation:
        if not self._hides_generic_names:
            return self
        known = _generic_views.get(id(self))
        view = None if known is None else known()
        if view is None:
            kind = type(self)
            if "_generic_class" not in vars(kind):
                facts = {name: getattr(kind, name) for name in _FACTS if name != "_spec"}
                kind._generic_class = type("Operation", (_GenericView,), facts)
            view = kind._generic_class._view_of(self)
            _generic_views[id(self)] = weakref.ref(view, partial(_generic_views.pop, id(self)))
        return view


def _require_definition(name: str, loc: Location | None) -> None:
    if not resolve_context(None if loc is None else loc._context).is_registered_operation(name):
        raise ValueError(
            f"cannot infer the result types of '{name}', which is not registered: pass `results=`, or define its "
            "dialect with `dialecta import-td`"
        )


def _groups(name: str, noun: str, entries: Sequence[Any], segments: Sequence[int]) -> list[Sequence[Any]]:
    """The items of each entry. As upstream, a segment is 1 for one item, 0 for an optional one, and -1 for a list."""
    if len(entries) != len(segments):
        raise ValueError(f'Operation "{name}" requires {len(segments)} {noun} segments but was provided {len(entries)}')
    groups = [() if entry is None else entry if isinstance(entry, Sequence) else [entry] for entry in entries]
    for index, (entry, group, segment) in enumerate(zip(entries, groups, segments, strict=True)):
        wanted = "Value" if noun == "operand" else "Type"
        if segment >= 0 and not segment <= len(group) <= 1:
            problem = f"{wanted} (was {entry}{f' and {noun} is not optional' if entry is None else ''})"
        elif any(item is None for item in group):
            problem = f"Sequence of {wanted}s (contained a None item)"
        else:
            continue
        raise ValueError(f'{noun.capitalize()} {index} of operation "{name}" must be a {problem}')
    return groups


def _build_generic(
    name: str,
    region_spec: tuple[int, bool],
    operand_segments: Sequence[int] | None = None,
    result_segments: Sequence[int] | None = None,
    results: Sequence[Any] | None = None,
    operands: Sequence[Any] | None = None,
    attributes: Mapping[str, Attribute] | None = None,
    successors: Sequence[Block] | None = None,
    regions: int | None = None,
    loc: Location | None = None,
    ip: Where = None,
) -> Operation:
    context, attributes = resolve_context(None if loc is None else loc._context), dict(attributes or {})
    spec = context._operation_class(name)._spec

    def flattened(noun: str, entries: Sequence[Any], segments: Sequence[int] | None) -> list[Any]:
        if segments is not None:
            groups = _groups(name, noun, entries, segments)
            attributes[f"{noun}SegmentSizes"] = DenseI32ArrayAttr.get(map(len, groups), context)
        else:
            # None leaves a field out only where it is clear which field is meant. Elsewhere the rest would shift.
            declared = () if spec is None else getattr(spec, f"{noun}s").segments
            if len(declared) != len(entries):
                declared = [1 if entry is None else -1 for entry in entries]
            groups = _groups(name, noun, entries, declared)
        return [item for group in groups for item in group]

    values = [as_value(item) for item in flattened("operand", operands or (), operand_segments)]
    infers = results is None and spec is not None and bool(spec.results.fixed_count)
    types: list[Type] = [] if infers else flattened("result", results or (), result_segments)
    least, is_exact = region_spec
    count = least if regions is None else regions
    if count < least or (is_exact and count > least):
        limit = f"{'minimum' if count < least else 'maximum'} of {least} regions"
        raise ValueError(f'Operation "{name}" requires a {limit} but was built with regions={count}')
    return Operation.create(name, types, values, attributes, successors, count, loc, ip, infers)


def _build_behind(view: Any, *arguments: Any) -> None:
    op = object.__new__(view._spec.owner)
    op._build(*arguments)
    view._raw = op


def make_view_class(view: Any) -> None:
    """Makes the instances of `view` stand for the op in their `_raw`."""
    if view._is_view:
        return
    forward_slots(view, SLOTS)
    if view._spec is None:  # what is known of the op depends on the context, so ask the op
        forward_slots(view, [name for name in _FACTS if name not in ("OPERATION_NAME", "_spec", "_is_erased")])
    else:
        view._raw_class, view._build = view._spec.owner, _build_behind
    view._is_view, view._raw = True, None
    view.__eq__ = lambda self, other: isinstance(other, Operation) and other._raw is self._raw
    view.__hash__ = lambda self: object.__hash__(self._raw)


class _ErasedOp(OpView):
    __slots__ = ()
    _is_erased = True
    __getattribute__ = stale_handle("operation")

    def __repr__(self) -> str:
        return "<erased operation>"


edit.Erased.operation = _ErasedOp


class _GenericView(OpView):
    pass


make_view_class(_GenericView)
# By the id of the op. A `WeakValueDictionary` would take three times as long, whenever an op is asked for its function.
_generic_views: dict[int, weakref.ref[OpView]] = {}
_unregistered: weakref.WeakValueDictionary[str, type[OpView]] = weakref.WeakValueDictionary()


def unregistered_class(name: str) -> type[OpView]:
    found = _unregistered.get(name)
    if found is None:
        found = _unregistered.setdefault(name, type("OpView", (OpView,), {"__slots__": (), "OPERATION_NAME": name}))
    return found


def register_operation(dialect_class: type, *, replace: bool = False) -> Callable[[_Class], _Class]:
    """Decorates the class through which ops of its name are handed out. A declared op needs `replace`."""

    def register(view: Any) -> Any:
        name = view.OPERATION_NAME
        if view._is_view and view._spec is not None and not replace:
            raise RuntimeError(f"Operation '{name}' is already registered; pass replace=True")

        def cast(op: Operation) -> Operation:
            is_for_op = view._is_view and (view._spec is None or view._spec is op._spec)
            return view._view_of(op) if is_for_op else op

        if view._is_view or replace:
            OPS.register(name, cast, replace)
            if issubclass(dialect_class, Dialect) and not hasattr(dialect_class, "_operations"):  # not a declared one
                setattr(dialect_class, view.__name__, view)
        return view

    return register


def register_dialect(dialect_class: _Class, *, replace: bool = False) -> _Class:
    """Makes `context.dialects` hand out instances of this class for its `DIALECT_NAMESPACE`."""
    kind: type[Dialect] = dialect_class
    if kind.DIALECT_NAMESPACE in DIALECT_CLASSES and not replace:
        raise RuntimeError(f"Dialect namespace '{kind.DIALECT_NAMESPACE}' is already registered.")
    DIALECT_CLASSES[kind.DIALECT_NAMESPACE] = kind
    return dialect_class
