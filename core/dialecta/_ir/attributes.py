"""`Attribute`, and the builtin attributes that hold scalars, strings, symbols and other attributes."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from dialecta._ir.ambient import resolve_context, thread
from dialecta._ir.casters import apply_casters, casting_accessors
from dialecta._ir.late import late
from dialecta._ir.types import (
    F32Type,
    F64Type,
    FloatType,
    IndexType,
    IntegerType,
    NoneType,
    Type,
    expect,
    explain_missing,
)
from dialecta._ir.uniqued import Uniqued, intern, intern_own, set_slot
from dialecta._support.integers import to_signed, to_unsigned
from dialecta._support.strings import from_bytes, to_bytes

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.locations import Location


@casting_accessors(types=["parse", "type"])
class Attribute(Uniqued):
    """Constant data on an op or in a type."""

    __slots__ = ()
    _noun = "attribute"
    attr_name: ClassVar[str]
    _type: Type | None = None

    @staticmethod
    def parse(asm: str | bytes, context: Context | None = None) -> Attribute:
        """The attribute that `asm` spells. Raises `MLIRError` if it spells none."""
        return late.parse_attribute(resolve_context(context), asm if isinstance(asm, str) else from_bytes(asm))

    @property
    def type(self) -> Type:
        """The type of the value held, or `none`."""
        return self._type or NoneType.get(self._context)

    @property
    def is_typed(self) -> bool:
        """Whether this kind of attribute has a type, as constants do."""
        return self._type is not None

    def get_named(self, name: str) -> NamedAttribute:
        """This attribute paired with a name."""
        return NamedAttribute(name, self)


class DialectAttribute(Attribute):
    """The class of a dialect's raw attributes. Kept apart because `__getattr__` slows every access."""

    __slots__ = ("_type",)
    if not TYPE_CHECKING:
        __getattr__ = explain_missing


DialectAttribute.__name__ = DialectAttribute.__qualname__ = "Attribute"


class NamedAttribute(NamedTuple):
    """An entry of a dictionary attribute, or of an op's attributes."""

    name: str
    attr: Attribute

    def _downcast(self) -> NamedAttribute:
        return NamedAttribute(self.name, apply_casters(self.attr))

    def __repr__(self) -> str:
        return f"NamedAttribute({self.name}={self.attr})"


class UnitAttr(Attribute):
    """An attribute with no value, whose presence is what it says."""

    __slots__ = ()
    attr_name = "builtin.unit"

    @staticmethod
    def get(context: Context | None = None) -> UnitAttr:
        return intern(UnitAttr, resolve_context(context))


class IntegerAttr(Attribute):
    """An integer of any width. `signed` and `unsigned` are the two readings of its bits."""

    _fields = ("_type", "signed")
    __slots__ = (*_fields, "value", "width")
    attr_name = "builtin.integer"
    _type: IntegerType | IndexType
    signed: int
    value: int
    width: int

    @staticmethod
    def get(type: Type, value: int) -> IntegerAttr:
        """`value` wraps around to the type's width."""
        if not isinstance(type, (IntegerType, IndexType)):
            raise ValueError(f"expected an integer or index type, but got {type}")
        if value.__class__ is not int:
            value = int(operator.index(value))
        found = type._constants.get(value)
        if found is None:
            type, width = type._raw, type.width
            signed = value if value.bit_length() < width else to_signed(value, width)
            found = type._constants[value] = type._constants.setdefault(signed, _new_integer(type, signed))
        return found

    def _with_params(self, params: tuple[Any, ...]) -> IntegerAttr:
        return IntegerAttr.get(*params)

    @property
    def unsigned(self) -> int:
        return to_unsigned(self.signed, self.width)

    def __int__(self) -> int:
        return int(self.value)

    __index__ = __int__


class BoolAttr(IntegerAttr):
    """An `i1`."""

    __slots__ = ()
    value: bool

    @staticmethod
    def get(value: bool, context: Context | None = None) -> BoolAttr:  # type: ignore[override]
        made: Any = IntegerAttr.get(IntegerType.get_signless(1, context), bool(value))
        return made  # type: ignore[no-any-return]

    def __bool__(self) -> bool:
        return self.value


class _BlankInteger(IntegerAttr):
    """Can be filled with plain stores, which are ten times as fast as those that pass by an `__setattr__`."""

    __slots__ = ()
    __setattr__ = object.__setattr__


