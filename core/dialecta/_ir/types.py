"""`Type`, and the builtin types that have no shape."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dialecta._ir.ambient import resolve_context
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
        made: Self = intern(cls._kind, resolve_context(context))
        return made


class NoneType(_Singleton):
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
    SIGNLESS = 0
    SIGNED = 1
    UNSIGNED = 2


class IntegerType(Type):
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
        return intern(IntegerType, resolve_context(context), width, Signedness.SIGNLESS)

    @staticmethod
    def get_signed(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.get(width, Signedness.SIGNED, context)

    @staticmethod
    def get_unsigned(width: int, context: Context | None = None) -> IntegerType:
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
    __slots__ = ()


class Float6E2M3FNType(FloatType, spelling="f6E2M3FN"):
    __slots__ = ()


class Float6E3M2FNType(FloatType, spelling="f6E3M2FN"):
    __slots__ = ()


class Float8E3M4Type(FloatType, spelling="f8E3M4"):
    __slots__ = ()


class Float8E4M3Type(FloatType, spelling="f8E4M3"):
    __slots__ = ()


class Float8E4M3FNType(FloatType, spelling="f8E4M3FN"):
    __slots__ = ()


class Float8E4M3FNUZType(FloatType, spelling="f8E4M3FNUZ"):
    __slots__ = ()


class Float8E4M3B11FNUZType(FloatType, spelling="f8E4M3B11FNUZ"):
    __slots__ = ()


class Float8E5M2Type(FloatType, spelling="f8E5M2"):
    __slots__ = ()


class Float8E5M2FNUZType(FloatType, spelling="f8E5M2FNUZ"):
    __slots__ = ()


class Float8E8M0FNUType(FloatType, spelling="f8E8M0FNU"):
    __slots__ = ()


class BF16Type(FloatType, spelling="bf16"):
    __slots__ = ()


class F16Type(FloatType, spelling="f16"):
    __slots__ = ()


class FloatTF32Type(FloatType, spelling="tf32"):
    __slots__ = ()


class F32Type(FloatType, spelling="f32"):
    __slots__ = ()


class F64Type(FloatType, spelling="f64"):
    __slots__ = ()


class F80Type(FloatType, spelling="f80"):
    __slots__ = ()


class F128Type(FloatType, spelling="f128"):
    __slots__ = ()


class ComplexType(Type):
    __slots__ = _fields = ("element_type",)
    type_name = "builtin.complex"
    element_type: IntegerType | FloatType

    @staticmethod
    def get(element_type: Type) -> ComplexType:
        return intern(ComplexType, element_type._context, element_type._raw)

    def _derive(self) -> None:
        if not isinstance(self._params[0], IntegerType | FloatType):
            raise ValueError("invalid element type for complex")


@casting_accessors(types=["types", "get_type"])
class TupleType(Type):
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
        return intern(OpaqueType, resolve_context(context), dialect_namespace, buffer)
