"""NumPy arrays as memrefs, and who owns the memrefs that come back."""

import ctypes
import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from dialect_execution_engine.descriptors import array_at, dtype_named, element_strides
from dialect_execution_engine.ownership import Call
from dialecta.ir import DYNAMIC, BaseMemRefType, MemRefType, ShapedType, TensorType

_WORD = 8
_SMALL_FLOATS = "E3M4 E4M3 E4M3B11FNUZ E4M3FN E4M3FNUZ E5M2 E5M2FNUZ E8M0FNU".split()
_DTYPES = {
    "i1": "bool",
    "index": "int64",
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    **{f"f8{name}": f"float8_{name.lower()}" for name in _SMALL_FLOATS},
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{f"{sign}i{width}": f"{'u' * (sign == 'u')}int{width}" for sign in ("", "s", "u") for width in (8, 16, 32, 64)},
}


def _words(numbers: Sequence[int]) -> list[bytes]:
    return [struct.pack("q", number) for number in numbers]


class ArrayCodec:
    """An argument's allocated pointer is null: a `dealloc` then leaves it alone, and a view of it can be told."""

    alignment = _WORD

    def __init__(self, type: ShapedType, dtype: numpy.dtype[Any]) -> None:
        self._dtype = dtype
        self._shape = type.shape if type.has_rank else None
        self._is_tensor = isinstance(type, TensorType)
        is_strided = isinstance(type, MemRefType) and not type.has_identity_layout
        self._layout = MemRefType(type).get_strides_and_offset() if is_strided else None
        self.size = _WORD * (2 if self._shape is None else 3 + 2 * len(self._shape))

    def _check(self, array: Any) -> None:
        if not isinstance(array, numpy.ndarray):
            raise TypeError(f"expected a NumPy array, not {type(array).__name__}")
        if array.dtype != self._dtype:
            raise TypeError(f"expected the dtype {self._dtype}, not {array.dtype}")
        if self._shape is not None and array.ndim != len(self._shape):
            raise ValueError(f"expected the rank {len(self._shape)}, not {array.ndim}")
        for dimension, size in enumerate(self._shape or ()):
            if size not in (DYNAMIC, array.shape[dimension]):
                raise ValueError(f"expected the size {size} in dimension {dimension}, not the shape {array.shape}")
        if not array.flags.writeable and not self._is_tensor:
            raise ValueError("the array is read-only, and compiled code could write to it; pass a copy")
        if not array.flags.aligned:
            raise ValueError("the array is not aligned for its dtype; pass a copy")

    def _strides_and_offset(self, array: NDArray[Any]) -> tuple[list[int], int]:
        if self._layout is None:
            if not array.flags.c_contiguous:
                raise ValueError("expected a C-contiguous array; pass numpy.ascontiguousarray of it")
            return [math.prod(array.shape[dimension + 1 :]) for dimension in range(array.ndim)], 0
        (declared, offset), strides = self._layout, element_strides(array)
        for dimension, stride in enumerate(declared):
            if stride not in (DYNAMIC, strides[dimension]):
                if array.size and array.shape[dimension] > 1:
                    raise ValueError(f"expected the stride {stride} in dimension {dimension}, not {strides[dimension]}")
                strides[dimension] = stride
        return strides, 0 if offset == DYNAMIC else offset

    def encode(self, value: Any, call: Call) -> list[bytes]:
        if self._is_tensor:
            value = numpy.asarray(value)
            value = numpy.require(value, value.dtype.newbyteorder("="), "CA")
        self._check(value)
        strides, offset = self._strides_and_offset(value)
        aligned = value.ctypes.data - offset * value.itemsize
        fields = _words([0, aligned, offset, *value.shape, *strides])
        call.lend(value, aligned)
        if self._shape is not None:
            return fields
        descriptor = (ctypes.c_char * (_WORD * len(fields))).from_buffer_copy(b"".join(fields))
        call.lend(memoryview(descriptor), ctypes.addressof(descriptor))
        return _words([value.ndim, ctypes.addressof(descriptor)])

    def decode(self, data: bytes, call: Call) -> NDArray[Any]:
        if self._shape is None:
            rank, ranked = struct.unpack("2q", data)
            data = ctypes.string_at(ranked, _WORD * (3 + 2 * rank))
            call.owner_of(ranked, ranked)
        allocated, aligned, offset, *extents = struct.unpack(f"{len(data) // _WORD}q", data)
        shape, strides = extents[: len(extents) // 2], extents[len(extents) // 2 :]
        if not aligned and 0 not in shape:
            raise MemoryError(f"the compiled code could not allocate a memref of the shape {tuple(shape)}")
        owner = call.owner_of(allocated, aligned)
        array = array_at(aligned + offset * self._dtype.itemsize, self._dtype, shape, strides, owner)
        return array.copy() if owner is None or (self._is_tensor and not allocated) else array


def array_codec(type: ShapedType) -> ArrayCodec | None:
    name = _DTYPES.get(str(type.element_type))
    is_elsewhere = isinstance(type, BaseMemRefType) and type.memory_space is not None
    return None if name is None or is_elsewhere else ArrayCodec(type, dtype_named(name))
