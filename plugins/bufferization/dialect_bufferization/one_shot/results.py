"""Drops the results of functions that only hand back an argument."""

from collections.abc import Sequence

import dialect_memref as memref
from dialect_bufferization.lifetimes.signatures import set_signature
from dialect_bufferization.one_shot.functions import returns_of
from dialecta.dialects import ext
from dialecta.ir import (
    ArrayAttr,
    BlockArgument,
    Operation,
    SymbolTable,
    Value,
)
from dialecta.rewrite import BeforeOp


def _argument_behind(value: Value) -> int | None:
    """The number of the function's argument that a value is, or is cast from."""
    seen = set()
    while isinstance(value.owner, memref.CastOp) and value not in seen:
        seen.add(value)
        value = value.owner.source
    return value.arg_number if isinstance(value, BlockArgument) and value.owner.is_entry else None


def _keep_result_attributes(op: Operation, kept: Sequence[int]) -> None:
    if "res_attrs" in op.attributes:
        entries = ArrayAttr(op.attributes["res_attrs"])
        if any(len(entries[number]) for number in kept):  # type: ignore[arg-type]
            op.attributes["res_attrs"] = ArrayAttr.get([entries[number] for number in kept], op.context)
        else:
            del op.attributes["res_attrs"]


def drop_equivalent_buffer_results(module: Operation) -> None:
    """Changes only functions that are not public, and whose every use is a call in `module`."""
    users: dict[Operation | None, list[Operation]] = {}
    for user, reference in SymbolTable.uses(module):
        users.setdefault(SymbolTable.lookup(module, reference), []).append(user)
    for op in module.regions[0].entry:
        function = ext.FunctionOpInterface.of(op)
        if function is not None and SymbolTable.visibility_of(op) != "public":
            calls = [ext.CallOpInterface.of(user) for user in users.get(op, ())]
            if all(call is not None and call.resolve_callee() is op for call in calls):
                _drop_results(function, users.get(op, []))


def _drop_results(function: ext.FunctionOpInterface, calls: list[Operation]) -> None:
    op, types, dropped = function.this_op, function.result_types, {}
    ends = returns_of(op)
    for number in range(len(types)):
        arguments = {_argument_behind(end.operands[number]) for end in ends}
        if len(arguments) == 1 and (argument := arguments.pop()) is not None:
            dropped[number] = argument
    if not dropped:
        return
    kept = [number for number in range(len(types)) if number not in dropped]
    kept_types = [types[number] for number in kept]
    for end in ends:
        end.set_operands([end.operands[number] for number in kept])
    with op.context:
        set_signature(function, dropped_results=dropped)
    for call in calls:
        with BeforeOp(call):
            made = Operation.create(call.OPERATION_NAME, kept_types, call.operands, dict(call.attributes.items()))
            _keep_result_attributes(made, kept)
            passed, results = ext.CallOpInterface.of(call).call_arguments, iter(made.results)  # type: ignore[union-attr]
            call.replace_with(
                [
                    memref.cast_to(type, passed[dropped[number]]) if number in dropped else next(results)
                    for number, type in enumerate(types)
                ]
            )
