"""The type converter for lowering to the llvm dialect."""

from dialect_transform.to_llvm import *
from dialecta.dialects.ext import export, op_builder

apply_conversion_patterns_memref_memref_to_llvm_type_converter = op_builder(MemrefToLLVMTypeConverterOp)

export(__name__, "dialect_transform.to_llvm")
