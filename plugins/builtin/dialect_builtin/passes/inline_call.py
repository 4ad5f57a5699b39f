"""Replacing one call with a copy of the body of its callee."""

from collections.abc import Sequence

from dialect_builtin.passes.inline_stack import Repetition, allocates_on_stack
from dialecta.dialects.ext import CallableOpInterface, CallOpInterface, Inlinable, ReturnLike
from dialecta.ir import (
    Block,
    InsertionPoint,
    IRMapping,
    Operation,
    Region,
    SymbolTable,
    Value,
    clone_region,
)
from dialecta.rewrite import add_call_site, takes_many_blocks


def ops_in(region: Region) -> list[Operation]:
    """At any depth."""
    return [
        inner for block in region for op in block for inner in (op.walk(op_class=Operation) if op.regions else (op,))
    ]


class Template:
    """The body of a callee, examined once for all its calls. It holds until the body changes."""

    def __init__(self, callable: CallableOpInterface, body: Region) -> None:
        self._callable, self._body = callable, body
        self.ops = ops_in(body)
        opinions = [Inlinable.of(op) for op in self.ops]
        self._opinions = [opinion for opinion in opinions if opinion is not None]
        exits = [block.last_op for block in body if not block.successors]
        self._returns = [op for op in exits if op is not None and op.has_trait(ReturnLike)]
        self._is_straight = body.has_one_block and bool(self._returns)
        self._is_copyable = (
            all(
                opinion is not None or _dialect_allows_inlining(op)
                for op, opinion in zip(self.ops, opinions, strict=True)
            )
            # Any other way out might return, so it can be copied as it is only if it says so itself.
            and all(
                op is not None and op.is_terminator and (op.has_trait(ReturnLike) or Inlinable.of(op)) for op in exits
            )
            and all(op.operands.types == list(callable.result_types) for op in self._returns)
            and (self._is_straight or all(map(_can_become_branch, self._returns)))
        )
        self.has_references = next(SymbolTable.uses(callable.this_op), None) is not None
        self._uses_stack = self._is_copyable and allocates_on_stack(body)

    def fits(self, call: CallOpInterface, repetition: Repetition) -> bool:
        """Whether the body may take the place of `call`."""
        op, callee = call.this_op, self._callable.this_op
        into = op.block.region
        host = Inlinable.of(into.owner)
        return (
            self._is_copyable
            and not op.is_terminator
            and not self._body.is_ancestor_of(into)
            and [argument.type for argument in call.call_arguments] == self._body.entry.arguments.types
            and op.results.types == list(self._callable.result_types)
            and (self._is_straight or takes_many_blocks(into))
            and (Inlinable.of(op) is not None or _dialect_allows_inlining(op))
            and all(party.allows_call() for party in map(Inlinable.of, (op, callee)) if party is not None)
            and (
                _dialect_allows_inlining(into.owner)
                if host is None
                else host.may_receive(self._body, into, call.call_arguments)
            )
            and all(opinion.may_be_inlined(into) for opinion in self._opinions)
            and not (self._uses_stack and repetition.may_repeat(op.block))
        )

    def replace(self, call: CallOpInterface) -> list[Operation]:
        """Inlines a call that the body `fits`. Returns the new ops, at any depth."""
        op = call.this_op
        mapping: IRMapping = dict(zip(self._body.entry.arguments, call.call_arguments, strict=True))
        copy = Region(op.context)
        clone_region(self._body, copy, mapping=mapping)
        add_call_site(copy, op)
        returns = [mapping.pop(original) for original in self._returns]
        made = [mapping[original] for original in self.ops if original in mapping]
        if not self._is_straight:
            return made + _splice_blocks(copy, returns, op)
        returned = list(returns[0].operands)
        returns[0].erase()
        copy.entry.inline_before(op)
        op.replace_with(returned)
        return made


def _dialect_allows_inlining(op: Operation) -> bool:
    return op.dialect_class is not None and op.dialect_class.allows_inlining


def _build_branch(return_op: Operation, target: Block, operands: Sequence[Value]) -> Operation | None:
    with return_op.location:
        return None if return_op.dialect_class is None else return_op.dialect_class.build_branch(target, operands)


def _can_become_branch(return_op: Operation) -> bool:
    """Tries it in a scratch block."""
    scratch = Block(return_op.context)
    operands = [scratch.add_argument(type, return_op.location) for type in return_op.operands.types]
    with InsertionPoint(scratch):
        return _build_branch(return_op, Block(return_op.context), operands) is not None


def _splice_blocks(body: Region, returns: Sequence[Operation], call: Operation) -> list[Operation]:
    """Puts the blocks of `body` in place of `call`. Returns the branches that its returns have become."""
    rest = call.block
    start = _split_off_start(rest, call)
    call.replace_with([rest.add_argument(result.type, result.location) for result in call.results])
    entry = body.entry
    body.move_blocks_to(rest.region, rest)
    entry.merge_into(start)
    branches = []
    for op in returns:
        with InsertionPoint(op):
            branches.append(_build_branch(op, rest, list(op.operands)))
        op.erase()
    return [branch for branch in branches if branch is not None]


def _split_off_start(block: Block, end: Operation) -> Block:
    """Moves the arguments, the predecessors and the ops before `end` to a new block.

    Calls are inlined from first to last, so moving the ops after each would take quadratic time.
    """
    old = list(block.arguments)
    start = block.create_before(*[value.type for value in old], arg_locs=[value.location for value in old])
    for before, after in zip(old, start.arguments, strict=True):
        before.replace_all_uses_with(after)
    block.erase_arguments(range(len(old)))
    block.replace_all_uses_with(start)
    while (op := block.first_op) is not None and op is not end:
        start.append(op)
    return start
