"""`--convert-scf-to-cf`"""

from collections.abc import Callable, Sequence
from typing import Any

from dialect_arith import AddIOp, CmpIOp, CmpIPredicate, IndexCastOp
from dialect_cf import BranchOp, CondBranchOp, SwitchOp
from dialect_cf.switch import case_values_attribute
from dialect_scf import (
    ExecuteRegionOp,
    ForallOp,
    ForOp,
    IfOp,
    IndexSwitchOp,
    ParallelOp,
    WhileOp,
    build_loop_nest,
)
from dialect_scf.editing import flatten_region, inline_body, inline_iteration, is_empty, last_op, redirect_yield
from dialect_scf.stack import release_stack_at_end
from dialect_shaping import index_value
from dialecta.ir import Block, InsertionPoint, IntegerType, Operation, Value, WalkOrder
from dialecta.passmanager import Pass, option


def _split_around(op: Operation) -> tuple[Block, Block]:
    """The block of all that comes before the op, and a new one that starts with it."""
    head = op.block
    return head, head.split_before(op)


def _keep_loop_annotations(loop: Operation, latch: Operation) -> None:
    """LLVM reads a loop's metadata from the branch that closes it."""
    for name, value in loop.discardable_attributes.items():
        if str(value).startswith("#llvm"):
            latch.attributes[name] = value


def lower_for(op: ForOp) -> None:
    release_stack_at_end(op.body)
    head, tail = _split_around(op)
    header = op.body
    body = header.split_before(header.operations[0])
    op.region.move_blocks_to(head.region, tail)
    counter, *carried = header.arguments
    end = last_op(body)
    with InsertionPoint(end):
        _keep_loop_annotations(op, BranchOp([AddIOp(counter, op.step), *end.operands], header))
    end.erase()
    BranchOp([op.lowerBound, *op.initArgs], header, ip=InsertionPoint(head))
    with InsertionPoint(header):
        below = CmpIPredicate.ult if op.unsignedCmp else CmpIPredicate.slt
        CondBranchOp(CmpIOp(below, counter, op.upperBound), [], [], body, tail)
    op.replace_with(carried)


def lower_if(op: IfOp) -> None:
    head, tail = _split_around(op)
    join = tail
    if op.results:
        join = tail.create_before(*op.results.types)
        BranchOp([], tail, ip=InsertionPoint(join))
    targets = [join if region.is_empty else region.entry for region in op.regions]
    for block in [block for block in targets if block is not join]:
        end = last_op(block)
        BranchOp(end.operands, join, ip=InsertionPoint(end))
        end.erase()
        block.move_before(join)
    CondBranchOp(op.condition, [], [], targets[0], targets[1], ip=InsertionPoint(head))
    op.replace_with(join.arguments)


def lower_while(op: WhileOp) -> None:
    head, tail = _split_around(op)
    before, after = op.before.entry, op.after.entry
    test, end = last_op(before), last_op(after)
    condition, *passed = test.operands
    before.move_before(tail)
    BranchOp(op.inits, before, ip=InsertionPoint(head))
    only_forwards = is_empty(after) and list(end.operands) == list(after.arguments)
    target = before if only_forwards else after
    branch = CondBranchOp(condition, passed, [], target, tail, loc=test.location, ip=InsertionPoint(test))
    test.erase()
    if not only_forwards:
        after.move_before(tail)
        redirect_yield(end, before)
    _keep_loop_annotations(op, branch if only_forwards else last_op(after))
    op.replace_with(passed)


def lower_index_switch(op: IndexSwitchOp) -> None:
    head, tail = _split_around(op)
    results = [tail.add_argument(type) for type in op.results.types]
    cases, default = op.case_blocks, op.default_block
    for block in (*cases, default):
        redirect_yield(last_op(block), tail)
        block.move_before(tail)
    with InsertionPoint(head):
        type = IntegerType.get_signless(64, op.context)
        values = case_values_attribute(type, list(op.cases))
        SwitchOp(IndexCastOp(type, op.arg), [], [[] for _ in cases], default, cases, values)
    op.replace_with(results)


def _replace_with_nest(
    op: Operation, bounds: Sequence[Sequence[Value]], inits: Sequence[Value], fill: Callable[..., Sequence[Value]]
) -> None:
    """`fill(counters, carried, end)` moves the body before `end`, and returns the values to carry on."""
    loops, results = build_loop_nest(bounds[0], bounds[1], bounds[2], inits)
    if loops:
        end = last_op(loops[-1].body)
        end.set_operands(fill([loop.induction_variable for loop in loops], loops[-1].inner_iter_args, end))
    else:
        release_stack_at_end(op.regions[0].entry)
        fill([], [], op)
    op.replace_with(results)
    for loop in loops:
        lower_for(loop)


def lower_parallel(op: ParallelOp) -> None:
    bounds = [op.lowerBound, op.upperBound, op.step]
    _replace_with_nest(op, bounds, op.initVals, lambda *arguments: inline_iteration(op, *arguments))


def lower_forall(op: ForallOp) -> None:
    if op.outputs:
        raise op.error("failed to legalize operation 'scf.forall' that was explicitly marked illegal", prefix=False)
    bounds = [[index_value(dimension[part]) for dimension in op.loop_bounds] for part in range(3)]
    _replace_with_nest(op, bounds, [], lambda counters, _, end: inline_body(op.body, end, counters))


_LOWERINGS: dict[type, Callable[[Any], None]] = {
    ExecuteRegionOp: flatten_region,
    ForallOp: lower_forall,
    ForOp: lower_for,
    IfOp: lower_if,
    IndexSwitchOp: lower_index_switch,
    ParallelOp: lower_parallel,
    WhileOp: lower_while,
}


class ConvertSCFToCF(Pass, name="convert-scf-to-cf"):
    """Replace structured control flow with branches between blocks"""

    dependent_dialects = ("arith", "cf", "scf")
    allow_pattern_rollback: bool = option(default=True, help="Accepted for upstream's pipelines; it has no effect")
    release_descriptors: bool = option(default=False, help="Treat the making of an unranked memref as an alloca")

    def run(self, op: Operation) -> None:
        by_block: dict[Block, list[Operation]] = {}
        for inner in op.walk(walk_order=WalkOrder.PRE_ORDER):
            found = inner.opview
            if type(found) in _LOWERINGS:
                if found is op.opview:
                    raise op.error("cannot be lowered by a pass that runs on it")
                while isinstance(found, IfOp) and found.fold():
                    pass
                by_block.setdefault(found.block, []).append(found)
        # From the outside in, each body is still one block. From the end of a block, no op is moved twice.
        for ops in by_block.values():
            for found in reversed(ops):
                with InsertionPoint(found), found.location:
                    if self.release_descriptors and isinstance(found, ForOp | ForallOp | ParallelOp):
                        release_stack_at_end(found.body, counts_descriptors=True)
                    _LOWERINGS[type(found)](found)
