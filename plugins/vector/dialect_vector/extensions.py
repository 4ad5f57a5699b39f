"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

BUFFERIZATION = Extension(
    ["vector", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_vector.bufferization"
)
SUBSETS = Extension(["vector", "SubsetOpInterface"], module="dialect_vector.subsets")
