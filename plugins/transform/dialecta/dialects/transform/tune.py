"""The `transform.tune` ops."""

from dialect_transform.tuning import KnobOp, TuneAlternativesOp
from dialecta.dialects.ext import function_builder, value_builder

AlternativesOp = TuneAlternativesOp
alternatives = function_builder(AlternativesOp)
knob = value_builder(KnobOp)

__all__ = ["AlternativesOp", "KnobOp", "alternatives", "knob"]
