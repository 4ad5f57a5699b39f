"""Dense elements to and from buffers, such as NumPy arrays. NumPy is imported only where an array is involved."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from dialecta._ir.ambient import resolve_context
from dialecta._ir.shaped import RankedTensorType, ShapedType
from dialecta._ir.storage import Scalar, element_size, pack, scalar_of, storage_size, unpack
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
_ML_FLOATS = {name: spelling for spelling, name in _ML_DTYPES.items()}
_ML_INTEGERS = {f"{sign}int{width}": width for sign in ("", "u") for width in (1, 2, 4)}
_BUFFER_FLOATS = {"e": "f16", "f": "f32", "d": "f64"}


class _Items(NamedTuple):
    """A buffer in little-endian order, and the type of its items: None if they are mere bits."""

    view: memoryview
    type: Type | None

    @property
    def are_bytes(self) -> bool:
        return self.view.format in ("B", "c") and self.view.ndim > 0


def _items_of(array: Any, context: Context) -> _Items:
    dtype: Any = getattr(array, "dtype", None)
    if hasattr(dtype, "isnative"):
        array = import_module("numpy").asarray(array, None if dtype.isnative else dtype.newbyteorder())
        own: Type | None = None
        name = "" if dtype.isbuiltin == 1 else dtype.name  # NumPy takes microseconds to work out a name
        if name in _ML_FLOATS:
            own = FLOAT_TYPES[_ML_FLOATS[name]].get(context)
        elif name in _ML_INTEGERS:
            own = _integer(_ML_INTEGERS[name], name.startswith("int"), context)
        if own is not None or (dtype.kind in "VMm" and not dtype.hasobject):  # these have no usable buffer format
            return _Items(memoryview(array.view(f"V{dtype.itemsize}")), own)
    view = memoryview(array)
    return _Items(view, _type_of_format(view.format.lstrip("@=<"), view.itemsize, context))


def _integer(width: int, is_signed: bool, context: Context) -> Type:
    return IntegerType.get(width, Signedness.SIGNED if is_signed else Signedness.UNSIGNED, context)


def _type_of_format(code: str, size: int, context: Context) -> Type:
    if code in _BUFFER_FLOATS:
        return FLOAT_TYPES[_BUFFER_FLOATS[code]].get(context)
    if code in ("Zf", "Zd"):
        return ComplexType.get(_type_of_format(code[1], size // 2, context))
    if code == "?":
        return IntegerType.get_signless(1, context)
    if len(code) == 1 and code in "bhilqncBHILQN":
        return _integer(size * 8, code in "bhilqn", context)
    raise ValueError(f"unimplemented array format conversion from format: {code}")


def _check_items(items: _Items, shaped: ShapedType) -> None:
    """Refuses items whose bits, read as the elements of `shaped`, would be other numbers than were meant."""
    own, wanted, size = items.type, shaped._element_type, element_size(shaped)
    is_all_storage = items.view.nbytes == size * shaped.num_elements
    if is_all_storage and (items.are_bytes or own is scalar_of(wanted)):  # the second takes halves of complex numbers
        return
    if isinstance(own, FloatType | ComplexType):
        is_meant = own is wanted
    elif isinstance(own, IntegerType) and own.is_signed:
        # Signed integers stand for the bits of only those floats that NumPy itself cannot hold.
        is_meant = str(scalar_of(wanted)) not in _NUMPY_FLOATS
        is_meant &= own.width >= 8 or (isinstance(wanted, IntegerType) and wanted.width == own.width)
    else:
        is_meant = True
    if not is_meant or items.view.itemsize != size:
        given = f"{items.view.itemsize} bytes" if own is None else own
        raise ValueError(f"items of {given} cannot be the elements of {shaped}; convert the array first")


def _narrowed(scalar: Scalar, data: bytes) -> bytes:
    """Clears the bits that a number does not use in its storage, so that equal numbers are stored alike."""
    if scalar.width == 1:
        return data.translate(b"\0" + b"\1" * 255)
    size, mask = storage_size(scalar), (1 << scalar.width) - 1
    stored = set(data) if size == 1 else set(unpack(IntegerType.get_signless(8 * size, scalar._context), data))
    least_negative = (1 << 8 * size) - (mask + 1) // 2
    if any(mask < word < least_negative for word in stored):
        raise ValueError(f"an item does not fit in {scalar}")
    return (
        data.translate(bytes([byte & mask for byte in range(256)])) if size == 1 else pack(scalar, unpack(scalar, data))
    )


def _storage(items: _Items, shaped: ShapedType, is_raw: bool) -> bytes:
    """With `is_raw`, bytes may also be the storage of one element, for a splat."""
    data, count, scalar = items.view.tobytes(), shaped.num_elements, scalar_of(shaped._element_type)
    if items.are_bytes and scalar is not None and scalar.width == 1 and len(data) == (count + 7) // 8 < count:
        return bytes([byte >> bit & 1 for byte in data for bit in range(8)])[:count]  # as `numpy.packbits` gives them
    if not (is_raw and items.are_bytes):
        _check_items(items, shaped)
    return _narrowed(scalar, data) if scalar is not None and scalar.width % 8 else data


def read_buffer(
    array: Any, signless: bool, type: Type | None, shape: Sequence[int] | None, context: Context | None
) -> tuple[ShapedType, bytes]:
    """The type and the data of the dense elements that `array` stands for."""
    context = resolve_context(context or (None if type is None else type._context))
    items, has_shape = _items_of(array, context), shape is not None or isinstance(type, ShapedType)
    if type is None:
        if items.type is None:
            raise ValueError(f"unimplemented array format conversion from format: {array.dtype}")
        is_integer = isinstance(items.type, IntegerType)
        type = (
            IntegerType.get_signless(IntegerType(items.type).width, context) if signless and is_integer else items.type
        )
    if not isinstance(type, ShapedType):
        type = RankedTensorType.get((items.view.shape or ()) if shape is None else shape, type)
    elif shape is not None:
        raise ValueError("Shape can only be specified explicitly when the type is not a shaped type.")
    if not type.has_static_shape:
        raise ValueError(f"the shape of {type} is not static")
    return type, _storage(items, type, has_shape and not hasattr(array, "dtype"))


def resource_view(array: Any, shaped: ShapedType) -> memoryview:
    """The buffer itself, unless its bytes must be swapped."""
    items, scalar = _items_of(array, shaped._context), scalar_of(shaped._element_type)
    if not items.view.c_contiguous:
        raise ValueError("Contiguous buffer is required.")
    # How numbers of less than a byte are packed in a resource is left to whoever reads it.
    if shaped.has_static_shape and scalar is not None and scalar.width % 8 == 0:
        _check_items(items, shaped)
        if items.view.nbytes != element_size(shaped) * shaped.num_elements:
            raise ValueError(f"{items.view.nbytes} bytes are not the size of {shaped}")
    return items.view


def numpy_dtype(element_type: Type) -> Any:
    """The NumPy dtype whose storage is that of `element_type`."""
    numpy = import_module("numpy")
    name = None
    if isinstance(element_type, FloatType):
        spelling = element_type.format.name
        if spelling in _ML_DTYPES:
            return numpy.dtype(getattr(import_module("ml_dtypes"), _ML_DTYPES[spelling]))
        name = _NUMPY_FLOATS.get(spelling)
    elif isinstance(element_type, IntegerType | IndexType) and element_type.width in (1, 2, 4, 8, 16, 32, 64):
        sign = "u" if isinstance(element_type, IntegerType) and element_type.is_unsigned else ""
        name = "bool" if element_type.width == 1 else f"{sign}int{element_type.width}"
        if name in _ML_INTEGERS:
            return numpy.dtype(getattr(import_module("ml_dtypes"), name))
    elif isinstance(element_type, ComplexType):
        name = {"f32": "complex64", "f64": "complex128"}.get(str(element_type.element_type))
    if name is None:
        raise TypeError(f"NumPy has no dtype for {element_type}")
    return numpy.dtype(name) if sys.byteorder == "little" else numpy.dtype(name).newbyteorder("<")


def to_array(shaped: ShapedType, data: Any, dtype: Any, copy: bool | None) -> Any:
    """A read-only array over `data`, which holds all elements or one for all, unless a copy is asked for.

    Data that a file does not align is copied.
    """
    numpy = import_module("numpy")
    flat = numpy.frombuffer(data, numpy_dtype(shaped._element_type))
    if not flat.flags.aligned:
        flat = numpy.frombuffer(bytes(data), flat.dtype)
    if flat.size == 1:
        array = numpy.broadcast_to(flat.reshape(()), shaped.shape)
    else:
        array = flat.reshape(shaped.shape)
    return array.astype(dtype or array.dtype, copy=bool(copy))
