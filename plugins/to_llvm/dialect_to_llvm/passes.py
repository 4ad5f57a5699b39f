"""`--convert-to-llvm`, and the passes that lower one dialect each."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar, Literal

from dialect_to_llvm.registry import Populate, lowerings_of, populate_from
from dialect_to_llvm.type_converter import LLVMTypeConverter, LoweringOptions
from dialecta.ir import Context, Operation
from dialecta.passmanager import Pass, option
from dialecta.rewrite import (
    ConversionConfig,
    ConversionTarget,
    DialectConversionFoldingMode,
    RewritePatternSet,
    convert,
)


class LoweringPass(Pass):
    dependent_dialects: ClassVar[Sequence[str]] = ("llvm",)
    source: ClassVar[str]

    def lowerings(self, context: Context) -> Iterable[Populate]:
        return [partial(populate_from, self.source)] if self.source in context.loaded_dialects else []

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions()

    def initialize(self, context: Context) -> None:
        converter, patterns = LLVMTypeConverter(context, self.lowering_options()), RewritePatternSet(context)
        self.target = ConversionTarget(context)
        self.target.add_legal_dialect("llvm")
        self.target.add_legal_op("builtin.unrealized_conversion_cast")
        for populate in self.lowerings(context):
            populate(converter, self.target, patterns)
        self.patterns = patterns.freeze()

    def run(self, op: Operation) -> None:
        config = ConversionConfig()
        config.restore_on_failure = False
        # A fold would see operands that are lowered already, such as an i64 constant with an index attribute.
        config.folding_mode = DialectConversionFoldingMode.NEVER
        convert(op, self.target, self.patterns, config)


class ConvertToLLVM(LoweringPass, name="convert-to-llvm"):
    """Lower every dialect that has a lowering to the llvm dialect"""

    filter_dialects: list[str] = option(default=[], help="Lower only these dialects")
    allow_pattern_rollback: bool = option(default=True, help="Accepted for upstream's pipelines; it has no effect")

    def lowerings(self, context: Context) -> Iterable[Populate]:
        known = lowerings_of(context)
        for name in self.filter_dialects:
            if name not in known:
                raise ValueError(f"the dialect '{name}' has no lowering to the llvm dialect")
        wanted = self.filter_dialects or known
        return [known[name] for name in context.loaded_dialects if name in wanted]


class IndexLoweringPass(LoweringPass):
    index_bitwidth: int = option(default=0, help="The width of the index type; 0 means 64")

    def lowering_options(self) -> LoweringOptions:
        if not 0 <= self.index_bitwidth <= 128:
            raise ValueError(f"index-bitwidth must be from 0 to 128, not {self.index_bitwidth}")
        return LoweringOptions(index_bitwidth=self.index_bitwidth or 64)


class ConvertArithToLLVM(IndexLoweringPass, name="convert-arith-to-llvm"):
    """Lower the arith dialect to the llvm dialect"""

    source = "arith"


class ConvertControlFlowToLLVM(IndexLoweringPass, name="convert-cf-to-llvm", anchor="builtin.module"):
    """Lower the cf dialect to the llvm dialect"""

    source = "cf"


class ConvertIndexToLLVM(IndexLoweringPass, name="convert-index-to-llvm"):
    """Lower the index dialect to the llvm dialect"""

    source = "index"


class ConvertUBToLLVM(IndexLoweringPass, name="convert-ub-to-llvm"):
    """Lower the ub dialect to the llvm dialect"""

    source = "ub"


class ConvertFuncToLLVM(IndexLoweringPass, name="convert-func-to-llvm", anchor="builtin.module"):
    """Lower the func dialect to the llvm dialect"""

    source = "func"
    use_bare_ptr_memref_call_conv: bool = option(default=False, help="Pass each memref as one pointer")

    def lowering_options(self) -> LoweringOptions:
        return super().lowering_options()._replace(use_bare_pointers=self.use_bare_ptr_memref_call_conv)


class FinalizeMemRefToLLVM(IndexLoweringPass, name="finalize-memref-to-llvm", anchor="builtin.module"):
    """Lower the memref dialect to the llvm dialect"""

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

    source = "math"
    approximate_log1p: bool = option(default=True, help="Lower log1p through log, and do not leave it")

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions(approximate_log1p=self.approximate_log1p)


class ConvertMathToLibm(LoweringPass, name="convert-math-to-libm", anchor="builtin.module"):
    """Turn math ops into calls to the C library"""

    dependent_dialects = ("arith", "func", "llvm")
    keep_fma: bool = option(default=False, help="Leave math.fma, which LLVM makes one instruction")

    def initialize(self, context: Context) -> None:
        super().initialize(context)
        if self.keep_fma:
            self.target.add_legal_op("math.fma")

    def lowerings(self, context: Context) -> Iterable[Populate]:
        return [partial(populate_from, "libm")] if "math" in context.loaded_dialects else []


class ConvertComplexToLLVM(LoweringPass, name="convert-complex-to-llvm"):
    """Lower the arithmetic of the complex dialect to the llvm dialect"""

    source = "complex"
    complex_range: Literal["improved", "basic", "none"] = option(
        default="improved", help="Only with `improved` do div and abs avoid overflow and handle zeros and infinities"
    )

    def lowering_options(self) -> LoweringOptions:
        return LoweringOptions(scale_complex=self.complex_range == "improved")
