"""The canonicalizations."""

from dialect_memref.patterns import allocations, reshapes, slices, uses

__all__ = ["allocations", "reshapes", "slices", "uses"]
