"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

CHECKS = Extension(["index", "RuntimeVerifiableOpInterface"], requires=["arith"], module="dialect_index.checks")
