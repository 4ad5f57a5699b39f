"""Makes functions write the buffers that they return into arguments."""

from collections.abc import Sequence
from typing import NamedTuple

import dialect_memref as memref
from dialect_bufferization.lifetimes.aliases import buffers, functions_in
from dialect_bufferization.lifetimes.lowering import allocate
from dialect_bufferization.lifetimes.signatures import directly_called, set_signature, signature_attributes
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, BlockArgument, InsertionPoint, MemRefType, Operation, SymbolTable, UnitAttr, Value
from dialecta.rewrite import BeforeOp


class OutParamOptions(NamedTuple):
    """Those of `buffer-results-to-out-params`."""

    add_result_attr: bool = False
    hoist_static_allocs: bool = False
    hoist_dynamic_allocs: bool = False
    modify_public_functions: bool = False


def _size_arguments(returned: Sequence[Value]) -> tuple[int, ...] | None:
    """The numbers of the function's arguments that are a result's dynamic sizes, at all of its returns."""
    found = set()
    for value in returned:
        if not isinstance(value.owner, memref.AllocOp):
            return None
        sizes = list(value.owner.dynamicSizes)
        arguments = [size for size in sizes if isinstance(size, BlockArgument) and size.owner.is_entry]
        found.add(tuple(size.arg_number for size in arguments) if len(arguments) == len(sizes) else None)
    return found.pop() if len(found) == 1 else None


def _convert_function(function: ext.FunctionOpInterface, options: OutParamOptions) -> dict[int, tuple[int, ...] | None]:
    """Gives, for each result that has become an argument, the `_size_arguments`."""
    types, entries = function.result_types, signature_attributes(function, "res_attrs")
    moved = {position: type for position, type in enumerate(types) if isinstance(type, MemRefType)}
    marker = {"bufferize.result": UnitAttr.get()} if options.add_result_attr else {}
    set_signature(
        function, added_arguments=[(type, entries[at] | marker) for at, type in moved.items()], dropped_results=moved
    )
    if (body := function.callable_region) is None:
        return dict.fromkeys(moved)
    ends = [end for block in body if (end := block.last_op) is not None and end.has_trait(ext.ReturnLike)]
    sizes = {position: _size_arguments([end.operands[position] for end in ends]) for position in moved}
    outputs = {
        position: body.entry.add_argument(type, function.this_op.operation.location) for position, type in moved.items()
    }
    for end in ends:
        for position, output in outputs.items():
            value, type = end.operands[position], moved[position]
            is_wanted = options.hoist_static_allocs if type.has_static_shape else options.hoist_dynamic_allocs
            # Where there are other returns, they may need this buffer and the output at once.
            if is_wanted and isinstance(allocation := value.owner, memref.AllocOp) and _is_only_result(value, ends):
                allocation.replace_with(output)
            elif value is not output:
                memref.CopyOp(value, output, loc=end.location, ip=InsertionPoint(end))
        end.set_operands([value for position, value in enumerate(end.operands) if position not in moved])
    return sizes


def _is_only_result(value: Value, ends: Sequence[Operation]) -> bool:
    """Whether no other allocation can be in use as the same output, and this one is not made again in a loop."""
    block = value.parent_block
    return block is not None and ((len(ends) == 1 and block.is_entry) or not block.successors)


def _convert_call(call: ext.CallOpInterface, size_arguments: dict[int, tuple[int, ...] | None]) -> None:
    op, outputs = call.this_op.operation, {}
    with BeforeOp(op):
        for position, numbers in size_arguments.items():
            type = MemRefType(op.results[position].type)
            if numbers is None and not type.has_static_shape:
                raise op.error("cannot create out param for dynamically shaped result", prefix=False)
            dynamic = iter([call.call_arguments[number] for number in numbers or ()])
            sizes: list[Index] = [next(dynamic) if size == DYNAMIC else size for size in type.shape]
            if (output := allocate(type, sizes)) is None:
                raise op.error("cannot create out param for result with unsupported layout", prefix=False)
            outputs[position] = output
        types = [type for position, type in enumerate(op.results.types) if position not in outputs]
        attributes = {name: each for name, each in op.attributes.items() if name not in ("arg_attrs", "res_attrs")}
        kept = iter(Operation.create(op.name, types, [*op.operands, *outputs.values()], attributes).results)
    op.replace_with([outputs[position] if position in outputs else next(kept) for position in range(len(op.results))])


def results_to_out_params(root: Operation, options: OutParamOptions) -> None:
    """Turns the ranked memrefs that functions return into arguments, which their callers allocate."""
    converted: dict[Operation, dict[int, tuple[int, ...] | None]] = {}
    for function in directly_called(root, functions_in(root)):
        if options.modify_public_functions or SymbolTable.visibility_of(function.this_op) != "public":
            converted[function.this_op] = _convert_function(function, options)
    for call in [call for op in root.walk() if (call := ext.CallOpInterface.of(op)) and buffers(op.results)]:
        callee = call.resolve_callee()
        if callee is not None and converted.get(callee.opview):
            _convert_call(call, converted[callee.opview])
