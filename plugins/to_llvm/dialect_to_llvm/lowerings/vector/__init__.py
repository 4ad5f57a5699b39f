"""The lowering of the vector ops that LLVM has counterparts for. The vector plugin rewrites the others into these."""

from dialect_to_llvm.extensions import VECTOR
from dialect_to_llvm.lowerings.vector import accesses, elements, printing, reductions
from dialect_to_llvm.registry import add_lowering
from dialecta.rewrite import PatternGroup

PATTERNS = PatternGroup("vector-to-llvm", *[part.PATTERNS for part in (accesses, elements, printing, reductions)])
add_lowering(VECTOR, "vector", PATTERNS)
