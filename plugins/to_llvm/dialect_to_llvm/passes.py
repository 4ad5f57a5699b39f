"""`--convert-to-llvm`, and the passes that lower one dialect each."""

import copy
from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from dialect_dlti import query
from dialect_to_llvm.registry import Lowering, lowerings_of
from dialect_to_llvm.type_converter import LLVMTypeConverter, LoweringOptions
from dialecta.ir import Context, IndexType, IntegerAttr, Operation
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import ConversionConfig, DialectConversionFoldingMode, PatternGroup

# Extensions fill these.
LIBRARY_CALLS = PatternGroup("math-to-libm")
FMA_CALLS = PatternGroup("fma-to-libm")
CALLS_FOR_VECTORS = PatternGroup("math-on-vectors-to-libm")
NEEDED_CALLS_FOR_VECTORS = PatternGroup("math-without-intrinsics-to-libm")


class LoweringPass(ConversionPass):
    """Lowers the dialect `source`."""

    dependent_dialects: ClassVar[Sequence[str]] = ("llvm",)
    legal: ClassVar[Sequence[str]] = ("llvm", "builtin.unrealized_conversion_cast")
    source: ClassVar[str]
    _layout_bitwidth = 64

    def pattern_groups(self, context: Context) -> Iterable[Lowering]:
        return [lowerings_of(context).get(self.source, ())]

    def lowering_options(self) -> LoweringOptions:
        """What the pass's options ask of the type converter and the patterns."""
        return LoweringOptions(index_bitwidth=self._layout_bitwidth)

    def reads_data_layout(self) -> bool:
        """Whether a `dlti` layout around the op decides the width of an index."""
        return False

    def run(self, op: Operation) -> None:
        width = query(op, IndexType.get(op.context)) if self.reads_data_layout() else None
        if not isinstance(width, IntegerAttr) or width.value == self._layout_bitwidth:
            return super().run(op)
        if not 1 <= width.value <= 128:
            raise op.error(f"has an index of {width.value} bits in its data layout, and the limit is 128")
        for_layout = copy.copy(self)
        for_layout._layout_bitwidth = width.value
        for_layout.initialize(op.context)
        return for_layout.run(op)

    def type_converter(self, context: Context) -> LLVMTypeConverter:
        return LLVMTypeConverter(context, self.lowering_options())

    def configure(self, config: ConversionConfig) -> None:
        if self.lowering_options().index_bitwidth != 64:  # folds compute an index with 64 bits
            config.folding_mode = DialectConversionFoldingMode.NEVER


class ConvertToLLVM(LoweringPass, name="convert-to-llvm"):
    """Lower every dialect that has a lowering to the llvm dialect"""

    title = "ConvertToLLVMPass"
    filter_dialects: list[str] = option(default=[], help="Lower only these dialects")
    allow_pattern_rollback: bool = option(default=True, help="Accepted for upstream's pipelines; it has no effect")
    dynamic: bool = option(default=False, help="Take the width of an index from the data layout")

    def reads_data_layout(self) -> bool:
        return self.dynamic

    def pattern_groups(self, context: Context) -> Iterable[Lowering]:
        known = lowerings_of(context)
        for name in self.filter_dialects:
            if name in context.available_dialects:
                context.dialects[name]  # its lowering comes with it
            if name not in known:
                raise ValueError(f"the dialect '{name}' has no lowering to the llvm dialect")
        wanted = self.filter_dialects or known
        return [known[name] for name in context.loaded_dialects if name in wanted]


class IndexLoweringPass(LoweringPass):
    index_bitwidth: int = option(default=0, help="The width of the index type; 0 means that of the data layout, or 64")

    def reads_data_layout(self) -> bool:
        return not self.index_bitwidth

    def lowering_options(self) -> LoweringOptions:
        if not 0 <= self.index_bitwidth <= 128:
            raise ValueError(f"index-bitwidth must be from 0 to 128, not {self.index_bitwidth}")
        return LoweringOptions(index_bitwidth=self.index_bitwidth or self._layout_bitwidth)


