"""Canonicalizations of `scf.while`."""

from dialect_arith import CmpIOp, constant
from dialect_arith.comparison_ops import negated
from dialect_scf.conditionals import IfOp
from dialect_scf.editing import is_empty, last_op, with_result_types
from dialect_scf.loops import WhileOp
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import Value


@pattern
def passed_condition_is_true(op: WhileOp) -> Rewritten:
    """condition(c) c; do (x) f(x) → do f(true)"""
    condition, *passed = last_op(op.before.entry).operands
    pairs = zip(passed, op.after.entry.arguments, strict=True)
    copies = [argument for value, argument in pairs if value is condition and argument.has_uses]
    if copies:
        true = constant(condition.type, 1)
        for argument in copies:
            argument.replace_all_uses_with(true)
    return bool(copies)


@pattern
def repeated_comparison(op: WhileOp) -> Rewritten:
    """condition(a < b) a; do (x) f(x < b, x >= b) → do f(true, false)"""
    condition, *passed = last_op(op.before.entry).operands
    test, changed = condition.owner, False
    if not isinstance(test, CmpIOp):
        return None
    outcomes = {test.predicate.value: 1, negated(test.predicate.value): 0}
    for value, argument in zip(passed, op.after.entry.arguments, strict=True):
        for side in (0, 1):
            for user in argument.users if value is test.operands[side] else ():
                is_repeat = isinstance(user, CmpIOp) and user.operands[1 - side] is test.operands[1 - side]
                if isinstance(user, CmpIOp) and is_repeat and user.predicate.value in outcomes:
                    with user.location:
                        user.replace_with(constant(condition.type, outcomes[user.predicate.value]))
                    changed = True
    return changed


@pattern
def align_passed_arguments(op: WhileOp) -> Rewritten:
    """while (a, b) { condition(c) b, a } do (y, x) → while (a, b) { condition(c) a, b } do (x, y)"""
    test, arguments = last_op(op.before.entry), list(op.before.entry.arguments)
    condition, *passed = test.operands
    if passed == arguments or len(passed) != len(arguments) or set(passed) != set(arguments):
        return None
    test.set_operands([condition, *arguments])
    loop = with_result_types(op, [argument.type for argument in arguments])
    old_body = loop.after.entry
    body = old_body.create_before(*loop.results.types)
    positions = {argument: argument.arg_number for argument in arguments}
    order = [positions[value] for value in passed]  # type: ignore[index]
    received, results = body.arguments, loop.results
    old_body.merge_into(body, [received[index] for index in order])
    return [results[index] for index in order]


@pattern
def move_if_into_body(op: WhileOp) -> Rewritten:
    """while { ...; if (c) x; condition(c) } do y → while { ...; condition(c) } do { x; y }"""
    before, after = op.before.entry, op.after.entry
    test = last_op(before)
    (condition, *passed), guard = test.operands, test.previous_op
    if not isinstance(guard, IfOp) or guard.condition is not condition:
        return None
    if guard.else_block is not None and not is_empty(guard.else_block):
        return None
    moved, end = guard.then_block, last_op(guard.then_block)
    uses = [use for top in moved for inner in top.walk() for use in inner.op_operands]
    needed = [use for use in uses if use.value.parent_block is before]
    received: dict[Value, Value] = {}
    old_arguments = after.arguments
    for use in needed:
        if use.value not in received:
            received[use.value] = after.add_argument(use.value.type)
        use.set(received[use.value])
    if_true = dict[Value, Value](zip(guard.results, end.operands, strict=True))
    for value, argument in zip(passed, old_arguments, strict=True):
        if value in if_true:
            argument.replace_all_uses_with(if_true[value])
    test.set_operands([*test.operands, *received])
    end.erase()
    moved.inline_before(after.operations[0])
    guard.replace_with([] if guard.else_block is None else last_op(guard.else_block).operands)
    return with_result_types(op, after.arguments.types).results[: len(passed)]
