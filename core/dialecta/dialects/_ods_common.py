"""The helpers that generated op classes, and libraries written for upstream, import from this module."""

from collections.abc import Iterable, Sequence
from typing import Any

from dialecta._mlir_libs import _mlir
from dialecta.dialects.ext import as_value, results_or_op
from dialecta.ir import (
    DYNAMIC,
    ArrayAttr,
    AttrBuilder,
    Attribute,
    BoolAttr,
    Context,
    DenseI32ArrayAttr,
    DenseI64ArrayAttr,
    IntegerAttr,
    Location,
    Operation,
    OpView,
    Value,
)

__all__ = [
    "equally_sized_accessor",
    "get_default_loc_context",
    "get_op_result_or_op_results",
    "get_op_result_or_value",
    "get_op_results_or_values",
    "segmented_accessor",
]

_cext = _mlir

ResultValueTypeTuple = Operation, OpView, Value
ValueLike = Operation | Value
ResultValueT = ValueLike
VariadicResultValueT = ValueLike | Sequence[ValueLike]
StaticIntLike = int | IntegerAttr
MixedInt = StaticIntLike | ValueLike
IntOrAttrList = Sequence[StaticIntLike]
OptionalIntList = ArrayAttr | IntOrAttrList | None
BoolOrAttrList = Sequence[BoolAttr | bool]
OptionalBoolList = ArrayAttr | BoolOrAttrList | None
MixedValues = Sequence[MixedInt] | ArrayAttr | ValueLike
DynamicIndexList = Sequence[MixedInt | Sequence[MixedInt]]


def get_default_loc_context(location: Location | None = None) -> Context | None:
    """The context of the location, or else the current one."""
    return Context.current if location is None else location.context


def get_op_result_or_value(arg: Any) -> Any:
    """A value as it is, or the only result of an op or of a list."""
    return arg if isinstance(arg, Value) else as_value(arg).maybe_downcast()


def get_op_results_or_values(arg: Any) -> Any:
    """The results of an op. Anything else comes back as it is."""
    return arg.operation.results if isinstance(arg, Operation) else arg


def get_op_result_or_op_results(op: Operation) -> Any:
    """The op's one result, its list of results, or the op if it has none."""
    return results_or_op(op)


def segmented_accessor(elements: Sequence[Any], raw_segments: Attribute, idx: int) -> Any:
    """The operands or results of the field `idx`, by the attribute that holds the size of each field."""
    sizes = DenseI32ArrayAttr(raw_segments).values
    return elements[sum(sizes[:idx]) : sum(sizes[: idx + 1])]


def equally_sized_accessor(
    elements: Sequence[Any], n_simple: int, n_variadic: int, n_preceding_simple: int, n_preceding_variadic: int
) -> tuple[int, int]:
    """Where a field starts, and how long each variadic field is, in an op where all of those are equally long."""
    size, left_over = divmod(len(elements) - n_simple, n_variadic)
    if left_over:
        raise ValueError(f"{len(elements) - n_simple} values do not make {n_variadic} groups of one size")
    return n_preceding_simple + n_preceding_variadic * size, size


def _split(indices: Iterable[Any]) -> tuple[list[Any], list[int]]:
    """The values, and a number for each index."""
    plain = _get_value_list(indices)
    numbers = [DYNAMIC if isinstance(index, ValueLike) else index for index in plain]
    return [index for index in plain if isinstance(index, ValueLike)], numbers


def _dispatch_mixed_values(values: MixedValues | None) -> tuple[list[Any], ValueLike | None, Attribute | None]:
    """The dynamic values, the one handle that stands for a whole list, and the static numbers."""
    if isinstance(values, ValueLike):
        return [], values, None
    if isinstance(values, ArrayAttr):
        return [], None, values
    dynamic, static = _split(values or ())
    return dynamic, None, DenseI64ArrayAttr.get(static)


def _dispatch_dynamic_index_list(indices: Iterable[Any]) -> tuple[list[Any], list[int], list[bool]]:
    """The dynamic values, the static numbers, and whether each index is scalable, which is written `[4]`."""
    listed = list(indices)
    scalable = [not isinstance(index, MixedInt) for index in listed]
    bare = []
    for index, is_scalable in zip(listed, scalable, strict=True):
        (only,) = index if is_scalable else [index]
        bare.append(only)
    return *_split(bare), scalable


def _get_value_or_attribute_value(value_or_attr: Any) -> Any:
    if isinstance(value_or_attr, ArrayAttr):
        return _get_value_list(value_or_attr)
    return getattr(value_or_attr, "value", value_or_attr) if isinstance(value_or_attr, Attribute) else value_or_attr


def _get_value_list(sequence_or_array_attr: Iterable[Any]) -> list[Any]:
    return list(map(_get_value_or_attribute_value, sequence_or_array_attr))


def _get_int_array_attr(values: OptionalIntList) -> Any:
    return None if values is None else AttrBuilder.get("I64ArrayAttr")(_get_value_list(values), None)


def _get_int_array_array_attr(values: Iterable[Any] | None) -> ArrayAttr | None:
    return None if values is None else ArrayAttr.get([_get_int_array_attr(row) for row in values])
