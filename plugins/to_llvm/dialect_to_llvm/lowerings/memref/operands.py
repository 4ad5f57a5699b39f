"""Reading the operands of memref ops."""

from collections.abc import Iterable

from dialect_to_llvm.descriptors import MemRefDescriptor, UnrankedMemRefDescriptor
from dialect_to_llvm.indices import Index
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import DYNAMIC, BaseMemRefType, MemRefType, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter


def ranked(memref: Value, rewriter: Rewriter) -> MemRefDescriptor:
    """The descriptor that stands for an operand of the op that is being lowered."""
    return MemRefDescriptor(converter_of(rewriter), MemRefType(memref.type), rewriter.converted(memref)[0])


def descriptor_of(memref: Value, rewriter: Rewriter) -> MemRefDescriptor | UnrankedMemRefDescriptor:
    if isinstance(memref.type, MemRefType):
        return ranked(memref, rewriter)
    return UnrankedMemRefDescriptor(converter_of(rewriter), BaseMemRefType(memref.type), rewriter.converted(memref)[0])


def mixed(static: Iterable[int], dynamic: Iterable[Value]) -> list[Index]:
    """The static entries, with the values in the places of the unknown ones."""
    values = iter(dynamic)
    return [next(values) if entry == DYNAMIC else entry for entry in static]
