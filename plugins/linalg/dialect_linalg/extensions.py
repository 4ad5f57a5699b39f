"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

ELEMENTWISE = Stage("builtin.tensor", Phase.SCHEDULE - 20, "convert-elementwise-to-linalg")
DECOMPOSITIONS = Stage(
    [
        "linalg.pack",
        "linalg.softmax",
        "linalg.unpack",
        "tensor.bitcast",
        "tensor.concat",
        "tensor.gather",
        "tensor.scatter",
    ],
    Phase.BUFFERS - 10,
    "linalg-decompose-ops",
)
# It frees a buffer of its own, which the deallocation of temporaries would refuse.
BUFFER_SOFTMAX = Stage("linalg.softmax", Phase.LOOPS - 10, "linalg-decompose-ops{on-memrefs}")
TO_LOOPS = Stage("linalg", Phase.LOOPS + 100, "convert-linalg-to-loops")
CHECKS = Extension(["linalg", "RuntimeVerifiableOpInterface"], module="dialect_linalg.checks")
STRUCTURED_OPS = Extension("transform.structured", requires=["linalg", "scf"], module="dialect_linalg.transform_ops")
COMPLEX_SCALARS = Extension("linalg.complex", module="dialect_linalg.complex_scalars")
MATH_SCALARS = Extension("linalg.math", module="dialect_linalg.math_scalars")
TILING = Extension(["linalg", "TilingInterface"], requires=["scf"], module="dialect_linalg.tiling")
BUFFERIZATION = Extension(
    ["linalg", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_linalg.bufferization"
)
SUBSETS = Extension(["linalg", "SubsetOpInterface"], module="dialect_linalg.bufferization")
VALUE_BOUNDS = Extension(["linalg", "ValueBoundsOpInterface"], module="dialect_linalg.value_bounds")
PATTERN_OPS = Extension(
    "transform.apply_patterns.linalg", requires=["linalg", "scf"], module="dialect_linalg.transform_ops"
)
RELAYOUT_PATTERN_OPS = Extension(
    "transform.apply_patterns.tensor", requires=["linalg"], module="dialect_linalg.transform_ops"
)
BUFFER_OPS = Extension(
    "transform.structured", requires=["linalg", "bufferization"], module="dialect_linalg.buffer_transform_ops"
)
PADDING_OPS = Extension(
    "transform.structured", requires=["linalg", "scf", "bufferization"], module="dialect_linalg.transform_ops.padding"
)
COPY_OP = Extension(
    ["linalg", "transform.bufferization"], requires=["bufferization"], module="dialect_linalg.allocations"
)
MATCH_OPS = Extension("transform.match", requires=["linalg"], module="dialect_linalg.match_ops")
VECTORIZATION = Extension(
    ["linalg", "VectorizableOpInterface"], requires=["vector"], module="dialect_linalg.vectorization"
)
VECTOR_OPS = Extension(
    "transform.structured", requires=["linalg", "scf", "vector"], module="dialect_linalg.transform_ops.vectorization"
)
VECTOR_PATTERN_OPS = Extension(
    "transform.apply_patterns.linalg",
    requires=["linalg", "scf", "vector"],
    module="dialect_linalg.transform_ops.vectorization",
)
HOISTING_OPS = Extension(
    "transform.structured",
    requires=["bufferization", "linalg", "scf", "vector"],
    module="dialect_linalg.transform_ops.vector_hoisting",
)
