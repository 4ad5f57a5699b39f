"""NumPy arrays as memrefs, tensors and vectors."""

import ctypes
import math
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from dialect_execution_engine.descriptors import array_at, dtype_named, element_strides
from dialect_execution_engine.foreign import from_numbers, row_major_strides, viewed
from dialect_execution_engine.frames import WORD, Codec
from dialect_execution_engine.ownership import Allocation, Call
from dialect_execution_engine.scalars import BytesCodec
from dialecta.ir import (
    DYNAMIC,
    BaseMemRefType,
    FloatType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    Type,
    VectorType,
)

_SMALL_FLOATS = "4E2M1FN 6E2M3FN 6E3M2FN 8E3M4 8E4M3 8E4M3B11FNUZ 8E4M3FN 8E4M3FNUZ 8E5M2 8E5M2FNUZ 8E8M0FNU".split()
_DTYPES = {
    "i1": "bool",
    "index": "int64",
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    **{f"f{name}": f"float{name[0]}_{name[1:].lower()}" for name in _SMALL_FLOATS},
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{
        f"{sign}i{1 << bits}": f"{'u' * (sign == 'u')}int{1 << bits}" for sign in ("", "s", "u") for bits in range(1, 7)
    },
}
# Tuned: NumPy's C interface fixes that the address of the elements comes first in an array, after Python's header.
# Reading it there takes a tenth of the time of `array.ctypes.data`.
_DATA_FIELD = object.__basicsize__
_word_at = ctypes.c_ssize_t.from_address


def _check_shape(declared: Sequence[int] | None, shape: tuple[int, ...]) -> None:
    if declared is not None and len(shape) != len(declared):
        raise ValueError(f"expected the rank {len(declared)}, not {len(shape)}")
    for dimension, size in enumerate(declared or ()):
        if size not in (DYNAMIC, shape[dimension]):
            raise ValueError(f"expected the size {size} in dimension {dimension}, not the shape {shape}")


def _as_value(value: Any, dtype: numpy.dtype[Any]) -> NDArray[Any]:
    """A contiguous and aligned array with the same elements, which is a copy only if it must be."""
    if isinstance(value, list | tuple | int | float | complex):
        value = from_numbers(value, dtype)
    array = viewed(value, is_written=False)
    if array.dtype != dtype and array.dtype.newbyteorder() != dtype:
        raise TypeError(f"expected the dtype {dtype}, not {array.dtype}")
    array = numpy.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()


