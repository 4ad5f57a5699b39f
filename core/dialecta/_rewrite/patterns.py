"""Rewrite patterns, and sets of them."""

from __future__ import annotations

import sys
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any, TypeVar, overload

from dialecta._declare.annotations import _alternatives
from dialecta._declare.dialects import Dialect
from dialecta._declare.extensions import Extension, import_plugin_module
from dialecta._declare.fields import Role
from dialecta._ir.ambient import UserScope, resolve_context, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.casters import apply_casters
from dialecta._ir.context import Context
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.operation import Operation
from dialecta._ir.values import Value
from dialecta._rewrite.conversion_target import TypeConverter
from dialecta._support.diagnostics import DeclarationError

Rewritten = Value | Operation | Sequence[Value] | bool | None
"""What a pattern returns: what replaces its op, True if it made its changes itself, or None for no match."""

_Function = TypeVar("_Function", bound=Callable[..., Rewritten])

_Any = TypeVar("_Any")
_VALUE, _OP, _CONSTANT = range(3)


CANONICALIZATION = "canonicalization"
"""An extension that names this among what it extends waits until canonicalizations are asked for."""


class NoMatchError(Exception):
    """A pattern may raise this, before it has changed anything, to say why it does not apply."""


class Pattern:
    """`root` is an op class, a family's base class, an interface, a trait, an op's name, or `Operation`.

    Each of `operands` is `(position, what to pass, classes)`, and says what must define that operand.
    """

    __slots__ = ("benefit", "function", "name", "operands", "root")

    def __init__(
        self,
        name: str,
        root: type | str,
        function: Callable[..., Rewritten],
        benefit: int = 1,
        operands: Sequence[tuple[int, int, tuple[type, ...]]] = (),
    ) -> None:
        self.name, self.root, self.function, self.benefit, self.operands = name, root, function, benefit, operands

    def has_root(self, kind: type[Operation], context: Context) -> bool:
        if isinstance(self.root, str):
            return self.root == kind.OPERATION_NAME
        return context._is_kind_of(kind, self.root)

    def admits(self, definers: Sequence[type[Any]]) -> bool:
        """Whether operands that are defined by these classes of ops, or by blocks, can match."""
        return all(
            position < len(definers)
            and (
                passes == _VALUE
                or (issubclass(definers[position], classes) if passes == _OP else _is_constant(definers[position]))
            )
            for position, passes, classes in self.operands
        )

    def arguments(self, op: Operation) -> tuple[list[Any], Any] | None:
        """What to call the function with after `op`, and the location for the ops that it creates."""
        arguments, locations = [], [op._loc]
        for position, passes, classes in self.operands:
            value: Any = op._operands[position]
            if passes == _OP:
                value = value._owner
                locations.append(value._loc)
            elif passes == _CONSTANT and not isinstance(value := value.constant, classes):
                return None
            arguments.append(value)
        return arguments, tuple(locations)

    def __repr__(self) -> str:
        return f"Pattern({self.name})"


class ConversionPattern(Pattern):
    """Its function takes the op, an adaptor with the converted operands, and a `ConversionPatternRewriter`."""

    __slots__ = ("converter", "is_one_to_many")

    def __init__(
        self,
        name: str,
        root: type | str,
        function: Any,
        benefit: int = 1,
        converter: Any = None,
        is_one_to_many: bool = False,
    ) -> None:
        super().__init__(name, root, function, benefit)
        self.converter, self.is_one_to_many = converter, is_one_to_many

    def using(self, converter: TypeConverter) -> ConversionPattern:
        """A copy that converts types with this converter."""
        return ConversionPattern(self.name, self.root, self.function, self.benefit, converter, self.is_one_to_many)


def _is_constant(kind: type) -> bool:
    return issubclass(kind, Operation) and kind._is_constant


def _classes(annotation: Any) -> tuple[type, ...]:
    return tuple([typing.get_origin(item) or item for item in _alternatives(annotation) or [annotation]])


