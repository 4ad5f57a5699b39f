"""Conditions on sizes, for `RuntimeVerifiableOpInterface`."""

from collections.abc import Iterator

from dialect_arith import CmpIOp, CmpIPredicate
from dialect_shaping.indices import index_value
from dialecta.dialects.ext import Index
from dialecta.ir import Value


def require_equal(lhs: Index, rhs: Index, problem: str) -> Iterator[tuple[Value, str]]:
    """The condition that two sizes are equal, unless they are known to be."""
    if not (lhs is rhs or (isinstance(lhs, int) and lhs == rhs)):
        yield CmpIOp(CmpIPredicate.eq, index_value(lhs), index_value(rhs)).result, problem
