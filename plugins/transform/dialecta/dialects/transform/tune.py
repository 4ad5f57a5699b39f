"""The `transform.tune` ops."""

from dialect_transform import Transform
from dialect_transform.tuning import KnobOp, TuneAlternativesOp
from dialecta.dialects.ext import function_builder, value_builder

_Dialect = Transform
AlternativesOp = TuneAlternativesOp
alternatives = tune_alternatives = function_builder(AlternativesOp)
knob = tune_knob = value_builder(KnobOp)

__all__ = ["AlternativesOp", "KnobOp", "alternatives", "knob", "tune_alternatives", "tune_knob"]
