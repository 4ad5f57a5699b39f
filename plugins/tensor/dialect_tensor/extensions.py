"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

# Requiring affine for the dialect itself would load it with every use of tensors.
CHECKS = Extension(["tensor", "RuntimeVerifiableOpInterface"], module="dialect_tensor.checks")
AFFINE_PATTERNS = Extension(
    ["tensor", "canonicalization"], requires=["affine"], module="dialect_tensor.affine_patterns"
)
SUBSETS = Extension(["tensor", "SubsetOpInterface"], module="dialect_tensor.models")
VALUE_BOUNDS = Extension(["tensor", "ValueBoundsOpInterface"], module="dialect_tensor.models")
TILING = Extension(["tensor", "TilingInterface"], requires=["affine", "scf"], module="dialect_tensor.tiling")
BUFFERIZATION = Extension(
    ["tensor", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_tensor.bufferization"
)
LOOP_BUFFERIZATION = Extension(
    ["tensor", "BufferizableOpInterface"],
    requires=["bufferization", "linalg"],
    module="dialect_tensor.loop_bufferization",
)
TRANSFORM_OPS = Extension("transform.tensor", requires=["affine", "tensor"], module="dialect_tensor.transform_ops")
PATTERN_OPS = Extension(
    "transform.apply_patterns.tensor", requires=["affine", "tensor"], module="dialect_tensor.transform_ops"
)
TRANSFER_PATTERN_OPS = Extension(
    "transform.apply_patterns.tensor", requires=["affine", "vector"], module="dialect_tensor.transfer_transform_ops"
)
TYPE_CONVERSION_OPS = Extension(
    "transform.type_conversion.tensor", requires=["tensor"], module="dialect_tensor.type_conversion_ops"
)
VECTORIZATION = Extension(
    ["tensor", "VectorizableOpInterface"], requires=["affine", "vector"], module="dialect_tensor.vectorization"
)