class MemRefCodec:
    """An argument's allocated pointer is null: a `dealloc` then leaves it alone, and a view of it can be told."""

    alignment, is_spread = WORD, True

    def __init__(self, type: ShapedType, dtype: numpy.dtype[Any], is_written: bool) -> None:
        self._dtype, self._is_written = dtype, is_written
        self._shape = type.shape if type.has_rank else None
        is_strided = isinstance(type, MemRefType) and not type.has_identity_layout
        self._layout = MemRefType(type).get_strides_and_offset() if is_strided else None
        self.size = WORD * (2 if self._shape is None else 3 + 2 * len(self._shape))

    def _accepted(self, value: Any) -> NDArray[Any]:
        array = viewed(value, is_written=self._is_written)
        if array.dtype != self._dtype:
            raise TypeError(f"expected the dtype {self._dtype}, not {array.dtype}")
        _check_shape(self._shape, array.shape)
        if self._is_written and not array.flags.writeable:
            raise ValueError("the array is read-only, and the function may write to it; pass a copy")
        if not array.flags.aligned:
            raise ValueError("the array is not aligned for its dtype; pass a copy")
        if self._layout is None and not array.flags.c_contiguous:
            raise ValueError("expected a C-contiguous array; pass numpy.ascontiguousarray of it")
        return array

    def _strides_and_offset(self, array: NDArray[Any]) -> tuple[list[int], int]:
        if self._layout is None:
            return row_major_strides(array.shape), 0
        (declared, offset), strides = self._layout, element_strides(array)
        for dimension, stride in enumerate(declared):
            if stride not in (DYNAMIC, strides[dimension]):
                if array.size and array.shape[dimension] > 1:
                    raise ValueError(f"expected the stride {stride} in dimension {dimension}, not {strides[dimension]}")
                strides[dimension] = stride
        return strides, 0 if offset == DYNAMIC else offset

    def _encode(self, array: NDArray[Any], memory: memoryview, call: Call) -> None:
        _check_shape(self._shape, array.shape)
        strides, offset = self._strides_and_offset(array)
        aligned = _word_at(id(array) + _DATA_FIELD).value - offset * array.itemsize
        fields = struct.pack(f"{3 + 2 * array.ndim}q", 0, aligned, offset, *array.shape, *strides)
        call.lent.append((array, aligned))
        if self._shape is None:
            descriptor = (ctypes.c_char * len(fields)).from_buffer_copy(fields)
            call.lent.append((memoryview(descriptor), ctypes.addressof(descriptor)))
            fields = struct.pack("2q", array.ndim, ctypes.addressof(descriptor))
        memory[:] = fields

    def encoder(self, memory: memoryview, call: Call) -> Callable[[Any], None]:
        if self._shape is None or self._layout is not None:
            return lambda value: self._encode(self._accepted(value), memory, call)
        words, lend, dtype, is_written = memory.cast("q"), call.lent.append, self._dtype, self._is_written
        ndarray, last_shape = numpy.ndarray, None

        def write(value: Any) -> None:
            """Tuned: for an array like the last one, only the address changes."""
            nonlocal last_shape
            if type(value) is not ndarray or value.dtype is not dtype:
                value = self._accepted(value)
            elif not (flags := value.flags).carray and (is_written or not flags.c_contiguous or not flags.aligned):
                value = self._accepted(value)
            if value.shape == last_shape:
                words[1] = aligned = _word_at(id(value) + _DATA_FIELD).value
                lend((value, aligned))
            else:
                self._encode(value, memory, call)
                last_shape = value.shape

        return write

    def _not_owned(self, array: NDArray[Any], arguments: list[Any] | None) -> NDArray[Any]:
        """The result for memory that belongs to the module, or to these arguments."""
        if arguments is None:
            return array.copy()
        if not all(lent.flags.writeable for lent in arguments):
            array.flags.writeable = False
        return array

    def _decode(self, descriptor: Sequence[int], call: Call) -> NDArray[Any]:
        allocated, aligned, offset, *extents = descriptor
        shape, strides = extents[: len(extents) // 2], extents[len(extents) // 2 :]
        if not aligned and 0 not in shape:
            raise MemoryError(f"the compiled code could not allocate a memref of the shape {tuple(shape)}")
        owner = call.owner_of(allocated, aligned)
        array = array_at(aligned + offset * self._dtype.itemsize, self._dtype, shape, strides, owner)
        return array if isinstance(owner, Allocation) else self._not_owned(array, owner)

    def decoder(self, memory: memoryview, call: Call) -> Callable[[], Any]:
        words = memory.cast("q")

        def read_unranked() -> NDArray[Any]:
            rank, ranked = words
            descriptor = (ctypes.c_int64 * (3 + 2 * rank)).from_address(ranked)[:]
            call.owner_of(ranked, ranked)
            return self._decode(descriptor, call)

        if self._shape is None:
            return read_unranked
        is_plain, dtype, ndarray = self._layout is None, self._dtype, numpy.ndarray
        static_shape = None if DYNAMIC in self._shape else tuple(self._shape)
        sizes = words[3 : 3 + len(self._shape)]

        def read() -> NDArray[Any]:
            """Tuned: a whole buffer of our own is viewed directly."""
            allocated, aligned = words[0], words[1]
            if is_plain and allocated:
                owner: Any = call.owner_of(allocated, aligned)
                if owner is not None and owner.size > 0:
                    return ndarray(static_shape or sizes.tolist(), dtype, owner, aligned - allocated)
            return self._decode(words.tolist(), call)

        return read


class TensorCodec(MemRefCodec):
    """A tensor crosses as a memref of the identity layout that is not written. A result is always a new array."""

    def _accepted(self, value: Any) -> NDArray[Any]:
        return _as_value(value, self._dtype)

    def _not_owned(self, array: NDArray[Any], arguments: list[Any] | None) -> NDArray[Any]:
        return array.copy()


class VectorCodec(BytesCodec):
    """LLVM packs the bits of each row, and pads the row to a power of two."""

    def __init__(self, type: VectorType, dtype: numpy.dtype[Any]) -> None:
        element = type.element_type
        self._dtype, self._shape = dtype, type.shape
        self._width = element.width if isinstance(element, IntegerType | FloatType) else 8 * dtype.itemsize
        self._rows, self._lanes = math.prod(type.shape[:-1]), math.prod(type.shape[-1:])
        self.alignment = 1 << ((self._lanes * self._width + 7) // 8 - 1).bit_length()
        self.size = self._rows * self.alignment

    def encode(self, value: Any) -> bytes:
        array = _as_value(value, self._dtype)
        _check_shape(self._shape, array.shape)
        elements = array.reshape(self._rows, self._lanes, 1).view(numpy.uint8)
        bits = numpy.unpackbits(elements, -1, self._width, "little").reshape(self._rows, -1)
        packed = numpy.packbits(bits, -1, "little")
        return numpy.pad(packed, [(0, 0), (0, self.alignment - packed.shape[1])]).tobytes()

    def decode(self, data: memoryview) -> NDArray[Any]:
        rows = numpy.frombuffer(data, numpy.uint8).reshape(self._rows, -1)
        bits = numpy.unpackbits(rows, -1, self._lanes * self._width, "little").reshape(-1, self._width)
        return numpy.packbits(bits, -1, "little").view(self._dtype).reshape(self._shape)


def dtype_of(element: Type) -> numpy.dtype[Any] | None:
    name = _DTYPES.get(str(element))
    return None if name is None else dtype_named(name)


def array_codec(type: ShapedType, is_written: bool) -> Codec | None:
    dtype = dtype_of(type.element_type)
    if dtype is None:
        return None
    if isinstance(type, VectorType):
        return None if type.scalable else VectorCodec(type, dtype)
    if isinstance(type, BaseMemRefType):
        return None if type.memory_space is not None else MemRefCodec(type, dtype, is_written)
    is_encoded = isinstance(type, RankedTensorType) and type.encoding is not None
    return None if is_encoded else TensorCodec(type, dtype, is_written=False)


def copy_overlapping(arguments: Sequence[Any], tensors: Sequence[int], written: Sequence[int]) -> list[Any]:
    """The arguments, with a copy of each tensor that would change under the function as it writes to a memref."""

    def view(value: Any) -> NDArray[Any]:
        try:
            return viewed(value, is_written=False)
        except (TypeError, ValueError):  # a list, or what its codec will refuse
            return numpy.empty(0)

    targets, separate = [view(arguments[position]) for position in written], list(arguments)
    for position in tensors:
        array = view(arguments[position])
        if any(numpy.may_share_memory(array, target) for target in targets):
            separate[position] = array.copy()
    return separate