def _new_integer(type: Any, signed: int) -> IntegerAttr:
    made: Any = object.__new__(_BlankInteger)
    kind: Any
    width, is_integer = type.width, isinstance(type, IntegerType)
    made._context, made._params, made._raw = type._context, (type, signed), made
    made._type, made.signed, made.width = type, signed, width
    if width == 1 and is_integer and type.is_signless:
        kind, made.value = BoolAttr, bool(signed)
    else:
        kind, made.value = IntegerAttr, to_unsigned(signed, width) if is_integer and type.is_unsigned else signed
    made._definition = made.__class__ = kind
    return made  # type: ignore[no-any-return]


class FloatAttr(Attribute):
    """A floating-point number, held as its bits in its type's format."""

    __slots__ = _fields = ("_type", "bits")
    attr_name = "builtin.float"
    _type: FloatType
    bits: int

    @staticmethod
    def get(type: Type, value: float, loc: Location | None = None) -> FloatAttr:
        """`value`, rounded to the nearest number of `type`."""
        if not isinstance(type, FloatType):
            raise (loc or type)._context._invalid("attribute", "expected floating point type", loc)
        return FloatAttr.from_bits(type, type.format.from_float(value))

    @staticmethod
    def get_unchecked(type: Type, value: float, context: Context | None = None) -> FloatAttr:
        """The same as `get`."""
        return FloatAttr.get(type, value)

    @staticmethod
    def get_f32(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F32Type.get(context), value)

    @staticmethod
    def get_f64(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F64Type.get(context), value)

    @staticmethod
    def from_bits(type: Type, bits: int) -> FloatAttr:
        """The number with exactly these bits, so that NaN payloads and wide formats lose nothing."""
        return intern_own(FloatAttr, type._context, (type._raw, bits))

    def _derive(self) -> None:
        if not isinstance(self._params[0], FloatType):
            raise ValueError("expected floating point type")
        if self.bits >> self._type.width:
            raise ValueError(f"{self.bits:#x} does not fit in {self._type}")

    @property
    def value(self) -> float:
        """The nearest Python float."""
        return self._type.format.to_float(self.bits)

    def __float__(self) -> float:
        return self.value


class StringAttr(Attribute):
    """A string of bytes. In `value`, those that are not UTF-8 are lone surrogates; `value_bytes` has them all."""

    __slots__ = _fields = ("value", "_type")
    attr_name = "builtin.string"
    value: str

    @staticmethod
    def get(value: str | bytes, context: Context | None = None) -> StringAttr:
        return StringAttr.get_typed(NoneType.get(context), value)

    @staticmethod
    def get_typed(type: Type, value: str | bytes) -> StringAttr:
        """A string with a type: `"text" : type`."""
        if not (isinstance(value, str) and value.isascii()):
            if not isinstance(value, str | bytes):
                raise TypeError(f"expected str or bytes, but got {value!r}")
            value = from_bytes(to_bytes(value) if isinstance(value, str) else value)
        return intern_own(StringAttr, type._context, (value, type._raw))

    @property
    def value_bytes(self) -> bytes:
        return to_bytes(self.value)


@casting_accessors(types=["value"])
class TypeAttr(Attribute):
    """A type used as an attribute."""

    __slots__ = _fields = ("_value",)
    attr_name = "builtin.type"
    _value: Type

    @staticmethod
    def get(value: Type, context: Context | None = None) -> TypeAttr:
        return intern(TypeAttr, context or value._context, expect(value, Type))

    @property
    def value(self) -> Type:
        return self._value


class SymbolRefAttr(Attribute):
    """A reference to a symbol, through the symbol tables named before it in `path`."""

    __slots__ = _fields = ("path",)
    attr_name = "builtin.symbol_ref"
    path: tuple[str, ...]

    @staticmethod
    def get(symbols: Sequence[str], context: Context | None = None) -> SymbolRefAttr:
        """`@a::@b` for `["a", "b"]`."""
        if not symbols or isinstance(symbols, str):
            raise ValueError("SymbolRefAttr must be composed of at least one symbol.")
        kind = FlatSymbolRefAttr if len(symbols) == 1 else SymbolRefAttr
        return SymbolRefAttr(intern(kind, resolve_context(context), tuple(symbols)))

    if not TYPE_CHECKING:

        def __new__(cls, *arguments, **keywords):
            made = super().__new__(cls, *arguments, **keywords)
            is_flat = cls is SymbolRefAttr and isinstance(made, FlatSymbolRefAttr)
            return object.__new__(_FlatAsPath) if is_flat and thread.ambient.casting else made

    @property
    def value(self) -> Any:
        """The names in the path, outermost first."""
        return list(self.path)


class _FlatAsPath(SymbolRefAttr):
    """A user who asks for a `SymbolRefAttr` expects a list as its value, even if it has one name."""

    __module__ = "dialecta.ir"  # which makes it a view


