"""Passes and pipelines."""

from dialecta._passes.analyses import AnalysisManager
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.manager import PassManager
from dialecta._passes.measurements import PassDisplayMode
from dialecta._passes.options import option
from dialecta._passes.passes import NamedPipeline, Pass
from dialecta._passes.pattern_passes import ConversionPass, GreedyPass, Populate
from dialecta._passes.stages import Phase, Stage, due_stages

__all__ = [
    "AnalysisManager",
    "ConversionPass",
    "GreedyPass",
    "NamedPipeline",
    "Pass",
    "PassDisplayMode",
    "PassInstrumentation",
    "PassManager",
    "Phase",
    "Populate",
    "Stage",
    "due_stages",
    "option",
]
