"""Dataflow analyses across blocks, regions and calls, and the means to write more."""

from dialecta._dataflow.constants import ConstantPropagation, ConstantValue
from dialecta._dataflow.dead_code import DeadCodeAnalysis
from dialecta._dataflow.solver import DataFlowAnalysis, DataFlowSolver, Facts
from dialecta._dataflow.sparse import Lattice, SparseForwardAnalysis

__all__ = [
    "ConstantPropagation",
    "ConstantValue",
    "DataFlowAnalysis",
    "DataFlowSolver",
    "DeadCodeAnalysis",
    "Facts",
    "Lattice",
    "SparseForwardAnalysis",
]
