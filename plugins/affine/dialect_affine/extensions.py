"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

TO_SCF = Stage("affine", Phase.LOOPS + 500, "lower-affine")
CHECKS = Extension(["affine", "RuntimeVerifiableOpInterface"], requires=["memref"], module="dialect_affine.checks")
VALUE_BOUNDS = Extension(["affine", "ValueBoundsOpInterface"], module="dialect_affine.value_bounds")
ACCESSES = Extension(["affine", "IndexedAccessOpInterface"], module="dialect_affine.accesses")
BUFFER_ORIGINS = Extension(["affine", "memref", "BufferOriginOpInterface"], module="dialect_affine.memref_models")
UNROLLING = Extension(["affine", "UnrollableOpInterface"], requires=["scf"], module="dialect_affine.scf_models")
VECTOR_LOWERING = Extension(
    ["affine", "VectorAccessLoweringInterface"], requires=["vector"], module="dialect_affine.lowering.vectors"
)
TRANSFORM_OPS = Extension("transform.affine", requires=["affine"], module="dialect_affine.transform_ops")
