"""Python functions on NumPy arrays that compiled code calls."""

import ctypes
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from dialect_execution_engine.arrays import dtype_of
from dialect_execution_engine.descriptors import array_at
from dialect_execution_engine.extensions import CALLBACK
from dialect_execution_engine.foreign import from_numbers, viewed
from dialecta.ir import (
    ArrayAttr,
    DictAttr,
    FunctionType,
    MemRefType,
    Operation,
    RankedTensorType,
    ShapedType,
    StringAttr,
    Type,
    TypeAttr,
)

_FIRST_FAILURE = 1 << 30  # the numbers below are those of assertions
_serials = itertools.count()


class _Slot:
    """An argument or a result, which crosses as the words of a memref."""

    def __init__(self, name: str, type: Type) -> None:
        is_array = isinstance(type, RankedTensorType | MemRefType)
        dtype = dtype_of(ShapedType(type).element_type if is_array else type)
        if dtype is None:
            raise TypeError(f"'{name}' cannot be bound to Python, which has no value of type '{type}'")
        self.dtype, self.rank = dtype, ShapedType(type).rank if is_array else 0
        self.is_scalar, self.is_buffer = not is_array, isinstance(type, MemRefType)

    def view(self, words: Iterator[int]) -> NDArray[Any]:
        _, aligned, offset, *extents = itertools.islice(words, 3 + 2 * self.rank)
        return array_at(aligned + offset * self.dtype.itemsize, self.dtype, extents[: self.rank], extents[self.rank :])


def _store(name: str, returned: Any, outputs: Sequence[NDArray[Any]]) -> None:
    results = [returned] if len(outputs) == 1 else returned if outputs else []
    if not isinstance(results, tuple | list) or len(results) != len(outputs):
        raise TypeError(f"'{name}' must return a tuple of {len(outputs)} results")
    for position, (result, output) in enumerate(zip(results, outputs, strict=True)):
        is_numbers = type(result) in (list, tuple, bool, int, float, complex)
        array = from_numbers(result, output.dtype) if is_numbers else viewed(result, is_written=False)
        if (array.dtype, array.shape) != (output.dtype, output.shape):
            wanted, given = (f"{side.dtype} of the shape {side.shape}" for side in (output, array))
            raise TypeError(f"result {position} of '{name}' must be {wanted}, not {given}")
        output[...] = array


def _native(name: str, function: Callable[..., Any], type: FunctionType, raised: dict[int, BaseException]) -> Any:
    """The function gets copies, which it may keep. What it changes in a memref is written back."""
    inputs, outputs = ([_Slot(name, item) for item in types] for types in (type.inputs, type.results))

    def call(*words: int) -> int:
        try:
            remaining = iter(words)
            views = [slot.view(remaining) for slot in inputs]
            copies = [view[()] if slot.is_scalar else view.copy() for slot, view in zip(inputs, views, strict=True)]
            returned = function(*copies)
            for slot, view, copy in zip(inputs, views, copies, strict=True):
                if slot.is_buffer and view.tobytes() != copy.tobytes():  # an unchanged one may be a constant
                    numpy.copyto(view, copy)
            _store(name, returned, [slot.view(remaining) for slot in outputs])
        except BaseException as error:
            failure = _FIRST_FAILURE + next(_serials) % _FIRST_FAILURE
            raised[failure] = error
            return failure
        return 0

    count = sum([3 + 2 * slot.rank for slot in (*inputs, *outputs)])
    return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_ssize_t] * count)(call)


def native_callbacks(
    module: Operation, functions: Mapping[str, Callable[..., Any]], raised: dict[int, BaseException]
) -> dict[str, Any]:
    """The symbols that `--define-callbacks` has declared. An exception is put in `raised`, under its failure."""
    natives = {}
    for position, entry in enumerate(map(DictAttr, ArrayAttr(module.attributes[CALLBACK]))):
        name, type = StringAttr(entry["name"]).value, FunctionType(TypeAttr(entry["type"]).value)
        if name in functions:
            natives[f"{CALLBACK}.{position}"] = _native(name, functions[name], type, raised)
    return natives
