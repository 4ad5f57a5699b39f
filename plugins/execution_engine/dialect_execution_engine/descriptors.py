"""Memref descriptors as ctypes structures, to and from NumPy arrays. None of these copies the elements."""

import ctypes
import functools
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray


class C128(ctypes.Structure):
    """A `complex<f64>`."""

    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


class C64(ctypes.Structure):
    """A `complex<f32>`."""

    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))


class F16(ctypes.Structure):
    """The bits of an `f16`."""

    _fields_ = (("f16", ctypes.c_int16),)


class BF16(ctypes.Structure):
    """The bits of a `bf16`."""

    _fields_ = (("bf16", ctypes.c_int16),)


class F8E5M2(ctypes.Structure):
    """The bits of an `f8E5M2`."""

    _fields_ = (("f8E5M2", ctypes.c_int8),)


class UnrankedMemRefDescriptor(ctypes.Structure):
    """A rank, and the address of a descriptor of that rank."""

    _fields_ = (("rank", ctypes.c_longlong), ("descriptor", ctypes.c_void_p))


# The element types that ctypes lacks, by their names in NumPy or in ml_dtypes.
_STRUCTURES = {"complex128": C128, "complex64": C64, "float16": F16, "bfloat16": BF16, "float8_e5m2": F8E5M2}


def dtype_named(name: str) -> numpy.dtype[Any]:
    is_extra = name not in numpy.sctypeDict
    return numpy.dtype(getattr(import_module("ml_dtypes"), name) if is_extra else name)


def as_ctype(dtp: DTypeLike) -> Any:
    """The ctypes type for the elements of this NumPy dtype."""
    dtype: Any = numpy.dtype(dtp)
    if not dtype.isnative:
        raise TypeError(
            f"compiled code cannot read the byte order of the dtype '{dtype.str}'; use astype('{dtype.name}')"
        )
    return _STRUCTURES.get(dtype.name) or numpy.ctypeslib.as_ctypes_type(dtype)


def _as_dtype(ctype: Any) -> numpy.dtype[Any]:
    names = [name for name, structure in _STRUCTURES.items() if structure is ctype]
    return dtype_named(names[0]) if names else numpy.dtype(ctype)


def to_numpy(array: NDArray[Any]) -> NDArray[Any]:
    """An array of one of the structures above, viewed as the numbers that they stand for."""
    for structure in _STRUCTURES.values():
        if array.dtype == numpy.dtype(structure):
            return array.view(_as_dtype(structure))
    return array


@functools.cache
def make_nd_memref_descriptor(rank: int, dtype: Any) -> Any:
    """The structure for memrefs of this rank, whose elements have the ctypes type `dtype`."""
    fields = [("allocated", ctypes.c_longlong), ("aligned", ctypes.POINTER(dtype)), ("offset", ctypes.c_longlong)]
    extents = [(name, ctypes.c_longlong * rank) for name in ("shape", "strides") if rank]
    return type("MemRefDescriptor", (ctypes.Structure,), {"_fields_": [*fields, *extents]})


def make_zero_d_memref_descriptor(dtype: Any) -> Any:
    """The structure for memrefs of rank 0, whose element has the ctypes type `dtype`."""
    return make_nd_memref_descriptor(0, dtype)


def element_strides(array: NDArray[Any]) -> list[int]:
    if any(stride % array.itemsize for stride, size in zip(array.strides, array.shape, strict=True) if size > 1):
        raise ValueError(f"the strides {array.strides} are not multiples of the element size {array.itemsize}")
    return [stride // array.itemsize for stride in array.strides]


def get_ranked_memref_descriptor(nparray: NDArray[Any]) -> Any:
    """The descriptor keeps the array alive."""
    ctype = as_ctype(nparray.dtype)
    descriptor = make_nd_memref_descriptor(nparray.ndim, ctype)()
    descriptor.allocated, descriptor.aligned = nparray.ctypes.data, nparray.ctypes.data_as(ctypes.POINTER(ctype))
    if nparray.ndim:
        descriptor.shape[:], descriptor.strides[:] = nparray.shape, element_strides(nparray)
    descriptor.array = nparray
    return descriptor


def get_unranked_memref_descriptor(nparray: NDArray[Any]) -> UnrankedMemRefDescriptor:
    """Describes the array as an unranked memref. The descriptor keeps the array alive."""
    ranked = get_ranked_memref_descriptor(nparray)
    descriptor = UnrankedMemRefDescriptor(nparray.ndim, ctypes.addressof(ranked))
    descriptor.ranked = ranked
    return descriptor


def move_aligned_ptr_by_offset(aligned_ptr: Any, offset: int) -> Any:
    """The pointer that lies `offset` elements further on."""
    address = ctypes.cast(aligned_ptr, ctypes.c_void_p).value or 0
    return ctypes.cast(address + offset * ctypes.sizeof(aligned_ptr._type_), type(aligned_ptr))


class _Memory:
    """What NumPy takes as the base of an array. It keeps the `owner` of the elements alive."""

    def __init__(self, interface: dict[str, Any], owner: object) -> None:
        self.__array_interface__, self.owner = interface, owner


def array_at(
    address: int, dtype: numpy.dtype[Any], shape: Sequence[int], strides: Sequence[int], owner: object = None
) -> NDArray[Any]:
    if 0 in shape:
        return numpy.empty(shape, dtype)
    interface = {
        "version": 3,
        "data": (address, False),
        "typestr": f"|V{dtype.itemsize}",
        "shape": tuple(shape),
        "strides": tuple([stride * dtype.itemsize for stride in strides]),
    }
    return numpy.asarray(_Memory(interface, owner)).view(dtype)


def _viewed(descriptor: Any) -> NDArray[Any]:
    dtype, aligned = _as_dtype(descriptor.aligned._type_), ctypes.cast(descriptor.aligned, ctypes.c_void_p).value or 0
    shape, strides = (list(getattr(descriptor, name, ())) for name in ("shape", "strides"))
    return array_at(aligned + descriptor.offset * dtype.itemsize, dtype, shape, strides, descriptor)


def ranked_memref_to_numpy(ranked_memref: Any) -> NDArray[Any]:
    """Takes a pointer to a descriptor."""
    return _viewed(ranked_memref[0])


def unranked_memref_to_numpy(unranked_memref: Any, np_dtype: DTypeLike) -> NDArray[Any]:
    """Takes a pointer to a descriptor."""
    structure = make_nd_memref_descriptor(unranked_memref[0].rank, as_ctype(np_dtype))
    return _viewed(structure.from_address(unranked_memref[0].descriptor))
