"""Simplifies the values that ops pass into, between and out of their regions."""

from collections.abc import Sequence
from typing import NamedTuple

from dialect_scf.conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp
from dialect_scf.dialect import SCF, YieldOp
from dialect_scf.editing import last_op, with_result_types
from dialect_scf.loops import ForOp, WhileOp
from dialecta.dialects.ext import pattern
from dialecta.ir import BlockArgument, Operation, Value


class _Channel(NamedTuple):
    """Parallel lists: the n-th value of any sender may arrive as the n-th value of any receiver."""

    senders: Sequence[tuple[Operation, int]]
    """Ops, each with the number of the first operand that it passes."""
    receivers: Sequence[Sequence[Value]]


_Sources = dict[Value, tuple[Value, ...]]


def _channels(op: Operation) -> list[_Channel]:
    if isinstance(op, ForOp):
        return [_Channel([(op, 3), (last_op(op.body), 0)], [op.body.arguments[1:], op.results])]
    if isinstance(op, WhileOp):
        before, after = op.before.entry, op.after.entry
        return [
            _Channel([(op, 0), (last_op(after), 0)], [before.arguments]),
            _Channel([(last_op(before), 1)], [op.results, after.arguments]),
        ]
    ends = [block.last_op for region in op.regions for block in region]
    return [_Channel([(end, 0) for end in ends if isinstance(end, YieldOp)], [op.results])]


def _sources(channels: Sequence[_Channel]) -> _Sources:
    """What each sender passes for each received value."""
    sources: _Sources = {}
    for senders, receivers in channels:
        columns = list(zip(*[sender.operands[start:] for sender, start in senders], strict=True))
        for values in receivers if senders else ():
            sources.update(zip(values, columns, strict=True))
    return sources


def _only_origin(value: Value, sources: _Sources) -> Value | None:
    """The one value that `value` can be a copy of, however often it is passed on."""
    origin, seen, pending = None, {value}, [value]
    while pending:
        for source in sources[pending.pop()]:
            if source not in sources:
                if origin is not None and origin is not source:
                    return None
                origin = source
            elif source not in seen:
                seen.add(source)
                pending.append(source)
    return origin


def _use_origins(op: Operation, sources: _Sources) -> bool:
    changed = False
    for value in sources:
        origin = _only_origin(value, sources) if value.has_uses else None
        if origin is not None and origin.parent_region not in op.regions:
            value.replace_all_uses_with(origin)
            changed = True
    return changed


def _merge_duplicates(channels: Sequence[_Channel], sources: _Sources) -> bool:
    changed = False
    for values in [values for senders, receivers in channels if senders for values in receivers if len(values) > 1]:
        firsts: dict[tuple[Value, ...], Value] = {}
        for value in values:
            first = firsts.setdefault(sources[value], value)
            if first is not value and value.has_uses:
                value.replace_all_uses_with(first)
                changed = True
    return changed


def _remove_unused(op: Operation, channels: Sequence[_Channel]) -> bool:
    doomed: set[Value] = set()
    for senders, receivers in channels:
        columns = enumerate(zip(*receivers, strict=True))
        unused = {index for index, values in columns if not any(value.has_uses for value in values)}
        if unused and senders:
            doomed.update([values[index] for values in receivers for index in unused])
            for sender, start in senders:
                sender.set_operands([x for index, x in enumerate(sender.operands, -start) if index not in unused])
    if not doomed:
        return False
    for region in op.regions:
        arguments: Sequence[BlockArgument] = region.entry.arguments
        region.entry.erase_arguments([argument.arg_number for argument in arguments if argument in doomed])
    kept = [result for result in op.results if result not in doomed]
    if len(kept) < len(op.results):
        for old, new in zip(kept, with_result_types(op, [x.type for x in kept]).results, strict=True):
            old.replace_all_uses_with(new)
        op.erase()
    return True


@pattern(group=SCF, benefit=0)
def simplify_passed_values(op: ExecuteRegionOp | ForOp | IfOp | IndexSwitchOp | WhileOp) -> bool:
    """A received value that is always one outer value, or always its neighbour, gives way to it. An unused one goes."""
    if not op.results and not isinstance(op, WhileOp):
        return False
    channels = _channels(op)
    sources = _sources(channels)
    return _use_origins(op, sources) or _merge_duplicates(channels, sources) or _remove_unused(op, channels)
