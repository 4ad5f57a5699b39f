"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

BUFFERIZATION = Extension(
    ["func", "BufferizableOpInterface"], requires=["bufferization"], module="dialect_func.bufferization"
)
TRANSFORM_OPS = Extension("transform.func", requires=["func"], module="dialect_func.transform_ops")
