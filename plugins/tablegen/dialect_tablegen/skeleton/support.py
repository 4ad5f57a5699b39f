"""Joins the generated declarations to `custom.py`, and has the tests that their constraints share."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from dialecta import ir
from dialecta.dialects import ext

from . import custom, pieces

_SYNTAX = {"format", "parse_custom", "print_custom", "prints_from_signature"}


def written(path: str) -> Any:
    """What `custom.py` defines under a name such as `is_small` or `AddOp.fold`, or None."""
    owner, _, member = path.partition(".")
    found = vars(custom).get(owner)
    return getattr(found, member, None) if member else found


def _members(name: str) -> list[type]:
    """The plain class of this name in `custom.py`, after its bases."""
    found = written(name)
    if not isinstance(found, type) or issubclass(
        found, ext.Directive | ir.Type | ir.Attribute | ir.Operation | ir.Dialect
    ):
        return []  # it may only be imported there, as `ir.OpaqueType`
    return list(reversed(found.__mro__[:-1]))


def _adopt(cls: type, keywords: dict[str, Any], shared: Sequence[type] = ()) -> None:
    """Gives a class the members and the class keywords of the `shared` classes, then of its namesake in `custom.py`."""
    members: dict[str, Any] = {}
    for base in [*shared, *_members(cls.__name__)] if cls.__module__ != __name__ else ():
        if "format" in vars(base):
            members = {name: member for name, member in members.items() if name not in _SYNTAX}
        for name, member in vars(base).items():
            if name in ("traits", "directives"):
                keywords[name] = [*keywords.get(name, ()), *member]
            elif name == "format":
                keywords[name] = member
            elif not name.startswith("__"):
                members[name] = member
    for name, member in members.items():
        setattr(cls, name, member)


_DIRECTIVES = [
    type(name, (each,), {})  # under the name that it has in the module
    for name, each in {"DynamicIndexList": ext.DynamicIndexList, **vars(pieces), **vars(custom)}.items()
    if isinstance(each, type) and issubclass(each, ext.Directive)
]


class Dialect(ext.Dialect):
    def __init_subclass__(cls, **keywords: Any) -> None:
        _adopt(cls, keywords)
        super().__init_subclass__(**keywords)


class Operation(ext.Operation):
    """An op that uses its format once `custom.py` has all that it `needs`, and the generic form until then.

    It takes the members of a ready `syntax`, then of the class in `custom.py` for its `family`, then of its own.
    """

    def __init_subclass__(
        cls, *, needs: Sequence[str] = (), syntax: type | None = None, family: str = "", **keywords: Any
    ) -> None:
        if not all(any(map(written, need.split(" or "))) for need in needs):
            del keywords["format"]
        _adopt(cls, keywords, [*filter(None, [syntax]), *_members(family)])
        keywords["directives"] = [*keywords.get("directives", ()), *_DIRECTIVES]
        named = re.search(r"custom ?< ?ImplicitSSAName ?> ?\( ?\$(\w+)", keywords.get("format", ""))
        if named and "parse_custom" not in vars(cls):
            _name_after_result(cls, named[1])
        super().__init_subclass__(**keywords)


def _name_after_result(cls: Any, attribute: str) -> None:
    """It is done last, since the text may give the name in the attribute dictionary."""
    parse = cls.parse_custom

    def parse_custom(_: object, parser: ext.OpParser, state: ext.OperationState) -> None:
        name = pieces.parse_implicit_name(parser)
        parse(parser, state)
        state.attributes.setdefault(attribute, name)

    cls.parse_custom = classmethod(parse_custom)


class Call(ext.CallOpInterface):
    call_fields: ClassVar[tuple[str, str]]
    """Those of the callee and of the arguments."""

    @property
    def call_target(self) -> Any:
        return getattr(self, self.call_fields[0])

    @property
    def call_arguments(self) -> Any:
        return getattr(self, self.call_fields[1])


class CheckedCall(Call):
    def verify_symbol_uses(self) -> None:
        if self.resolve_callee() is None:
            raise self.this_op.error(f"'{str(self.call_target)[1:]}' does not reference a valid function")


class Branch(ext.BranchOpInterface):
    successor_fields: ClassVar[Sequence[str]]
    """That of the operands for each successor."""

    def successor_operands(self, index: int) -> Any:
        return getattr(self, self.successor_fields[index])

    def set_successor_operands(self, index: int, values: Sequence[ir.Value]) -> None:
        setattr(self, self.successor_fields[index], values)


class RegionBranch(ext.RegionBranchOpInterface):
    """One of the regions runs, and yields the results. With no results, any may run any number of times."""

    def successor_regions(self, source: ir.Region | None) -> Sequence[ext.RegionSuccessor]:
        op = self.this_op
        inward = [ext.RegionSuccessor(region) for region in op.regions if not region.is_empty]
        outward = [ext.RegionSuccessor(None, list(op.results))]
        return inward + outward if not op.results else inward if source is None else outward

    def verify_regions_interface(self) -> None:
        """Only C++ knows which types may meet."""


# Space counts only between two words, and not around the `x` of a shape.
_spacing = re.compile(r'("(?:[^"\\]|\\.)*")|//.*|(?<=[0-9?])\s*(x)\s*|(?<=\w)(\s)\s*(?=\w)|\s+')


class _Text(str):
    """Equal to any text that differs in spacing alone. A context keeps the spelling that it meets first."""

    def _key(self) -> str:
        return _spacing.sub(lambda match: match[1] or match[2] or " " * bool(match[3]), self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and self._key() == _Text(other)._key()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key())


def _keep_as_text(cls: Any) -> None:
    make = cls.get

    def get(_: object, body: str, *arguments: Any, **keywords: Any) -> Any:
        return make(_Text(body) if isinstance(body, str) else body, *arguments, **keywords)

    def parse(_: object, parser: ext.AttributeParser, type: ir.Type | None) -> Any:
        own_type = [type or ir.NoneType.get(parser.context)] if issubclass(cls, ir.Attribute) else []
        return cls.get(parser.parse_body_text(), *own_type, context=parser.context)

    cls.get, cls.parse_custom = classmethod(get), classmethod(parse)
    cls.print_custom = lambda self, printer: printer.write(str(self.body))


def _check_ranges(cls: Any, ranges: Mapping[str, range]) -> None:
    verify = cls.verify

    def check(self: Any) -> Any:
        for name, values in ranges.items():
            given = getattr(self, name, None)
            for value in given if isinstance(given, tuple) else [given]:
                if isinstance(value, int) and not values.start <= value < values.stop:
                    raise ValueError(f"integer value out of range: '{name}' must be from {values[0]} to {values[-1]}")
        return verify(self)

    cls.verify = check


def _complete(cls: Any, keywords: dict[str, Any]) -> None:
    """With `as_text`, the class keeps its body as text until `custom.py` gives it parameters and a syntax."""
    as_text, ranges = keywords.pop("as_text", False), keywords.pop("ranges", None)
    _adopt(cls, keywords)
    keywords["directives"] = [*keywords.get("directives", ()), *_DIRECTIVES]
    if as_text and ("format" in keywords or "parse_custom" in vars(cls)):
        declared = [inspect.get_annotations(base, eval_str=True) for base in _members(cls.__name__)]
        cls.__annotations__ = {name: annotation for each in declared for name, annotation in each.items()}
    elif as_text:
        _keep_as_text(cls)
    if ranges:
        _check_ranges(cls, ranges)


class Type(ext.Type):
    def __init_subclass__(cls, **keywords: Any) -> None:
        _complete(cls, keywords)
        super().__init_subclass__(**keywords)


class Attribute(ext.Attribute):
    def __init_subclass__(cls, **keywords: Any) -> None:
        _complete(cls, keywords)
        super().__init_subclass__(**keywords)


def passes(test: Callable[..., object], *arguments: object) -> object:
    """A test fails where it casts an item to the wrong class, or reads past its end."""
    try:
        return test(*arguments)
    except (ValueError, IndexError):
        return False


def same(first: Any, second: Any) -> bool:
    """For what a rewrite rule binds: values, lists of them, and attributes."""
    if isinstance(first, ir.OpOperandList) and isinstance(second, ir.OpOperandList):
        return list(first) == list(second)
    return bool(first == second)


def constraint(
    summary: str,
    test: Callable[[Any], object] = lambda item: True,
    *,
    type: Callable[[ir.Context], ir.Type] | None = None,
    convert: Callable[[Any, ir.Context], Any] | None = None,
) -> ext.Constraint:
    return ext.Constraint(summary, lambda item: passes(test, item), type=type, convert=convert)


def scalar(summary: str, test: Callable[[Any], object], *, type: Callable[[ir.Context], ir.Type]) -> ext.Constraint:
    """The same, for an integer or float attribute of one type, which builders make from a number."""
    return constraint(summary, test, type=type, convert=ext.scalar_attr(constraint(summary, type=type)).convert)


def holds(name: str, item: Any, *, assumed: bool = True) -> bool:
    """Asks a predicate in `custom.py`. Until that is written, the answer is the one that accepts the IR."""
    predicate = written(name)
    return assumed if predicate is None else bool(predicate(item))


def type_from(field: str, name: str, summary: str, ready: Callable[[Any], Any] | None = None) -> ext.TypeFrom | None:
    """The marker for a type that a function in `custom.py` derives, once that is written or if one is `ready`."""
    derive = written(name) or ready
    return None if derive is None else ext.TypeFrom(field, derive, summary)


def is_integer(type: ir.Type, width: int | None = None, sign: str | None = None) -> bool:
    """`sign` is "signless", "signed" or "unsigned"."""
    return (
        isinstance(type, ir.IntegerType) and width in (None, type.width) and (not sign or getattr(type, f"is_{sign}"))
    )


def is_power_of_two(attribute: ir.IntegerAttr) -> bool:
    """Of its bits, whatever its sign."""
    width = attribute.type.width if isinstance(attribute.type, ir.IntegerType) else 64
    return (attribute.value % (1 << width)).bit_count() == 1


def is_foreign(item: ir.Type | ir.Attribute, name: str) -> bool:
    """Tests for another dialect's type or attribute by a name such as `!llvm.ptr`, so its plugin is not imported."""
    spelled = re.match(r"([!#][\w$]+)[.<]([\w.$]+)", str(item))
    return spelled is not None and f"{spelled[1]}.{spelled[2]}" == name


