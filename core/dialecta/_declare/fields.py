"""The fields of an op: how they are declared, and what is known of each."""

from __future__ import annotations

import enum
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar, overload

from dialecta._declare import common_constraints
from dialecta._declare.annotations import Parts, constraint_of, take_apart
from dialecta._declare.common_constraints import scalar_attr, signless
from dialecta._declare.constraints import Constraint, Same, Syntax, TypeFrom
from dialecta._declare.enums import Enum, Flags, check_own_case, spellings
from dialecta._ir.ambient import DefinitionScope, thread
from dialecta._ir.attribute_builders import REGISTERED, registered_builder
from dialecta._ir.attributes import Attribute, FloatAttr, IntegerAttr, UnitAttr
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.lists import OpResultList
from dialecta._ir.operands import OpOperandList
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.types import IntegerType, Type
from dialecta._ir.values import OpResult, T_co, Value
from dialecta._support.strings import quote_if_needed

_Stored = TypeVar("_Stored")
_Enum = TypeVar("_Enum", bound=enum.Enum)
_Got = TypeVar("_Got")
_Given = TypeVar("_Given")

ValueLike = Value | Operation | OpResultList

if TYPE_CHECKING:

    class _Field(Generic[_Got, _Given]):
        """Tells a type checker what reading the field gives, and what the builder takes for it."""

        def __get__(self, op: object, owner: type | None = None) -> _Got: ...
        def __set__(self, op: object, value: _Given) -> None: ...

    class Operand(_Field[Value[T_co], ValueLike]):
        def __set__(self, op: object, value: ValueLike) -> None: ...

    class OptionalOperand(_Field[Value[T_co] | None, ValueLike | None]):
        def __set__(self, op: object, value: ValueLike | None) -> None: ...

    class Operands(_Field[OpOperandList[Value[T_co]], Iterable[ValueLike] | Operation]):
        def __set__(self, op: object, value: Iterable[ValueLike] | Operation) -> None: ...

    class OperandGroups(_Field[list[OpOperandList[Value[T_co]]], Iterable[Iterable[ValueLike]]]):
        def __set__(self, op: object, value: Iterable[Iterable[ValueLike]]) -> None: ...

    class Result(_Field[OpResult[T_co], Type]):
        def __set__(self, op: object, value: Type) -> None: ...

    class OptionalResult(_Field[OpResult[T_co] | None, Type | None]):
        def __set__(self, op: object, value: Type | None) -> None: ...

    class Results(_Field[OpResultList, Iterable[Type]], Generic[T_co]):
        def __set__(self, op: object, value: Iterable[Type]) -> None: ...

    class Attr(_Field[_Stored, Any]):
        def __set__(self, op: object, value: Any) -> None: ...

    class EnumAttr(_Field[IntegerAttr, Any], Generic[_Enum]):
        def __set__(self, op: object, value: _Enum | int | Attribute) -> None: ...

    class OptionalEnumAttr(_Field[IntegerAttr | None, Any], Generic[_Enum]):
        def __set__(self, op: object, value: _Enum | int | Attribute | None) -> None: ...

else:

    class Operand(Generic[T_co]):
        """One operand."""

    class OptionalOperand(Generic[T_co]):
        """One operand or none; the same as `Operand[T] | None`."""

    class Operands(Generic[T_co]):
        """Any number of operands; the same as `Sequence[Operand[T]]`."""

    class OperandGroups(Generic[T_co]):
        """Any number of lists of operands, whose sizes are in the attribute that `operand(sizes=...)` names."""

    class Result(Generic[T_co]):
        """One result."""

    class OptionalResult(Generic[T_co]):
        """One result or none."""

    class Results(Generic[T_co]):
        """Any number of results."""

    class Attr(Generic[_Stored]):
        """An attribute. Unlike its bare class, this tells a type checker that the builder takes Python values too."""

    class EnumAttr(Generic[_Enum]):
        """An integer attribute that holds a case of an enumeration."""

    class OptionalEnumAttr(Generic[_Enum]):
        """Such an attribute, or none."""


class Role(enum.Enum):
    OPERAND = "operand"
    RESULT = "result"
    ATTRIBUTE = "attribute"
    REGION = "region"
    SUCCESSOR = "successor"


class Arity(enum.Enum):
    ONE = enum.auto()
    OPTIONAL = enum.auto()
    MANY = enum.auto()
    GROUPS = enum.auto()


REQUIRED: Any = object()


