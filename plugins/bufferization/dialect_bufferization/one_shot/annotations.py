"""Writes the findings of the analysis on the IR, in the attributes that upstream uses."""

import itertools
from collections.abc import Iterator

from dialect_bufferization.lifetimes.signatures import set_signature_attributes, signature_attributes
from dialect_bufferization.one_shot.analysis import Conflict, FunctionAnalysis
from dialect_bufferization.one_shot.functions import ACCESS, returns_of
from dialect_bufferization.one_shot.graph import Tensor
from dialect_bufferization.one_shot.order import tensors_among
from dialect_shaping.bufferizable import FunctionSummary
from dialecta.dialects import ext
from dialecta.ir import (
    ArrayAttr,
    AsmState,
    Attribute,
    BlockArgument,
    IntegerAttr,
    IntegerType,
    OpResult,
    StringAttr,
    TensorType,
    UnitAttr,
    Value,
)


def _strings(words: list[str]) -> ArrayAttr:
    return ArrayAttr.get([StringAttr.get(word) for word in words])


def annotate_decisions(analysis: FunctionAnalysis) -> None:
    for op, uses in analysis.graph.uses.items():
        words = ["none"] * len(op.operands)
        for use in uses:
            words[use.number] = "true" if use.is_in_place else "false"
        op.attributes["__inplace_operands_attr__"] = _strings(words)


def annotate_summary(function: ext.FunctionOpInterface, summary: FunctionSummary) -> None:
    attributes = signature_attributes(function, "arg_attrs")
    for number, type in enumerate(function.argument_types):
        if isinstance(type, TensorType):
            words = ["read"] * (number in summary.read) + ["write"] * (number in summary.written)
            attributes[number][ACCESS] = StringAttr.get("-".join(words) or "none")
    set_signature_attributes(function, "arg_attrs", attributes)
    for end in returns_of(function.this_op) if summary.returned_arguments else ():
        numbers = [summary.returned_arguments.get(result, -1) for result in range(len(end.operands))]
        integers = [IntegerAttr.get(IntegerType.get_signless(64), number) for number in numbers]
        end.attributes["__equivalent_func_args__"] = ArrayAttr.get(integers)


def _mark(tensor: Tensor, label: str, role: str) -> None:
    value = tensor.value
    if tensor.op is not None:
        which = (
            f"result {value.result_number}"
            if isinstance(value, OpResult)
            else f"bbArg {BlockArgument(value).arg_number}"
        )
        tensor.op.attributes[f"{label}[{role}: {which}]"] = UnitAttr.get()


def annotate_conflicts(analyses: list[FunctionAnalysis]) -> None:
    read_only, read_after_write = itertools.count(), itertools.count()
    for analysis in analyses:
        for conflict in analysis.conflicts:
            if conflict.read_only is not None:
                _mark(conflict.read_only, f"W_{next(read_only)}", "NOT-WRITABLE")
            else:
                _mark_read_after_write(conflict, read_after_write)


def _mark_read_after_write(conflict: Conflict, numbers: Iterator[int]) -> None:
    read, write, _ = conflict
    if read is None or write is None:
        return
    label = f"C_{next(numbers)}"
    write.op.attributes[f"{label}[CONFL-WRITE: {write.number}]"] = UnitAttr.get()
    read.op.attributes[f"{label}[READ: {read.number}]"] = UnitAttr.get()
    _mark(read.tensor.definition, label, "DEF")


def annotate_alias_sets(analysis: FunctionAnalysis) -> None:
    graph, state = analysis.graph, AsmState(analysis.root)
    sets = {tensor: [tensor] for tensor in graph.tensors.values()}
    for use in analysis.in_place:  # again, since the sets of the analysis keep no order
        for alias in use.aliases:
            if sets[alias] is not sets[use.tensor]:
                merged = sets[alias] + sets[use.tensor]
                sets.update(dict.fromkeys(merged, merged))

    def listed(values: list[Value]) -> Attribute:
        members = [sets[graph.tensors[value]] for value in tensors_among(values)]
        return ArrayAttr.get([_strings([tensor.value.get_name(state) for tensor in each]) for each in members])

    for op in graph.order.ops:
        if tensors_among(op.results):
            op.attributes["__opresult_alias_set_attr__"] = listed(list(op.results))
        if any(tensors_among(block.arguments) for region in op.regions for block in region):
            regions = [ArrayAttr.get([listed(list(block.arguments)) for block in region]) for region in op.regions]
            op.attributes["__bbarg_alias_set_attr__"] = ArrayAttr.get(regions)
