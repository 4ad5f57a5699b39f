"""The `transform.structured` ops. This module needs dialect-transform."""

from dialect_linalg.transform_ops import GeneralizeOp, InterchangeOp, MatchInterfaceEnum, MatchOp, TileUsingForOp
from dialecta.dialects.ext import function_builder

__all__ = [
    "GeneralizeOp",
    "InterchangeOp",
    "MatchInterfaceEnum",
    "MatchOp",
    "TileUsingForOp",
    "structured_generalize",
    "structured_interchange",
    "structured_match",
    "structured_tile_using_for",
]

structured_generalize = function_builder(GeneralizeOp)
structured_interchange = function_builder(InterchangeOp)
structured_match = function_builder(MatchOp)
structured_tile_using_for = function_builder(TileUsingForOp)
