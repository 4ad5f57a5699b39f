"""Which memrefs a module may write to."""

from collections import defaultdict
from collections.abc import Iterator

from dialect_execution_engine import runner
from dialect_shaping import ShapedDimOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import CallOpInterface, EffectKind, FunctionOpInterface, RecursiveMemoryEffects
from dialecta.ir import BaseMemRefType, Operation, SymbolTable, TensorType, Value


def _is_buffer(value: Value) -> bool:
    return isinstance(value.type, BaseMemRefType)


def _receivers(op: Operation) -> Iterator[Value]:
    """The values that an operand of `op` may become."""
    yield from op.operation.results
    holder = op
    if op.is_terminator and op.parent is not None:
        for block in op.operation.successors:
            yield from block.arguments
        if FunctionOpInterface.of(op.parent) is not None:  # the call has taken its results for aliases already
            return
        holder = op.parent
        yield from holder.operation.results
    for region in holder.regions:
        for block in region:
            yield from block.arguments


def _callee_arguments(call: CallOpInterface) -> list[Value] | None:
    """What the callee knows its arguments as, with nothing for one that only reads. None if it is unknown."""
    function = FunctionOpInterface.of(call.resolve_callee())
    if function is None:
        return None
    if function.is_declaration:
        return [] if runner.only_reads(SymbolTable.get_symbol_name(function.this_op).value) else None
    return list(function.this_op.regions[0].entry.arguments)


def _may_write(op: Operation, buffer: Value) -> bool:
    """Whether the op itself writes to an operand, or lets its address go where it cannot be followed."""
    if op.is_terminator:
        return False
    effects = op.effects() if isinstance(op, ext.Operation) else None
    if effects is None:
        return not op.has_trait(RecursiveMemoryEffects)
    effects = list(effects)
    if any(kind is EffectKind.WRITE and (value is None or value == buffer) for kind, value, _ in effects):
        return True
    results = op.operation.results
    if "writable" in op.attributes and any(isinstance(result.type, TensorType) for result in results):
        return True
    if any(value == buffer for _, value, _ in effects):
        return False
    is_query = ShapedDimOpInterface.of(op) is not None or op.OPERATION_NAME == "memref.rank"
    return not (is_query or any(map(_is_buffer, results)))


def written_buffers(module: Operation) -> set[Value]:
    """Each memref through which, or through an alias of which, the code may write."""
    sources: dict[Value | Operation, list[Value | Operation]] = defaultdict(list)
    pending: list[Value | Operation] = []
    for op in module.walk():
        buffers = list(filter(_is_buffer, op.operation.operands))
        if not buffers:
            continue
        sources[op] += buffers
        for receiver in filter(_is_buffer, _receivers(op)):
            sources[receiver].append(op)
        if (call := CallOpInterface.of(op)) is None:
            pending += [buffer for buffer in buffers if _may_write(op, buffer)]
        elif (arguments := _callee_arguments(call)) is None:
            pending += buffers
        else:
            for argument, given in zip(arguments, call.call_arguments, strict=False):
                sources[argument].append(given)
    written: set[Value] = set()
    while pending:
        node = pending.pop()
        pending += sources.pop(node, [])
        if isinstance(node, Value):
            written.add(node)
    return written
