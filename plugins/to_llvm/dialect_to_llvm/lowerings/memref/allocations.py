"""Buffers on the heap, on the stack and in globals."""

import math
from collections.abc import Callable

import dialect_llvm as llvm
from dialect_memref import AllocaOp, AllocaScopeOp, AllocOp, DeallocOp, GetGlobalOp, GlobalOp, ReallocOp
from dialect_to_llvm import emit
from dialect_to_llvm.descriptors import GLOBAL_ALLOCATION, MemRefDescriptor, descriptor_fields
from dialect_to_llvm.indices import Index, IndexArithmetic
from dialect_to_llvm.library import call_library
from dialect_to_llvm.lowerings.memref.operands import descriptor_of, mixed, ranked
from dialect_to_llvm.type_converter import LLVMTypeConverter, address_space, converter_of
from dialecta.ir import (
    BaseMemRefType,
    ComplexType,
    DenseElementsAttr,
    FloatType,
    IndexType,
    InsertionPoint,
    IntegerType,
    MemRefType,
    Operation,
    SymbolTable,
    Type,
    UnitAttr,
    Value,
    VectorType,
)
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("memref-allocations-to-llvm")

_MALLOC_ALIGNMENT = 16
_GENERIC_FUNCTIONS = {
    "malloc": "_mlir_memref_to_llvm_alloc",
    "aligned_alloc": "_mlir_memref_to_llvm_aligned_alloc",
    "free": "_mlir_memref_to_llvm_free",
}


def _call_allocator(op: Operation, converter: LLVMTypeConverter, name: str, *arguments: Value) -> list[Value]:
    result = None if name == "free" else converter.pointer_type()
    return call_library(
        op, _GENERIC_FUNCTIONS[name] if converter.options.use_generic_functions else name, result, *arguments
    )


def _power_of_two_above(number: int) -> int:
    return 1 << (number - 1).bit_length()


