"""The canonicalizations, which importing registers."""

from dialect_arith.patterns import arithmetic, casts, float_comparisons, logic
