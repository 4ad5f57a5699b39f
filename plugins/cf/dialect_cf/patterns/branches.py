"""Canonicalizations of `assert`, `br` and `cond_br`."""

from collections.abc import Sequence

from dialect_arith import ConstantOp, SelectOp
from dialect_cf.branches import AssertOp, Branch, BranchOp, CondBranchOp
from dialect_ub import UnreachableOp
from dialecta.dialects.ext import pattern
from dialecta.ir import Block, BlockArgument, BoolAttr, Operation, Value

Edge = tuple[Block, list[Value]]


def jump(edge: Edge) -> BranchOp:
    return BranchOp(edge[1], edge[0])


def only_edge_into(block: Block) -> tuple[Operation, int] | None:
    return block.incoming_edges[0] if block.has_one_predecessor else None


def _lone_branch(block: Block) -> BranchOp | None:
    op = block.first_op
    return op if isinstance(op, BranchOp) else None


def _leads_to_a_cycle(block: Block) -> bool:
    seen = {block}
    while isinstance(branch := block.last_op, BranchOp):
        if (block := branch.dest) in seen:
            return True
        seen.add(block)
    return False


def skip_forwarder(edge: Edge) -> Edge | None:
    """Where an edge leads if its block does nothing but jump on."""
    block, passed = edge
    branch = _lone_branch(block)
    if branch is None or any(user is not branch for argument in block.arguments for user in argument.users):
        return None
    if _leads_to_a_cycle(block):
        return None
    return branch.dest, [
        passed[value.arg_number] if isinstance(value, BlockArgument) and value.owner is block else value
        for value in branch.destOperands
    ]


def edges_past_forwarders(op: Branch) -> list[Edge] | None:
    """None if no successor is a forwarder."""
    if not any(map(_lone_branch, op.successors)):
        return None
    edges = [op.edge(index) for index in range(len(op.successors))]
    skipped = [skip_forwarder(edge) for edge in edges]
    return [new or old for new, old in zip(skipped, edges, strict=True)] if any(skipped) else None


def _rebuilt(op: CondBranchOp, edges: Sequence[Edge]) -> CondBranchOp:
    (true_block, true_values), (false_block, false_values) = edges
    return CondBranchOp(op.condition, true_values, false_values, true_block, false_block, op.branch_weights)


@pattern
def assert_true(op: AssertOp, arg: BoolAttr) -> list[Value] | None:
    return [] if arg.value else None


def _can_append(branch: Operation) -> bool:
    if not isinstance(branch, BranchOp) or not branch.dest.has_one_predecessor or branch.dest is branch.block:
        return False
    return not any(value.owner is branch.dest for value in branch.destOperands)


def _should_wait(branch: BranchOp) -> bool:
    """A chain is joined from its head, since joining it from its tail would move the same ops again and again."""
    edge = only_edge_into(branch.block)
    return edge is not None and _can_append(edge[0])


@pattern
def merge_with_only_predecessor(op: BranchOp) -> bool:
    """A block that only this branch leads to is appended to the branch's own."""
    if not _can_append(op) or _should_wait(op):
        return False
    block, (target, passed) = op.block, op.edge(0)
    op.erase()
    target.merge_into(block, passed)
    return True


@pattern
def branch_to_forwarder(op: BranchOp) -> BranchOp | None:
    """br ^a; ^a: br ^b → br ^b"""
    edge = _lone_branch(op.dest) and skip_forwarder(op.edge(0))
    return edge and jump(edge)


@pattern(benefit=1)
def constant_condition(op: CondBranchOp, condition: BoolAttr) -> BranchOp:
    return jump(op.edge(not condition.value))


@pattern
def conditional_branch_to_forwarder(op: CondBranchOp) -> CondBranchOp | None:
    edges = edges_past_forwarders(op)
    return None if edges is None else _rebuilt(op, edges)


@pattern
def identical_successors(op: CondBranchOp) -> BranchOp | None:
    """cond_br c, ^a(x), ^a(y) → br ^a(select(c, x, y))"""
    if op.trueDest is not op.falseDest:
        return None
    (target, if_true), (_, if_false) = op.edge(0), op.edge(1)
    if if_true != if_false and set(target.predecessors) != {op.block}:
        return None
    pairs = zip(if_true, if_false, strict=True)
    return BranchOp([x if x is y else SelectOp(op.condition, x, y).result for x, y in pairs], target)


@pattern
def condition_tested_before(op: CondBranchOp) -> BranchOp | None:
    """In a block that only `cond_br c` leads to, c is known."""
    match only_edge_into(op.block):
        case CondBranchOp(condition), index if condition is op.condition:
            return jump(op.edge(index))
    return None


@pattern
def propagate_condition(op: CondBranchOp) -> bool:
    """In a block that only one side leads to, the condition is a constant."""
    condition, changed = op.condition, False
    for index, target in enumerate(() if condition.has_one_use else op.successors):
        # Looks through the block, since thousands of branches may share one condition.
        users = [user for user in target if condition in user.operands] if target.has_one_predecessor else []
        if users and target is not op.block and condition.parent_block is not target:
            known = ConstantOp(condition.type, BoolAttr.get(not index)).result
            for user in users:
                user.replace_uses_of_with(condition, known)
            changed = True
    return changed


@pattern
def unreachable_side(op: CondBranchOp) -> BranchOp | None:
    """cond_br c, ^a, ^b; ^a: ub.unreachable → br ^b"""
    for index, target in enumerate(op.successors):
        if isinstance(target.first_op, UnreachableOp):
            return jump(op.edge(1 - index))
    return None
