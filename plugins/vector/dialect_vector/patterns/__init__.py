"""Canonicalizations. Importing a module here declares its patterns."""

from dialect_vector.patterns import elements, layout, masks, memory, reductions, slices
