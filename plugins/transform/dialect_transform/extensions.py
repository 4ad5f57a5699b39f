"""What the plugin adds to other dialects and passes, and to the way to machine code."""

from dialecta.dialects.ext import Extension
from dialecta.passmanager import Stage

ERASE_SCRIPTS = Stage("transform", 0, "test-transform-dialect-erase-schedule{erase-modules}")
TENSOR_TRACKING = Extension(["FindPayloadReplacementOpInterface", "tensor"], module="dialect_transform.tensor_tracking")
