"""Recognises the C++ that many dialects share, by its name and by the shape of the op that uses it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from dialect_tablegen.catalog import Catalog
from dialect_tablegen.constraints import base_attribute
from dialect_tablegen.fields import Fields
from dialect_tablegen.predicates import cpp_of
from dialect_tablegen.records import Record
from dialect_tablegen.source import camel_case

# The directives of `pieces` that have a usual name in C++, with what they take.
_DIRECTIVES = {
    "AsyncDependencies": ["type", "operand"],
    "DimensionList": ["attribute"],
    "ImplicitSSAName": ["attribute"],
    "OptionalBinaryOpTypes": ["type", "type"],
    "OptionalTypeMatch": ["ref", "ref", "type"],
    "SwitchCases": ["attribute", "region"],
    "SymbolVisibility": ["attribute"],
    "TypedInitialValue": ["attribute", "attribute"],
}
_DERIVATIONS = {
    r"[\w:]*(getI1SameShape|getUnaryOpResultType)\(\$_self\)": "i1_like",
    r"[\w:]*cast<[\w:]+>\(\$_self\)\.get(Pointee|Image)Type\(\)": "first_inner_type",
}
_shared_parser = re.compile(r"::parse\([^)]*\)\s*\{\s*return\s+(?:\w*::)*parse(\w+)\s*[(<]").search


def is_ready_directive(name: str, arguments: Sequence[str], fields: Fields) -> bool:
    def role(argument: str) -> str:
        field = fields.by_name.get(argument.removeprefix("$"))
        return field.role if field else argument.removeprefix("qualified(").partition("(")[0]

    if name == "AsyncDependencies" and not any("gpu::AsyncToken" in _test_of(each.constraint) for each in fields.all):
        return False
    return _DIRECTIVES.get(name) == [role(argument) for argument in arguments]


def ready_derivation(cpp: str) -> str | None:
    """The function of `pieces` that does what this transformer of a type does."""
    return next((name for pattern, name in _DERIVATIONS.items() if re.fullmatch(pattern, cpp.strip())), None)


def _test_of(constraint: Record) -> str:
    predicate = constraint.optional("predicate")
    return "" if predicate is None else cpp_of(predicate)


def is_function(fields: Fields, traits: Sequence[str]) -> bool:
    type = fields.by_name.get("function_type")
    return (
        "FunctionOpInterface" in traits
        and type is not None
        and re.search(r"isa<(::)?(mlir::)?FunctionType>", _test_of(type.constraint)) is not None
        and [each.is_variadic for each in fields.of_role("region")] == [False]
    )


def has_function_syntax(fields: Fields, traits: Sequence[str]) -> bool:
    """Whether the usual syntax of a function says all that the op must have."""
    required = {each.name for each in fields.all if each.role != "region" and not each.is_optional}
    return is_function(fields, traits) and required == {"sym_name", "function_type"} and not fields.of_role("operand")


def constant_format(fields: Fields, traits: Sequence[str]) -> str | None:
    """The usual syntax of a constant, if the op is one."""
    if "ConstantLike" not in traits or [each.role for each in fields.all] != ["result", "attribute"]:
        return None
    result, value = fields.all
    if value.name != "value" or value.is_optional or not result.is_single:
        return None
    if result.is_buildable:
        return "$value attr-dict"
    if base_attribute(value.constraint).has("valueType"):
        return f"$value attr-dict `:` type(${result.name})"
    return f"custom<TypedValue>($value, type(${result.name})) attr-dict"


def shared_parsers(catalog: Catalog) -> dict[Record, str]:
    """For each op that has its parser in common with others: the one class in `custom.py` that serves them all.

    They call one C++ function, or are all of the ops of one TableGen class.
    """
    groups: dict[str, list[Record]] = defaultdict(list)
    for op in catalog.ops:
        call = _shared_parser(op.text("extraClassDefinition"))
        groups[call[1] if call else "".join(op.classes[-1:])].append(op)
    shared: dict[Record, str] = {}
    for wanted, ops in groups.items():
        if len(ops) > 1 and all(op.number("hasCustomAssemblyFormat") and not op.text("assemblyFormat") for op in ops):
            shared |= dict.fromkeys(ops, catalog.names.claim(camel_case(wanted), "Family"))
    return shared
