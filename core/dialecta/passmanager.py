"""Passes and pipelines."""

from dialecta._passes.analyses import AnalysisManager as AnalysisManager
from dialecta._passes.instrumentation import PassInstrumentation as PassInstrumentation
from dialecta._passes.manager import PassManager as PassManager
from dialecta._passes.measurements import PassDisplayMode as PassDisplayMode
from dialecta._passes.options import option as option
from dialecta._passes.passes import NamedPipeline as NamedPipeline, Pass as Pass
from dialecta._passes.pattern_passes import (
    ConversionPass as ConversionPass,
    GreedyPass as GreedyPass,
    Populate as Populate,
)
from dialecta._passes.stages import Phase as Phase, Stage as Stage, due_stages as due_stages
