# Written by `dialecta import-td`. Your own code goes in custom.py.
# fmt: off
"""Joins the generated declarations to `custom.py`, and has the tests that their constraints share."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import custom


def _written(path: str) -> Any:
    """What `custom.py` defines under a name such as `is_small` or `AddOp.fold`, or None."""
    owner, _, member = path.partition(".")
    found = vars(custom).get(owner)
    return getattr(found, member, None) if member else found


def _adopt(cls: type, keywords: dict[str, Any]) -> None:
    """Gives a class the members and the class keywords of its namesake in `custom.py`."""
    namesake = _written(cls.__name__)
    if not isinstance(namesake, type) or cls.__module__ == __name__:
        return
    if issubclass(namesake, ext.Directive | ir.Type | ir.Attribute | ir.Operation | ir.Dialect):
        return  # only imported there, as `ir.OpaqueType` may be
    for base in reversed(namesake.__mro__[:-1]):
        for name, member in vars(base).items():
            if name in ("traits", "directives"):
                keywords[name] = [*keywords.get(name, ()), *member]
            elif name == "format":
                keywords[name] = member
            elif not name.startswith("__"):
                setattr(cls, name, member)


class Dialect(ext.Dialect):
    def __init_subclass__(cls, **keywords: Any) -> None:
        _adopt(cls, keywords)
        super().__init_subclass__(**keywords)


class Operation(ext.Operation):
    """An op that uses its format once `custom.py` has all that it `needs`, and the generic form until then."""

    def __init_subclass__(cls, *, needs: Sequence[str] = (), **keywords: Any) -> None:
        written = [_written(path) for path in needs]
        if None in written:
            del keywords["format"]
        directives = [each for each in written if isinstance(each, type) and issubclass(each, ext.Directive)]
        keywords["directives"] = [*directives, Foreign, ext.DynamicIndexList]
        _adopt(cls, keywords)
        super().__init_subclass__(**keywords)


def _parse_text(cls: Any, parser: ext.AttributeParser, type: ir.Type | None) -> Any:
    own_type = [type or ir.NoneType.get(parser.context)] if issubclass(cls, ir.Attribute) else []
    return cls.get(parser.parse_body_text(), *own_type, context=parser.context)


def _print_text(self: Any, printer: ext.AttributePrinter) -> None:
    printer.write(self.body)


def _complete(cls: Any, as_text: bool, keywords: dict[str, Any]) -> None:
    """With `as_text`, the class keeps its body as text until `custom.py` gives it parameters and a syntax."""
    _adopt(cls, keywords)
    if as_text and ("format" in keywords or "parse_custom" in vars(cls)):
        cls.__annotations__ = inspect.get_annotations(_written(cls.__name__), eval_str=True)
    elif as_text:
        cls.parse_custom, cls.print_custom = classmethod(_parse_text), _print_text


class Type(ext.Type):
    def __init_subclass__(cls, *, as_text: bool = False, **keywords: Any) -> None:
        _complete(cls, as_text, keywords)
        super().__init_subclass__(**keywords)


class Attribute(ext.Attribute):
    def __init_subclass__(cls, *, as_text: bool = False, **keywords: Any) -> None:
        _complete(cls, as_text, keywords)
        super().__init_subclass__(**keywords)


def constraint(
    summary: str,
    test: Callable[[Any], object] = lambda item: True,
    *,
    type: Callable[[ir.Context], ir.Type] | None = None,
    convert: Callable[[Any, ir.Context], Any] | None = None,
) -> ext.Constraint:
    """A constraint that fails where its test casts an item to the wrong class, or reads past its end."""

    def passes(item: Any) -> object:
        try:
            return test(item)
        except (ValueError, IndexError):
            return False

    return ext.Constraint(summary, passes, type=type, convert=convert)


def scalar(summary: str, test: Callable[[Any], object], *, type: Callable[[ir.Context], ir.Type]) -> ext.Constraint:
    """The same, for an integer or float attribute of one type, which builders make from a number."""
    return constraint(summary, test, type=type, convert=ext.scalar_attr(constraint(summary, type=type)).convert)


def holds(name: str, item: Any, *, assumed: bool = True) -> bool:
    """Asks a predicate in `custom.py`. Until that is written, the answer is the one that accepts the IR."""
    predicate = _written(name)
    return assumed if predicate is None else bool(predicate(item))


def type_from(field: str, name: str, summary: str) -> ext.TypeFrom | None:
    """The marker for a type that a function in `custom.py` derives, once that is written."""
    derive = _written(name)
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


class Foreign(ext.Directive):
    """Another dialect's type or attribute, written without the name that the format already implies."""

    @staticmethod
    def parse(parser: ext.OpParser, name: str) -> ir.Type | ir.Attribute | None:
        if not parser.peek("<"):
            return parser.parse_type() if name[0] == "!" else parser.parse_optional_attribute()
        read: Callable[..., ir.Type | ir.Attribute] = ir.Type.parse if name[0] == "!" else ir.Attribute.parse
        return parser.checked(parser.position, read, name + parser.parse_body_text(), parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, name: str, item: ir.Type | ir.Attribute | None) -> None:
        text = "" if item is None else printer.text(item)
        printer.write(text.removeprefix(name) if text.startswith(name + "<") and text.endswith(">") else text)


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
