"""What the plugin adds to its passes with other dialects, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

PERIODIC = Extension("math-approximate", requires=["scf", "vector"], module="dialect_math.passes.periodic")

EXTEND = Stage("math", Phase.LOOPS + 580, "math-extend-to-supported-types{fma}")
APPROXIMATE = Stage("builtin.vector", Phase.LOOPS + 600, "math-approximate")
