"""The conversion ops that lower to the llvm dialect. Only running them needs dialect-to-llvm."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from dialect_transform.conversion import ConversionPatternDescriptorOp, TypeConverterBuilderOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import BoolAttr, Operation, StringAttr
from dialecta.rewrite import ConversionTarget, RewritePatternSet, TypeConverter

_MAX_INTEGER_WIDTH = (1 << 24) - 1


def _lowering_module(user: Operation, name: str) -> ModuleType:
    if find_spec("dialect_to_llvm") is None:
        raise user.error("needs the lowerings to the llvm dialect; install dialect-to-llvm")
    user.context.dialects["llvm"]
    return import_module(f"dialect_to_llvm.{name}")


class LLVMTypeConverterBuilderOp(TypeConverterBuilderOp):
    """An op whose converter is an `LLVMTypeConverter`."""


class MemrefToLLVMTypeConverterOp(
    LLVMTypeConverterBuilderOp, name="apply_conversion_patterns.memref.memref_to_llvm_type_converter"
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
        module = _lowering_module(self, "type_converter")
        options = module.LoweringOptions(
            index_bitwidth=self.index_bitwidth.value or 64,
            use_bare_pointers=bool(self.use_bare_ptr_call_conv.value),
            use_aligned_alloc=bool(self.use_aligned_alloc.value),
            use_generic_functions=bool(self.use_generic_functions.value),
        )
        converter: TypeConverter = module.LLVMTypeConverter(self.context, options)
        return converter


class _ToLLVMPatternsOp(ConversionPatternDescriptorOp):
    allows_folding = False  # as in the passes: a fold would see constants that are lowered already

    def source_dialect(self) -> str:
        raise NotImplementedError

    def verify_type_converter(self, builder: TypeConverterBuilderOp) -> None:
        if not isinstance(builder, LLVMTypeConverterBuilderOp):
            raise self.error("expected LLVMTypeConverter")

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        context, dialect = self.context, self.source_dialect()
        registry = _lowering_module(self, "registry")
        context.dialects[dialect]
        context.load_extensions("convert-to-llvm")
        populate = registry.lowerings_of(context).get(dialect)
        if populate is None:
            raise self.error(f"names the dialect '{dialect}', which has no lowering to the llvm dialect")
        populate(converter, ConversionTarget(context), patterns)  # the script alone says what is legal


class ApplyToLLVMConversionPatternsOp(
    _ToLLVMPatternsOp, name="apply_conversion_patterns.dialect_to_llvm", format="$dialect_name attr-dict"
):
    """The patterns that convert one dialect to LLVM."""

    dialect_name: Attr[StringAttr]

    def source_dialect(self) -> str:
        return self.dialect_name.value

    def verify_invariants(self) -> None:
        if self.dialect_name.value not in self.context.available_dialects:
            raise self.error(f"unknown dialect or dialect not loaded: {self.dialect_name.value}")


class ApplyFuncToLLVMConversionPatternsOp(_ToLLVMPatternsOp, name="apply_conversion_patterns.func.func_to_llvm"):
    """The patterns that convert the func dialect to LLVM."""

    def source_dialect(self) -> str:
        return "func"
