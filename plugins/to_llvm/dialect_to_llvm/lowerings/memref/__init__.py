"""The lowering of the memref dialect."""

from dialect_to_llvm.lowerings.memref import accesses, allocations, casts, metadata, views

PATTERNS = [pattern for module in (accesses, allocations, casts, metadata, views) for pattern in module.PATTERNS]
