"""Whether two regions do the same, up to the names of their values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import signature_of


def are_equivalent_regions(lhs: Sequence[Region], rhs: Sequence[Region]) -> bool:
    """Locations do not count, and the operands of commutative ops may be in any order."""
    same: dict[Any, Any] = {}
    pairs: list[tuple[Operation, Operation]] = []
    regions = list(zip(lhs, rhs, strict=True))
    for left_region, right_region in regions:
        if len(left_region._listing()) != len(right_region._listing()):
            return False
        for left, right in zip(left_region, right_region, strict=True):
            if left.arguments.types != right.arguments.types or len(left._listing()) != len(right._listing()):
                return False
            same[left] = right
            same.update(zip(left._arguments, right._arguments, strict=True))
            for a, b in zip(left._listing(), right._listing(), strict=True):
                if signature_of(a) is not signature_of(b):
                    return False
                same.update(zip(a._results, b._results, strict=True))
                regions += zip(a._regions, b._regions, strict=True)
                pairs.append((a, b))
    for a, b in pairs:
        operands = [same.get(operand, operand) for operand in a._operands]
        if operands != b._operands and not (
            a._is_commutative and sorted(operands, key=id) == sorted(b._operands, key=id)
        ):
            return False
        if tuple([same.get(block, block) for block in a._successors]) != b._successors:
            return False
    return True


def equivalence_key(op: Operation) -> tuple[object, ...]:
    """Equal for ops that compute the same from the same operands, if their regions are equivalent too."""
    operands, signature = op._operands, op._signature or signature_of(op)
    if len(operands) == 2:
        a, b = operands
        return (signature, b, a) if op._is_commutative and id(b) < id(a) else (signature, a, b)
    return (signature, *(sorted(operands, key=id) if op._is_commutative else operands))
