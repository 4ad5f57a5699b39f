"""The parser that a dialect's types and attributes are given."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from dialecta._ir.affine_map import AffineMap, IntegerSet
from dialecta._ir.attributes import ArrayAttr, Attribute, DictAttr, DistinctAttr
from dialecta._ir.context import Context
from dialecta._ir.elements import Resource
from dialecta._ir.locations import Location
from dialecta._ir.types import FloatType, FunctionType, TupleType, Type
from dialecta._ir.uniqued import Uniqued
from dialecta._support.diagnostics import MLIRError
from dialecta._support.limits import MAX_ALIAS_EXPANSION, MAX_NESTING, MAX_SPELLED_OUT
from dialecta._support.source import Source
from dialecta._syntax import read_affine, read_attributes, read_dialect_symbols, read_locations, read_types
from dialecta._syntax.memory import Memory
from dialecta._syntax.scanner import Scanner, matcher

_T = TypeVar("_T")
_U = TypeVar("_U", bound=Uniqued)

# Where a type or an attribute most likely ends. Its text is remembered only if reading it has ended just there.
_NAMED_TYPE = r"[a-z!][\w$.-]*+(?:<[^<>\n]{0,200}+(?:<[^<>\n]{0,200}+>[^<>\n]{0,200}+){0,8}+>)?+(?!<)"
_TYPE_LIST = r"\([^()\n]{0,500}+\)"
_type_text = matcher(rf"{_NAMED_TYPE}|{_TYPE_LIST} -> (?:{_NAMED_TYPE}|{_TYPE_LIST})")
_attribute_text = matcher(r"\{[^{}\n]{0,1000}+\}|\[[^\[\]\n]{0,1000}+\]|affine_map<[^>\n]{0,200}+>[^>\n]{0,500}+>")

LARGE_ALIAS = 1 << 20
SPELLED_OUT = (ArrayAttr, DictAttr, FunctionType, TupleType)


class Alias(NamedTuple):
    value: Any
    size: int  # of its text, with every alias in it spelled out
    depth: int


class AttributeParser(Scanner):
    """Reads types and attributes. A `parse_optional_x` gives None, and consumes nothing, where no x is next."""

    def __init__(self, context: Context, source: Source) -> None:
        super().__init__(context, source)
        self._aliases: dict[str, Alias] = {}
        self._expanded_size = self._alias_depth = self._large_uses = 0
        self._memory = Memory(context)
        self._distinct: dict[int, DistinctAttr] = {}
        self._resources: dict[str, Resource] = {}
        # Of the last dialect type or attribute: where its own parser starts, where its name ends, if that has a dot.
        self._symbol = (-1, -1, False)

    def _use_alias(self, name: str) -> Any:
        alias = self._aliases.get(name)
        if alias is None:
            return None
        self._expanded_size += alias.size
        if alias.size > LARGE_ALIAS and alias.size > len(self._text) and isinstance(alias.value, SPELLED_OUT):
            self._memory.counts_aliases = True
            self._large_uses += alias.size
            if self._large_uses > MAX_SPELLED_OUT:
                raise self._error(f"the uses of aliases expand to more than {MAX_SPELLED_OUT} characters")
        if alias.depth > self._alias_depth:
            self._alias_depth = alias.depth
        return alias.value

    def _define_alias(self, name: str, read: Callable[[], Uniqued], start: int) -> None:
        self._expanded_size = self._alias_depth = 0
        self._memory.own.clear()  # a remembered text would hide the aliases in it
        self._memory.counts_aliases = True
        value = read()
        self._memory.counts_aliases = self._large_uses > 0
        if self._expanded_size > max(MAX_ALIAS_EXPANSION, len(self._text)):
            raise self._error(f"alias '{name}' expands to more than {MAX_ALIAS_EXPANSION} characters", start)
        if self._alias_depth >= MAX_NESTING:
            raise self._error(f"alias '{name}' nests deeper than the limit of {MAX_NESTING} levels", start)
        self._aliases[name] = Alias(value, self._expanded_size + self._previous_end - start, self._alias_depth + 1)

    def checked(self, position: int, build: Callable[..., _T], *arguments: Any, **keywords: Any) -> _T:
        """Builds a type or attribute, and reports bad parameters as an error at `position`."""
        try:
            return build(*arguments, **keywords)
        except MLIRError as error:
            raise self._error(error.reason, position) from None
        except ValueError as error:
            raise self._error(str(error), position) from None

    def parse_type(self) -> Type:
        match = _type_text(self._text, self.position)
        if match is not None:
            known: Type | None = self._memory.shared.get(match[0]) or self._memory.own.get(match[0])
            if known is not None:
                self._advance(match.end())
                return known
        self._nesting.enter()
        type = read_types.read_type(self)
        self._nesting.leave()
        if match is not None and match.end() == self._previous_end:
            self._memory.keep(match[0], match[0], type)
        return type

    def parse_optional_type(self) -> Type | None:
        return self.parse_type() if read_types.starts_type(self) else None

    def parse_type_of(self, kind: type[_U]) -> _U:
        """A type that must be a `kind`. One of a dialect may be written without its name, as `<...>`."""
        start, read_body = self.position, getattr(kind, "_parse", None)
        if read_body and self.next_character != "!":
            return kind(read_body(self, None))
        type = self.parse_type()
        if isinstance(type, kind):
            return type
        if not kind.isinstance(type):
            name = getattr(kind, "type_name", None)
            raise self.error(
                "invalid kind of type specified" + (f": expected {name}, but found '{type}'" * bool(name)), start
            )
        return kind(type)

    def parse_types(self) -> list[Type]:
        """One or more, between commas."""
        return self.parse_list(self.parse_type)

    def parse_colon_type(self) -> Type:
        """`: type`"""
        self.expect(":")
        return self.parse_type()

    def parse_colon_types(self) -> list[Type]:
        """`: type, type`"""
        self.expect(":")
        return self.parse_types()

    def parse_result_types(self) -> list[Type]:
        """What follows an arrow: one type, or any number in parentheses."""
        return read_types.read_type_list(self) if self.peek("(") else [self.parse_type()]

    def parse_optional_arrow_types(self) -> list[Type]:
        """`-> type` or `-> (types)`, if that is next."""
        return self.parse_result_types() if self.accept("->") else []

    def parse_function_type(self) -> FunctionType:
        """`(types) -> results`"""
        return self.parse_type_of(FunctionType)

    def parse_dimensions(self, *, dynamic: bool = True, trailing_x: bool = True) -> list[int]:
        """`4x?x`, as before an element type; or `4x?`."""
        return read_types.read_dimensions(self, dynamic, trailing_x)

    def parse_attribute(self, type: Type | None = None) -> Attribute:
        """With `type`, a literal has that type and is not followed by one."""
        match = _attribute_text(self._text, self.position)
        if match is not None:
            known: Attribute | None = self._memory.get(match[0])
            if known is not None:
                self._advance(match.end())
                return known
        self._nesting.enter()
        attribute = read_attributes.read_attribute(self, type)
        self._nesting.leave()
        if match is not None and match.end() == self._previous_end:
            self._memory.keep(match[0], match[0], attribute)
        return attribute

    def parse_optional_attribute(self, type: Type | None = None) -> Attribute | None:
        return self.parse_attribute(type) if read_attributes.starts_attribute(self) else None

    def parse_attribute_of(self, kind: type[_U], type: Type | None = None) -> _U:
        """An attribute that must be a `kind`. One of a dialect may be written without its name."""
        start, read_body = self.position, getattr(kind, "_parse", None)
        if read_body and self.next_character != "#":
            return kind(read_body(self, type))
        attribute = self.parse_attribute(type)
        if isinstance(attribute, kind):
            return attribute
        if not kind.isinstance(attribute):
            raise self.error("invalid kind of attribute specified", start)
        return kind(attribute)

    def parse_body_text(self) -> str:
        """As the first step of a type's or an attribute's parser: all that is left of it, with aliases spelled out."""
        return read_dialect_symbols.read_body_text(self)

    def parse_attribute_dict(self) -> dict[str, Attribute]:
        """`{name = value, ...}`, if that is next."""
        return self._entries() if self._text.startswith("{", self.position) and self.peek("{") else {}

    def parse_attribute_dict_with_keyword(self) -> dict[str, Attribute]:
        """`attributes {name = value, ...}`, if that is next."""
        return self._entries() if self.accept("attributes") else {}

    def _entries(self) -> dict[str, Attribute]:
        match = _attribute_text(self._text, self.position)
        if match is None:
            return read_attributes.read_entries(self)
        key = (dict, match[0])
        entries: dict[str, Attribute] | None = self._memory.get(key)
        if entries is not None:
            self._advance(match.end())
        else:
            entries = read_attributes.read_entries(self)
            if match.end() == self._previous_end:
                self._memory.keep(key, match[0], entries)
        return entries.copy()

    def parse_float(self, type: FloatType) -> int:
        """The bits of a float literal."""
        start, negative = self.position, self.accept("-")
        number = self._optional_number()
        if number is None:
            raise self._error("expected floating point literal")
        return read_attributes.float_bits(self, type, *number, negative, start)

    def parse_affine_map(self) -> AffineMap:
        """`(d0) -> (d0)`, with no `affine_map<>` around it."""
        start, found = self.position, read_affine.read_map_or_set(self)
        if not isinstance(found, AffineMap):
            raise self._error("expected AffineMap, but got IntegerSet", start)
        return found

    def parse_integer_set(self) -> IntegerSet:
        """`(d0) : (d0 >= 0)`, with no `affine_set<>` around it."""
        start, found = self.position, read_affine.read_map_or_set(self)
        if not isinstance(found, IntegerSet):
            raise self._error("expected IntegerSet, but got AffineMap", start)
        return found

    def _parse_location(self) -> Location:
        """What stands inside `loc(...)`."""
        self._nesting.enter()
        location = read_locations.read_location(self)
        self._nesting.leave()
        return location

    def _parse_resource(self) -> Resource:
        name = self.parse_optional_keyword() or self.parse_optional_string()
        if name is None:
            raise self._error("expected identifier key for 'resource' entry")
        if name not in self._resources:
            self._resources[name] = Resource(name, self.context)
        return self._resources[name]
