"""Canonicalizations of `switch`."""

from collections.abc import Callable, Sequence

from dialect_cf.branches import BranchOp
from dialect_cf.patterns.branches import Edge, edges_past_forwarders, jump, only_edge_into
from dialect_cf.switch import SwitchOp, case_values_attribute
from dialecta.dialects.ext import pattern
from dialecta.ir import IntegerAttr


def _rebuilt(op: SwitchOp, values: Sequence[int], edges: Sequence[Edge]) -> SwitchOp:
    """The first edge is the default."""
    blocks, passed = [block for block, _ in edges], [operands for _, operands in edges]
    return SwitchOp(op.flag, passed[0], passed[1:], blocks[0], blocks[1:], case_values_attribute(op.flag.type, values))


def _without_cases(op: SwitchOp, is_dropped: Callable[[int, Edge], bool]) -> SwitchOp | None:
    cases = [(value, op.edge(index)) for index, value in enumerate(op.values, 1)]
    # A repeated value goes with its first case, which hid the others.
    dropped = {value for value, edge in dict(reversed(cases)).items() if is_dropped(value, edge)}
    kept = [case for case in cases if case[0] not in dropped]
    return _rebuilt(op, [value for value, _ in kept], [op.edge(0), *[edge for _, edge in kept]]) if dropped else None


@pattern
def only_default(op: SwitchOp) -> BranchOp | None:
    return None if op.caseDestinations else jump(op.edge(0))


@pattern
def cases_like_default(op: SwitchOp) -> SwitchOp | None:
    default = op.edge(0)
    return _without_cases(op, lambda _, edge: edge == default)


@pattern(benefit=1)
def constant_flag(op: SwitchOp, flag: IntegerAttr) -> BranchOp:
    return jump(op.edge(op.index_for(flag.signed)))


@pattern
def switch_to_forwarder(op: SwitchOp) -> SwitchOp | None:
    edges = edges_past_forwarders(op)
    return None if edges is None else _rebuilt(op, op.values, edges)


@pattern
def flag_tested_before(op: SwitchOp) -> BranchOp | SwitchOp | None:
    """After one case of a switch on the same flag, the flag is known; after its default, it is none of its cases."""
    match only_edge_into(op.block):
        case SwitchOp(flag) as earlier, index if flag is op.flag:
            if index:
                return jump(op.edge(op.index_for(earlier.values[index - 1])))
            excluded = set(earlier.values)
            return _without_cases(op, lambda value, _: value in excluded)
    return None
