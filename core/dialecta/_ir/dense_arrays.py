"""Flat arrays of numbers: `array<i32: 1, 2>`."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dialecta._ir.attributes import Attribute
from dialecta._ir.types import F32Type, F64Type, FloatType, IntegerType
from dialecta._ir.uniqued import intern, memoized, set_slot
from dialecta._support.integers import to_signed

if TYPE_CHECKING:
    from dialecta._ir.context import Context


class DenseArrayAttr(Attribute):
    """A flat array of numbers of one type. It is a sequence of Python numbers."""

    _fields = ("element_type", "_words")
    __slots__ = (*_fields, "values")
    attr_name = "builtin.dense_array"
    element_type: IntegerType | FloatType
    _words: tuple[int, ...]  # signed integers, or the bits of floats
    values: tuple[Any, ...]

    @staticmethod
    def from_words(element_type: IntegerType | FloatType, words: Iterable[int]) -> DenseArrayAttr:
        """From integers, or the bits of floats."""
        if isinstance(element_type, IntegerType):
            words = [to_signed(word, element_type.width) for word in words]
            kind = _BY_WIDTH.get(element_type.width) if element_type.is_signless else None
        else:
            kind = _BY_FLOAT.get(element_type._definition)
        return intern(kind or DenseArrayAttr, element_type._context, element_type._raw, tuple(words))

    def _derive(self) -> None:
        element_type, values = self.element_type, self._words
        if isinstance(element_type, FloatType):
            set_slot(self, "values", tuple(map(element_type.format.to_float, values)))
        else:
            set_slot(self, "values", tuple(map(bool, values)) if element_type.width == 1 else values)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: int) -> Any:
        if not -len(self._words) <= index < len(self._words):
            raise IndexError("DenseArray index out of range")
        return self.values[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)


@memoized
def _integer_array(type: IntegerType, words: tuple[int, ...]) -> DenseArrayAttr:
    if type.width > 1 and any(to_signed(word, type.width) != word for word in words):
        raise TypeError(f"a value of {list(words)} does not fit in {type}")
    return DenseArrayAttr.from_words(type, words)


class _IntegerArray(DenseArrayAttr):
    __slots__ = ()
    _width: ClassVar[int]

    @classmethod
    def get(cls, values: Iterable[int], context: Context | None = None) -> Self:
        words = tuple(map(operator.index if cls._width > 1 else bool, values))
        made: Any = _integer_array(IntegerType.get_signless(cls._width, context), words)
        return made  # type: ignore[no-any-return]

    def __add__(self, more: Iterable[int]) -> Self:
        return self.get([*self.values, *more], self._context)


class _FloatArray(DenseArrayAttr):
    __slots__ = ()
    _element: ClassVar[type[FloatType]]

    @classmethod
    def get(cls, values: Iterable[float], context: Context | None = None) -> Self:
        made: Any = DenseArrayAttr.from_words(cls._element.get(context), map(cls._element.format.from_float, values))
        return made  # type: ignore[no-any-return]

    def __add__(self, more: Iterable[float]) -> Self:
        return self.get([*self.values, *more], self._context)


class DenseBoolArrayAttr(_IntegerArray):
    """`array<i1: true, false>`"""

    __slots__ = ()
    _width = 1


class DenseI8ArrayAttr(_IntegerArray):
    """`array<i8: 1, 2>`"""

    __slots__ = ()
    _width = 8


class DenseI16ArrayAttr(_IntegerArray):
    """`array<i16: 1, 2>`"""

    __slots__ = ()
    _width = 16


class DenseI32ArrayAttr(_IntegerArray):
    """`array<i32: 1, 2>`"""

    __slots__ = ()
    _width = 32


class DenseI64ArrayAttr(_IntegerArray):
    """`array<i64: 1, 2>`"""

    __slots__ = ()
    _width = 64


class DenseF32ArrayAttr(_FloatArray):
    """`array<f32: 1.0, 2.0>`"""

    __slots__ = ()
    _element = F32Type


class DenseF64ArrayAttr(_FloatArray):
    """`array<f64: 1.0, 2.0>`"""

    __slots__ = ()
    _element = F64Type


_BY_WIDTH: dict[int, type[DenseArrayAttr]] = {kind._width: kind for kind in _IntegerArray.__subclasses__()}
_BY_FLOAT: dict[type, type[DenseArrayAttr]] = {kind._element: kind for kind in _FloatArray.__subclasses__()}
