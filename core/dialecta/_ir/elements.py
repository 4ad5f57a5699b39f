"""Attributes that hold the elements of a tensor or vector."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from dialecta._ir.buffers import read_buffer, resource_view, to_array
from dialecta._ir.shaped import RankedTensorType, ShapedType
from dialecta._ir.storage import Scalar, element_size, pack, scalar_of, unpack
from dialecta._ir.types import ComplexType, FloatType, IntegerType, Type
from dialecta._ir.uniqued import intern, memoized, set_slot
from dialecta._support.integers import to_signed

if TYPE_CHECKING:
    from dialecta._ir.context import Context


def scalar_attribute(scalar: Scalar, bits: int) -> Attribute:
    return FloatAttr.from_bits(scalar, bits) if isinstance(scalar, FloatType) else IntegerAttr.get(scalar, bits)


def _words_of(element: Attribute, element_type: Type) -> list[int]:
    """One number, or the two that an array gives for a complex one."""
    if isinstance(element_type, ComplexType) and isinstance(element, ArrayAttr) and len(element) == 2:
        return [word for half in element for word in _words_of(half, element_type.element_type)]
    if isinstance(element, FloatAttr | IntegerAttr) and element._type is element_type._raw:
        return [element.bits if isinstance(element, FloatAttr) else element.signed]
    raise ValueError(
        "All attributes must be of the same type and match the type parameter: "
        f"expected={element_type!r}, but got={element.type!r}"
    )


class _NotAttributesError(TypeError, RuntimeError):
    """Programs for upstream catch the second."""


def _static(type: Type) -> ShapedType:
    if not isinstance(type, ShapedType) or not type.has_static_shape:
        raise ValueError(f"Expected a static ShapedType for the shaped_type parameter: Type({type})")
    return type._raw


def _repeats(data: bytes | memoryview, size: int) -> bool:
    """Whether all of it is its first `size` bytes, again and again."""
    view = memoryview(data)
    return data.startswith(view[size:]) if isinstance(data, bytes) else view[size:] == view[:-size]


@memoized
def _splat(shaped: ShapedType, element: Attribute) -> DenseElementsAttr:
    if element._type is not shaped._element_type and not isinstance(element, ArrayAttr | StringAttr):
        given = f"shaped=Type({shaped}), element=Attribute({element})"
        raise ValueError(f"Shaped element type and attribute type must be equal: {given}")
    return DenseElementsAttr.get([element], type=shaped)


class ElementsAttr(Attribute):
    """The elements of a tensor or vector, however they are stored. Its length is their number."""

    __slots__ = ("_type",)
    _type: ShapedType

    if TYPE_CHECKING:

        @property
        def type(self) -> ShapedType: ...

    def __len__(self) -> int:
        return self._type.num_elements

    def __bool__(self) -> bool:
        return 0 not in (self._type._shape or ())  # `__len__` cannot count a huge splat


class DenseElementsAttr(ElementsAttr):
    """Every element, in row-major order. If all are the same, one is stored: a splat."""

    _fields = ("_type", "_data")
    __slots__ = ("_data", "is_splat")
    attr_name = "builtin.dense_int_or_fp_elements"
    _data: Any
    is_splat: bool

    @staticmethod
    def get(
        array: Any,
        signless: Any = True,
        type: Type | None = None,
        shape: Sequence[int] | None = None,
        context: Context | None = None,
    ) -> DenseElementsAttr:
        """From a buffer such as a NumPy array, or from a list of attributes and optionally their shaped type."""
        if not isinstance(array, list | tuple):
            try:
                return DenseElementsAttr.from_bytes(*read_buffer(array, signless, type, shape, context))
            except ValueError as error:
                raise ValueError(f"DenseElementsAttr could not be constructed from the given buffer: {error}") from None
        type = signless if isinstance(signless, Type) else type
        if not array and type is None:
            raise ValueError("Attributes list must be non-empty.")
        if not all(isinstance(element, Attribute) for element in array):
            raise _NotAttributesError(
                "Invalid attribute when attempting to create an ArrayAttribute: "
                "a list of elements must hold attributes; give numbers as a NumPy array"
            )
        shaped = _static(type or RankedTensorType.get([len(array)], array[0].type))
        element_type = shaped._element_type
        scalar = scalar_of(element_type)
        if scalar is None:
            return DenseStringElementsAttr.from_strings(shaped, [StringAttr(element).value for element in array])
        words = [word for element in array for word in _words_of(element, element_type)]
        return DenseElementsAttr.from_words(shaped, words)

    @staticmethod
    def get_splat(shaped_type: Type, element_attr: Attribute) -> DenseElementsAttr:
        """The attribute whose every element is `element_attr`."""
        return _splat(_static(shaped_type), element_attr._raw)

    @staticmethod
    def from_words(type: Type, words: Sequence[int]) -> DenseElementsAttr:
        """From integers, or the bits of floats: for every element, or for one. A complex number takes two."""
        scalar = scalar_of(_static(type)._element_type)
        if scalar is None:
            raise ValueError(f"the elements of {type} are not numbers")
        return DenseElementsAttr.from_bytes(type, pack(scalar, words))

    @staticmethod
    def from_bytes(type: Type, data: bytes | memoryview) -> DenseElementsAttr:
        """From little-endian storage, with whole bytes for each number: for every element, or for one.

        A read-only view of bytes is kept as it is, so what it shows must never change.
        """
        shaped = _static(type)
        element_type, size = shaped._element_type, element_size(shaped)
        if len(data) not in (size, size * shaped.num_elements):
            raise ValueError(f"{len(data)} bytes are not the size of {shaped}, nor of one element")
        if len(data) > size and _repeats(data, size):
            data = bytes(data[:size])
        kind: builtins.type[DenseElementsAttr] = DenseElementsAttr
        if not isinstance(element_type, ComplexType):
            kind = DenseFPElementsAttr if isinstance(element_type, FloatType) else DenseIntElementsAttr
        return intern(kind, shaped._context, shaped, data)

    def _derive(self) -> None:
        set_slot(self, "is_splat", len(self._data) == element_size(self._type))

    @property
    def _scalar(self) -> Scalar:
        scalar = scalar_of(self._type._element_type)
        if scalar is None:
            raise ValueError(f"the elements of {self._type} are not numbers")
        return scalar

    @property
    def raw_data(self) -> bytes:
        """The storage, as `from_bytes` takes it."""
        return bytes(self._data)

    @property
    def words(self) -> Sequence[int]:
        """The bits of each stored number: of one element only, for a splat."""
        return unpack(self._scalar, self._data)

    def _stored(self, start: int, stop: int | None) -> list[Attribute]:
        size, scalar = element_size(self._type), self._scalar
        data = self._data[start * size : None if stop is None else stop * size]
        numbers = [scalar_attribute(scalar, word) for word in unpack(scalar, data)]
        if scalar is self._type._element_type:
            return numbers
        return [ArrayAttr.get(numbers[index : index + 2]) for index in range(0, len(numbers), 2)]

    def get_splat_value(self) -> Attribute:
        """The one element of a splat. Raises `ValueError` for anything else."""
        if not self.is_splat:
            raise ValueError("get_splat_value called on a non-splat attribute")
        return self._stored(0, 1)[0]

    def element(self, index: int) -> Attribute:
        """The element at a row-major position. A complex number is an array of two."""
        count = self._type.num_elements
        if not -count <= index < count:
            raise IndexError("attempt to access out of bounds element")
        index = 0 if self.is_splat else index % count
        return self._stored(index, index + 1)[0]

    def elements(self) -> list[Attribute]:
        """Every element; a splat is spelled out."""
        return self._stored(0, None) * (self._type.num_elements if self.is_splat else 1)

    def reshape(self, type: Type) -> DenseElementsAttr:
        """The same storage under another type. A splat fits any shape."""
        return DenseElementsAttr.from_bytes(type, self._data)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return to_array(self._type, self._data, dtype, copy)

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(self.__array__())


class DenseIntElementsAttr(DenseElementsAttr):
    """Dense integers or indices. Indexing and iterating give Python integers, in row-major order."""

    __slots__ = ()

    def __getitem__(self, index: int) -> int:
        return int(IntegerAttr(self.element(index)).value)

    def __iter__(self) -> Iterator[int]:
        scalar = self._scalar
        values: Iterable[int] = self.words
        if not (isinstance(scalar, IntegerType) and (scalar.is_unsigned or (scalar.width == 1 and scalar.is_signless))):
            values = [to_signed(word, scalar.width) for word in values]
        return _spelled_out(self, values)


class DenseFPElementsAttr(DenseElementsAttr):
    """Dense floats. Indexing and iterating give the nearest Python floats, in row-major order."""

    __slots__ = ()

    def __getitem__(self, index: int) -> float:
        return FloatAttr(self.element(index)).value

    def __iter__(self) -> Iterator[float]:
        return _spelled_out(self, map(FloatType(self._scalar).format.to_float, self.words))


def _spelled_out(attribute: DenseElementsAttr, stored: Iterable[Any]) -> Iterator[Any]:
    repeats = range(attribute._type.num_elements if attribute.is_splat else 1)
    return (value for value in stored for _ in repeats)


class DenseStringElementsAttr(DenseElementsAttr):
    """Dense elements of a type that is not a number, each held as a string."""

    __slots__ = ()
    attr_name = "builtin.dense_string_elements"

    @staticmethod
    def from_strings(type: Type, strings: Sequence[str]) -> DenseStringElementsAttr:
        """From a string for every element, or from one for all."""
        shaped = _static(type)
        if len(strings) not in (1, shaped.num_elements):
            raise ValueError(f"{len(strings)} strings do not fill {shaped}")
        stored = strings[:1] if len(set(strings)) == 1 else strings
        return intern(DenseStringElementsAttr, shaped._context, shaped, tuple(stored))

    def _derive(self) -> None:
        set_slot(self, "is_splat", len(self._data) == 1)

    def _stored(self, start: int, stop: int | None) -> list[Attribute]:
        return [StringAttr.get_typed(self._type._element_type, text) for text in self._data[start:stop]]

    def reshape(self, type: Type) -> DenseElementsAttr:
        return DenseStringElementsAttr.from_strings(type, self._data)


class SparseElementsAttr(ElementsAttr):
    """The elements that are not zero, with a row of indices for each."""

    _fields = ("_type", "indices", "values")
    __slots__ = ("indices", "values")
    attr_name = "builtin.sparse_elements"
    indices: DenseIntElementsAttr
    values: DenseElementsAttr

    @staticmethod
    def get(type: Type, indices: DenseElementsAttr, values: DenseElementsAttr) -> SparseElementsAttr:
        """`indices` has a row of coordinates for each of the `values`."""
        return intern(SparseElementsAttr, type._context, _static(type), indices._raw, values._raw)

    def _derive(self) -> None:
        shape, index_shape, value_shape = self._type.shape, self.indices._type.shape, self.values._type.shape
        if len(value_shape) != 1:
            raise ValueError("expected 1-d tensor for sparse element values")
        rows = [value_shape[0], len(shape)]
        if index_shape != rows and not (len(shape) == 1 and index_shape == rows[:1]):
            raise ValueError(
                f"expected shape ({shape}); inferred shape of indices literal ({index_shape}); "
                f"inferred shape of values literal ({value_shape})"
            )
        words = self.indices.words
        for row in range(min(rows[0], 1) if self.indices.is_splat else rows[0]):
            index = (
                list(words) * len(shape) if self.indices.is_splat else words[row * len(shape) : (row + 1) * len(shape)]
            )
            if any(position >= size for position, size in zip(index, shape, strict=True)):
                raise ValueError(
                    f"sparse index #{row} is not contained within the value shape, with index={list(index)}, "
                    f"and type='{self._type}'"
                )


class Resource:
    """A named blob, printed apart from the IR. Its data is None until the resource section gives it."""

    __slots__ = ("alignment", "data", "name", "source", "wanted_name")

    def __init__(self, name: str, context: Context) -> None:
        unique, number = name, 0
        while context._resources.setdefault(unique, self) is not self:
            number += 1
            unique = f"{name}_{number}"
        self.name, self.wanted_name = unique, name
        self.data: memoryview | None = None
        self.alignment = 1
        self.source: object = None  # what the user gave, kept alive since its finalizer may free the memory


class DenseResourceElementsAttr(ElementsAttr):
    """Elements whose data is a named blob, which is printed apart from the IR: `dense_resource<name>`."""

    _fields = ("_type", "resource")
    __slots__ = ("resource",)
    attr_name = "builtin.dense_resource_elements"
    resource: Resource

    @staticmethod
    def get_from_buffer(
        array: Any,
        name: str,
        type: Type,
        alignment: int | None = None,
        is_mutable: bool = False,
        context: Context | None = None,
    ) -> DenseResourceElementsAttr:
        """Refers to the buffer, which is not copied."""
        if not isinstance(type, ShapedType):
            raise ValueError("Constructing a DenseResourceElementsAttr requires a ShapedType.")
        view = resource_view(array, type._raw)
        resource = Resource(name, type._context)
        resource.source = array
        resource.data, resource.alignment = (
            view.cast("B") if view.nbytes else memoryview(b""),
            alignment or view.itemsize,
        )
        return intern(DenseResourceElementsAttr, type._context, type._raw, resource)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if self.resource.data is None:
            raise ValueError(f"{self} has no data")
        return to_array(self._type, self.resource.data, dtype, copy)
