"""Arithmetic on the float types that a processor lacks."""
