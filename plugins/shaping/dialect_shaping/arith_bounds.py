"""What the arith ops say of the bounds of their indices. They are below this library, so their models are here."""

import dialect_arith as arith
from dialect_shaping.extensions import VALUE_BOUNDS
from dialect_shaping.value_bounds import Facts, Size, ValueBoundsOpInterface
from dialecta.dialects import ext
from dialecta.ir import Operation, Value

_DIVISIONS = (arith.FloorDivSIOp, arith.CeilDivSIOp)


@VALUE_BOUNDS.implements(
    ValueBoundsOpInterface, arith.AddIOp, arith.SubIOp, arith.MulIOp, arith.MinSIOp, arith.MaxSIOp, *_DIVISIONS
)
class ArithmeticBounds(ext.Model[Operation], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        lhs, rhs = map(facts.of, self.op.operands)
        match self.op:
            case arith.AddIOp():
                facts.equal(value, lhs + rhs)
            case arith.SubIOp():
                facts.equal(value, lhs - rhs)
            case arith.MulIOp():
                facts.equal(value, facts.product(lhs, rhs))
            case arith.MinSIOp() | arith.MaxSIOp():
                facts.one_of(value, list(self.op.operands))
                for side in (lhs, rhs):
                    facts.ordered(*((value, side) if isinstance(self.op, arith.MinSIOp) else (side, value)))
            case _ if not rhs.factors and rhs.constant > 0:
                carry = rhs.constant - 1 if isinstance(self.op, arith.CeilDivSIOp) else 0
                facts.equal(value, facts.floor_quotient(lhs + carry, rhs.constant))


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, arith.SelectOp)
class SelectionBounds(ext.Model[arith.SelectOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        facts.one_of(value, [self.op.true_value, self.op.false_value])

    def bound_size(self, size: Size, facts: Facts) -> None:
        facts.one_of(size, [Size(option, size.dimension) for option in (self.op.true_value, self.op.false_value)])
