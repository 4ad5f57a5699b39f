"""Canonicalizations of `scf.if`, `scf.index_switch` and `scf.execute_region`."""

from collections.abc import Sequence
from itertools import islice

from dialect_arith import AndIOp, SelectOp, XOrIOp, constant
from dialect_scf.conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp, negation_of
from dialect_scf.dialect import YieldOp
from dialect_scf.editing import flatten_region, inline_body, is_empty, last_op, replace_yield, with_result_types
from dialect_scf.trip_counts import known_integer
from dialecta.dialects.ext import FunctionOpInterface, Rewritten, pattern
from dialecta.ir import Block, BoolAttr, InsertionPoint, Operation, Region, Value, WalkOrder

_FEW_USERS = 16


def _yielded(block: Block | None) -> list[Value]:
    return [] if block is None else list(last_op(block).operands)


def _users_inside(op: IfOp, value: Value) -> list[tuple[Operation, bool]]:
    """The users of a value that are inside `op`, each with whether it is in the then branch."""
    users = None
    if (count := value.user_count) > _FEW_USERS:
        # When many small ifs share a condition, going through all its users for each would be quadratic.
        inside = list(islice(op.walk(walk_order=WalkOrder.PRE_ORDER), count))
        if len(inside) < count:
            users = [inner.opview for inner in reversed(inside) if value in inner.operands]
    found, outside = [], op.block.region
    for user in value.users if users is None else users:
        region: Region | None = user.operation.block.region
        while region is not outside and region is not None:
            if region is op.thenRegion or region is op.elseRegion:
                found.append((user, region is op.thenRegion))
                break
            region = region.parent_region
    return found


def _append_branch(region: Region, block: Block | None) -> None:
    """Runs `block` after what the region holds, and yields the values of both."""
    if block is not None and region.is_empty:
        block.append_to(region)
    elif block is not None:
        first, second = last_op(region.entry), last_op(block)
        block.merge_into(region.entry)
        YieldOp([*first.operands, *second.operands], loc=second.location, ip=InsertionPoint(second))
        first.erase()
        second.erase()


@pattern
def combine_adjacent_ifs(op: IfOp) -> Rewritten:
    """if (c) a else b; if (c) x else y → if (c) {a; x} else {b; y}, and likewise where one tests !c"""
    first = op.previous_op
    if not isinstance(first, IfOp):
        return None
    branches: Sequence[Block | None]
    if op.condition is first.condition:
        branches = (op.then_block, op.else_block)
    elif negation_of(op.condition) is first.condition or negation_of(first.condition) is op.condition:
        branches = (op.else_block, op.then_block)
    else:
        return None
    for result, *values in zip(first.results, _yielded(first.then_block), _yielded(first.else_block), strict=True):
        for user, is_in_then in _users_inside(op, result):
            user.replace_uses_of_with(result, values[is_in_then != (branches[0] is op.then_block)])
    combined = IfOp(first.condition, [*first.results.types, *op.results.types])
    combined.then_block.erase()
    for source, target, branch in zip(first.regions, combined.regions, branches, strict=True):
        source.move_blocks_to(target)
        _append_branch(target, branch)
    count = len(first.results)
    first.replace_with(combined.results[:count])
    return combined.results[count:]


def _does_nothing_else(op: IfOp) -> bool:
    return op.elseRegion.is_empty or is_empty(op.elseRegion.entry)


@pattern
def combine_nested_ifs(op: IfOp) -> Rewritten:
    """if (a) { if (b) x } → if (a & b) x"""
    inner = op.thenRegion.entry.first_op
    if not isinstance(inner, IfOp) or inner.next_op is not op.then_block.last_op:
        return None
    if not _does_nothing_else(op) or not _does_nothing_else(inner):
        return None
    if_true, if_false, selected = _yielded(op.then_block), _yielded(op.else_block), []
    passed = dict(
        zip(inner.results, zip(_yielded(inner.then_block), _yielded(inner.else_block), strict=True), strict=True)
    )
    for index, value in enumerate(if_true):
        if value not in passed:
            selected.append(index)
        elif passed[value][1] is if_false[index]:
            if_true[index] = passed[value][0]
        else:
            return None
    combined = IfOp(AndIOp(op.condition, inner.condition), op.results.types, has_else=bool(if_false))
    results: list[Value] = list(combined.results)
    for index in selected:
        results[index] = SelectOp(op.condition, if_true[index], if_false[index], ip=InsertionPoint(combined)).result
    inner.then_block.merge_into(combined.then_block)
    replace_yield(combined.then_block, if_true)
    if if_false:
        YieldOp(if_false, ip=InsertionPoint(combined.elseRegion.entry))
    return results


