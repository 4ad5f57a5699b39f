"""Canonicalizations. Importing a module here declares its patterns."""

from dialect_tensor.patterns import casts, elements, growth, reshapes, slices
