"""One-Shot Bufferize: decides which tensors can share a buffer, and rewrites their ops to work on buffers."""

from dialect_bufferization.one_shot.driver import ModuleAnalysis, Statistics, analyze, bufferize, one_shot_bufferize
from dialect_bufferization.one_shot.empty_tensors import (
    eliminate_empty_tensors,
    empty_sources,
    empty_tensor_to_alloc_tensor,
)
from dialect_bufferization.one_shot.options import BufferizationOptions, Heuristic, LayoutMap
from dialect_bufferization.one_shot.results import drop_equivalent_buffer_results

__all__ = [
    "BufferizationOptions",
    "Heuristic",
    "LayoutMap",
    "ModuleAnalysis",
    "Statistics",
    "analyze",
    "bufferize",
    "drop_equivalent_buffer_results",
    "eliminate_empty_tensors",
    "empty_sources",
    "empty_tensor_to_alloc_tensor",
    "one_shot_bufferize",
]
