"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.passmanager import Phase, Stage

# The one block of a scope has no room for branches, so it goes before the loops inside it become those.
ALLOCA_SCOPES = Stage("memref.alloca_scope", Phase.BRANCHES - 100, "finalize-memref-to-llvm")
MATH_LIBRARY = Stage("math", Phase.LLVM - 100, "convert-math-to-libm{keep-fma}")
TO_LLVM = Stage("builtin.module", Phase.LLVM, "convert-to-llvm,reconcile-unrealized-casts")