def foreign_type(name: str, context: ir.Context, *parameters: object) -> ir.Type:
    return ir.Type.parse(f"{name}<{', '.join(map(str, parameters))}>" if parameters else name, context)


def llvm_struct(context: ir.Context, members: Sequence[ir.Type]) -> ir.Type:
    return foreign_type("!llvm.struct", context, f"({', '.join(map(str, members))})")


def llvm_address_space(pointer: ir.Type) -> int:
    return int(str(pointer).removeprefix("!llvm.ptr").strip("<>") or 0)


class Alike(ext.OpTrait):
    """The values of these fields have the same "element type", "rank" or "shape", as far as that is known."""

    def __init__(self, *groups: tuple[str, Sequence[str]]) -> None:
        self._groups = groups

    def verify_signature(self, op: ir.Operation) -> None:
        for aspect, fields in self._groups:
            found = [getattr(op, field) for field in fields]
            lists = [[each] if isinstance(each, ir.Value | ir.Attribute) else each or () for each in found]
            if not self._agree(aspect, [item.type for items in lists for item in items]):
                raise op.error(f"failed to verify that all of {{{', '.join(fields)}}} have same {aspect}")

    @staticmethod
    def _agree(aspect: str, types: Sequence[ir.Type]) -> bool:
        if aspect == "element type":
            return len({ir.element_type_or_self(type) for type in types}) < 2
        ranked = [type for type in types if isinstance(type, ir.ShapedType) and type.has_rank]
        return len({type.rank for type in ranked}) < 2 if aspect == "rank" else ir.shapes_are_compatible(ranked)
