"""The dialect, and the families of its ops."""

from typing import NamedTuple

from dialect_arith import Arith
from dialecta.dialects import ext
from dialecta.ir import Attribute, Operation, Region, Type, Value


class Affine(ext.Dialect, name="affine"):
    """Loops, conditions and memory accesses whose indices are affine functions."""

    dependent_dialects = ("arith", "ub")
    patterns_module = "dialect_affine.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return Arith.materialize_constant(value, type)


def is_affine_scope(region: Region | None) -> bool:
    return region is not None and region.owner.has_trait(ext.AffineScope)


class AffineOp(ext.Operation, ext.Inlinable, dialect=Affine):
    def may_be_inlined(self, into: Region) -> bool:
        return is_affine_scope(into) or isinstance(into.owner, Structure)


class IndexArithmetic(AffineOp, traits=[ext.Pure]):
    """Its results are valid dimensions if its operands are."""


class Structure(AffineOp):
    """A loop or a condition."""


class Range(NamedTuple):
    """What is known of an index. Both ends are included."""

    lowest: int | None = None
    highest: int | None = None
    divisor: int = 1


class Loop(Structure, ext.LoopLikeOpInterface):
    def induction_range(self) -> Range:
        """What holds for each induction variable."""
        return Range()


def loop_of(value: Value) -> Loop | None:
    """The affine loop of which `value` is an induction variable."""
    block = value.owner
    if isinstance(block, Operation) or not isinstance(loop := block.owner, Loop):
        return None
    return loop if ext.as_value(value) in ext.as_values(loop.loop_induction_variables) else None
