"""The type converter for lowering to the llvm dialect."""

from dialect_to_llvm.transform_ops import *
from dialecta.dialects.ext import export, op_builder

apply_conversion_patterns_memref_memref_to_llvm_type_converter = op_builder(MemrefToLLVMTypeConverterOp)

export(__name__, "dialect_to_llvm.transform_ops")
