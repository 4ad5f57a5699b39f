"""The `transform.structured` ops. This module needs dialect-transform."""

from dialect_linalg.transform_ops import *
from dialecta.dialects.ext import export, function_builder, value_builder

structured_generalize = value_builder(GeneralizeOp)
structured_interchange = value_builder(InterchangeOp)
structured_match = value_builder(MatchOp)
structured_tile_using_for = function_builder(TileUsingForOp)

export(__name__, "dialect_linalg.transform_ops")
