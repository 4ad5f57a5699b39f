"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

CHECKS = Extension(["arith", "RuntimeVerifiableOpInterface"], module="dialect_arith.checks")
BUFFERIZATION = Extension(
    ["arith", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_arith.bufferization"
)

NARROW_FLOATS = Stage(["arith", "vector"], Phase.BRANCHES - 150, "arith-expand-narrow-floats")
