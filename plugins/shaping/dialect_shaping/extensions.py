"""The models that the library has for the dialect below it."""

from dialecta.dialects.ext import Extension

VALUE_BOUNDS = Extension(["ValueBoundsOpInterface", "arith"], module="dialect_shaping.arith_bounds")
