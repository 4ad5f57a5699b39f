"""The lowerings to the llvm dialect in a transform script."""

from dialect_to_llvm.extensions import TRANSFORM_OPS
from dialect_to_llvm.registry import lowerings_of
from dialect_to_llvm.type_converter import LLVMTypeConverter, LoweringOptions
from dialect_transform import LLVMLoweringOpInterface, LLVMTypeConverterBuilderOp, ToLLVMPatternsOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import BoolAttr, StringAttr
from dialecta.rewrite import ConversionTarget, RewritePatternSet, TypeConverter

_MAX_INTEGER_WIDTH = (1 << 24) - 1


class MemrefToLLVMTypeConverterOp(
    LLVMTypeConverterBuilderOp,
    name="apply_conversion_patterns.memref.memref_to_llvm_type_converter",
    extension=TRANSFORM_OPS,
):
    """The type converter of the lowerings to the llvm dialect, with their options."""

    use_aligned_alloc: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    index_bitwidth: Attr[ext.I64Attr] = ext.attribute(default=64, stored=False)
    use_generic_functions: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    use_bare_ptr_call_conv: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    data_layout: Attr[StringAttr | None] = ext.attribute(default=None)

    def type_converter(self) -> TypeConverter:
        if not 0 <= self.index_bitwidth.value <= _MAX_INTEGER_WIDTH:
            raise self.error(f"has an 'index_bitwidth' that no integer type has: {self.index_bitwidth.value}")
        options = LoweringOptions(
            index_bitwidth=self.index_bitwidth.value or 64,
            use_bare_pointers=bool(self.use_bare_ptr_call_conv.value),
            use_aligned_alloc=bool(self.use_aligned_alloc.value),
            use_generic_functions=bool(self.use_generic_functions.value),
        )
        return LLVMTypeConverter(self.context, options)


class ApplyFuncToLLVMConversionPatternsOp(
    ToLLVMPatternsOp, name="apply_conversion_patterns.func.func_to_llvm", extension=TRANSFORM_OPS
):
    """The patterns that convert the func dialect to LLVM."""

    def source_dialect(self) -> str:
        return "func"


class ApplyVectorToLLVMConversionPatternsOp(
    ToLLVMPatternsOp, name="apply_conversion_patterns.vector.vector_to_llvm", extension=TRANSFORM_OPS
):
    """The patterns that convert the vector ops on rows to LLVM."""

    reassociate_fp_reductions: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    force_32bit_vector_indices: Attr[BoolAttr] = ext.attribute(default=True, stored=False)
    use_vector_alignment: Attr[BoolAttr] = ext.attribute(default=False, stored=False)

    def source_dialect(self) -> str:
        return "vector"

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        if isinstance(converter, LLVMTypeConverter):
            options = converter.options._replace(
                reassociate_reductions=bool(self.reassociate_fp_reductions.value),
                mask_index_bitwidth=32 if self.force_32bit_vector_indices.value else 64,
                use_vector_alignment=bool(self.use_vector_alignment.value),
            )
            converter = LLVMTypeConverter(self.context, options)
        super().populate(converter, target, patterns)


@TRANSFORM_OPS.implements(LLVMLoweringOpInterface, ToLLVMPatternsOp)
class _RegisteredLowering(ext.Model[ToLLVMPatternsOp], LLVMLoweringOpInterface):
    def add_patterns(self, converter: TypeConverter, patterns: RewritePatternSet) -> None:
        context, dialect = self.op.context, self.op.source_dialect()
        context.dialects[dialect]  # its lowering comes with it
        lowering = lowerings_of(context).get(dialect)
        if lowering is None:
            raise self.op.error(f"names the dialect '{dialect}', which has no lowering to the llvm dialect")
        if not isinstance(converter, LLVMTypeConverter):
            raise self.op.error("expected LLVMTypeConverter")
        if callable(lowering):
            lowering(converter, ConversionTarget(context), patterns)  # the script alone says what is legal
        else:
            patterns.extend(lowering, converter)
