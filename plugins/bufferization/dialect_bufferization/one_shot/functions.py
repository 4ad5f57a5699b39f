"""What crosses the boundaries of functions: their order, their summaries and their results."""

from collections import Counter
from collections.abc import Iterator

import dialect_memref as memref
from dialect_bufferization.lifetimes.signatures import signature_attributes
from dialect_bufferization.one_shot.analysis import AliasSet, FunctionAnalysis
from dialect_bufferization.one_shot.order import ProgramOrder, tensors_among
from dialect_shaping.bufferizable import FunctionSummary
from dialecta.dialects import ext
from dialecta.ir import (
    FunctionType,
    Operation,
    OpOperand,
    StringAttr,
    TensorType,
    TypeAttr,
)

ACCESS = "bufferization.access"


def callees_first(root: Operation, *, enters_modules: bool) -> tuple[dict[Operation, ProgramOrder], set[Operation]]:
    """The parts of `root`, each function after those that it calls; and those that are called before their turn."""
    orders, parts = dict[Operation, ProgramOrder](), [root]
    for part in parts:
        order = orders[part] = ProgramOrder(part)
        parts += order.functions + (order.modules if enters_modules else [])
    ordered, entered, recursive = dict[Operation, ProgramOrder](), set(), set()
    stack: list[tuple[Operation | None, Iterator[Operation]]] = [(None, iter(parts))]
    while stack:
        for callee in stack[-1][1]:
            if callee in orders and callee not in entered:
                entered.add(callee)
                stack.append((callee, _callees(orders[callee])))
                break
            if callee in orders and callee not in ordered:
                recursive.add(callee)
        else:
            if (finished := stack.pop()[0]) is not None:
                ordered[finished] = orders[finished]
    return ordered, recursive


def _callees(order: ProgramOrder) -> Iterator[Operation]:
    for op in order.ops:
        if isinstance(op, ext.CallOpInterface) and (callee := op.resolve_callee()) is not None:
            yield callee


def returns_of(function: Operation) -> list[Operation]:
    ends = [block.last_op for block in function.regions[0]]
    return [end for end in ends if end is not None and end.has_trait(ext.ReturnLike)]


def opaque_summary(function: ext.FunctionOpInterface) -> FunctionSummary:
    """For a function whose body is missing or not analyzed, and so may return any argument."""
    arguments, results = (
        [number for number, type in enumerate(types) if isinstance(type, TensorType)]
        for types in (function.argument_types, function.result_types)
    )
    if function.is_declaration:
        summary = FunctionSummary(set(arguments), set(arguments), dict.fromkeys(arguments, results), {}, set())
    else:  # it copies before it writes, and may return constants
        summary = FunctionSummary(set(arguments), set(), dict.fromkeys(arguments, results), {}, set(results))
    return _with_declared_access(summary, function)


def _with_declared_access(summary: FunctionSummary, function: ext.FunctionOpInterface) -> FunctionSummary:
    read, written = set(summary.read), set(summary.written)
    for number, attributes in enumerate(signature_attributes(function, "arg_attrs")):
        if ACCESS in attributes:
            for word, numbers in (("read", read), ("write", written)):
                (numbers.add if word in StringAttr(attributes[ACCESS]).value else numbers.discard)(number)
    return summary._replace(read=read, written=written)


def _returned_tensors(function: Operation) -> list[list[OpOperand]]:
    return [[use for use in end.op_operands if isinstance(use.value.type, TensorType)] for end in returns_of(function)]


def unsafe_results(analysis: FunctionAnalysis) -> list[OpOperand]:
    """The returned tensors that a caller must not write to, although it knows which arguments they may alias."""
    arguments = tensors_among(analysis.root.regions[0].entry.arguments)
    own = {analysis.graph.tensors[argument] for argument in arguments}
    given = set(map(analysis.alias_set, arguments))
    unsafe = []
    for uses in _returned_tensors(analysis.root):
        counts = Counter(analysis.alias_set(use.value) for use in uses)
        for use in uses:
            aliases = analysis.alias_set(use.value)
            if not own.issuperset(aliases.read_only) or (counts[aliases] > 1 and aliases not in given):
                unsafe.append(use)
    return unsafe


def shared_results(analysis: FunctionAnalysis) -> Iterator[OpOperand]:
    """The returned tensors that may share memory with a read-only tensor or an earlier result."""
    for uses in _returned_tensors(analysis.root):
        seen: set[AliasSet] = set()
        for use in uses:
            aliases = analysis.alias_set(use.value)
            if aliases.read_only or aliases in seen:
                yield use
            seen.add(aliases)


def summarize(analysis: FunctionAnalysis, signature: ext.FunctionOpInterface) -> FunctionSummary:
    function = analysis.root
    arguments = {
        number: argument
        for number, argument in enumerate(function.regions[0].entry.arguments)
        if isinstance(argument.type, TensorType)
    }
    read = {number for number, argument in arguments.items() if analysis.is_read(argument)}
    written = {number for number, argument in arguments.items() if analysis.is_written(argument)}
    if analysis.has_value_semantics:
        return FunctionSummary(read, written, {}, {}, set())
    results: dict[AliasSet, dict[int, None]] = {}
    returns = _returned_tensors(function)
    for use in [use for uses in returns for use in uses]:
        results.setdefault(analysis.alias_set(use.value), {})[use.operand_number] = None
    aliases = {number: list(results.get(analysis.alias_set(argument), ())) for number, argument in arguments.items()}
    ends = returns_of(function)
    returned = {
        result: number
        for number, argument in arguments.items()
        for result in aliases[number]
        if all(analysis.are_equivalent(end.operands[result], argument) for end in ends)
    }
    unsafe = {use.operand_number for use in unsafe_results(analysis)}
    return _with_declared_access(FunctionSummary(read, written, aliases, returned, unsafe), signature)


def infer_result_layouts(function: ext.FunctionOpInterface, numbers: list[int]) -> None:
    """Returns what these results are cast from, where every return agrees on its type."""
    ends, types = returns_of(function.this_op), list(function.result_types)
    for number in numbers:
        values = [end.operands[number] for end in ends]
        sources = [value.owner.source if isinstance(value.owner, memref.CastOp) else value for value in values]
        if len({source.type for source in sources}) == 1:
            types[number] = sources[0].type
            for end, source in zip(ends, sources, strict=True):
                end.operands[number] = source
    function.this_op.attributes["function_type"] = TypeAttr.get(FunctionType.get(function.argument_types, types))