@pattern
def propagate_condition(op: IfOp) -> Rewritten:
    """if (c) f(c) else g(c) → if (c) f(true) else g(false)"""
    condition = op.condition
    if condition.user_count == 1 or condition.constant is not None:
        return None
    if condition.user_count > _FEW_USERS and isinstance(after := op.next_op, IfOp) and after.condition is condition:
        return None  # the two will be combined, and searching a long run again after each step would be quadratic
    constants: dict[bool, Value] = {}
    for user, holds in _users_inside(op, condition):
        if holds not in constants:
            constants[holds] = constant(condition.type, holds)
        user.replace_uses_of_with(condition, constants[holds])
    return bool(constants)


@pattern
def if_to_select(op: IfOp) -> Rewritten:
    """if (c) {...; yield x} else {...; yield y} → select(c, x, y), where x and y are defined outside"""
    if not op.results:
        return None
    then_block, else_block = op.thenRegion.entry, op.elseRegion.entry
    pairs = list(zip(last_op(then_block).operands, last_op(else_block).operands, strict=True))
    is_local = [x.parent_block is then_block or y.parent_block is else_block for x, y in pairs]
    if all(is_local):
        return None
    kept = [pair for pair, stays in zip(pairs, is_local, strict=True) if stays]
    smaller = IfOp(op.condition, [x.type for x, _ in kept])
    smaller.then_block.erase()
    then_block.append_to(smaller.thenRegion)
    else_block.append_to(smaller.elseRegion)
    remaining = iter(smaller.results)
    with InsertionPoint(smaller):
        results = [
            next(remaining) if stays else x if x is y else SelectOp(op.condition, x, y).result
            for (x, y), stays in zip(pairs, is_local, strict=True)
        ]
    replace_yield(then_block, [x for x, _ in kept])
    replace_yield(else_block, [y for _, y in kept])
    return results


@pattern
def remove_empty_else(op: IfOp) -> Rewritten:
    """if (c) x else {} → if (c) x"""
    if op.elseRegion.is_empty or not is_empty(op.elseRegion.entry) or op.results:
        return None
    op.elseRegion.clear()
    return with_result_types(op, [])


@pattern
def if_of_constant(op: IfOp) -> Rewritten:
    """if (true) x else y → x; if (false) x else y → y"""
    condition = op.condition.constant
    if not isinstance(condition, BoolAttr):
        return None
    taken = op.then_block if condition.value else op.else_block
    return [] if taken is None else inline_body(taken, op)


@pattern
def yielded_condition(op: IfOp) -> Rewritten:
    """if (c) yield true else yield false → c, and the other way round → !c"""
    if not op.results:
        return None
    changed, condition = False, op.condition
    for result, x, y in zip(op.results, _yielded(op.then_block), _yielded(op.else_block), strict=True):
        if isinstance(x.constant, BoolAttr) and isinstance(y.constant, BoolAttr) and x.constant is not y.constant:
            if result.has_uses:
                same = condition if x.constant.value else XOrIOp(condition, constant(condition.type, 1)).result
                result.replace_all_uses_with(same)
                changed = True
    return changed


@pattern
def switch_of_constant(op: IndexSwitchOp) -> Rewritten:
    """switch (4) {...; case 4: x} → x"""
    value = known_integer(op.arg)
    return None if value is None else inline_body(op.region_for(value).entry, op)


@pattern
def inline_executed_region(op: ExecuteRegionOp) -> Rewritten:
    """execute_region { x } → x, if x is one block or the region around it may have many"""
    if op.no_inline:
        return None
    if op.region.has_one_block and isinstance(op.region.entry.last_op, YieldOp):
        return inline_body(op.region.entry, op)
    if isinstance(op.parent, ExecuteRegionOp) or FunctionOpInterface.of(op.parent) is not None:
        head = op.block
        return flatten_region(op, head, head.split_before(op))
    return None
