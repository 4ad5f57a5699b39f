"""Interfaces: what generic code may ask of an op, whichever dialect it is from."""
