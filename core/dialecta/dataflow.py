"""Dataflow analyses across blocks, regions and calls, and the means to write more."""

from dialecta._dataflow.constants import ConstantPropagation as ConstantPropagation, ConstantValue as ConstantValue
from dialecta._dataflow.dead_code import DeadCodeAnalysis as DeadCodeAnalysis
from dialecta._dataflow.solver import (
    DataFlowAnalysis as DataFlowAnalysis,
    DataFlowSolver as DataFlowSolver,
    Facts as Facts,
)
from dialecta._dataflow.sparse import Lattice as Lattice, SparseForwardAnalysis as SparseForwardAnalysis