class Options(NamedTuple):
    name: str | None = None
    default: Any = REQUIRED
    kw_only: bool = False
    infer_type: bool = False
    stored: bool = True
    sizes: str | None = None
    blocks: int | range | None = None
    factory: Callable[[], Any] | None = None
    native: bool = False


def operand(
    *, default: None = REQUIRED, kw_only: bool = False, name: str | None = None, sizes: str | None = None
) -> Any:
    """`name` is the one that the format uses, where that is not the field's."""
    return Options(name, default, kw_only, sizes=sizes)


@overload
def result(*, infer_type: Literal[True], name: str | None = None, init: Literal[False] = False) -> Any: ...


@overload
def result(
    *, default: None = ..., default_factory: Callable[[], Type] = ..., kw_only: bool = False, name: str | None = None
) -> Any: ...


def result(*, init: bool = True, default_factory: Any = None, **options: Any) -> Any:
    """With `infer_type`, the builder works the type out, and does not ask for it."""
    return Options(**options, factory=default_factory)


def infer_result(*, init: Literal[False] = False) -> Any:
    """Upstream's other name for `result(infer_type=True)`."""
    return Options(infer_type=True)


def attribute(
    *,
    default: Any = REQUIRED,
    default_factory: Callable[[], Any] | None = None,
    stored: bool = True,
    native: bool = False,
    kw_only: bool = False,
    name: str | None = None,
) -> Any:
    """A `default` other than None is put on each new op, unless `stored` is off. Formats leave it out.

    `native` marks what upstream declares as a property and not as an attribute: bytecode has its plain value.
    """
    given = default if default_factory is None else lambda context: default_factory()
    return Options(name, given, kw_only, stored=stored, native=native)


def region(*, blocks: int | range | None = None, name: str | None = None, init: Literal[False] = False) -> Any:
    """`blocks` is how many it must have."""
    return Options(name, blocks=blocks)


_WRAPPERS: dict[object, tuple[Role, Arity]] = {
    Operand: (Role.OPERAND, Arity.ONE),
    Value: (Role.OPERAND, Arity.ONE),
    OptionalOperand: (Role.OPERAND, Arity.OPTIONAL),
    Operands: (Role.OPERAND, Arity.MANY),
    OperandGroups: (Role.OPERAND, Arity.GROUPS),
    Result: (Role.RESULT, Arity.ONE),
    OpResult: (Role.RESULT, Arity.ONE),
    OptionalResult: (Role.RESULT, Arity.OPTIONAL),
    Results: (Role.RESULT, Arity.MANY),
    Attr: (Role.ATTRIBUTE, Arity.ONE),
    EnumAttr: (Role.ATTRIBUTE, Arity.ONE),
    OptionalEnumAttr: (Role.ATTRIBUTE, Arity.OPTIONAL),
    Region: (Role.REGION, Arity.ONE),
    Block: (Role.SUCCESSOR, Arity.ONE),
}


_UPSTREAM_KINDS = {"StringAttr": "StrAttr", "DictAttr": "DictionaryAttr", "Attribute": "AnyAttr"}
_ALIASES = {
    name: alias.__metadata__[0]
    for name, alias in vars(common_constraints).items()
    if name.endswith("Attr") and hasattr(alias, "__metadata__")
}


