"""Changes the signature of a function and its calls. A refusal is a `ValueError`, before any change."""

from collections.abc import Sequence

from dialect_func.calls import CallOp
from dialect_func.functions import FuncOp, ReturnOp
from dialecta.ir import ArrayAttr, FunctionType, InsertionPoint, Operation, SymbolTable


def _calls_of(function: FuncOp) -> list[CallOp]:
    name, table = function.sym_name.value, function.parent
    users = (
        [] if table is None else [user for user, reference in SymbolTable.uses(table) if list(reference.path) == [name]]
    )
    calls = [user for user in users if isinstance(user, CallOp)]
    if len(calls) < len(users):
        raise ValueError(f"function with name '{name}' has a use that is no call")
    return calls


def _pick_attributes(op: Operation, arguments: Sequence[int], results: Sequence[int]) -> None:
    for name, positions in (("arg_attrs", arguments), ("res_attrs", results)):
        if name in op.attributes:
            entries = ArrayAttr(op.attributes[name])
            op.attributes[name] = ArrayAttr.get([entries[at] for at in positions], op.context)


def _rearrange(function: FuncOp, calls: Sequence[CallOp], arguments: Sequence[int], results: Sequence[int]) -> None:
    """The lists hold the old position of each new argument and result."""
    inputs, outputs = function.argument_types, function.result_types
    result_types = [outputs[at] for at in results]
    function.function_type = FunctionType.get([inputs[at] for at in arguments], result_types, function.context)
    _pick_attributes(function, arguments, results)
    if not function.is_declaration:
        entry = function.entry_block
        for old in [entry.arguments[at] for at in arguments]:
            old.replace_all_uses_with(entry.add_argument(old.type, old.location))
        entry.erase_arguments(range(len(inputs)))
    for end in [block.last_op for block in function.body if isinstance(block.last_op, ReturnOp)]:
        end.set_operands([end.operands[at] for at in results])
    for call in calls:
        operands = [call.operands[at] for at in arguments]
        new = CallOp(result_types, call.callee, operands, loc=call.location, ip=InsertionPoint(call))
        for name, value in call.attributes.items():
            new.attributes[name] = value
        _pick_attributes(new, arguments, results)
        call.replace_with([result for _, result in sorted(zip(results, new.results, strict=True))])


def permute_signature(
    function: FuncOp, arguments: Sequence[int], results: Sequence[int], *, adjusts_calls: bool = True
) -> None:
    """The lists hold the old position of each new argument and result."""
    for noun, order, types in (
        ("args", arguments, function.argument_types),
        ("results", results, function.result_types),
    ):
        if len(order) != len(types):
            things = "arguments" if noun == "args" else noun
            raise ValueError(
                f"function with name '@{function.sym_name.value}' has {len(types)} {things}, "
                f"but {len(order)} {noun} interchange were given"
            )
        if len(set(order)) != len(order):
            raise ValueError(f"{noun} interchange must be unique")
        for at in [at for at in order if not 0 <= at < len(order)]:
            raise ValueError(
                f"{noun} interchange index {at} is out of bounds for function with name '@{function.sym_name.value}' "
                f"with {len(types)} {'arguments' if noun == 'args' else noun}"
            )
    _rearrange(function, _calls_of(function) if adjusts_calls else [], arguments, results)


def deduplicate_arguments(function: FuncOp) -> None:
    """Merges the arguments for which the function's one call passes the same value."""
    calls = _calls_of(function)
    if len(calls) != 1 or function.is_declaration:
        raise ValueError("the function must have a body and exactly one call")
    firsts = {value: at for at, value in reversed(list(enumerate(calls[0].operands)))}
    if len(firsts) == len(calls[0].operands):
        raise ValueError("the call passes no value twice")
    for at, value in enumerate(calls[0].operands):
        if firsts[value] != at:
            function.arguments[at].replace_all_uses_with(function.arguments[firsts[value]])
    _rearrange(function, calls, sorted(firsts.values()), range(len(function.result_types)))
