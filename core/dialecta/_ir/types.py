"""`Type`, and the builtin types that have no shape."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dialecta._ir.ambient import resolve_context, thread
from dialecta._ir.casters import casting_accessors
from dialecta._ir.late import late
from dialecta._ir.uniqued import Uniqued, intern, set_slot
from dialecta._support.floats import FORMATS, FloatFormat
from dialecta._support.limits import MAX_INTEGER_WIDTH

if TYPE_CHECKING:
    from dialecta._ir.attributes import IntegerAttr
    from dialecta._ir.context import Context


def explain_missing(self: Uniqued, name: str) -> Any:
    """`__getattr__` for a raw type or attribute: tells how to reach what its definition offers."""
    message = f"'{type(self).__name__}' object has no attribute '{name}'"
    if not name.startswith("_") and hasattr(self._definition, name) and not isinstance(self, self._definition):
        namespace, cast = self._definition._dialect.DIALECT_NAMESPACE, self._definition.__name__
        message += f": add `from dialecta.dialects import {namespace}`, or cast it with {cast}(...)"
    raise AttributeError(message, name=name, obj=self)


@casting_accessors(types=["parse"])
class Type(Uniqued):
    """The type of a value."""

    __slots__ = ()
    _noun = "type"
    type_name: ClassVar[str]

    @staticmethod
    def parse(asm: str | bytes, context: Context | None = None) -> Type:
        """The type that `asm` spells. Raises `MLIRError` if it spells none."""
        return late.parse_type(resolve_context(context), asm if isinstance(asm, str) else asm.decode())


class DialectType(Type):
    """The class of a dialect's raw types. Kept apart because `__getattr__` slows every access."""

    __slots__ = ()
    if not TYPE_CHECKING:
        __getattr__ = explain_missing


DialectType.__name__ = DialectType.__qualname__ = "Type"


def raw_types(types: Iterable[Type]) -> tuple[Type, ...]:
    return tuple([expect(type, Type) for type in types])


def expect(item: object, kind: type[Uniqued]) -> Any:
    """The raw form of an argument that must be a `kind`."""
    if not isinstance(item, kind):
        raise TypeError(f"expected {kind.__name__}, but got {item!r}")
    return item._raw


class _Singleton(Type):
    __slots__ = ()

    @classmethod
    def get(cls, context: Context | None = None) -> Self:
        """The one type of this class in the context."""
        context = context or thread.ambient.context or resolve_context(None)
        made: Self = context._uniqued[cls._kind].get(()) or intern(cls._kind, context)
        return made


class NoneType(_Singleton):
    """`none`: the type of what has no value."""

    __slots__ = ()
    type_name = "builtin.none"


class IndexType(_Singleton):
    """The target's pointer-sized integer. Constants of it have 64 bits."""

    __slots__ = ("_constants",)
    type_name = "builtin.index"
    width: ClassVar[int] = 64
    _constants: dict[int, IntegerAttr]

    def _derive(self) -> None:
        set_slot(self, "_constants", {})


class Signedness(enum.Enum):
    """Whether an integer type is like `i8`, `si8` or `ui8`."""

    SIGNLESS = 0
    SIGNED = 1
    UNSIGNED = 2

    __hash__ = object.__hash__  # that of `Enum` is written in Python, and each integer type is looked up by it