def _natural_alignment(element: Type) -> int:
    """An upper bound on what LLVM takes the alignment of a lowered type to be."""
    count = 1
    if isinstance(element, VectorType):
        count, element = element.shape[-1] if element.rank else 1, element.element_type
    width = element.width if isinstance(element, IntegerType | FloatType | IndexType) else 8
    return _power_of_two_above((count * width + 7) // 8)


def _element_bytes(element: Type, converter: LLVMTypeConverter) -> int:
    """On a machine with pointers of 64 bits. It only guides the choice of an alignment."""
    if isinstance(element, BaseMemRefType):
        fields = [field for field, _ in descriptor_fields(converter, element)]
        return sum([field.width // 8 if isinstance(field, IntegerType) else 8 for field in fields])
    if isinstance(element, ComplexType):
        return 2 * _natural_alignment(element.element_type)
    return _natural_alignment(element) * (math.prod(element.shape[:-1]) if isinstance(element, VectorType) else 1)


def _element_of(type: MemRefType, converter: LLVMTypeConverter) -> Type:
    converter.lowered(type)
    if not type.has_identity_layout:
        raise NoMatchError("only a buffer with the identity layout can be allocated")
    return converter.lowered(type.element_type)


def _row_major(
    converter: LLVMTypeConverter, type: MemRefType, sizes: list[Index], allocate: Callable[[Index], list[Value]]
) -> Value:
    """`allocate` takes the number of elements, and gives the allocated and the aligned pointer."""
    indices = IndexArithmetic(converter.index_type)
    strides = indices.row_major_strides(sizes)
    allocated, aligned = allocate(indices.multiply(strides[0], sizes[0]) if sizes else 1)
    return MemRefDescriptor.build(converter, type, allocated, aligned, 0, sizes, strides).value


def _allocate(op: AllocOp | ReallocOp, converter: LLVMTypeConverter, type: MemRefType, sizes: list[Index]) -> Value:
    element, pointer = _element_of(type, converter), converter.pointer_type(type)
    indices, natural = IndexArithmetic(converter.index_type), _natural_alignment(type.element_type)
    wanted = 0 if op.alignment is None else op.alignment.value
    if wanted and natural > max(wanted, _MALLOC_ALIGNMENT):
        wanted = natural

    def with_aligned_alloc(count: Index) -> list[Value]:
        size, element_bytes = indices.size_in_bytes(element, count), _element_bytes(type.element_type, converter)
        alignment = wanted or max(_power_of_two_above(element_bytes), _MALLOC_ALIGNMENT)
        if math.prod([element_bytes, *[extent for extent in sizes if isinstance(extent, int)]]) % alignment:
            size = indices.round_up(size, alignment)
        return [
            emit.to_space(_call_allocator(op, converter, "aligned_alloc", indices.value(alignment), size)[0], pointer)
        ] * 2

    def with_malloc(count: Index) -> list[Value]:
        size = indices.size_in_bytes(element, count)
        is_plain = isinstance(type.element_type, IntegerType | FloatType | IndexType) and natural <= _MALLOC_ALIGNMENT
        alignment: Index = wanted or (0 if is_plain else indices.size_in_bytes(element))
        padded = indices.value(indices.add(size, alignment))
        allocated = emit.to_space(_call_allocator(op, converter, "malloc", padded)[0], pointer)
        if alignment == 0:
            return [allocated, allocated]
        address = indices.round_up(llvm.PtrToIntOp(indices.type, allocated).res, alignment)
        return [allocated, llvm.IntToPtrOp(pointer, address).res]

    return _row_major(
        converter, type, sizes, with_aligned_alloc if converter.options.use_aligned_alloc else with_malloc
    )


def _free(op: Operation, memref: Value, rewriter: Rewriter) -> None:
    converter = converter_of(rewriter)
    allocated = descriptor_of(memref, rewriter).allocated()
    _call_allocator(op, converter, "free", emit.to_space(allocated, converter.pointer_type()))


@conversion(PATTERNS)
def lower_alloc(op: AllocOp, adaptor: AllocOp, rewriter: Rewriter) -> Value:
    type = op.memref.type
    return _allocate(op, converter_of(rewriter), type, mixed(type.shape, adaptor.dynamicSizes))


@conversion(PATTERNS)
def lower_dealloc(op: DeallocOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    _free(op, op.memref, rewriter)
    return []


@conversion(PATTERNS)
def lower_realloc(op: ReallocOp, adaptor: ReallocOp, rewriter: Rewriter) -> Value:
    converter, type, old = converter_of(rewriter), op.result.type, ranked(op.source, rewriter)
    sizes = mixed(type.shape, list(adaptor.operands)[1:])
    new = MemRefDescriptor(converter, type, _allocate(op, converter, type, sizes))
    kept = old.indices.apply(llvm.UMinOp, old.size(0), sizes[0])
    llvm.MemcpyOp(new.aligned(), old.aligned(), old.indices.size_in_bytes(old.element_type, kept), isVolatile=False)
    _free(op, op.source, rewriter)
    return new.value


@conversion(PATTERNS)
def lower_alloca(op: AllocaOp, adaptor: AllocaOp, rewriter: Rewriter) -> Value:
    converter, type = converter_of(rewriter), op.memref.type
    element, indices = _element_of(type, converter), IndexArithmetic(converter.index_type)
    sizes, alignment = (
        mixed(type.shape, adaptor.dynamicSizes),
        None if op.alignment is None else op.alignment.value or None,
    )
    pointer = converter.pointer_type(type)
    return _row_major(
        converter, type, sizes, lambda count: [llvm.AllocaOp(pointer, indices.value(count), element, alignment).res] * 2
    )


@conversion(PATTERNS)
def lower_alloca_scope(op: AllocaScopeOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    body = op.bodyRegion.entry
    terminator = body.last_op
    assert terminator is not None
    results = list(terminator.operands)
    terminator.erase()
    stack = llvm.StackSaveOp(converter_of(rewriter).pointer_type()).res
    body.inline_before(op)
    llvm.StackRestoreOp(stack)
    return results


def _array_of(type: MemRefType, converter: LLVMTypeConverter) -> Type:
    array = _element_of(type, converter)
    for size in reversed(type.shape):
        array = llvm.ArrayType.get(array, size)
    return array


@conversion(PATTERNS)
def lower_global(op: GlobalOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    type, initial = MemRefType(op.type_.value), op.initial_value
    array, is_uninitialized = _array_of(type, converter_of(rewriter)), isinstance(initial, UnitAttr)
    if type.rank == 0 and isinstance(initial, DenseElementsAttr):
        initial = initial.get_splat_value()
    is_private = SymbolTable.visibility_of(op) != "public" and initial is not None
    lowered = llvm.GlobalOp(
        array,
        op.sym_name,
        llvm.Linkage.Private if is_private else llvm.Linkage.External,
        constant=op.constant,
        value=None if is_uninitialized else initial,
        alignment=op.alignment,
        addr_space=address_space(type),
    )
    if is_uninitialized:
        with InsertionPoint(lowered.regions[0].blocks.append()):
            llvm.ReturnOp(llvm.UndefOp(array))
    return lowered


@conversion(PATTERNS)
def lower_get_global(op: GetGlobalOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    converter, type = converter_of(rewriter), op.result.type
    array, pointer = _array_of(type, converter), converter.pointer_type(type)
    first = llvm.GEPOp.into(llvm.AddressOfOp(pointer, op.name.value).res, array, *[0] * (type.rank + 1)).res
    marker = llvm.IntToPtrOp(pointer, IndexArithmetic(converter.index_type).value(GLOBAL_ALLOCATION)).res
    return _row_major(converter, type, list(type.shape), lambda _: [marker, first])
