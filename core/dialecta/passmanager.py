"""Passes and pipelines."""

from dialecta._passes.analyses import AnalysisManager
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.manager import PassManager
from dialecta._passes.measurements import PassDisplayMode
from dialecta._passes.options import option
from dialecta._passes.passes import NamedPipeline, Pass

__all__ = [
    "AnalysisManager",
    "NamedPipeline",
    "Pass",
    "PassDisplayMode",
    "PassInstrumentation",
    "PassManager",
    "option",
]
