"""Compiles the elements of an op's format to steps that read them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._declare.fields import Arity, Field, Role
from dialecta._declare.format_syntax import (
    Call,
    Clauses,
    Custom,
    Directive,
    Element,
    Group,
    Literal,
    Space,
    Variable,
    find_directive,
    is_reference,
    split_group,
    unqualified,
)
from dialecta._declare.format_values import attribute_codec, class_codec
from dialecta._ir.attributes import Attribute, UnitAttr
from dialecta._ir.types import Type
from dialecta._syntax.op_parser import OpParser

if TYPE_CHECKING:
    from dialecta._declare.spec import OpSpec


class Found:
    """What has been read so far. Items and types are lists, by field name or under `<operands>` and the like."""

    __slots__ = ("attributes", "items", "operands_at", "spans", "types")

    def __init__(self, attributes: dict[str, Attribute]) -> None:
        self.attributes = attributes
        self.items: dict[str, Any] = {}
        self.types: dict[str, Any] = {}
        self.operands_at = 0
        self.spans: dict[int, tuple[str, Callable[[OpParser], Any], int]] = {}  # as in a `Trace`


# A step that is compiled as optional returns whether it read anything.
Step = Callable[[OpParser, Found], object]

_STARTS = {Role.OPERAND: "%", Role.REGION: "{", Role.SUCCESSOR: "^"}
_READERS: dict[Role, Callable[[OpParser], Any]] = {
    Role.OPERAND: OpParser.parse_operand,
    Role.REGION: OpParser.parse_region,
    Role.SUCCESSOR: OpParser.parse_successor,
}


def _add_attributes(parser: OpParser, found: Found, entries: Mapping[str, Attribute], position: int) -> None:
    for name, value in entries.items():
        if name in found.attributes:
            raise parser.error(f"attribute '{name}' occurs more than once in the attribute list", position)
        found.attributes[name] = value


class ParserCompiler:
    def __init__(self, spec: OpSpec, directives: Sequence[type[Directive]]) -> None:
        self._spec = spec
        self._directives = directives

    def sequence(self, elements: Sequence[Element]) -> Step:
        steps = [self._step(element) for element in elements if not isinstance(element, Space)]

        def read(parser: OpParser, found: Found) -> None:
            for step in steps:
                step(parser, found)

        return read

    def _step(self, element: Element, optional: bool = False) -> Step:
        element, _ = unqualified(element)
        if isinstance(element, Literal):
            text = element.text
            return (lambda parser, _: parser.accept(text)) if optional else (lambda parser, _: parser.expect(text))
        if isinstance(element, Variable):
            field = self._spec.by_name[element.name]
            if field.role is Role.RESULT:
                raise ValueError(f"the result ${field.name} can only appear inside a type directive")
            if field.role is Role.ATTRIBUTE:
                return self._attribute(field, optional)
            return self._items(field.name, field.role, field.arity, optional)
        if isinstance(element, Custom):
            return self._custom(element, optional)
        if isinstance(element, Call) and element.name == "type":
            return self._types(element.arguments[0], optional)
        if optional:
            raise ValueError(f"an optional group cannot start with {element}")
        if isinstance(element, Group):
            return self._group(element)
        return self._clauses(element) if isinstance(element, Clauses) else self._directive(element)

    def _attribute(self, field: Field, optional: bool) -> Step:
        required, if_there, _ = attribute_codec(field)
        read, name = if_there if optional or field.arity is Arity.OPTIONAL else required, field.name

        def step(parser: OpParser, found: Found) -> bool:
            start, value = parser.position, read(parser)
            if value is not None:
                _add_attributes(parser, found, {name: value._raw}, start)
                found.spans[start] = name, read, parser._previous_end
            return value is not None

        return step

    def _items(self, name: str, role: Role, arity: Arity, optional: bool) -> Step:
        start, read = _STARTS[role], _READERS[role]

        def step(parser: OpParser, found: Found) -> bool:
            if role is Role.OPERAND and not any(found.items.values()):
                found.operands_at = parser.position
            items: list[Any] = []
            if arity is Arity.GROUPS:
                items = parser.parse_list(lambda: parser.parse_operands("()")) if parser.peek("(") else []
            elif parser.peek(start) or (arity is Arity.ONE and not optional):
                items = parser.parse_list(lambda: read(parser)) if arity is Arity.MANY else [read(parser)]
            found.items[name] = items
            return bool(items)

        return step

    def _type_target(self, element: Element) -> tuple[str, Arity, Any]:
        element, _ = unqualified(element)
        if isinstance(element, Call) and element.name in ("operands", "results"):
            return f"<{element.name}>", Arity.MANY, Type
        field = self._spec.by_name[element.name] if isinstance(element, Variable) else None
        if field is None or field.role not in (Role.OPERAND, Role.RESULT):
            raise ValueError("only operands and results have a type directive")
        is_class = isinstance(field.kind, type) and field.arity is Arity.ONE
        return field.name, field.arity, field.kind if is_class else Type

    def _types(self, element: Element, optional: bool) -> Step:
        name, arity, kind = self._type_target(element)
        read, if_there, _ = class_codec(kind)

        def step(parser: OpParser, found: Found) -> bool:
            if arity is Arity.GROUPS:
                types: list[Any] = []
                if parser.peek("("):
                    types = parser.parse_list(lambda: parser.parse_list(parser.parse_type, "()"))
            else:
                first = read(parser) if arity is Arity.ONE and not optional else if_there(parser)
                types = [] if first is None else [first]
                while types and arity is Arity.MANY and parser.accept(","):
                    types.append(parser.parse_type())
            found.types[name] = types
            return bool(types)

        return step

    def _directive(self, element: Any) -> Step:
        name = element.name if isinstance(element, Call) else element
        if name in ("operands", "regions", "successors"):
            return self._items(f"<{name}>", Role(name[:-1]), Arity.MANY, optional=False)
        if name == "functional-type" and len(element.arguments) == 2:
            inputs, results = (self._type_target(argument)[0] for argument in element.arguments)

            def functional_type(parser: OpParser, found: Found) -> None:
                type = parser.parse_function_type()
                found.types[inputs], found.types[results] = type._inputs, type._results

            return functional_type
        readers = {
            "attr-dict": OpParser.parse_attribute_dict,
            "attr-dict-with-keyword": OpParser.parse_attribute_dict_with_keyword,
            "prop-dict": self._properties,
        }
        if name not in readers:
            raise ValueError(f"'{name}' is not a directive here")
        read = readers[name]

        def dictionary(parser: OpParser, found: Found) -> None:
            start = parser.position
            _add_attributes(parser, found, read(parser), start)

        return dictionary

    def _properties(self, parser: OpParser) -> dict[str, Attribute]:
        start, entries = parser.position, dict[str, Attribute]()
        if parser.accept("<"):
            parser.checked(start, self._spec.merge_properties, entries, parser.parse_attribute())
            parser.expect(">")
        return entries

    def _flag(self, element: Element) -> str | None:
        field = self._spec.by_name[element.name] if isinstance(element, Variable) else None
        return field.name if field is not None and field.is_flag else None

    def _with_flags(self, elements: Sequence[Element], flags: Sequence[Element]) -> Step:
        """A unit attribute that anchors a group is not written: the group's presence sets it."""
        names = [name for element in elements if element in flags and (name := self._flag(element))]
        read = self.sequence([element for element in elements if self._flag(element) not in names])

        def step(parser: OpParser, found: Found) -> None:
            found.attributes.update(dict.fromkeys(names, UnitAttr.get(parser.context)))
            read(parser, found)

        return step if names else read

    def _group(self, group: Group) -> Step:
        first, rest = split_group(group)
        test = self._step(first, optional=True)
        present, absent = self._with_flags(rest, [group.anchor]), self._with_flags(group.absent, [group.anchor])
        return lambda parser, found: (present if test(parser, found) else absent)(parser, found)

    def _clauses(self, element: Clauses) -> Step:
        clauses = {clause[0].text: self._with_flags(clause[1:], clause[1:]) for clause in element.clauses}

        def step(parser: OpParser, found: Found) -> None:
            seen = set()
            while keyword := next((keyword for keyword in clauses if parser.accept(keyword)), None):
                if keyword in seen:
                    raise parser.error(
                        f"`{keyword}` clause can appear at most once in the expansion of the oilist directive"
                    )
                seen.add(keyword)
                clauses[keyword](parser, found)

        return step

    def _place(self, element: Element) -> tuple[Callable[[Found], Any], Callable[[OpParser, Found, Any], None]]:
        """How to fetch and how to store an argument of a custom directive."""
        element, _ = unqualified(element)
        if isinstance(element, Call) and element.name in ("attr-dict", "prop-dict"):
            return (
                lambda found: found.attributes,
                lambda parser, found, entries: _add_attributes(parser, found, entries, parser.position),
            )
        is_type = isinstance(element, Call) and element.name == "type"
        if is_type:
            name, arity, _ = self._type_target(element.arguments[0])
        elif isinstance(element, Variable):
            field = self._spec.by_name[element.name]
            name, arity = field.name, field.arity
            if field.role is Role.ATTRIBUTE:

                def store_attribute(parser: OpParser, found: Found, value: Any) -> None:
                    if (attribute := field.to_attribute(value, parser.context)) is not None:
                        found.attributes[name] = attribute

                return lambda found: found.attributes.get(name), store_attribute
        else:
            raise ValueError(f"{element} cannot be an argument of a custom directive")
        is_list = arity in (Arity.MANY, Arity.GROUPS)

        def fetch(found: Found) -> Any:
            items = (found.types if is_type else found.items).get(name, [])
            return items if is_list else items[0] if items else None

        def store(parser: OpParser, found: Found, value: Any) -> None:
            (found.types if is_type else found.items)[name] = [] if value is None else value if is_list else [value]

        return fetch, store

    def _custom(self, element: Custom, optional: bool) -> Step:
        directive = find_directive(element.name, self._directives)
        fetches = [
            (lambda _, text=argument: text) if isinstance(argument, str) else self._place(argument)[0]
            for argument in element.arguments
            if isinstance(argument, str) or is_reference(argument)
        ]
        stores = [
            self._place(argument)[1]
            for argument in element.arguments
            if not isinstance(argument, str) and not is_reference(argument)
        ]

        def step(parser: OpParser, found: Found) -> bool:
            values = directive.parse(parser, *[fetch(found) for fetch in fetches])
            if values is None or not stores:
                return values is not None
            for store, value in zip(stores, values if len(stores) > 1 else [values], strict=True):
                store(parser, found, value)
            return True

        return step