class Field:
    """`name` is the one in the IR and in formats; `python_name` may add an underscore, as in `in_`."""

    def __init__(self, python_name: str, annotation: Any, given: Any) -> None:
        self.python_name = python_name
        self.options = given if isinstance(given, Options) else Options(default=given)
        self.name = self.options.name or python_name.removesuffix("_")
        outer = take_apart(annotation)
        wrapper = typing.get_origin(outer.core) or outer.core
        self.role, self.arity = _WRAPPERS.get(wrapper, (Role.ATTRIBUTE, Arity.ONE))
        inner = outer
        if wrapper in _WRAPPERS:
            inner = take_apart((typing.get_args(outer.core) or [Attribute if wrapper is Attr else Type])[0])
            inner = inner._replace(markers=inner.markers + outer.markers)
        if outer.is_sequence:
            if self.role is Role.ATTRIBUTE:
                raise TypeError("an attribute cannot be a sequence; use an array attribute")
            self.arity = Arity.MANY
        elif outer.is_optional or inner.is_optional or inner.core is bool:
            self.arity = Arity.OPTIONAL
        if (self.arity is Arity.GROUPS) != (self.options.sizes is not None):
            raise TypeError("OperandGroups and operand(sizes=...) go together")
        self.markers = inner.markers
        self.kind = inner.core
        self.is_flag = inner.core is bool
        self.is_enum = isinstance(inner.core, type) and issubclass(inner.core, Enum | Flags)
        self.syntax = _enum_syntax(inner.core, self.name) if self.is_enum else inner.marker(Syntax)
        self.constraint = self._constraint(inner)
        self.same = [marker.name for marker in inner.markers if isinstance(marker, Same)]
        self.type_from = [marker for marker in inner.markers if isinstance(marker, TypeFrom)]
        default = self.options.default
        self.has_default = self.role is Role.ATTRIBUTE and not (default is REQUIRED or default is None or self.is_flag)
        self.may_be_absent = self.arity is Arity.OPTIONAL or self.has_default

    def _constraint(self, parts: Parts) -> Constraint:
        if self.is_flag:
            return Constraint("unit attribute", UnitAttr.isinstance)
        return _enum_constraint(parts.core) if self.is_enum else constraint_of(parts)

    def to_attribute(self, value: Any, context: Context) -> Attribute | None:
        """The raw attribute for what a builder was given."""
        if isinstance(value, Attribute):
            return value._raw
        if value is None or self.is_flag:
            return UnitAttr.get(context) if value else None
        if REGISTERED and thread.ambient.casting and context._casters:
            builder = registered_builder(*self._builder_kinds(context))
            if builder is not None:
                built = builder(value, context=context)
                return None if built is None else built._raw
        if self.is_enum:
            check_own_case(self.kind, value)
        if self.constraint.convert is None:
            raise TypeError(f"'{self.python_name}' must be an Attribute, but got {value!r}")
        converted: Attribute = self.constraint.convert(value, context)
        return converted._raw

    def _builder_kinds(self, context: Context) -> tuple[str, list[str]]:
        """The dialect and the names under which users may register a builder for this attribute."""
        own = getattr(self.kind, "__name__", "")
        names = [name for name, marker in _ALIASES.items() if marker in self.markers]
        if self.kind in (IntegerAttr, FloatAttr) and self.constraint.type is not None:
            names.append(str(self.constraint.type(context)))  # as in "I1Attr"
        dialect = getattr(self.kind, "_dialect", None)
        package = getattr(self.kind, "__module__", "").partition(".")[0].removeprefix("dialect_")
        namespace = dialect.DIALECT_NAMESPACE if dialect else "builtin" if package == "dialecta" else package
        return namespace, names or [own, _UPSTREAM_KINDS.get(own, own)]

    def default(self, context: Context) -> Attribute | None:
        if not self.has_default:
            return None
        if self not in context._caches:
            given = self.options.default
            with DefinitionScope(context):
                context._caches[self] = self.to_attribute(default_value(given, context), context)
        found: Attribute | None = context._caches[self]
        return found

    def is_set(self, op: Operation) -> bool:
        """Whether the attribute is there, with something other than its default."""
        value = op._attrs.get(self.name)
        return value is not None and value is not self.default(op._attrs.context)


def default_value(given: Any, context: Context) -> Any:
    """A default is a function of the context, or else the value. A case of an enumeration may be callable too."""
    return given(context) if callable(given) and not isinstance(given, enum.Enum) else given


def _enum_constraint(cases: Any) -> Constraint:
    storage = scalar_attr(signless(cases._width))

    def is_case(attribute: Attribute) -> bool:
        try:
            return storage(attribute) and cases(IntegerAttr(attribute).unsigned) is not None
        except ValueError:
            return False

    summary = cases._summary
    if summary == cases.__name__:
        summary = f"allowed {cases._width}-bit signless integer cases: {', '.join([str(case.value) for case in cases])}"
    return Constraint(summary, is_case, type=storage.type, convert=storage.convert)


def _enum_syntax(cases: Any, name: str) -> Syntax:
    def parse(parser: Any) -> Attribute | None:
        case = cases.parse_optional(parser)
        return None if case is None else IntegerAttr.get(IntegerType.get_signless(cases._width, parser.context), case)

    def write(printer: Any, attribute: IntegerAttr) -> None:
        printer.write(quote_if_needed(str(cases(attribute.unsigned))))

    expected = f"string or keyword containing one of the following enum values for attribute '{name}'"
    return Syntax(parse, write, f"{expected} [{spellings(cases)}]")


def of_role(fields: Sequence[Field], role: Role) -> list[Field]:
    return [field for field in fields if field.role is role]
