"""Changing what functions take and give."""

from collections.abc import Container, Iterable, Sequence

from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, DictAttr, FunctionType, Operation, SymbolTable, Type, TypeAttr


def directly_called(root: Operation, functions: Iterable[ext.FunctionOpInterface]) -> list[ext.FunctionOpInterface]:
    """The functions inside `root` that only calls refer to, so that their signatures may change with those."""
    tables = [op for op in root.walk() if op.has_trait(ext.IsSymbolTable)]
    taken = {
        SymbolTable.lookup_nearest(user, reference)
        for table in tables
        for user, reference in SymbolTable.uses(table)
        if ext.CallOpInterface.of(user) is None
    }
    kept = {op.opview for op in taken if op is not None} | {root.opview}
    return [function for function in functions if function.this_op not in kept]


def signature_attributes(function: ext.FunctionOpInterface, name: str) -> list[dict[str, Attribute]]:
    """The function's `arg_attrs` or `res_attrs`: a dictionary for each argument or result."""
    attributes = function.this_op.attributes
    if name in attributes:
        return [dict(DictAttr(each).items()) for each in ArrayAttr(attributes[name])]
    return [{} for _ in (function.argument_types if name == "arg_attrs" else function.result_types)]


def set_signature_attributes(function: ext.FunctionOpInterface, name: str, entries: list[dict[str, Attribute]]) -> None:
    """The reverse of `signature_attributes`."""
    attributes = function.this_op.attributes
    if any(entries):
        attributes[name] = ArrayAttr.get([DictAttr.get(each) for each in entries])
    elif name in attributes:
        del attributes[name]


def set_signature(
    function: ext.FunctionOpInterface,
    *,
    added_arguments: Sequence[tuple[Type, dict[str, Attribute]]] = (),
    added_results: Sequence[Type] = (),
    dropped_results: Container[int] = (),
) -> None:
    """Changes the function's type, and its attributes to match. The body is left as it is."""
    arguments = [
        *zip(function.argument_types, signature_attributes(function, "arg_attrs"), strict=True),
        *added_arguments,
    ]
    old_results = zip(function.result_types, signature_attributes(function, "res_attrs"), strict=True)
    results = [each for position, each in enumerate(old_results) if position not in dropped_results]
    results += [(type, {}) for type in added_results]
    set_signature_attributes(function, "arg_attrs", [entries for _, entries in arguments])
    set_signature_attributes(function, "res_attrs", [entries for _, entries in results])
    type = FunctionType.get([type for type, _ in arguments], [type for type, _ in results])
    function.this_op.attributes["function_type"] = TypeAttr.get(type)
