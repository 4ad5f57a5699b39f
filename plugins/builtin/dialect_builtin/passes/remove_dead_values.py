"""`--remove-dead-values`"""

import itertools
from collections.abc import Sequence

from dialect_builtin.passes.liveness import Liveness, result_slots
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, Block, FunctionType, InsertionPoint, Operation, TypeAttr
from dialecta.passmanager import Pass, option
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    GreedySimplifyRegionLevel,
    PausedCollector,
    canonicalization_patterns,
    is_removable_if_unused,
    rewrite_greedily,
)


class RemoveDeadValues(Pass, name="remove-dead-values"):
    """Erase the ops, block arguments, and arguments and results of private functions, on which nothing depends"""

    dependent_dialects = ("ub",)
    canonicalize: bool = option(default=True, help="Also drop the dead values that loops and conditionals carry")

    def run(self, op: Operation) -> None:
        with PausedCollector():
            liveness = Liveness(op.opview)
            _remove(liveness)
        kinds = {type(owner) for owner in liveness.needed if owner.regions and _carries_dead_value(owner, liveness)}
        if self.canonicalize and kinds:
            config = GreedyRewriteConfig()
            config.enable_folding = config.enable_constant_cse = False
            config.region_simplification_level = GreedySimplifyRegionLevel.DISABLED
            patterns = canonicalization_patterns(op.context, *kinds)
            rewrite_greedily(op, FrozenRewritePatternSet.of(patterns, op.context), config)


def _carries_dead_value(op: Operation, liveness: Liveness) -> bool:
    flow = ext.RegionBranchOpInterface.of(op)
    received = [] if flow is None else [op.operation.results, *[to.inputs for to in flow.successor_regions(None)]]
    return not all(map(liveness.live.issuperset, received))


def _remove(liveness: Liveness) -> None:
    live, needed = liveness.live, liveness.needed
    idle = [block for function in liveness.internal if function not in needed for block in function.regions[0]]
    passers = liveness.passers + [op for block in idle for op in _hollow(block, liveness)]
    needed.update(liveness.internal)
    kept = {
        op: (
            [argument in live for argument in op.regions[0].entry.arguments],
            [slot in live for slot in result_slots(op, len(function.result_types))],
        )
        for op, function in liveness.internal.items()
    }
    for op in passers:
        _stop_passing_dead_values(op, liveness, kept)
    calls = [(call, kept[callee]) for call, callee in liveness.callees.items() if call in needed]
    blocks = liveness.blocks + idle
    _erase([op for block in blocks for op in block if op not in needed])
    for block in blocks:
        if not block.is_entry or block.owner.opview in kept:
            block.erase_arguments([argument.arg_number for argument in block.arguments if argument not in live])
    for call, (arguments, results) in calls:
        if not all(arguments + results):
            needed.remove(call)
            _narrow_call(call, arguments, results)
    for op, (arguments, results) in kept.items():
        function = liveness.internal[op]
        inputs = list(itertools.compress(function.argument_types, arguments))
        type = FunctionType.get(inputs, list(itertools.compress(function.result_types, results)), op.context)
        for name, value in {
            **_narrowed_attributes(op, arguments, results),
            "function_type": TypeAttr.get(type),
        }.items():
            op.attributes[name] = value


def _hollow(block: Block, liveness: Liveness) -> list[Operation]:
    """Nothing is live in a function that is never called. Returns the ops that can stay, since they use no value."""
    staying = []
    for op in list(block):
        if not op.regions and not liveness.split_operands(op)[1]:
            staying += [] if is_removable_if_unused(op) else [op]
        elif op is block.last_op:
            staying.append(Operation.create("ub.unreachable", loc=op.location, ip=InsertionPoint(op)).opview)
    liveness.needed.update(staying)
    return staying


def _stop_passing_dead_values(
    op: Operation, liveness: Liveness, kept: dict[Operation, tuple[list[bool], list[bool]]]
) -> None:
    """Drops the operands whose receivers go. A loop or a conditional keeps its own, and gets poison for them."""
    live, owner = liveness.live, op.operation.block.owner.opview
    if op in liveness.callees:
        op.set_operands(list(itertools.compress(op.operands, kept[liveness.callees[op]][0])))
    elif (branch := ext.BranchOpInterface.of(op)) is not None:
        for index, block in enumerate(op.operation.successors):
            stays = [argument in live for argument in block.arguments[branch.produced_operand_count(index) :]]
            if not all(stays):
                branch.set_successor_operands(index, list(itertools.compress(branch.successor_operands(index), stays)))
    elif owner in kept and op.has_trait(ext.ReturnLike):
        op.set_operands(list(itertools.compress(op.operands, kept[owner][1])))
    for position, value in enumerate(op.operands):
        if value not in live:
            poison = Operation.create("ub.poison", [value.type], loc=op.location, ip=InsertionPoint(op)).opview
            liveness.needed.add(poison)
            op.operands[position] = poison.result


def _erase(ops: list[Operation]) -> None:
    still_used = []  # by a block that is listed earlier, or in a cycle
    for op in reversed(ops):
        if op.has_uses or op.regions:
            for inner in op.walk():
                inner.set_operands([])
            still_used.append(op)
        else:
            op.erase()
    for op in still_used:
        op.erase()


def _narrowed_attributes(op: Operation, arguments: Sequence[bool], results: Sequence[bool]) -> dict[str, Attribute]:
    return {
        name: ArrayAttr.get(list(itertools.compress(ArrayAttr(op.attributes[name]), stays)), op.context)
        for name, stays in (("arg_attrs", arguments), ("res_attrs", results))
        if name in op.attributes
    }


def _narrow_call(call: Operation, arguments: Sequence[bool], results: Sequence[bool]) -> None:
    staying = list(itertools.compress(call.operation.results, results))
    attributes = {**dict(call.attributes.items()), **_narrowed_attributes(call, arguments, results)}
    types, ip = [result.type for result in staying], InsertionPoint(call)
    narrow = Operation.create(call.OPERATION_NAME, types, call.operands, attributes, loc=call.location, ip=ip)
    for old, new in zip(staying, narrow.results, strict=True):
        old.replace_all_uses_with(new)
    call.erase()
