"""The interface of ops that are checked while a program runs."""

import enum
from collections.abc import Iterable

from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.operation import Operation
from dialecta._ir.values import Value


class RuntimeChecks(enum.Enum):
    """How much is to be checked while a program runs."""

    SHAPES = "shapes"
    """Only that the sizes of an op's operands and results fit together. Compiled code always checks this."""
    ALL = "all"
    """Also what depends on the values, such as indices and divisors."""


class RuntimeVerifiableOpInterface(OpInterface):
    """An op with requirements that its types cannot show, for `--generate-runtime-verification`."""

    @property
    def checked_before(self) -> Operation:
        """Where its conditions are built: before the op, or before a parent that has no room for other ops."""
        return self.this_op

    def runtime_conditions(self, checks: RuntimeChecks) -> Iterable[tuple[Value, str]]:
        """Builds, in front of the op, each `i1` or vector of them that must be true, with what to say if it is not.

        Each is asserted before the next is asked for, so a generator may rely on those that it has yielded.
        """
        raise NotImplementedError
