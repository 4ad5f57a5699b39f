"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

CHECKS = Extension(["arith", "RuntimeVerifiableOpInterface"], module="dialect_arith.checks")
BUFFERIZATION = Extension(
    ["arith", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_arith.bufferization"
)
