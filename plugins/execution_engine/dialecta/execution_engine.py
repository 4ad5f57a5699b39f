"""Running IR as native code."""

from dialect_execution_engine.compiled import CompiledFunction, CompiledModule, compile_module
from dialect_execution_engine.engine import ExecutionEngine
from dialect_execution_engine.lowering import lower_to_llvm

__all__ = ["CompiledFunction", "CompiledModule", "ExecutionEngine", "compile_module", "lower_to_llvm"]
