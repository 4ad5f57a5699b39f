"""Implements the interfaces of functions, calls, branches and regions, where the op's shape leaves one meaning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dialect_tablegen.constraints import cpp_class
from dialect_tablegen.fields import Fields
from dialect_tablegen.recognition import is_function
from dialect_tablegen.records import Record
from dialect_tablegen.source import literal, tuple_source
from dialecta.dialects import ext


class Implementation(NamedTuple):
    base: str
    serves: Sequence[str]
    """The traits that it leaves nothing to write of."""
    settings: Sequence[str] = ()


def _function(fields: Fields, traits: Sequence[str], cpp: str) -> Implementation | None:
    if not is_function(fields, traits):
        return None
    settings = ["allows_public_declaration = True"] * ("isDeclaration" not in cpp)
    settings += ["allows_extra_arguments = True"] * ("verifyBody" in cpp)
    return Implementation("ext.FunctionOpInterface", ["FunctionOpInterface", "CallableOpInterface"], settings)


def _call(fields: Fields, traits: Sequence[str], cpp: str) -> Implementation | None:
    operands = fields.of_role("operand")
    lists = [each for each in operands if each.wrapper == "Operands"]
    symbols = [each for each in fields.of_role("attribute") if cpp_class(each.constraint).endswith("SymbolRefAttr")]
    targets = [each for each in operands if each not in lists] + symbols
    if "CallOpInterface" not in traits or len(lists) != 1 or len(targets) != 1 or targets[0].is_optional:
        return None
    settings = [f"call_fields = {tuple_source([literal(each.python_name) for each in (*targets, *lists)])}"]
    is_checked = bool(symbols) and "SymbolUserOpInterface" in traits
    serves = ["CallOpInterface", *["SymbolUserOpInterface"] * is_checked]
    return Implementation("support.CheckedCall" if is_checked else "support.Call", serves, settings)


def _branch(fields: Fields, traits: Sequence[str], cpp: str) -> Implementation | None:
    lists, successors = [each for each in fields.of_role("operand") if each.is_variadic], fields.of_role("successor")
    if "BranchOpInterface" not in traits or not successors or len(lists) != len(successors):
        return None
    if any(each.is_variadic for each in successors) or any(each.wrapper != "Operands" for each in lists):
        return None
    names = tuple_source([literal(each.python_name) for each in lists])
    return Implementation("support.Branch", ["BranchOpInterface"], [f"successor_fields = {names}"])


def _regions(fields: Fields, traits: Sequence[str], cpp: str) -> Implementation | None:
    """One region, or a `then` and an `else`, that take no values in and yield the op's results."""
    names = [each.name.lower() for each in fields.of_role("region") if not each.is_variadic]
    is_choice = len(names) == 2 and names[0].startswith(("then", "true")) and names[1].startswith(("else", "false"))
    if "RegionBranchOpInterface" not in traits or "LoopLikeOpInterface" in traits or "areTypesCompatible" in cpp:
        return None
    if len(names) != len(fields.of_role("region")) or not (is_choice or len(names) == 1):
        return None
    if any(each.is_variadic for each in fields.of_role("operand")) or len(fields.of_role("result")) > 1:
        return None
    return Implementation("support.RegionBranch", ["RegionBranchOpInterface"])


def _region_end(fields: Fields, traits: Sequence[str], cpp: str) -> Implementation | None:
    operands = fields.of_role("operand")
    if "RegionBranchTerminatorOpInterface" not in traits or len(operands) > 1:
        return None
    if "ReturnLike" not in traits and any(each.is_single for each in operands):
        return None  # it may be a condition
    return Implementation("ext.RegionBranchTerminatorOpInterface", ["RegionBranchTerminatorOpInterface"])


_MEMBERS = {
    name
    for each in (ext.FunctionOpInterface, ext.CallOpInterface, ext.BranchOpInterface, ext.RegionBranchOpInterface)
    for name in dir(each)
} | {"call_fields", "successor_fields", *dir(ext.RegionBranchTerminatorOpInterface)}


def implementations(
    op: Record, fields: Fields, records: Sequence[Record], names: Sequence[str]
) -> list[Implementation]:
    """`records` and `names` are those of the op's traits."""
    if any(field.python_name in _MEMBERS for field in fields.all):
        return []
    overridden = [name for trait in records for name in trait.texts("alwaysOverriddenMethods")]
    cpp = " ".join([op.text("extraClassDeclaration"), *overridden])
    found = [implement(fields, names, cpp) for implement in (_function, _call, _branch, _regions, _region_end)]
    return [each for each in found if each is not None]
