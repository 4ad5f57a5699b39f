"""Declares the types and the attributes."""

from __future__ import annotations

import re

from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.cpp import TRUE
from dialect_tablegen.defaults import parameter_default
from dialect_tablegen.formats import format_keyword, tidied
from dialect_tablegen.predicates import Predicates
from dialect_tablegen.records import Record
from dialect_tablegen.source import (
    WIDTH,
    Names,
    bracketed,
    class_source,
    docstring,
    literal,
    long_literal,
    tuple_source,
)
from dialect_tablegen.traits import flattened, trait_name
from dialecta.dialects import ext

_PLAIN = {
    r"bool": "bool",
    r"(std::)?(u?int(8|16|32|64)_t|size_t)|unsigned( int)?|int|long|(llvm::)?APInt": "int",
    r"(llvm::)?StringRef|std::string": "str",
    r"(mlir::)?AffineMap": "ir.AffineMap",
}
_OTHER_INTEGERS = {
    "size_t": "uint64_t",
    "unsigned": "uint32_t",
    "unsigned int": "uint32_t",
    "int": "int32_t",
    "long": "int64_t",
}
_sequence = re.compile(r"(?:llvm::)?(?:ArrayRef|SmallVector)<(.*)>").fullmatch
_CONTAINERS = {"VectorElementTypeInterface": "vector", "MemRefElementTypeInterface": "memref"}
_RESERVED = (
    *(*dir(ext.Type), *dir(ext.Attribute), "mnemonic", "type_name", "attr_name", "cls", "self"),
    *("bool", "int", "str", "ir", "ext", "support"),
)


class _NeedsText(Exception):
    """Says what keeps a definition from being declared with its parameters."""


def _cpp_type(parameter: Record | str) -> str:
    return (parameter if isinstance(parameter, str) else parameter.text("cppType")).strip()


def _is_empty(default: str, cpp_type: str) -> bool:
    """Whether the default is the value that the type has with no arguments. Any other call may give anything."""
    call = re.fullmatch(r"([\w:]+)(<.*>)?\(\)", default)
    if call is None:
        return default.removeprefix("::") in ("{}", "nullptr", "std::nullopt")
    return call[1].rpartition("::")[2] in (*re.findall(r"\w+", cpp_type), "ArrayRef", "SmallVector", "StringRef")


def _range(cpp_type: str) -> str | None:
    """The values of an integer type, or of one that is optional or in a list."""
    name = cpp_type.rstrip("> ").rpartition("<")[2].rpartition("::")[2].strip()
    integer = re.fullmatch(r"(u?)int(8|16|32|64)_t", _OTHER_INTEGERS.get(name, name))
    if integer is None:
        return None
    return f"range(2**{integer[2]})" if integer[1] else f"range(-(2**{int(integer[2]) - 1}), 2**{int(integer[2]) - 1})"


