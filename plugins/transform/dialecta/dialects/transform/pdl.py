"""The transform ops that match with PDL."""

from typing import Any

from dialect_transform import PDLMatchOp, WithPDLPatternsOp
from dialecta.dialects.ext import ValueLike, function_builder, results_or_op
from dialecta.ir import SymbolRefAttr, Type

__all__ = ["PDLMatchOp", "WithPDLPatternsOp", "pdl_match", "with_pdl_patterns"]


def pdl_match(matched: Type, root: ValueLike, pattern_name: str | SymbolRefAttr, **placement: Any) -> Any:
    return results_or_op(PDLMatchOp(matched, root, pattern_name, **placement))


with_pdl_patterns = function_builder(WithPDLPatternsOp)
