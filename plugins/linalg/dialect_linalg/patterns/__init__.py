"""The canonicalizations. Importing a module declares its patterns."""

from dialect_linalg.patterns import fill, rearrangements, relayout, structured
