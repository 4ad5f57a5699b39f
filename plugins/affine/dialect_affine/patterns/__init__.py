"""The canonicalizations. Importing a module registers its patterns."""

from dialect_affine.patterns import conditions, linearization, maps