def _operand(function: Any, root: Any, name: str, annotation: Any) -> tuple[int, int, tuple[type, ...]]:
    field = getattr(root, "_fields", {}).get(name)
    if field is None or field.role is not Role.OPERAND or root._spec is None:
        raise DeclarationError(function, f"its parameter '{name}' is not an operand of {root.__name__}")
    position = root._spec.operands.fixed_position(root._spec.operands.fields.index(field))
    if position is None or position < 0:
        raise DeclarationError(function, f"the operand '{name}' is not at a fixed position")
    classes = _classes(annotation)
    return (
        position,
        _VALUE if issubclass(classes[0], Value) else _CONSTANT if issubclass(classes[0], Attribute) else _OP,
        classes,
    )


def _annotations(function: Any, count: int | None = None) -> list[tuple[str, Any]]:
    """Of the first parameters only: that of the result may name what is not defined yet."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount][:count] or ["op"]
    try:
        given = [(name, function.__annotations__[name]) for name in names]
        return [(name, eval(item, function.__globals__) if isinstance(item, str) else item) for name, item in given]
    except (KeyError, NameError) as error:
        raise DeclarationError(function, f"a parameter needs an annotation that can be evaluated ({error!r})") from None


def _patterns_of(function: Any, benefit: int | None, commuted: bool) -> list[Pattern]:
    (_, roots), *parameters = _annotations(function)
    found = []
    for root in _classes(roots):
        operands = [_operand(function, root, *parameter) for parameter in parameters]
        size = 1 + sum([passes != _VALUE for _, passes, _ in operands]) if benefit is None else benefit
        found.append(Pattern(function.__name__, root, function, size, operands))
        if commuted:
            swapped = [(1 - position, passes, classes) for position, passes, classes in operands]
            found.append(Pattern(function.__name__, root, function, size, swapped))
    return found


def _package(declared: object) -> str:
    return declared.__module__.partition(".")[0]


class PatternGroup(list[Pattern]):
    """Patterns that belong together, under a name. Any pass, transform op or pattern set may combine groups.

    `PatternGroup("name", first, second)` starts with the patterns of other groups.
    """

    def __init__(self, name: str = "", *groups: Iterable[Pattern]) -> None:
        super().__init__([made for group in groups for made in group])
        self.name = name

    def __repr__(self) -> str:
        return f"PatternGroup({self.name!r}, {[made.name for made in self]})"


# For each function at the top of a module or a notebook: the lists that its patterns are in.
_declared: dict[tuple[str, str], list[tuple[list[Pattern], Pattern]]] = {}


def _are_compiled_together(first: CodeType, second: CodeType) -> bool:
    """Whether the code that is running now defines both functions."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        constants = list(map(id, frame.f_code.co_consts))
        if id(second) in constants:
            return id(first) in constants
        frame = frame.f_back
    return True


def _declare(table: list[Pattern], made: Pattern) -> None:
    """Adds a pattern, in the place of those that an earlier run of its notebook cell or module has declared."""
    function = made.function
    if function.__qualname__.isidentifier() and function.__name__ != "_":
        records = _declared.setdefault((function.__module__, function.__name__), [])
        for holder, earlier in list(records):
            if not _are_compiled_together(earlier.function.__code__, function.__code__):
                records.remove((holder, earlier))
                holder[:] = [kept for kept in holder if kept is not earlier]
        records.append((table, made))
    table.append(made)


@overload
def pattern(function: _Function, /) -> _Function: ...


@overload
def pattern(
    *,
    group: list[Pattern] | Extension | type[Dialect] | None = None,
    benefit: int | None = None,
    commuted: bool = False,
) -> Callable[[_Function], _Function]: ...


