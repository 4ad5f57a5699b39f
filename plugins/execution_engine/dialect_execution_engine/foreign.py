"""Other libraries' arrays, and Python's lists, as NumPy arrays."""

import ctypes
import math
from typing import Any

import numpy
from numpy.typing import NDArray

from dialect_execution_engine.descriptors import array_at, dtype_named

_HOST, _READ_ONLY = 1, 1
# By DLPack's code. NumPy's own reader has only those whose name depends on the number of bits.
_DLPACK_DTYPES = {
    **dict(enumerate("int{} uint{} float{} - bfloat16 complex{} bool".split())),
    **{
        code: f"float8_{name}"
        for code, name in enumerate("e3m4 e4m3 e4m3b11fnuz e4m3fn e4m3fnuz e5m2 e5m2fnuz e8m0fnu".split(), 7)
    },
}
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        *[(name, ctypes.c_int32) for name in ("device_type", "device_id", "rank")],
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        *[(name, ctypes.POINTER(ctypes.c_int64)) for name in ("shape", "strides")],
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedDLTensor(ctypes.Structure):
    _fields_ = (
        *[(name, ctypes.c_uint64) for name in ("version", "manager", "deleter", "flags")],
        ("tensor", _DLTensor),
    )


def row_major_strides(shape: tuple[int, ...]) -> list[int]:
    return [math.prod(shape[dimension + 1 :]) for dimension in range(len(shape))]


def _from_dlpack(value: Any) -> NDArray[Any]:
    """As `numpy.from_dlpack`, with the types of ml_dtypes too. The capsule, left unconsumed, frees the tensor."""
    try:
        capsule = value.__dlpack__(max_version=(1, 0))
    except TypeError:  # the producer is older than that keyword
        capsule = value.__dlpack__()
    name = _capsule_name(capsule)
    address = _capsule_pointer(capsule, name)
    versioned = _VersionedDLTensor.from_address(address) if name == b"dltensor_versioned" else None
    tensor = _DLTensor.from_address(address) if versioned is None else versioned.tensor
    if tensor.device_type != _HOST:
        raise ValueError("the array is on another device than the processor")
    if _DLPACK_DTYPES.get(tensor.code, "-") == "-" or tensor.lanes != 1 or tensor.bits % 8:
        raise TypeError(f"NumPy has no dtype for DLPack's type {tensor.code} of {tensor.bits} bits")
    dtype, shape = dtype_named(_DLPACK_DTYPES[tensor.code].format(tensor.bits)), tuple(tensor.shape[: tensor.rank])
    strides = tensor.strides[: tensor.rank] if tensor.strides else row_major_strides(shape)
    array = array_at(tensor.data + tensor.byte_offset, dtype, shape, strides, capsule)
    array.flags.writeable = versioned is not None and not versioned.flags & _READ_ONLY
    return array


def viewed(value: Any, *, is_written: bool) -> NDArray[Any]:
    """An array of the same memory. `__array__` may copy, so it serves only what is not written."""
    has_dlpack = hasattr(value, "__dlpack__")
    try:
        if hasattr(value, "__array_interface__") or (hasattr(value, "__array__") and not is_written):
            try:
                return numpy.asarray(value)
            except TypeError:  # such as PyTorch's for bfloat16
                if not has_dlpack:
                    raise
        if has_dlpack:
            return _from_dlpack(value)
    except (BufferError, RuntimeError) as error:
        raise ValueError(f"the array cannot be viewed: {error}") from None
    try:
        return numpy.asarray(memoryview(value))
    except TypeError:
        raise TypeError(f"expected a NumPy array, not {type(value).__name__}") from None


def from_numbers(value: Any, dtype: numpy.dtype[Any]) -> NDArray[Any]:
    """An array of a Python number or of nested lists. Floats are rounded, and nothing else may change."""
    found = numpy.asarray(value)
    is_inexact = "float" in dtype.name or dtype.kind == "c"
    if found.size and found.dtype.kind == "f" and not is_inexact:  # NumPy's choice for a mix of int64 and uint64
        exact = numpy.array(value, object)
        found = exact if all(isinstance(number, int) for number in exact.flat) else found
    elif found.dtype.kind not in "biufc":
        raise TypeError("expected numbers of at most 64 bits")
    if found.size and found.dtype.kind in ("" if dtype.kind == "c" else "c" if is_inexact else "fc"):
        raise TypeError(f"expected numbers that fit the dtype {dtype}, not {found.dtype}")
    with numpy.errstate(all="ignore"):
        array = found.astype(dtype)
        fits = numpy.isfinite(array) | ~numpy.isfinite(found) if is_inexact else array.astype(object) == found
    if not numpy.all(fits):
        raise OverflowError(f"a number is out of the range of the dtype {dtype}")
    return array
