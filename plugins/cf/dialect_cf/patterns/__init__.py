"""Canonicalizations. Importing a module here declares its patterns."""

from dialect_cf.patterns import branches, switches
