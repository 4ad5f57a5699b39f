"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Phase, Stage

CHECKS = Extension(["bufferization", "RuntimeVerifiableOpInterface"], module="dialect_bufferization.checks")
BUFFERIZATION = Extension(["bufferization", "BufferizableOpInterface"], module="dialect_bufferization.bufferization")
SUBSETS = Extension(["bufferization", "SubsetOpInterface"], module="dialect_bufferization.bufferization")

_TENSORS = ["builtin.tensor", "builtin.unranked_tensor"]
TO_BUFFERS = Stage(
    _TENSORS,
    Phase.BUFFERS + 200,
    "mark-manual-buffers,eliminate-empty-tensors,"
    "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map "
    "allow-return-allocs-from-loops public-value-semantics},"
    "canonicalize,cse,canonicalize,"  # these remove the copies of slices onto themselves
    "drop-equivalent-buffer-results,manage-temporaries",
)
TO_MEMREF = Stage(
    ["bufferization.clone", "bufferization.dealloc"], Phase.BUFFERS + 600, "convert-bufferization-to-memref"
)
TRANSFORM_OPS = Extension(
    "transform.bufferization", requires=["bufferization"], module="dialect_bufferization.transform_ops"
)
