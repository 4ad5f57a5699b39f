"""The canonicalizations."""

from dialect_memref.patterns import allocations, reshapes, slices, uses