class Parametric:
    """`definitions` has the classes, each after those that its parameters name."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._declared: dict[Record, bool] = {}
        self.definitions: list[str] = []
        self.fallbacks: dict[str, str] = {}
        """For "Type" and "Attribute": the class for those that only the dialect's C++ parser knows."""
        for definition in catalog.definitions:
            self._declare(definition)
        for base, kind in (("Type", "DialectType"), ("Attribute", "DialectAttr")):
            owned = [each for each in catalog.records.of_class(kind) if catalog.owns(each)]
            if any(each not in catalog.definitions for each in owned) or (
                owned and not catalog.dialect.number(f"useDefault{base}PrinterParser")
            ):
                self._declare_fallback(base)

    def _arguments(self, base: str, mnemonic: str) -> list[str]:
        return [f"support.{base}", f"dialect={self._catalog.class_name}", f"name={literal(mnemonic)}"]

    @staticmethod
    def _text_fields(base: str) -> list[str]:
        return ["body: str", *["type_: ext.SelfType"] * (base == "Attribute")]

    def _declare_fallback(self, base: str) -> None:
        name = self.fallbacks[base] = self._catalog.names.claim(f"Unparsed{base}")
        place = f"{self._catalog.class_name}.parse_{base.lower()}"
        self._catalog.note(Missing.BODY, place, f"Each {base.lower()} without a mnemonic is an {name}.")
        about = docstring(f"Any other {base.lower()} of the dialect, as its text.")
        self.definitions.append(
            class_source(name, [*self._arguments(base, ""), "as_text=True"], about, self._text_fields(base))
        )

    def _declare(self, definition: Record) -> None:
        if definition in self._declared:
            return
        self._declared[definition] = False
        catalog, name = self._catalog, self._catalog.class_names[definition]
        base = "Type" if definition.is_a("TypeDef") else "Attribute"
        arguments = self._arguments(base, definition.text("mnemonic"))
        format = tidied(definition.text("assemblyFormat"))
        try:
            fields = self._fields(definition, format)
            arguments += [format_keyword(format)] if format else []
        except _NeedsText as reason:
            listed = ", ".join([f"{_cpp_type(each)} {key}" for each, key in definition.arguments("parameters")])
            catalog.note(Missing.BODY, name, f"{reason}. Parameters: {listed}. {format and 'Format: '}{format}")
            fields = self._text_fields(base)
            arguments.append("as_text=True")
        ranges = [
            f"{literal(catalog.parameters.get(definition, {}).get(key, key))}: {values}"
            for each, key in definition.arguments("parameters")
            if (values := _range(_cpp_type(each)))
        ]
        arguments += [bracketed("ranges={", ranges, "}", WIDTH - 5)] * bool(ranges)
        if definition.number("genVerifyDecl"):
            catalog.note(Missing.VERIFIER, f"{name}.verify", "genVerifyDecl")

        summary = definition.text("summary")
        settings = [f"summary = {literal(' '.join(summary.split()))}"] if summary else []
        traits = [trait_name(trait) for trait in flattened(definition.records("traits"))]
        if containers := [literal(noun) for trait, noun in _CONTAINERS.items() if trait in traits]:
            settings.append(f"element_of = {tuple_source(containers)}")
        for trait in traits:
            if trait not in _CONTAINERS:
                catalog.note(Missing.OTHER, name, trait)
        alias = ["def alias(self) -> str:", "    return self.mnemonic"] if definition.number("genMnemonicAlias") else []
        about = docstring(summary, definition.text("description"))
        self.definitions.append(class_source(name, arguments, about, settings, fields, alias))
        self._declared[definition] = True

    def _fields(self, definition: Record, format: str) -> list[str]:
        if definition.number("hasCustomAssemblyFormat") or "custom<" in format:
            raise _NeedsText("Its parser is in C++")
        if refusal := self._catalog.refused.get(self._catalog.class_names[definition]):
            raise _NeedsText(refusal)
        parameters = [(key, *self._parameter(parameter)) for parameter, key in definition.arguments("parameters")]
        names, python_names, fields = Names([*self._catalog.global_names(), *_RESERVED]), {}, []
        for key, annotation, default in parameters:
            name = python_names[key] = names.claim(key, "parameter")
            renaming = [f"name={literal(key)}"] * (name.removesuffix("_") != key)
            if renaming or default.startswith("lambda "):
                options = [f"default={default}"] * bool(default) + renaming
                default = bracketed("ext.attribute(", options, ")", WIDTH - 9 - len(name + annotation))
            fields.append(f"{name}: {annotation}" + f" = {default}" * bool(default))
        self._catalog.parameters[definition] = python_names
        if list(python_names) == ["value"]:
            self._catalog.wrapped_values[definition] = parameters[0][1]
        return fields

    def _parameter(self, parameter: Record | str) -> tuple[str, str]:
        """Its annotation, and its default value if it has one."""
        cpp_type = _cpp_type(parameter).removeprefix("::")
        if isinstance(parameter, str):
            return self._annotation(cpp_type), ""
        if parameter.is_a("AttributeSelfTypeParameter"):
            return "ext.SelfType", ""
        if parameter.text("parser") and not parameter.is_a("EnumParameter"):
            raise _NeedsText(f"The parser of its {cpp_type} is in C++")
        annotation = self._annotation(cpp_type)
        predicate = parameter.optional("predicate")
        if predicate is not None and annotation.startswith("ir.") and annotation != "ir.AffineMap":
            test = Predicates(self._catalog).test(predicate)
            if test != TRUE:
                arguments = [long_literal(parameter.text("summary"), WIDTH - 20), f"lambda item: {test.text}"]
                marker = bracketed("support.constraint(", arguments, ")", WIDTH - 9)
                annotation = bracketed("Annotated[", [annotation, marker], "]", WIDTH - 40)
        default = parameter.text("defaultValue").strip()
        if not default:
            return annotation, ""
        if _is_empty(default, cpp_type):
            empty = {"int": "0", "bool": "False", "str": '""'}.get(annotation)
            empty = "()" if annotation.startswith("Sequence[") else empty
            if empty is None or cpp_type.startswith("std::optional"):
                return f"{annotation} | None", "None"
            return annotation, empty
        value = parameter_default(self._catalog, annotation, default)
        if value is None:
            raise _NeedsText(f"The default value {default} is C++")
        return annotation, value

    def _annotation(self, cpp_type: str) -> str:
        cpp_type = cpp_type.strip().removeprefix("::")
        if optional := re.fullmatch(r"std::optional<(.*)>", cpp_type):
            return self._annotation(optional[1])
        if (sequence := _sequence(cpp_type)) and "<" not in sequence[1]:
            return f"Sequence[{self._annotation(sequence[1])}]"
        if plain := next((name for pattern, name in _PLAIN.items() if re.fullmatch(pattern, cpp_type)), None):
            return plain
        if enumeration := self._catalog.enum_of(cpp_type):
            return self._catalog.enum_name(enumeration)
        if own := self._catalog.own_definition(cpp_type):
            self._declare(own)
            if not self._declared[own]:
                raise _NeedsText("It contains itself")
        if kind := self._catalog.python_class(cpp_type):
            return kind
        for base, kind in (("TypeInterface", "ir.Type"), ("AttrInterface", "ir.Attribute")):
            interfaces = [each.text("cppInterfaceName") for each in self._catalog.records.of_class(base)]
            if cpp_type.rpartition("::")[2] in interfaces:
                return kind
        raise _NeedsText(f"The type {cpp_type} is known only to C++")
