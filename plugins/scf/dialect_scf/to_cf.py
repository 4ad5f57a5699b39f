"""`--convert-scf-to-cf`"""

from collections.abc import Sequence

from dialect_arith import AddIOp, IndexCastOp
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
)
from dialect_scf.conversions import move_into_nest
from dialect_scf.editing import (
    build_is_below,
    flatten_region,
    is_empty,
    last_op,
    redirect_yield,
)
from dialect_scf.stack import release_stack_at_end
from dialecta.ir import Block, InsertionPoint, IntegerType, Operation, Value, WalkOrder
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import NoMatchError, PatternGroup, pattern

SCF_TO_CF = PatternGroup("scf-to-cf")
"""They must be applied from the outside in, while each body is still one block."""


def _split_around(op: Operation) -> tuple[Block, Block]:
    """A new block of all that comes before the op, and the one that now starts with it."""
    return op.block.split_head(op), op.block


def _keep_loop_annotations(loop: Operation, latch: Operation) -> None:
    """LLVM reads a loop's metadata from the branch that closes it."""
    for name, value in loop.discardable_attributes.items():
        if str(value).startswith("#llvm"):
            latch.attributes[name] = value


@pattern(group=SCF_TO_CF)
def lower_for(op: ForOp) -> Sequence[Value]:
    release_stack_at_end(op.body)
    head, tail = _split_around(op)
    body = op.body
    header = body.split_head(next(iter(body)))
    op.region.move_blocks_to(head.region, tail)
    counter, *carried = header.arguments
    end = last_op(body)
    with InsertionPoint(end):
        _keep_loop_annotations(op, BranchOp([AddIOp(counter, op.step), *end.operands], header))
    end.erase()
    BranchOp([op.lowerBound, *op.initArgs], header, ip=InsertionPoint(head))
    with InsertionPoint(header):
        CondBranchOp(build_is_below(op, counter), [], [], body, tail)
    return carried


@pattern(group=SCF_TO_CF)
def lower_if(op: IfOp) -> Sequence[Value]:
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
    return join.arguments


@pattern(group=SCF_TO_CF)
def lower_while(op: WhileOp) -> Sequence[Value]:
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
    return passed


@pattern(group=SCF_TO_CF)
def lower_index_switch(op: IndexSwitchOp) -> Sequence[Value]:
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
    return results


@pattern(group=SCF_TO_CF)
def lower_parallel(op: ParallelOp) -> Sequence[Value]:
    return move_into_nest(op).results


@pattern(group=SCF_TO_CF)
def lower_forall(op: ForallOp) -> Sequence[Value]:
    if op.outputs:
        raise NoMatchError("it has shared tensors, which must be bufferized first")
    return move_into_nest(op).results


@pattern(group=SCF_TO_CF)
def lower_execute_region(op: ExecuteRegionOp) -> Sequence[Value]:
    return flatten_region(op, *_split_around(op))


class ConvertSCFToCF(ConversionPass, name="convert-scf-to-cf"):
    """Replace structured control flow with branches between blocks"""

    title = "SCFToControlFlowPass"
    dependent_dialects = ("arith", "cf", "scf")
    groups = (SCF_TO_CF,)
    legal = (Operation,)
    illegal = tuple([made.root for made in SCF_TO_CF])
    allow_pattern_rollback: bool = option(default=True, help="Accepted for upstream's pipelines; it has no effect")
    release_descriptors: bool = option(default=False, help="Treat the making of an unranked memref as an alloca")

    def run(self, op: Operation) -> None:
        for loop in list(op.walk(walk_order=WalkOrder.PRE_ORDER)) if self.release_descriptors else ():
            if isinstance(loop, ForOp | ForallOp | ParallelOp):
                with loop.location:
                    release_stack_at_end(loop.body, counts_descriptors=True)
        super().run(op)
