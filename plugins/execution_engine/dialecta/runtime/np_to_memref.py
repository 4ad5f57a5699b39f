"""Memref descriptors as ctypes structures, for `ExecutionEngine.invoke` and for callbacks."""

import ctypes

import numpy as np

from dialect_execution_engine.descriptors import (
    BF16,
    C64,
    C128,
    F8E5M2,
    F16,
    UnrankedMemRefDescriptor,
    as_ctype,
    get_ranked_memref_descriptor,
    get_unranked_memref_descriptor,
    make_nd_memref_descriptor,
    make_zero_d_memref_descriptor,
    move_aligned_ptr_by_offset,
    ranked_memref_to_numpy,
    to_numpy,
    unranked_memref_to_numpy,
)

try:
    import ml_dtypes
except ModuleNotFoundError:
    ml_dtypes = None  # type: ignore[assignment]

# Programs for upstream get `ctypes`, `np` and `ml_dtypes` from a star import of this module.
__all__ = [
    "BF16",
    "C64",
    "C128",
    "F8E5M2",
    "F16",
    "UnrankedMemRefDescriptor",
    "as_ctype",
    "ctypes",
    "get_ranked_memref_descriptor",
    "get_unranked_memref_descriptor",
    "make_nd_memref_descriptor",
    "make_zero_d_memref_descriptor",
    "ml_dtypes",
    "move_aligned_ptr_by_offset",
    "np",
    "ranked_memref_to_numpy",
    "to_numpy",
    "unranked_memref_to_numpy",
]