def pattern(function: Any = None, /, *, group: Any = None, benefit: int | None = None, commuted: bool = False) -> Any:
    """Declares a canonicalization of the op class that annotates the function's first parameter.

    Further parameters are named after operands. Annotated with an op class, one is the op that defines the operand;
    with an attribute class, its constant; with `Value`, the operand itself. `commuted` also tries the first two
    operands swapped. New ops go before the matched one. With a `PatternGroup`, the pattern is only put there.
    Stack the decorator to put it in several places.
    """

    def declare(function: Any) -> Any:
        for made in _patterns_of(function, benefit, commuted):
            owner = made.root if group is None else group
            table = owner if isinstance(owner, list) else getattr(owner, "_canonicalizations", None)
            if table is None:
                raise DeclarationError(function, "a pattern for more than a named op needs a `group`")
            if group is None and thread.ambient.is_loading_plugin and _package(owner) != _package(function):
                # It would reach every context, whichever plugins that has.
                raise DeclarationError(function, "a pattern for another package's op needs an `Extension` as `group`")
            _declare(table, made)
        return function

    return declare if function is None else declare(function)


def conversion(group: list[Pattern], *, benefit: int = 1, one_to_many: bool = False) -> Callable[[_Any], _Any]:
    """Declares a conversion pattern `(op, adaptor, rewriter)` for the op class that annotates its first parameter.

    The adaptor is like the op, with the converted operands; with `one_to_many`, a list of values for each.
    The function returns what a `pattern` does, in the new types, with a list for a result that becomes several values.
    `RewritePatternSet.extend(group, converter)` gives the group its type converter.
    """

    def declare(function: Any) -> Any:
        for root in _classes(_annotations(function, 1)[0][1]):
            _declare(group, ConversionPattern(function.__name__, root, function, benefit, None, one_to_many))
        return function

    return declare


def _own_first(owner: Any) -> list[Pattern]:
    """A user's patterns follow those of the op's package, whichever were imported first."""
    return sorted(owner._canonicalizations, key=lambda made: _package(made.function) != _package(owner))


def canonicalization_patterns(context: Context, *ops: type[Operation]) -> PatternGroup:
    """Those of every dialect and extension that the context has loaded; with `ops`, only those for these classes."""
    context._extend(CANONICALIZATION)
    dialects: list[Any] = [context._dialects[name] for name in sorted(context._dialects)]
    for dialect in dialects:
        import_plugin_module(dialect.patterns_module, f"has the patterns of '{dialect.DIALECT_NAMESPACE}'")
    classes = [op for holder in (*dialects, *context._extensions) for op in holder._operations.values()]
    found = [made for owner in (*dialects, *classes) for made in _own_first(owner)]
    found += [made for extension in context._extensions for made in extension._canonicalizations]
    return PatternGroup(CANONICALIZATION, [made for made in found if not ops or made.root in ops])


class FrozenRewritePatternSet:
    """Patterns, indexed by the class of their op and the classes that define its operands. Those are looked at once."""

    def __init__(self, patterns: Iterable[Pattern], context: Context) -> None:
        self._context = context
        self._patterns = sorted(patterns, key=lambda pattern: -pattern.benefit)
        self._by_class: dict[type, tuple[list[Pattern], int]] = {}
        self._by_definers: dict[tuple[type, ...], list[Pattern]] = {}
        self._plans: dict[bool, dict[type, Any]] = {True: {}, False: {}}  # the greedy driver's, with folds and without

    @staticmethod
    def of(patterns: Iterable[Pattern], context: Context) -> FrozenRewritePatternSet:
        """The same patterns give the same frozen set, so it is cheap to ask again."""
        key = (FrozenRewritePatternSet, len(context._extensions), *patterns)
        if key not in context._caches:
            context._caches[key] = FrozenRewritePatternSet(key[2:], context)  # type: ignore[arg-type]
        return context._caches[key]  # type: ignore[no-any-return]

    def _for_class(self, kind: type[Operation]) -> tuple[list[Pattern], int]:
        """The patterns for a class of ops, and how many of its operands they constrain."""
        if kind not in self._by_class:
            patterns = [pattern for pattern in self._patterns if pattern.has_root(kind, self._context)]
            positions = [operand[0] for pattern in patterns for operand in pattern.operands]
            self._by_class[kind] = patterns, max(positions, default=-1) + 1
        return self._by_class[kind]

    def _for_definers(self, key: tuple[type[Any], ...]) -> list[Pattern]:
        """`key` is the op's class, then the class of what defines each constrained operand."""
        found = self._by_definers[key] = [pattern for pattern in self._for_class(key[0])[0] if pattern.admits(key[1:])]
        return found

    def candidates(self, op: Operation) -> list[Pattern]:
        patterns, selecting = self._by_class.get(type(op)) or self._for_class(type(op))
        if not selecting:
            return patterns
        key = (type(op), *[type(operand._owner) for operand in op._operands[:selecting]])
        return self._by_definers[key] if key in self._by_definers else self._for_definers(key)


