"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

BUFFERIZATION = Extension(
    ["cf", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_cf.bufferization"
)
