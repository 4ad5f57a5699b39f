"""Tables that describe a target, and how to look things up in them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    DenseIntElementsAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Operation,
    ShapedType,
    StringAttr,
    Type,
    TypeAttr,
)

_UNCHECKED_KEYS = (
    *("dlti.alloca_memory_space", "dlti.default_memory_space", "dlti.global_memory_space"),
    *("dlti.program_memory_space", "dlti.stack_alignment", "dlti.function_pointer_alignment"),
    *("dlti.legal_int_widths", "dlti.mangling_mode"),
)


class DLTI(ext.Dialect, name="dlti"):
    """Data layout and target information."""

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        kinds = {
            "dlti.dl_spec": DataLayoutSpecAttr,
            "dlti.target_system_spec": TargetSystemSpecAttr,
            "dlti.map": MapAttr,
        }
        if name not in kinds:
            raise op.error(f"attribute '{name}' not supported by dialect", prefix=False)
        if not kinds[name].isinstance(value):
            raise op.error(f"'{name}' is expected to be a #{name} attribute", prefix=False)
        if name == "dlti.dl_spec" and op.has_trait(ext.IsSymbolTable):
            for entry in DataLayoutSpecAttr(value).items:
                if problem := _layout_problem(entry.key, entry.value):
                    raise op.error(problem + f" {entry}" * problem.endswith("layout entry"), prefix=False)


def _layout_problem(key: Type | str, value: Attribute) -> str | None:
    if isinstance(key, str):
        if key == "dlti.endianness":
            is_valid = isinstance(value, StringAttr) and value.value in ("big", "little")
            return None if is_valid else f"'{key}' data layout entry is expected to be either 'big' or 'little'"
        is_known = key in _UNCHECKED_KEYS or not key.startswith("dlti.")
        return None if is_known else f"unknown data layout entry name: {key}"
    if isinstance(key, IndexType):
        is_valid = isinstance(value, IntegerAttr)
        return None if is_valid else f"expected integer attribute in the data layout entry for '{key}'"
    if not isinstance(key, IntegerType | FloatType):
        return None if str(key).startswith("!") else "unexpected data layout for a built-in type"
    if not isinstance(value, DenseIntElementsAttr) or not ext.signless(64)(ShapedType(value.type).element_type):
        return "expected a dense i64 elements attribute in the data layout entry"
    if len(value) not in (1, 2):
        return "expected 1 or 2 elements in the data layout entry"
    if value[len(value) - 1] < value[0]:
        return "preferred alignment is expected to be greater than or equal to the abi alignment in data layout entry"
    return None


def _parse_key(parser: ext.AttributeParser) -> Attribute | None:
    if (type := parser.parse_optional_type()) is not None:
        return TypeAttr.get(type)
    name = parser.parse_optional_string()
    return None if name is None else StringAttr.get(name, parser.context)


class DataLayoutEntryAttr(ext.Attribute, dialect=DLTI, name="dl_entry"):
    """A value, for a type or for a name."""

    key_attribute: TypeAttr | StringAttr
    value: Attribute

    @property
    def key(self) -> Type | str:
        return self.key_attribute.value

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        parser.expect("<")
        if (key := _parse_key(parser)) is None:
            raise parser.error("expected a type or a quoted string")
        parser.expect(",")
        value = parser.parse_attribute()
        parser.expect(">")
        return cls.get(key, value)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.print("<", self.key_attribute, ", ", self.value, ">")


class Table(ext.Attribute, dialect=DLTI):
    """Entries with distinct keys, written as `<key = value, ...>`."""

    entries: Sequence[DataLayoutEntryAttr] = ()

    @property
    def items(self) -> list[DataLayoutEntryAttr]:
        return [DataLayoutEntryAttr(entry) for entry in self.entries]

    def lookup(self, key: Type | str) -> Attribute | None:
        return next((entry.value for entry in self.items if entry.key == key), None)

    def verify(self) -> None:
        seen = set()
        for entry in self.items:
            if entry.key == "":
                raise ValueError("empty string as DLTI key is not allowed")
            if entry.key in seen:
                raise ValueError(f"repeated DLTI key: {entry.key_attribute}")
            seen.add(entry.key)

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        def entry() -> Attribute:
            start, key = parser.position, _parse_key(parser)
            if key is not None:
                parser.expect("=")
                return DataLayoutEntryAttr.get(key, parser.parse_attribute())
            found = parser.parse_attribute()
            if not DataLayoutEntryAttr.isinstance(found):
                raise parser.error("failed to parse DLTI entry", start)
            return found

        entries = parser.parse_list(entry, "<>")
        if not entries and cls not in (DataLayoutSpecAttr, MapAttr):
            raise parser.error("no DLTI entries provided")
        return cls.get(entries, context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write("<")
        printer.print_list(self.items, lambda entry: printer.print(entry.key_attribute, " = ", entry.value))
        printer.write(">")


class DataLayoutSpecAttr(Table, name="dl_spec"):
    """The sizes and alignments of types, and other facts about memory."""


class MapAttr(Table, name="map"):
    """Any entries."""


class TargetDeviceSpecAttr(Table, name="target_device_spec"):
    """The properties of one device."""

    def verify(self) -> None:
        super().verify()
        for entry in self.items:
            if not isinstance(entry.key, str):
                raise ValueError(f"type as DLTI key is not allowed: '{entry.key}'")


class TargetSystemSpecAttr(Table, name="target_system_spec"):
    """The devices of a system, by name."""

    def verify(self) -> None:
        super().verify()
        for entry in self.items:
            if not isinstance(entry.key, str):
                raise ValueError("non-string key of DLTI system spec")
            if not TargetDeviceSpecAttr.isinstance(entry.value):
                raise ValueError(f"value associated with key {entry.key_attribute} is not a DLTI device spec")


class FunctionPointerAlignmentAttr(
    ext.Attribute,
    dialect=DLTI,
    name="function_pointer_alignment",
    format="`<` $alignment `,` `function_dependent` `=` $function_dependent `>`",
):
    """How the addresses of functions are aligned, in bits."""

    alignment: int
    function_dependent: bool


def query(op: Operation, *keys: Type | str) -> Attribute | None:
    """Follows `keys` through nested tables, from the first one on `op` or on the closest op around it with one."""
    holder: Operation | None = op
    found = None
    while holder is not None and found is None:
        found = next((value for value in holder.discardable_attributes.values() if Table.isinstance(value)), None)
        holder = holder.parent
    for key in keys:
        if found is None or not Table.isinstance(found):
            return None
        found = Table(found).lookup(key)
    return found
