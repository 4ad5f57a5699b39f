"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

TO_LOOPS = Stage("linalg", Phase.LOOPS, "convert-linalg-to-loops")
STRUCTURED_OPS = Extension("transform.structured", requires=["linalg", "scf"], module="dialect_linalg.transform_ops")
COMPLEX_SCALARS = Extension("linalg.complex", module="dialect_linalg.complex_scalars")
MATH_SCALARS = Extension("linalg.math", module="dialect_linalg.math_scalars")
TILING = Extension(["linalg", "TilingInterface"], requires=["scf"], module="dialect_linalg.tiling")
BUFFERIZATION = Extension(
    ["linalg", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_linalg.bufferization"
)
SUBSETS = Extension(["linalg", "SubsetOpInterface"], module="dialect_linalg.bufferization")
