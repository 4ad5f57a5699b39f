"""The canonicalizations."""

from dialect_bufferization.patterns import ownership, tensors
