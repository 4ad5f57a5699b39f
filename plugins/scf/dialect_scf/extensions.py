"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

TO_BRANCHES = Stage("scf", Phase.BRANCHES, "convert-scf-to-cf{release-descriptors}")
VALUE_BOUNDS = Extension(["scf", "ValueBoundsOpInterface"], module="dialect_scf.value_bounds")
TENSOR_PATTERNS = Extension(["scf", "tensor", "canonicalization"], module="dialect_scf.patterns.tensors")
LOOP_OPS = Extension("transform.loop", requires=["transform"], module="dialect_scf.transform_ops.loops")
RESTRUCTURING_OPS = Extension(
    "transform.loop",
    requires=["transform", "affine", "func", "memref"],
    module="dialect_scf.transform_ops.restructuring",
)
CONDITIONAL_OPS = Extension("transform.scf", module="dialect_scf.transform_ops.conditionals")
PATTERN_OPS = Extension(
    "transform.apply_patterns.scf", requires=["affine"], module="dialect_scf.transform_ops.patterns"
)
CONVERSION_OPS = Extension(
    "transform.apply_conversion_patterns.scf", requires=["cf", "scf"], module="dialect_scf.transform_ops.conversions"
)
BUFFERIZATION = Extension(
    ["scf", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_scf.bufferization"
)
