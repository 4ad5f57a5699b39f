"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

CHECKS = Extension(["memref", "RuntimeVerifiableOpInterface"], requires=["scf"], module="dialect_memref.checks")
ACCESSES = Extension(["memref", "IndexedAccessOpInterface"], module="dialect_memref.models")
SLOT_PARTS = Extension(["memref", "DestructurableAllocationOpInterface"], module="dialect_memref.models")
VALUE_BOUNDS = Extension(["memref", "ValueBoundsOpInterface"], module="dialect_memref.models")

_BUILT = ["transform", "affine", "arith", "memref", "scf"]
TRANSFORM_OPS = Extension("transform.memref", requires=_BUILT, module="dialect_memref.transform_ops")
PATTERN_OPS = Extension("transform.apply_patterns.memref", requires=_BUILT, module="dialect_memref.transform_ops")
