"""Declares the enumerations."""

from __future__ import annotations

from dialect_tablegen.catalog import Catalog
from dialect_tablegen.records import Record
from dialect_tablegen.source import WIDTH, class_source, docstring, literal, long_literal


def declare_enum(catalog: Catalog, enumeration: Record) -> str:
    is_flags, summary = enumeration.has("validBits"), enumeration.text("summary")
    arguments = ["ext.Flags" if is_flags else "ext.Enum"]
    if (width := enumeration.number("bitwidth")) not in (0, 32):
        arguments.append(f"width={width}")
    if summary:
        arguments.append(f"summary={long_literal(summary, WIDTH - 16)}")
    if is_flags and (separator := enumeration.text("separator")) not in ("", "|"):
        arguments.append(f"separator={literal(separator)}")
    cases = {}
    for case in enumeration.records("enumerants"):
        name, spelling = catalog.enums[enumeration][case.text("symbol")], case.text("str")
        value = case.number("value") % (1 << (width if 0 < width < 64 else 64))
        cases[name] = f"{name} = {value}" + (f", {literal(spelling)}" if name.removesuffix("_") != spelling else "")
    return class_source(catalog.enum_name(enumeration), arguments, docstring(summary), list(cases.values()))
