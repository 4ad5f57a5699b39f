"""What a division requires while a program runs."""

from collections.abc import Iterator

from dialect_arith import CmpIOp, CmpIPredicate, DivisionOp, OrIOp, constant
from dialect_arith.extensions import CHECKS
from dialecta.dialects.ext import Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import IntegerAttr, IntegerType, TensorType, Value, element_type_or_self


def require_quotient(lhs: Value, rhs: Value, *, is_signed: bool) -> Iterator[tuple[Value, str]]:
    """The processor ends the program for an overflow as it does for a divisor of zero."""
    if isinstance(known := rhs.constant, IntegerAttr) and known.signed not in (0, -1):
        return
    yield CmpIOp(CmpIPredicate.ne, rhs, constant(rhs.type, 0)).result, "divides by zero"
    if is_signed:
        element = element_type_or_self(lhs.type)
        least = constant(lhs.type, -(1 << (element.width if isinstance(element, IntegerType) else 64) - 1))
        tests = CmpIOp(CmpIPredicate.ne, lhs, least), CmpIOp(CmpIPredicate.ne, rhs, constant(rhs.type, -1))
        yield OrIOp(*tests).result, "overflows: it divides the least integer by -1"


@CHECKS.implements(Verifiable, DivisionOp)
class _Division(Model[DivisionOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Iterator[tuple[Value, str]]:
        """A division of tensors is checked once it is a `linalg.generic`."""
        if checks is RuntimeChecks.ALL and not isinstance(self.op.rhs.type, TensorType):
            yield from require_quotient(self.op.lhs, self.op.rhs, is_signed=self.op.is_signed)
