"""The transform ops that match with PDL."""

from dialect_transform import PDLMatchOp, WithPDLPatternsOp
from dialecta.dialects.ext import function_builder

__all__ = ["PDLMatchOp", "WithPDLPatternsOp", "pdl_match", "with_pdl_patterns"]


pdl_match = function_builder(PDLMatchOp)
with_pdl_patterns = function_builder(WithPDLPatternsOp)
