"""The `transform.structured` ops. This module needs dialect-transform."""

from dialect_linalg.transform_ops import GeneralizeOp, InterchangeOp, MatchInterfaceEnum, MatchOp, TileUsingForOp
from dialecta.dialects.ext import function_builder, value_builder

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

structured_generalize = value_builder(GeneralizeOp)
structured_interchange = value_builder(InterchangeOp)
structured_match = value_builder(MatchOp)
structured_tile_using_for = function_builder(TileUsingForOp)
