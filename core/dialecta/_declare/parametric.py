"""The base classes of declared types and attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dialecta._declare.annotations import own_annotations
from dialecta._declare.fields import REQUIRED
from dialecta._declare.format_syntax import Directive
from dialecta._declare.hooks import is_refusal, refuse_misnamed_hooks
from dialecta._declare.parameter_format import ParameterFormat
from dialecta._declare.parameters import Parameter
from dialecta._ir import attributes, types
from dialecta._ir.ambient import resolve_context, thread
from dialecta._ir.casters import TYPES, TypeID
from dialecta._ir.context import Context
from dialecta._ir.dialect import Dialect
from dialecta._ir.registry import Definitions
from dialecta._ir.uniqued import Uniqued, children, intern, set_slot
from dialecta._support.diagnostics import DeclarationError, DiagnosticError, MLIRError, describe, is_redeclaration
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.attribute_printer import AttributePrinter

_HOOKS = ("verify", "alias", "parse_custom", "print_custom")
_MISNOMERS = {
    "verify": "verify_invariants verify_signature verifier validate check",
    "parse_custom": "parse parser parse_parameters",
    "print_custom": "print printer print_parameters",
    "alias": "get_alias",
}


class _Parametric(Uniqued):
    """The IR holds plain `Type`s and `Attribute`s. Calling the class on one casts it, to read its parameters."""

    __slots__ = ()
    mnemonic: ClassVar[str]
    summary: ClassVar[str | None] = None
    """What errors call it."""

    _dialect: ClassVar[type[Dialect] | None] = None
    _parameters: ClassVar[tuple[Parameter, ...]] = ()
    _format: ClassVar[str | None] = None
    _directives: ClassVar[tuple[type[Directive], ...]] = ()
    _compiled: ClassVar[ParameterFormat | None] = None

    def __init_subclass__(
        cls,
        *,
        dialect: type[Dialect] | None = None,
        name: str | None = None,
        format: str | None = None,
        directives: Sequence[type[Directive]] = (),
    ) -> None:
        super().__init_subclass__()
        if cls.__module__ == __name__ or (name is None and hasattr(cls, "mnemonic")):
            return
        refuse_misnamed_hooks(cls, _HOOKS, _MISNOMERS, {"name": "mnemonic", "format": "format assembly_format"})
        cls._kind, cls._dialect, cls._directives = cls, dialect or cls._dialect, (*directives, *cls._directives)
        cls._format, cls._compiled = cls._format if format is None else format, None
        for python_name, annotation in own_annotations(cls).items():
            try:
                parameter = Parameter(python_name, annotation, vars(cls).get(python_name, REQUIRED))
            except TypeError as error:
                raise DeclarationError(cls, f"in the parameter '{python_name}', {error}") from None
            setattr(cls, python_name, _accessor(len(cls._parameters), parameter))
            TYPES.watch(cls, python_name)
            cls._parameters += (parameter,)
        if name is not None:
            cls._register(name)

    @classmethod
    def _register(cls, name: str) -> None:
        if cls._dialect is None:
            raise DeclarationError(cls, "it needs a dialect: derive it from `YourDialect.Type`, or pass `dialect=`")
        is_type = issubclass(cls, types.Type)
        table = cls._dialect._types if is_type else cls._dialect._attributes
        if name in table and not is_redeclaration(table[name], cls):
            raise DeclarationError(cls, f"'{name}' is declared already, as {table[name].__qualname__}")
        table[name], cls.mnemonic = cls, name
        Definitions.changes += 1
        setattr(cls, "type_name" if is_type else "attr_name", f"{cls._dialect.DIALECT_NAMESPACE}.{name}")

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        if cls is not cls._kind:
            return object.__new__(cls)
        (original,) = arguments or keywords.values()
        is_exact = getattr(original, "_definition", None) is cls
        view: Self = (original._raw if is_exact else cls._checked(original))._view
        return view

    def __init__(self, cast_from: Uniqued, /) -> None:
        if not hasattr(self, "_raw"):
            self._mirror(self._checked(cast_from))

    def _mirror(self, raw: Uniqued) -> None:
        for slot in ("_context", "_definition", "_params", "_raw"):
            set_slot(self, slot, getattr(raw, slot))

    @classmethod
    def _derive(cls, raw: Any) -> None:  # type: ignore[override]
        view = object.__new__(cls)
        view._mirror(raw)
        set_slot(raw, "_view", view)
        if isinstance(raw, attributes.Attribute):
            pairs = zip(cls._parameters, raw._params, strict=True)
            set_slot(raw, "_type", next((value for parameter, value in pairs if parameter.is_self_type), None))
        verdict = view.verify()  # type: ignore[func-returns-value]
        if is_refusal(verdict):
            raise verdict if isinstance(verdict, Exception) else ValueError(verdict or f"invalid {cls.__name__}")

    @classmethod
    def get(cls, *arguments: Any, context: Context | None = None, **keywords: Any) -> Self:
        """Takes the parameters, in order or by name, and then the context."""
        if keywords or not _NUMBERS.issuperset(map(type, arguments)) or thread.ambient.casting:
            return cls._get(arguments, context, keywords)
        # Tuned: a lowering asks for such as the type of a pointer for each op.
        context = context or resolve_context(None)
        known, key = context._caches, (cls, arguments)
        made: Self = known.get(key) or known.setdefault(key, cls._get(arguments, context, keywords))
        return made

    @classmethod
    def _get(cls, arguments: tuple[Any, ...], context: Context | None, keywords: dict[str, Any]) -> Self:
        names = [parameter.python_name for parameter in cls._parameters]
        if len(arguments) == len(names) + 1 and isinstance(arguments[-1], Context | None):
            arguments, context = arguments[:-1], arguments[-1]
        given = {**dict(zip(names, arguments, strict=False)), **keywords}
        if len(given) != len(arguments) + len(keywords) or not given.keys() <= set(names):
            raise TypeError(f"{cls.__name__}.get takes {', '.join(names) or 'no parameters'}")
        for parameter in cls._parameters:
            if parameter.python_name not in given and not parameter.is_optional:
                raise TypeError(f"{cls.__name__}.get needs '{parameter.python_name}'")
        context = resolve_context(context or next((item._context for item in children(tuple(given.values()))), None))
        if cls._dialect is not None and context._dialects.get(cls._dialect.DIALECT_NAMESPACE) is not cls._dialect:
            context._load_for_builder(cls._dialect)
        params = [parameter.normalize(given.get(parameter.python_name), context) for parameter in cls._parameters]
        return cls(intern(cls._kind, context, *params))

    def verify(self) -> None:
        """Raises `ValueError` if the parameters do not fit together. Runs once for each distinct object."""

    def alias(self) -> str | None:
        """A name under which this is defined once at the top of a file."""
        return None

    @classmethod
    def _compiled_format(cls) -> ParameterFormat:
        kind = cls._kind
        if kind._compiled is None:
            has_parameters = any(not parameter.is_self_type for parameter in cls._parameters)
            format = ("`<` params `>`" if has_parameters else "") if cls._format is None else cls._format
            try:
                kind._compiled = ParameterFormat(cls._parameters, format, cls._directives)
            except ValueError as error:
                raise DeclarationError(cls, f"in its format, {error}") from None
        compiled: ParameterFormat = kind._compiled
        return compiled

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: types.Type | None) -> Uniqued:
        """Reads what follows the mnemonic. `type` is the one written after an attribute, if any."""
        values: dict[str, Any] = {}
        cls._compiled_format().read(parser, values)
        for parameter in cls._parameters:
            if parameter.is_self_type:
                values.setdefault(parameter.name, type or types.NoneType.get(parser.context))
        return cls.get(*[values.get(parameter.name) for parameter in cls._parameters], context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        """Writes what follows the mnemonic."""
        values = {parameter.name: value for parameter, value in zip(self._parameters, self._params, strict=True)}
        self._compiled_format().write(printer, values, self._context)

    @classmethod
    def _parse(cls, parser: AttributeParser, type: types.Type | None) -> Uniqued:
        start = parser.position
        try:
            return cls.parse_custom(parser, type)._raw  # not through `checked`, whose call would take a C frame
        except (DiagnosticError, MemoryError, KeyboardInterrupt):
            raise
        except (MLIRError, ValueError) as error:
            raise parser._error(error.reason if isinstance(error, MLIRError) else str(error), start) from None
        except BaseException as error:
            raise parser._error(f"failed to read {TypeID(cls).name}: {describe(error)}", start) from error

    @classmethod
    def _starts_here(cls, parser: AttributeParser) -> bool:
        """Whether the next token can begin the text after the mnemonic."""
        if "parse_custom" in vars(cls):
            return parser.peek("<")
        format = cls._compiled_format()
        if format.first_parameter is not None and format.first_parameter.is_enum:
            return parser.peek_keyword() in [str(case) for case in format.first_parameter.kind.__members__.values()]
        return format.first_literal is not None and parser.peek(format.first_literal)

    @staticmethod
    def _print(raw: Uniqued, printer: AttributePrinter) -> None:
        raw._view.print_custom(printer)

    @staticmethod
    def _alias(raw: Uniqued) -> str | None:
        name: str | None = raw._view.alias()
        return name


_NUMBERS = frozenset([int])


def _accessor(index: int, parameter: Parameter) -> property:
    return property(lambda self: self._params[index], doc=f"The parameter '{parameter.name}'.")


class Type(_Parametric, types.Type):
    """Declares a type. Its annotated fields are its parameters.

    The class keywords are `dialect`, `name`, `format` and `directives`. With no format, it is `<a, b>`.
    """

    __slots__ = ()
    _raw_class, _stands_for = types.DialectType, types.Type
    element_of: ClassVar[Sequence[str]] = ()
    """Which of "vector" and "memref" may hold it. A tensor always may."""


class Attribute(_Parametric, attributes.Attribute):
    """Declares an attribute, as `Type` does a type."""

    __slots__ = ()
    _raw_class, _stands_for = attributes.DialectAttribute, attributes.Attribute

    if not TYPE_CHECKING:
        _type = property(lambda self: self._raw._type)