class ConvertArithToLLVM(IndexLoweringPass, name="convert-arith-to-llvm"):
    """Lower the arith dialect to the llvm dialect"""

    title = "ArithToLLVMConversionPass"
    source = "arith"


class ConvertControlFlowToLLVM(IndexLoweringPass, name="convert-cf-to-llvm", anchor="builtin.module"):
    """Lower the cf dialect to the llvm dialect"""

    title = "ConvertControlFlowToLLVMPass"
    source = "cf"


class ConvertIndexToLLVM(IndexLoweringPass, name="convert-index-to-llvm"):
    """Lower the index dialect to the llvm dialect"""

    title = "ConvertIndexToLLVMPass"
    source = "index"


class ConvertUBToLLVM(IndexLoweringPass, name="convert-ub-to-llvm"):
    """Lower the ub dialect to the llvm dialect"""

    title = "UBToLLVMConversionPass"
    source = "ub"


class ConvertFuncToLLVM(IndexLoweringPass, name="convert-func-to-llvm", anchor="builtin.module"):
    """Lower the func dialect to the llvm dialect"""

    title = "ConvertFuncToLLVMPass"
    source = "func"
    use_bare_ptr_memref_call_conv: bool = option(default=False, help="Pass each memref as one pointer")

    def lowering_options(self) -> LoweringOptions:
        return super().lowering_options()._replace(use_bare_pointers=self.use_bare_ptr_memref_call_conv)


class FinalizeMemRefToLLVM(IndexLoweringPass, name="finalize-memref-to-llvm", anchor="builtin.module"):
    """Lower the memref dialect to the llvm dialect"""

    title = "FinalizeMemRefToLLVMConversionPass"
    source = "memref"
    use_aligned_alloc: bool = option(default=False, help="Allocate with aligned_alloc instead of malloc")
    use_generic_functions: bool = option(default=False, help="Call _mlir_memref_to_llvm_alloc and its like")

    def lowering_options(self) -> LoweringOptions:
        options = super().lowering_options()
        return options._replace(
            use_aligned_alloc=self.use_aligned_alloc, use_generic_functions=self.use_generic_functions
        )


class ConvertMathToLLVM(LoweringPass, name="convert-math-to-llvm"):
    """Lower the math ops for which LLVM has intrinsics"""

    title = "ConvertMathToLLVMPass"
    source = "math"
    approximate_log1p: bool = option(default=True, help="Lower log1p through log, and do not leave it")

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions(approximate_log1p=self.approximate_log1p)


class ConvertMathToLibm(LoweringPass, name="convert-math-to-libm", anchor="builtin.module"):
    """Turn math ops into calls to the C library"""

    title = "ConvertMathToLibmPass"
    dependent_dialects = ("arith", "func", "llvm")
    legal = ("arith", "func", "vector")
    keep_fma: bool = option(default=False, help="Leave math.fma on scalars, which LLVM makes one instruction")
    vectors: Literal["all", "needed", "none"] = option(
        default="all", help="Which ops on vectors to lower; `needed` leaves those for which LLVM has an intrinsic"
    )

    def pattern_groups(self, context: Context) -> Iterable[Lowering]:
        groups = [LIBRARY_CALLS] if self.keep_fma else [LIBRARY_CALLS, FMA_CALLS]
        if self.vectors == "none":
            return groups
        context.load_extensions(CALLS_FOR_VECTORS.name)
        return [*groups, CALLS_FOR_VECTORS if self.vectors == "all" else NEEDED_CALLS_FOR_VECTORS]


class ConvertComplexToLLVM(LoweringPass, name="convert-complex-to-llvm"):
    """Lower the arithmetic of the complex dialect to the llvm dialect"""

    title = "ConvertComplexToLLVMPass"
    source = "complex"
    complex_range: Literal["improved", "basic", "none"] = option(
        default="improved", help="Only with `improved` do div and abs avoid overflow and handle zeros and infinities"
    )

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions(scale_complex=self.complex_range == "improved")
