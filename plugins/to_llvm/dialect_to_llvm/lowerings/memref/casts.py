"""Casts, and the reshape whose sizes are in a buffer: the ops that may give an unranked memref."""

import dialect_llvm as llvm
from dialect_llvm import ICmpPredicate as ICmp
from dialect_memref import CastOp, MemorySpaceCastOp, ReshapeOp
from dialect_to_llvm import emit
from dialect_to_llvm.blocks import split_before
from dialect_to_llvm.descriptors import MemRefDescriptor, UnrankedMemRefDescriptor, pack, unpack
from dialect_to_llvm.indices import Index
from dialect_to_llvm.lowerings.integers import resize
from dialect_to_llvm.lowerings.memref.operands import descriptor_of, ranked
from dialect_to_llvm.type_converter import LLVMTypeConverter, converter_of
from dialecta.ir import DYNAMIC, BaseMemRefType, InsertionPoint, IntegerType, MemRefType, Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("memref-casts-to-llvm")


@conversion(PATTERNS)
def lower_cast(op: CastOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    source, type = descriptor_of(op.source, rewriter), op.dest.type
    lowered = rewriter.convert_type(type)
    if isinstance(source, MemRefDescriptor):
        return source.value if isinstance(type, MemRefType) else source.unranked(type)
    return llvm.LoadOp(lowered, source.ranked()).res if isinstance(type, MemRefType) else source.value


def _new_unranked(
    converter: LLVMTypeConverter, type: BaseMemRefType, rank: Value, pointers: list[Value]
) -> UnrankedMemRefDescriptor:
    """A descriptor on the stack, whose offset, sizes and strides are yet to be stored."""
    size = UnrankedMemRefDescriptor(converter, type, llvm.PoisonOp(converter.lowered(type)).res).ranked_bytes(rank)
    memory = llvm.AllocaOp(converter.pointer_type(), size, IntegerType.get_signless(8), alignment=8).res
    descriptor = UnrankedMemRefDescriptor(converter, type, pack(converter, type, [rank, memory]))
    for position, pointer in enumerate(pointers):
        llvm.StoreOp(emit.to_space(pointer, converter.pointer_type(type)), descriptor.pointer_address(position))
    return descriptor


@conversion(PATTERNS)
def lower_memory_space_cast(op: MemorySpaceCastOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    converter, source, type = converter_of(rewriter), descriptor_of(op.source, rewriter), op.dest.type
    converter.lowered(type)
    if isinstance(source, MemRefDescriptor):
        fields = unpack(converter, source.type, source.value)
        fields[:2] = [emit.to_space(pointer, converter.pointer_type(type)) for pointer in fields[:2]]
        return pack(converter, type, fields)
    rank, indices = source.rank(), source.indices
    result = _new_unranked(converter, type, rank, [source.allocated(), source.aligned()])
    size = indices.size_in_bytes(indices.type, indices.add(indices.multiply(2, rank), 1))
    llvm.MemcpyOp(result.index_address(0), source.index_address(0), size, isVolatile=False)
    return result.value


def _size_in(shape: MemRefDescriptor, dimension: Index) -> Value:
    size = llvm.LoadOp(shape.element_type, shape.element([shape.indices.value(dimension)])).res
    return resize(size, shape.indices.type, is_signed=True)


@conversion(PATTERNS)
def lower_reshape(op: ReshapeOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    converter, type = converter_of(rewriter), op.result.type
    converter.lowered(type)
    if not isinstance(type, MemRefType):
        return _reshape_to_unranked(op, rewriter)
    source, shape = descriptor_of(op.source, rewriter), ranked(op.shape, rewriter)
    sizes = [_size_in(shape, dimension) if size == DYNAMIC else size for dimension, size in enumerate(type.shape)]
    strides = shape.indices.row_major_strides(sizes)
    return MemRefDescriptor.build(converter, type, source.allocated(), source.aligned(), 0, sizes, strides).value


def _reshape_to_unranked(op: ReshapeOp, rewriter: Rewriter) -> Value:
    """A loop stores the sizes and strides, from the last dimension to the first."""
    head, tail = split_before(op)
    source, shape = descriptor_of(op.source, rewriter), ranked(op.shape, rewriter)
    indices = shape.indices
    test, body = tail.create_before(indices.type, indices.type), tail.create_before()
    remaining, stride = test.arguments
    with InsertionPoint(head):
        rank = indices.value(shape.size(0))
        result = _new_unranked(shape.converter, op.result.type, rank, [source.allocated(), source.aligned()])
        llvm.StoreOp(indices.value(0), result.index_address(0))
        llvm.BrOp([rank, indices.value(1)], test)
    with InsertionPoint(test):
        llvm.CondBrOp(llvm.ICmpOp(ICmp.sgt, remaining, indices.value(0)), [], [], body, tail)
    with InsertionPoint(body):
        dimension = indices.apply(llvm.SubOp, remaining, 1)
        size = _size_in(shape, dimension)
        llvm.StoreOp(size, result.index_address(remaining))
        llvm.StoreOp(stride, result.index_address(indices.add(rank, remaining)))
        llvm.BrOp([dimension, indices.apply(llvm.MulOp, stride, size)], test)
    return result.value
