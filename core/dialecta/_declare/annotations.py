"""Takes annotations apart, and turns them into constraints."""

from __future__ import annotations

import collections.abc
import functools
import inspect
import operator
import types
import typing
from typing import Annotated, Any, NamedTuple, TypeVar

from dialecta._declare.constraints import Constraint, Same
from dialecta._ir import attributes, dense_arrays, elements, shaped, types as ir_types
from dialecta._ir.affine_map import AffineMapAttr, IntegerSetAttr
from dialecta._ir.context import Context
from dialecta._ir.uniqued import Uniqued
from dialecta._support.diagnostics import DeclarationError

_T = TypeVar("_T")

_SUMMARIES: dict[type, str] = {
    ir_types.Type: "any type",
    ir_types.IndexType: "index",
    ir_types.IntegerType: "integer",
    ir_types.FloatType: "floating-point",
    ir_types.ComplexType: "complex-type",
    ir_types.FunctionType: "function type",
    shaped.ShapedType: "shaped of any type values",
    shaped.VectorType: "vector of any type values",
    shaped.TensorType: "tensor of any type values",
    shaped.RankedTensorType: "ranked tensor of any type values",
    shaped.MemRefType: "memref of any type values",
    shaped.BaseMemRefType: "ranked or unranked memref of any type values",
    attributes.Attribute: "any attribute",
    attributes.ArrayAttr: "array attribute",
    attributes.BoolAttr: "bool attribute",
    attributes.DictAttr: "dictionary of named attribute values",
    attributes.StringAttr: "string attribute",
    attributes.SymbolRefAttr: "symbol reference attribute",
    attributes.FlatSymbolRefAttr: "flat symbol reference attribute",
    attributes.TypeAttr: "any type attribute",
    attributes.UnitAttr: "unit attribute",
    AffineMapAttr: "AffineMap attribute",
    IntegerSetAttr: "IntegerSet attribute",
    elements.ElementsAttr: "constant vector/tensor attribute",
    elements.DenseIntElementsAttr: "integer elements attribute",
    dense_arrays.DenseBoolArrayAttr: "i1 dense array attribute",
    dense_arrays.DenseI32ArrayAttr: "i32 dense array attribute",
    dense_arrays.DenseI64ArrayAttr: "i64 dense array attribute",
}


class Parts(NamedTuple):
    """An annotation with its wrappers taken off."""

    core: Any
    markers: tuple[Any, ...]
    is_optional: bool
    is_sequence: bool

    def marker(self, kind: type[_T]) -> _T | None:
        return next((marker for marker in self.markers if isinstance(marker, kind)), None)


def own_annotations(cls: type) -> dict[str, Any]:
    """The fields that `cls` itself declares."""
    try:
        declared = inspect.get_annotations(cls, eval_str=True)
    except (NameError, AttributeError, TypeError) as error:
        raise DeclarationError(cls, f"cannot evaluate its annotations: {error}") from error
    return {
        name: annotation
        for name, annotation in declared.items()
        if not name.startswith("_") and typing.ClassVar not in (annotation, typing.get_origin(annotation))
    }


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return typing.get_args(annotation) if typing.get_origin(annotation) in (typing.Union, types.UnionType) else ()


def take_apart(annotation: Any, *, sequences: bool = True) -> Parts:
    markers: list[Any] = []
    is_optional = is_sequence = False
    while True:
        origin, alternatives = typing.get_origin(annotation), _alternatives(annotation)
        if origin is Annotated:
            annotation, *more = typing.get_args(annotation)
            markers += more
        elif type(None) in alternatives:
            is_optional = True
            annotation = functools.reduce(operator.or_, [item for item in alternatives if item is not type(None)])
        elif origin in (collections.abc.Sequence, tuple, list) and sequences and not is_sequence:
            is_sequence, annotation = True, typing.get_args(annotation)[0]
        elif isinstance(annotation, TypeVar):
            markers.append(Same(annotation.__name__))
            bounds = annotation.__constraints__ or [annotation.__bound__ or ir_types.Type]
            annotation = functools.reduce(operator.or_, bounds)
        else:
            if isinstance(annotation, type):  # `ext.Type` and `ext.Attribute` by themselves mean any
                annotation = vars(annotation).get("_stands_for", annotation)
            return Parts(annotation, tuple(markers), is_optional, is_sequence)


def constraint_of(parts: Parts) -> Constraint:
    """The class in the annotation and its `Constraint` markers, together. The markers give the words."""
    by_class = _class_constraint(parts.core)
    given = [marker for marker in parts.markers if isinstance(marker, Constraint)]
    if not given:
        return by_class
    marked = functools.reduce(operator.and_, given)
    return Constraint(
        marked.summary,
        lambda item: by_class.test(item) and marked.test(item),
        type=marked.type or by_class.type,
        convert=marked.convert or by_class.convert,
    )


def _class_constraint(core: Any) -> Constraint:
    if alternatives := _alternatives(core):
        return functools.reduce(operator.or_, [constraint_of(take_apart(item)) for item in alternatives])
    if isinstance(core, types.GenericAlias):
        is_type = issubclass(typing.get_origin(core), ir_types.Type)
        build = functools.partial(_instantiate, core)
        arguments = ", ".join([getattr(item, "__name__", repr(item)) for item in typing.get_args(core)])
        summary = f"{typing.get_origin(core).__name__}[{arguments}]"
        return Constraint(summary, lambda item: item == build(item._context), type=build if is_type else None)
    if core is Any:
        return Constraint("anything", lambda item: True)
    if not (isinstance(core, type) and issubclass(core, Uniqued)):
        raise TypeError(f"{core!r} is not a class of types or attributes")
    is_singleton = issubclass(core, ir_types.Type) and (
        hasattr(core, "type_name") and (issubclass(core, ir_types._Singleton) or getattr(core, "_parameters", 1) == ())
    )
    return Constraint(
        _SUMMARIES.get(core) or getattr(core, "summary", None) or core.__name__,
        core.isinstance,
        type=functools.partial(_instantiate, core) if is_singleton else None,
        convert=_converter(core),
    )


def _instantiate(annotation: Any, context: Context) -> Any:
    """The type or attribute that `IndexType` or `IntegerType[32]` stands for."""
    kind = typing.get_origin(annotation) or annotation
    if not (isinstance(kind, type) and issubclass(kind, Uniqued)):
        return annotation
    with context:
        return kind.get(*[_instantiate(item, context) for item in typing.get_args(annotation)])._raw  # type: ignore[attr-defined]


def _converter(kind: Any) -> Any:
    """How a builder makes an attribute of this class from a Python value."""
    if kind is attributes.SymbolRefAttr:
        return lambda value, context: kind.get([value] if isinstance(value, str) else value, context)
    if kind in (attributes.TypeAttr, AffineMapAttr, IntegerSetAttr):
        return lambda value, context: kind.get(value)
    if issubclass(kind, attributes.Attribute) and hasattr(kind, "get"):
        if kind not in (attributes.IntegerAttr, attributes.FloatAttr):
            return lambda value, context: kind.get(value, context=context)
    return None
