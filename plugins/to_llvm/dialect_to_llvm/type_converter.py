"""What each builtin type becomes in the llvm dialect."""

from typing import NamedTuple

import dialect_llvm as llvm
from dialecta.ir import (
    BaseMemRefType,
    ComplexType,
    Context,
    FloatType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Type,
    VectorType,
)
from dialecta.rewrite import ConversionPatternRewriter, NoMatchError, TypeConverter

NO_ALIAS = "dialecta.noalias"
"""On a ranked memref argument: `llvm.noalias` for its aligned pointer. That attribute itself needs bare pointers."""


class LoweringOptions(NamedTuple):
    index_bitwidth: int = 64
    use_bare_pointers: bool = False
    use_aligned_alloc: bool = False
    use_generic_functions: bool = False
    approximate_log1p: bool = True
    scale_complex: bool = True
    reassociate_reductions: bool = False
    mask_index_bitwidth: int = 64
    use_vector_alignment: bool = False


def is_native_float(type: Type) -> bool:
    """Whether LLVM computes with this type. The narrower formats are only stored, as integers."""
    return isinstance(type, FloatType) and type.width in (16, 32, 64, 80, 128)


def address_space(type: BaseMemRefType) -> int | None:
    """The memref's memory space as an address space of LLVM, or None if it cannot be one."""
    space = type.memory_space
    if space is None:
        return 0
    return space.value if isinstance(space, IntegerAttr) and 0 <= space.value < 1 << 24 else None


def _is_strided(type: MemRefType) -> bool:
    try:
        type.get_strides_and_offset()
    except RuntimeError:
        return False
    return True


class LLVMTypeConverter(TypeConverter):
    """Converts builtin types as upstream does. `add_conversion` teaches it those of another dialect."""

    def __init__(self, context: Context, options: LoweringOptions = LoweringOptions()) -> None:
        super().__init__(leaves_casts=True)
        self.context, self.options = context, options
        self.index_type = IntegerType.get_signless(options.index_bitwidth, context)
        self._pointer = llvm.PointerType.get(0, context=context)
        self.add_conversion(self._convert)

    def pointer_type(self, memref: BaseMemRefType | None = None) -> Type:
        """A pointer into the memory space of a memref, or into the default one."""
        space = memref is not None and address_space(memref)
        return llvm.PointerType.get(space, context=self.context) if space else self._pointer

    def lowered(self, type: Type) -> Type:
        """For a pattern, which does not match if the type has no conversion."""
        converted = self.convert_type(type)
        if converted is None:
            raise NoMatchError(f"the type '{type}' has no counterpart in the llvm dialect")
        return converted

    def _struct(self, *members: Type) -> Type:
        return llvm.StructType.get_literal(members, context=self.context)

    def _convert(self, type: Type) -> Type | None:
        match type:
            case IndexType():
                return self.index_type
            case IntegerType() | FloatType():
                return type if is_native_float(type) else IntegerType.get_signless(type.width, self.context)
            case ComplexType():
                part = self.convert_type(type.element_type)
                return None if part is None else self._struct(part, part)
            case FunctionType():
                return self.pointer_type()
            case VectorType():
                return self._convert_vector(type)
            case BaseMemRefType():
                return self._convert_memref(type)
        return type if llvm.is_compatible_type(type) else None

    def _convert_vector(self, type: VectorType) -> Type | None:
        """LLVM's vectors have one dimension, so the outer ones become arrays."""
        element, scalable = self.convert_type(type.element_type), type.scalable_dims
        if element is None or any(scalable[:-1]):
            return None
        converted: Type = VectorType.get(
            type.shape[-1:] or [1], element, scalable=scalable[-1:] or None, context=self.context
        )
        for size in reversed(type.shape[:-1]):
            converted = llvm.ArrayType.get(converted, size, context=self.context)
        return converted

    def _convert_memref(self, type: BaseMemRefType) -> Type | None:
        element: Type = type
        while isinstance(element, BaseMemRefType):  # they may nest too deeply for recursion
            if address_space(element) is None or (isinstance(element, MemRefType) and not _is_strided(element)):
                return None
            element = element.element_type
        if self.convert_type(element) is None:
            return None
        if not isinstance(type, MemRefType):
            return self._struct(self.index_type, self.pointer_type())
        pointer = self.pointer_type(type)
        extents = [llvm.ArrayType.get(self.index_type, type.rank, context=self.context)] * 2 if type.rank else []
        return self._struct(pointer, pointer, self.index_type, *extents)


def converter_of(rewriter: ConversionPatternRewriter) -> LLVMTypeConverter:
    """The rewriter's type converter, which must be one to the llvm dialect."""
    if not isinstance(rewriter.converter, LLVMTypeConverter):
        raise TypeError("a lowering to the llvm dialect needs an LLVMTypeConverter")
    return rewriter.converter
