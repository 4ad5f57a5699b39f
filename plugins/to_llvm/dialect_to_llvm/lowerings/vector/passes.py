"""`--convert-vector-to-llvm`."""

from typing import Literal

from dialect_to_llvm.lowerings.vector.matrices import MATRIX_PRODUCTS, MATRIX_TRANSPOSES
from dialect_to_llvm.passes import LoweringPass
from dialect_to_llvm.type_converter import LoweringOptions
from dialect_vector.lowering.broadcasts import LOWER_BROADCASTS
from dialect_vector.lowering.contractions import LOWER_OUTER_PRODUCTS, VectorContractLowering, lower_contractions
from dialect_vector.lowering.masks import LOWER_MASKS, UNIFORM_MASKS, materialize_masks
from dialect_vector.lowering.shape_casts import LOWER_SHAPE_CASTS
from dialect_vector.lowering.slices import LOWER_STRIDED_SLICES
from dialect_vector.lowering.transfers import lower_transfers
from dialect_vector.lowering.transposes import VectorTransposeLowering, lower_transposes
from dialect_vector.lowering.unrolling import UNROLL_ROWS
from dialecta.ir import Context, Operation
from dialecta.passmanager import option
from dialecta.rewrite import FrozenRewritePatternSet, GreedyRewriteConfig, PatternGroup, rewrite_greedily

_IGNORED = "Accepted for upstream's pipelines; it has no effect"


class ConvertVectorToLLVM(LoweringPass, name="convert-vector-to-llvm"):
    """Lower the vector dialect to the llvm dialect"""

    title = "ConvertVectorToLLVMPass"
    dependent_dialects = ("llvm", "memref", "tensor", "vector")
    legal = (*LoweringPass.legal, "arith", "memref")
    source = "vector"

    reassociate_fp_reductions: bool = option(default=False, help="Let LLVM reduce floats in any order")
    force_32bit_vector_indices: bool = option(default=True, help="Compute masks with integers of 32 bits")
    use_vector_alignment: bool = option(default=False, help="Assume that an access is aligned as its whole vector is")
    vector_contract_lowering: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = option(
        default="dot", help="What vector.contract becomes"
    )
    vector_transpose_lowering: Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"] = option(
        default="eltwise", help="What vector.transpose becomes"
    )
    enable_amx: bool = option(default=False, help=_IGNORED)
    enable_arm_bf16: bool = option(default=False, help=_IGNORED)
    enable_arm_i8mm: bool = option(default=False, help=_IGNORED)
    enable_arm_neon: bool = option(default=False, help=_IGNORED)
    enable_arm_sve: bool = option(default=False, help=_IGNORED)
    enable_x86vector: bool = option(default=False, help=_IGNORED)

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions(
            reassociate_reductions=self.reassociate_fp_reductions,
            mask_index_bitwidth=32 if self.force_32bit_vector_indices else 64,
            use_vector_alignment=self.use_vector_alignment,
        )

    def initialize(self, context: Context) -> None:
        super().initialize(context)
        products = {case.name.lower(): case for case in VectorContractLowering}[self.vector_contract_lowering]
        transposes = {case.name.lower(): case for case in VectorTransposeLowering}[self.vector_transpose_lowering]
        patterns = PatternGroup(
            "simplify-for-llvm",
            UNIFORM_MASKS,
            LOWER_BROADCASTS,
            LOWER_MASKS,
            LOWER_OUTER_PRODUCTS,
            LOWER_SHAPE_CASTS,
            LOWER_STRIDED_SLICES,
            UNROLL_ROWS,
            lower_contractions(products),
            lower_transposes(transposes),
            lower_transfers(),
            materialize_masks(self.lowering_options().mask_index_bitwidth),
            MATRIX_PRODUCTS if products is VectorContractLowering.LLVMIntr else [],
            MATRIX_TRANSPOSES if transposes is VectorTransposeLowering.LLVMIntr else [],
        )
        self._simplifications = FrozenRewritePatternSet(patterns, context)

    def run(self, op: Operation) -> None:
        rewrite_greedily(op, self._simplifications, GreedyRewriteConfig())
        super().run(op)
