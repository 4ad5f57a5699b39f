"""What a division requires while a program runs."""

from collections.abc import Iterator

from dialect_arith.checks import require_quotient
from dialect_index import DivisionOp
from dialect_index.extensions import CHECKS
from dialecta.dialects.ext import Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import Value


@CHECKS.implements(Verifiable, DivisionOp)
class _Division(Model[DivisionOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Iterator[tuple[Value, str]]:
        if checks is RuntimeChecks.ALL:
            yield from require_quotient(self.op.lhs, self.op.rhs, is_signed=self.op.is_signed)
