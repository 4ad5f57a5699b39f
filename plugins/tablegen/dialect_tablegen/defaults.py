"""Translates default values. One that is not of its field's kind is not translated, so a module always loads."""

from __future__ import annotations

import ast
import re

from dialect_tablegen.catalog import Catalog
from dialect_tablegen.constraints import Constraints, cpp_class
from dialect_tablegen.cpp import translate
from dialect_tablegen.records import Record
from dialect_tablegen.source import literal, tuple_source

_PLAIN_OF_CLASS = {
    "ir.IntegerAttr": "int",
    "ir.FloatAttr": "float",
    "ir.BoolAttr": "bool",
    "ir.StringAttr": "str",
    "ir.DenseBoolArrayAttr": "Sequence[bool]",
    **{f"ir.DenseI{width}ArrayAttr": "Sequence[int]" for width in (8, 16, 32, 64)},
    **{f"ir.DenseF{width}ArrayAttr": "Sequence[float]" for width in (32, 64)},
}


def _constant(annotation: str, value: object) -> str | None:
    """The value as C++ would convert it."""
    if sequence := re.fullmatch(r"Sequence\[(.*)\]", annotation):
        items = [_constant(sequence[1], each) for each in value] if isinstance(value, list) else [None]
        return None if None in items else tuple_source([str(each) for each in items])
    if annotation == "str":
        return literal(value) if isinstance(value, str) else '""' if value == [] else None
    convert = {"bool": bool, "int": int, "float": float}.get(annotation)
    number = 0 if value == [] else value
    return repr(convert(number)) if convert and isinstance(number, int | float) else None


def _cases(catalog: Catalog, enumeration: Record, cpp: str) -> str | None:
    owner = catalog.enum_name(enumeration)
    if cpp.strip() == "{}":
        zero = [case.text("symbol") for case in enumeration.records("enumerants") if not case.number("value")]
        return f"{owner}.{catalog.enums[enumeration][zero[0]]}" if zero else None
    terms = [translate(catalog, each, {}) for each in (cpp.split("|") if enumeration.has("validBits") else [cpp])]
    cases = [term.text for term in terms if term and re.fullmatch(rf"{owner}\.\w+", term.text)]
    return " | ".join(cases) if len(cases) == len(terms) else None


def plain_default(catalog: Catalog, annotation: str, cpp: str) -> str | None:
    """For a number, a string, an enumeration, or a sequence."""
    if enumeration := next((each for each in catalog.enums if catalog.class_names[each] == annotation), None):
        return _cases(catalog, enumeration, cpp)
    code = translate(catalog, cpp, {})
    try:
        return None if code is None else _constant(annotation, ast.literal_eval(code.text))
    except ValueError:
        return None


def parameter_default(catalog: Catalog, annotation: str, cpp: str) -> str | None:
    if plain := plain_default(catalog, annotation, cpp):
        return plain
    code = translate(catalog, cpp, {})
    return f"lambda context: {code.text}" if code and code.text.endswith(")") else None


def attribute_default(catalog: Catalog, constraints: Constraints, attribute: Record, cpp: str) -> str | None:
    """A value that the field's builder converts, so only for the kinds of attribute that have one."""
    if attribute.is_a("EnumInfo", "EnumAttrInfo"):
        return _cases(catalog, attribute, cpp)
    if attribute.is_a("EnumAttr") and not catalog.owns(attribute):
        return _foreign_case(attribute, cpp)
    if attribute in catalog.wrapped_values:
        return plain_default(catalog, catalog.wrapped_values[attribute], cpp)
    if attribute.name in ("I32ArrayAttr", "I64ArrayAttr"):
        return plain_default(catalog, "Sequence[int]", cpp)
    kind, type = catalog.python_class(cpp_class(attribute)) or "", attribute.optional("valueType")
    if kind in ("ir.IntegerAttr", "ir.FloatAttr") and not (type and constraints.builder(type)):
        return None
    if kind in _PLAIN_OF_CLASS:
        return plain_default(catalog, _PLAIN_OF_CLASS[kind], cpp)
    return {"ir.DictAttr": "lambda context: {}", "ir.ArrayAttr": "()"}.get(kind) if cpp.strip() == "{}" else None


def _foreign_case(attribute: Record, cpp: str) -> str | None:
    """Reads a case of another dialect's enumeration from its text, so that its plugin is not imported."""
    symbol, format = cpp.rpartition("::")[2].strip(), re.sub(r"[`\s]", "", attribute.text("assemblyFormat"))
    cases = [
        case.text("str") for case in attribute.record("enum").records("enumerants") if case.text("symbol") == symbol
    ]
    if not cases or "|" in cpp or format not in ("$value", "<$value>"):
        return None
    body = f"{attribute.text('mnemonic')} {format.replace('$value', cases[0])}"
    text = f"#{attribute.record('dialect').text('name')}<{body}>"
    return f"lambda context: ir.Attribute.parse({literal(text)}, context)"
