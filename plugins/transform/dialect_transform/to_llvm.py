"""`dialect_to_llvm`, and the bases of the ops that dialect-to-llvm and other plugins add for it."""

from dialect_transform.conversion import ConversionPatternDescriptorOp, TypeConverterBuilderOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import StringAttr
from dialecta.rewrite import ConversionTarget, RewritePatternSet, TypeConverter


class LLVMTypeConverterBuilderOp(TypeConverterBuilderOp):
    """An op whose converter is an `LLVMTypeConverter`."""


class LLVMLoweringOpInterface(ext.OpInterface):
    """What dialect-to-llvm implements for a `ToLLVMPatternsOp`."""

    def add_patterns(self, converter: TypeConverter, patterns: RewritePatternSet) -> None:
        """Adds the lowering of the op's source dialect."""
        raise NotImplementedError


class ToLLVMPatternsOp(ConversionPatternDescriptorOp):
    """Names the patterns with which `--convert-to-llvm` lowers one dialect."""

    allows_folding = False  # folds compute an index with 64 bits, whatever the converter makes of it

    def source_dialect(self) -> str:
        """The namespace of that dialect."""
        raise NotImplementedError

    def verify_type_converter(self, builder: TypeConverterBuilderOp) -> None:
        if not isinstance(builder, LLVMTypeConverterBuilderOp):
            raise self.error("expected LLVMTypeConverter")

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        self.context.load_extensions("transform.apply_conversion_patterns")
        lowering = LLVMLoweringOpInterface.of(self)
        if lowering is None:
            raise self.error("needs the lowerings to the llvm dialect; install dialect-to-llvm")
        lowering.add_patterns(converter, patterns)


class ApplyToLLVMConversionPatternsOp(
    ToLLVMPatternsOp, name="apply_conversion_patterns.dialect_to_llvm", format="$dialect_name attr-dict"
):
    """The patterns that convert one dialect to LLVM."""

    dialect_name: Attr[StringAttr]

    def source_dialect(self) -> str:
        return self.dialect_name.value

    def verify_invariants(self) -> None:
        if self.dialect_name.value not in self.context.available_dialects:
            raise self.error(f"unknown dialect or dialect not loaded: {self.dialect_name.value}")
