"""Linalg's models of `VectorizableOpInterface`. This package needs dialect-vector."""

from dialect_linalg.vectorization import relayout, structured

__all__ = ["relayout", "structured"]
