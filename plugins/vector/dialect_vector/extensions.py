"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

CHECKS = Extension(["vector", "RuntimeVerifiableOpInterface"], module="dialect_vector.checks")
BUFFERIZATION = Extension(
    ["vector", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_vector.bufferization"
)
FLOAT_EMULATION = Extension(["vector", "arith-emulate-unsupported-floats"], module="dialect_vector.float_emulation")
ACCESSES = Extension(["vector", "IndexedAccessOpInterface"], module="dialect_vector.accesses")
SUBSETS = Extension(["vector", "SubsetOpInterface"], module="dialect_vector.subsets")
PATTERN_OPS = Extension(
    "transform.apply_patterns.vector", requires=["linalg", "scf", "vector"], module="dialect_vector.transform_ops"
)

TO_ROWS = Stage("vector", Phase.LOOPS + 700, "lower-vector-to-rows")
