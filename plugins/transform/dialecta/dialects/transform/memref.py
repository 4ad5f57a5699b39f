"""The type converter for lowering to the llvm dialect."""

from dialect_transform import MemrefToLLVMTypeConverterOp
from dialecta.dialects.ext import op_builder

__all__ = ["MemrefToLLVMTypeConverterOp", "apply_conversion_patterns_memref_memref_to_llvm_type_converter"]

apply_conversion_patterns_memref_memref_to_llvm_type_converter = op_builder(MemrefToLLVMTypeConverterOp)
