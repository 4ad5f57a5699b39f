"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

ARITH = Extension(["convert-to-llvm", "arith"], module="dialect_to_llvm.lowerings.arith")
CF = Extension(["convert-to-llvm", "cf"], module="dialect_to_llvm.lowerings.cf")
COMPLEX = Extension(["convert-to-llvm", "complex"], module="dialect_to_llvm.lowerings.complex")
FUNC = Extension(["convert-to-llvm", "func"], module="dialect_to_llvm.lowerings.func")
INDEX = Extension(["convert-to-llvm", "index"], module="dialect_to_llvm.lowerings.index")
MATH = Extension(["convert-to-llvm", "math"], module="dialect_to_llvm.lowerings.math")
MEMREF = Extension(["convert-to-llvm", "memref"], module="dialect_to_llvm.lowerings.memref")
UB = Extension(["convert-to-llvm", "ub"], module="dialect_to_llvm.lowerings.ub")
VECTOR = Extension(["convert-to-llvm", "vector"], module="dialect_to_llvm.lowerings.vector")
LIBM = Extension(["convert-math-to-libm", "math"], requires=["func"], module="dialect_to_llvm.lowerings.libm")
LIBM_VECTORS = Extension(
    ["math-on-vectors-to-libm", "math"], requires=["func", "vector"], module="dialect_to_llvm.lowerings.libm_vectors"
)
TRANSFORM_OPS = Extension("transform.apply_conversion_patterns", module="dialect_to_llvm.transform_ops")

# The one block of a scope has no room for branches, so it goes before the loops inside it become those.
ALLOCA_SCOPES = Stage("memref.alloca_scope", Phase.BRANCHES - 100, "finalize-memref-to-llvm{index-bitwidth=64}")
MATH_LIBRARY = Stage("math", Phase.LLVM - 100, "convert-math-to-libm{keep-fma vectors=none}")
VECTOR_MATH_LIBRARY = Stage("builtin.vector", Phase.LOOPS + 650, "convert-math-to-libm{keep-fma vectors=needed}")
TO_LLVM = Stage("builtin.module", Phase.LLVM, "convert-to-llvm,reconcile-unrealized-casts")