def fuse_locations(*ops: Operation) -> None:
    """Inside a pattern: the ops that it creates from now on get the locations of these ops, fused."""
    thread.ambient.location = tuple([op._loc for op in ops])


def call_with_casters(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a user's function from a plugin's code, where casters are otherwise suspended."""
    with UserScope():
        return function(*[apply_casters(argument) for argument in arguments])


class PatternRewriter:
    """Upstream's rewriter. Here the driver hears of every edit, so an op's own methods work as well."""

    @property
    def ip(self) -> InsertionPoint:
        return InsertionPoint.current

    def replace_op(self, op: Operation, new_op: Operation | Sequence[Value]) -> None:
        op.replace_with(new_op)

    def erase_op(self, op: Operation) -> None:
        op.erase()


def _name_of(function: object) -> str:
    return str(getattr(function, "__name__", function))


class RewritePatternSet:
    """Collects patterns and groups of them, to be frozen for a driver."""

    def __init__(self, context: Context | None = None) -> None:
        self._context = resolve_context(context)
        self._patterns: list[Pattern] = []

    def add(self, root: type | str, fn: Callable[[Any, PatternRewriter], object], benefit: int = 1) -> None:
        """`fn(op, rewriter)` returns something falsy when it has rewritten the op, as upstream's does."""

        scope = UserScope.if_current()

        def rewrite(op: Operation) -> bool:
            with scope():
                return not fn(apply_casters(op), PatternRewriter())

        self._patterns.append(Pattern(_name_of(fn), getattr(root, "_raw_class", root), rewrite, benefit))

    def add_conversion(
        self,
        root: type | str,
        fn: Callable[..., object],
        type_converter: TypeConverter,
        benefit: int = 1,
        *,
        one_to_many: bool = False,
    ) -> None:
        """`fn(op, adaptor, type_converter, rewriter)` returns something falsy when it has rewritten the op."""
        scope, root = UserScope.if_current(), getattr(root, "_raw_class", root)

        def rewrite(op: Operation, adaptor: Any, rewriter: PatternRewriter) -> bool:
            with scope():
                return not fn(apply_casters(op), apply_casters(adaptor), type_converter, rewriter)

        self._patterns.append(ConversionPattern(_name_of(fn), root, rewrite, benefit, type_converter, one_to_many))

    def extend(self, patterns: Iterable[Pattern], type_converter: TypeConverter | None = None) -> None:
        """Adds a group of `@pattern` and `@conversion` functions. The latter need the type converter."""
        for made in patterns:
            if isinstance(made, ConversionPattern) and type_converter is not None:
                made = made.using(type_converter)
            elif isinstance(made, ConversionPattern) and made.converter is None:
                raise ValueError(f"the conversion pattern '{made.name}' needs a type converter")
            self._patterns.append(made)

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self._patterns)

    def freeze(self) -> FrozenRewritePatternSet:
        """The set in the form that drivers take."""
        return FrozenRewritePatternSet(self._patterns, self._context)
