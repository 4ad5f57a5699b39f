"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

CHECKS = Extension(["memref", "RuntimeVerifiableOpInterface"], requires=["scf"], module="dialect_memref.checks")
