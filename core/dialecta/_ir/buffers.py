"""Dense elements to and from buffers, such as NumPy arrays. NumPy is imported only to hand out an array."""

from __future__ import annotations

import struct
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dialecta._ir.ambient import resolve_context
from dialecta._ir.shaped import RankedTensorType, ShapedType
from dialecta._ir.types import FLOAT_TYPES, ComplexType, FloatType, IndexType, IntegerType, Signedness, Type

if TYPE_CHECKING:
    from dialecta._ir.context import Context

_NUMPY_FLOATS = {"f16": "float16", "f32": "float32", "f64": "float64"}
_ML_DTYPES = {
    "bf16": "bfloat16",
    "f4E2M1FN": "float4_e2m1fn",
    "f6E2M3FN": "float6_e2m3fn",
    "f6E3M2FN": "float6_e3m2fn",
    "f8E3M4": "float8_e3m4",
    "f8E4M3": "float8_e4m3",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
}
_BUFFER_FLOATS = {"e": "f16", "f": "f32", "d": "f64"}


def read_buffer(
    array: Any, signless: bool, type: Type | None, shape: Sequence[int] | None, context: Context | None
) -> tuple[ShapedType, bytes]:
    """The type and the data of the dense elements that `array` stands for."""
    context = resolve_context(context or (None if type is None else type._context))
    dtype = getattr(array, "dtype", None)
    spelling = next((key for key, name in _ML_DTYPES.items() if name == getattr(dtype, "name", None)), None)
    if spelling is not None:  # these have no buffer format
        data, own_shape = array.tobytes(), array.shape
        type = type or FLOAT_TYPES[spelling].get(context)
    else:
        if dtype is not None and not dtype.isnative:
            array = array.astype(dtype.newbyteorder())
        view = memoryview(array)
        data, own_shape = view.tobytes(), view.shape or ()
        type = type or _element_type(view.format.lstrip("@=<"), view.itemsize, signless, context)
    if not isinstance(type, ShapedType):
        type = RankedTensorType.get(own_shape if shape is None else shape, type)
    elif shape is not None:
        raise ValueError("Shape can only be specified explicitly when the type is not a shaped type.")
    return type, data


def _element_type(code: str, size: int, signless: bool, context: Context) -> Type:
    if code in _BUFFER_FLOATS:
        return FLOAT_TYPES[_BUFFER_FLOATS[code]].get(context)
    if code in ("Zf", "Zd"):
        return ComplexType.get(_element_type(code[1], struct.calcsize(code[1]), signless, context))
    if code == "?":
        return IntegerType.get_signless(1, context)
    if len(code) == 1 and code in "bhilqnBHILQN":
        signedness = Signedness.SIGNLESS if signless else Signedness.SIGNED if code.islower() else Signedness.UNSIGNED
        return IntegerType.get(size * 8, signedness, context)
    raise ValueError(f"unimplemented array format conversion from format: {code}")


def numpy_dtype(element_type: Type) -> Any:
    """The NumPy dtype whose storage is that of `element_type`."""
    numpy = import_module("numpy")
    name = None
    if isinstance(element_type, FloatType):
        spelling = element_type.format.name
        if spelling in _ML_DTYPES:
            return numpy.dtype(getattr(import_module("ml_dtypes"), _ML_DTYPES[spelling]))
        name = _NUMPY_FLOATS.get(spelling)
    elif isinstance(element_type, IntegerType | IndexType) and element_type.width in (1, 8, 16, 32, 64):
        sign = "u" if isinstance(element_type, IntegerType) and element_type.is_unsigned else ""
        name = "bool" if element_type.width == 1 else f"{sign}int{element_type.width}"
    elif isinstance(element_type, ComplexType):
        name = {"f32": "complex64", "f64": "complex128"}.get(str(element_type.element_type))
    if name is None:
        raise TypeError(f"NumPy has no dtype for {element_type}")
    return numpy.dtype(name) if sys.byteorder == "little" else numpy.dtype(name).newbyteorder("<")


def to_array(shaped: ShapedType, data: Any, dtype: Any, copy: bool | None) -> Any:
    """A read-only array over `data`, which holds all elements or one for all, unless a copy is asked for."""
    numpy = import_module("numpy")
    flat = numpy.frombuffer(data, numpy_dtype(shaped._element_type))
    if flat.size == 1:
        array = numpy.broadcast_to(flat.reshape(()), shaped.shape)
    else:
        array = flat.reshape(shaped.shape)
    return array.astype(dtype or array.dtype, copy=bool(copy))
