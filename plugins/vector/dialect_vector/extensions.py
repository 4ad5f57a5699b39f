"""What the plugin adds to other dialects and passes."""

from dialecta.dialects.ext import Extension

SUBSETS = Extension(["vector", "SubsetOpInterface"], module="dialect_vector.subsets")
