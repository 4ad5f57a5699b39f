"""The lowering of the memref dialect."""

from dialect_to_llvm.extensions import MEMREF
from dialect_to_llvm.lowerings.memref import accesses, allocations, casts, metadata, views
from dialect_to_llvm.registry import add_lowering
from dialecta.rewrite import PatternGroup

PATTERNS = PatternGroup("memref-to-llvm", *[part.PATTERNS for part in (accesses, allocations, casts, metadata, views)])
add_lowering(MEMREF, "memref", PATTERNS)
