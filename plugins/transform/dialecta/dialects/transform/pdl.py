"""The transform ops that match with PDL."""

from typing import Any

from dialect_transform.pdl_matching import *
from dialecta import ir
from dialecta.dialects.ext import ValueLike, as_value, export, results_or_op
from dialecta.ir import Operation, SymbolRefAttr, Type


def pdl_match(matched: Type, root: ValueLike, pattern_name: str | SymbolRefAttr, **placement: Any) -> Any:
    """A handle to the ops inside `root` that the named PDL pattern matches."""
    return results_or_op(PDLMatchOp(matched, root, pattern_name, **placement))


def with_pdl_patterns(*, root: ValueLike | None = None, **placement: Any) -> Operation:
    """Unlike `WithPDLPatternsOp(target)`, this leaves the region without a block, as upstream's does."""
    operands = [] if root is None else [as_value(root)]
    return Operation.create(WithPDLPatternsOp.OPERATION_NAME, [], operands, regions=1, **placement)


export(__name__, "dialect_transform.pdl_matching", also=[ir])