class IntegerType(Type):
    """An integer of any width: signless as `i32` is, signed as `si32`, or unsigned as `ui32`."""

    _fields = ("width", "signedness")
    __slots__ = (*_fields, "is_signless", "_constants")
    type_name = "builtin.integer"
    width: int
    signedness: Signedness
    is_signless: bool
    _constants: dict[int, IntegerAttr]

    SIGNLESS, SIGNED, UNSIGNED = Signedness

    @staticmethod
    def get(width: int, signedness: Signedness = Signedness.SIGNLESS, context: Context | None = None) -> IntegerType:
        return intern(IntegerType, resolve_context(context), width, signedness)

    @staticmethod
    def get_signless(width: int, context: Context | None = None) -> IntegerType:
        """`iN`, which each op reads as signed or unsigned."""
        return intern(IntegerType, resolve_context(context), width, Signedness.SIGNLESS)

    @staticmethod
    def get_signed(width: int, context: Context | None = None) -> IntegerType:
        """`siN`"""
        return IntegerType.get(width, Signedness.SIGNED, context)

    @staticmethod
    def get_unsigned(width: int, context: Context | None = None) -> IntegerType:
        """`uiN`"""
        return IntegerType.get(width, Signedness.UNSIGNED, context)

    def _derive(self) -> None:
        if not 0 <= self.width <= MAX_INTEGER_WIDTH:
            raise ValueError(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")
        set_slot(self, "is_signless", self.signedness is Signedness.SIGNLESS)
        set_slot(self, "_constants", {})

    @property
    def is_signed(self) -> bool:
        return self.signedness is Signedness.SIGNED

    @property
    def is_unsigned(self) -> bool:
        return self.signedness is Signedness.UNSIGNED

    if not TYPE_CHECKING:
        Signedness = Signedness


FLOAT_TYPES: dict[str, type[FloatType]] = {}


class FloatType(_Singleton):
    """A binary floating-point type. Its `format` computes with numbers of it."""

    __slots__ = ()
    format: ClassVar[FloatFormat]

    def __init_subclass__(cls, spelling: str | None = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if spelling:
            cls.format, cls.type_name = FORMATS[spelling], f"builtin.{spelling}"
            FLOAT_TYPES[spelling] = cls

    @property
    def width(self) -> int:
        return self.format.width


class Float4E2M1FNType(FloatType, spelling="f4E2M1FN"):
    """`f4E2M1FN`: 2 bits of exponent and 1 of fraction, with no infinity or NaN."""

    __slots__ = ()


class Float6E2M3FNType(FloatType, spelling="f6E2M3FN"):
    """`f6E2M3FN`: 2 bits of exponent and 3 of fraction, with no infinity or NaN."""

    __slots__ = ()


class Float6E3M2FNType(FloatType, spelling="f6E3M2FN"):
    """`f6E3M2FN`: 3 bits of exponent and 2 of fraction, with no infinity or NaN."""

    __slots__ = ()


class Float8E3M4Type(FloatType, spelling="f8E3M4"):
    """`f8E3M4`: 3 bits of exponent and 4 of fraction."""

    __slots__ = ()


class Float8E4M3Type(FloatType, spelling="f8E4M3"):
    """`f8E4M3`: 4 bits of exponent and 3 of fraction."""

    __slots__ = ()


class Float8E4M3FNType(FloatType, spelling="f8E4M3FN"):
    """`f8E4M3FN`: 4 bits of exponent and 3 of fraction, with no infinity."""

    __slots__ = ()


class Float8E4M3FNUZType(FloatType, spelling="f8E4M3FNUZ"):
    """`f8E4M3FNUZ`: 4 bits of exponent and 3 of fraction, with no infinity or negative zero."""

    __slots__ = ()


class Float8E4M3B11FNUZType(FloatType, spelling="f8E4M3B11FNUZ"):
    """`f8E4M3B11FNUZ`: as `f8E4M3FNUZ`, with an exponent bias of 11."""

    __slots__ = ()


class Float8E5M2Type(FloatType, spelling="f8E5M2"):
    """`f8E5M2`: 5 bits of exponent and 2 of fraction."""

    __slots__ = ()


class Float8E5M2FNUZType(FloatType, spelling="f8E5M2FNUZ"):
    """`f8E5M2FNUZ`: 5 bits of exponent and 2 of fraction, with no infinity or negative zero."""

    __slots__ = ()


class Float8E8M0FNUType(FloatType, spelling="f8E8M0FNU"):
    """`f8E8M0FNU`: a power of two, with no sign, zero or infinity."""

    __slots__ = ()


class BF16Type(FloatType, spelling="bf16"):
    """`bf16`: 8 bits of exponent and 7 of fraction."""

    __slots__ = ()


class F16Type(FloatType, spelling="f16"):
    """`f16`: IEEE half precision."""

    __slots__ = ()


class FloatTF32Type(FloatType, spelling="tf32"):
    """`tf32`: 8 bits of exponent and 10 of fraction."""

    __slots__ = ()


class F32Type(FloatType, spelling="f32"):
    """`f32`: IEEE single precision."""

    __slots__ = ()


class F64Type(FloatType, spelling="f64"):
    """`f64`: IEEE double precision."""

    __slots__ = ()


class F80Type(FloatType, spelling="f80"):
    """`f80`: the extended precision of the x87."""

    __slots__ = ()


class F128Type(FloatType, spelling="f128"):
    """`f128`: IEEE quadruple precision."""

    __slots__ = ()


class ComplexType(Type):
    """`complex<f32>`: a pair of integers or of floats."""

    __slots__ = _fields = ("element_type",)
    type_name = "builtin.complex"
    element_type: IntegerType | FloatType

    @staticmethod
    def get(element_type: Type) -> ComplexType:
        """`complex<element_type>`"""
        if not isinstance(element_type, IntegerType | FloatType):
            raise ValueError(f"invalid 'Type({element_type})' and expected floating point or integer type.")
        return intern(ComplexType, element_type._context, element_type._raw)

    def _derive(self) -> None:
        if not isinstance(self._params[0], IntegerType | FloatType):
            raise ValueError("invalid element type for complex")


@casting_accessors(types=["types", "get_type"])
class TupleType(Type):
    """`tuple<i32, f32>`"""

    __slots__ = _fields = ("_types",)
    type_name = "builtin.tuple"
    _types: tuple[Type, ...]

    @staticmethod
    def get_tuple(elements: Iterable[Type], context: Context | None = None) -> TupleType:
        types = raw_types(elements)
        return intern(TupleType, context or (types[0]._context if types else resolve_context(None)), types)

    @property
    def types(self) -> list[Type]:
        return list(self._types)

    @property
    def num_types(self) -> int:
        return len(self._types)

    def get_type(self, pos: int) -> Type:
        return self._types[pos]


@casting_accessors(types=["inputs", "results"])
class FunctionType(Type):
    """`(i32, i32) -> f32`"""

    __slots__ = _fields = ("_inputs", "_results")
    type_name = "builtin.function"
    _inputs: tuple[Type, ...]
    _results: tuple[Type, ...]

    @staticmethod
    def get(inputs: Iterable[Type], results: Iterable[Type], context: Context | None = None) -> FunctionType:
        inputs, results = raw_types(inputs), raw_types(results)
        types = inputs or results
        return intern(FunctionType, context or (types[0]._context if types else resolve_context(None)), inputs, results)

    @property
    def inputs(self) -> list[Type]:
        return list(self._inputs)

    @property
    def results(self) -> list[Type]:
        return list(self._results)


class OpaqueType(Type):
    """A type of a dialect that is not registered, kept as its text."""

    __slots__ = _fields = ("dialect_namespace", "data")
    type_name = "builtin.opaque"
    dialect_namespace: str
    data: str

    @staticmethod
    def get(dialect_namespace: str, buffer: str, context: Context | None = None) -> OpaqueType:
        """The type of an unknown dialect, which keeps the text in `buffer`."""
        return intern(OpaqueType, resolve_context(context), dialect_namespace, buffer)
