"""The `transform.memref` ops, and the patterns for memrefs. This module needs the plugin's extra `transform`."""

from dialect_memref.transform_ops import *
from dialect_to_llvm.transform_ops import MemrefToLLVMTypeConverterOp as MemrefToLLVMTypeConverterOp
from dialecta import ir
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder

apply_conversion_patterns_memref_memref_to_llvm_type_converter = op_builder(MemrefToLLVMTypeConverterOp)
apply_patterns_memref_alloc_to_alloca = op_builder(ApplyAllocToAllocaOp)
apply_patterns_memref_expand_ops = op_builder(ApplyExpandOpsPatternsOp)
apply_patterns_memref_expand_strided_metadata = op_builder(ApplyExpandStridedMetadataPatternsOp)
apply_patterns_memref_extract_address_computations = op_builder(ApplyExtractAddressComputationsPatternsOp)
apply_patterns_memref_fold_memref_alias_ops = op_builder(ApplyFoldMemrefAliasOpsPatternsOp)
apply_patterns_memref_resolve_ranked_shaped_type_result_dims = op_builder(
    ApplyResolveRankedShapedTypeResultDimsPatternsOp
)
memref_alloca_to_global = function_builder(MemRefAllocaToGlobalOp)
memref_erase_dead_alloc_and_stores = op_builder(MemRefEraseDeadAllocAndStoresOp)
memref_make_loop_independent = value_builder(MemRefMakeLoopIndependentOp)
memref_multibuffer = value_builder(MemRefMultiBufferOp)

export(__name__, "dialect_memref.transform_ops", ["MemrefToLLVMTypeConverterOp"], also=[ir])