_FlatAsPath.__name__ = "SymbolRefAttr"


class FlatSymbolRefAttr(SymbolRefAttr):
    """A reference to a symbol of the closest symbol table: `@name`."""

    __slots__ = ()

    @staticmethod
    def get(value: str, context: Context | None = None) -> FlatSymbolRefAttr:  # type: ignore[override]
        return intern(FlatSymbolRefAttr, resolve_context(context), (value,))

    @property
    def value(self) -> str:
        return self.path[0]


@casting_accessors(types=["__getitem__", "__iter__"])
class ArrayAttr(Attribute):
    """A sequence of any attributes: `[1, "a"]`."""

    __slots__ = _fields = ("_elements",)
    attr_name = "builtin.array"
    _elements: tuple[Attribute, ...]

    @staticmethod
    def get(attributes: Iterable[Attribute], context: Context | None = None) -> ArrayAttr:
        elements = []
        for attribute in attributes:
            elements.append(attribute._raw if isinstance(attribute, Attribute) else expect(attribute, Attribute))
            context = context or attribute._context
            if attribute._context is not context:
                raise ValueError(f"{attribute!r} belongs to another Context than the ArrayAttr being built")
        return intern_own(ArrayAttr, context or resolve_context(None), (tuple(elements),))

    def __len__(self) -> int:
        return len(self._elements)

    def __getitem__(self, index: int) -> Attribute:
        if not -len(self._elements) <= index < len(self._elements):
            raise IndexError("ArrayAttribute index out of range")
        return self._elements[index]

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self._elements)

    def __add__(self, more: Iterable[Attribute]) -> ArrayAttr:
        return ArrayAttr.get([*self._elements, *more], self._context)


def sorted_entries(entries: Mapping[str, Attribute]) -> tuple[tuple[str, Attribute], ...]:
    """Entries in the order of their names' bytes."""
    try:
        is_ascii = "".join(entries).isascii()
    except TypeError:
        raise TypeError(f"the names of attributes must be strings: {list(entries)}") from None
    names = sorted(entries) if is_ascii else sorted(entries, key=to_bytes)
    return tuple([(name, entries[name]) for name in names])


@casting_accessors(types=["__getitem__", "items"])
class DictAttr(Attribute):
    """Attributes by name, kept in name order: `{a = 1, b}`."""

    _fields = ("_entries",)
    __slots__ = (*_fields, "_by_name")
    attr_name = "builtin.dictionary"
    _entries: tuple[tuple[str, Attribute], ...]
    _by_name: dict[str, Attribute]

    @staticmethod
    def get(value: Mapping[str, Attribute] | None = None, context: Context | None = None) -> DictAttr:
        entries = sorted_entries({name: expect(attribute, Attribute) for name, attribute in (value or {}).items()})
        return intern(DictAttr, context or (entries[0][1]._context if entries else resolve_context(None)), entries)

    def _derive(self) -> None:
        set_slot(self, "_by_name", dict(self._entries))

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, key: str | int) -> Any:
        """By name, an attribute; by position, a `NamedAttribute`."""
        if isinstance(key, str):
            if key not in self._by_name:
                raise KeyError("attempt to access a non-existent attribute")
            return self._by_name[key]
        if not 0 <= key < len(self._entries):
            raise IndexError("attempt to access out of bounds attribute")
        return NamedAttribute(*self._entries[key])

    def items(self) -> list[tuple[str, Attribute]]:
        return list(self._entries)


class OpaqueAttr(Attribute):
    """An attribute of a dialect that is not registered, kept as its text."""

    __slots__ = _fields = ("dialect_namespace", "_text", "_type")
    attr_name = "builtin.opaque"
    dialect_namespace: str
    _text: str

    @staticmethod
    def get(dialect_namespace: str, buffer: bytes, type: Type, context: Context | None = None) -> OpaqueAttr:
        return intern(OpaqueAttr, context or type._context, dialect_namespace, from_bytes(bytes(buffer)), type._raw)

    @property
    def data(self) -> bytes:
        """Its text, as bytes."""
        return to_bytes(self._text)


@casting_accessors(types=["referenced"])
class DistinctAttr(Attribute):
    """An attribute that equals no other, whatever it refers to."""

    __slots__ = _fields = ("_referenced", "_identity")
    attr_name = "builtin.distinct"
    _referenced: Attribute

    @staticmethod
    def create(referenced: Attribute) -> DistinctAttr:
        """A new attribute on each call."""
        return intern(DistinctAttr, referenced._context, referenced._raw, object())

    @property
    def referenced(self) -> Attribute:
        return self._referenced
