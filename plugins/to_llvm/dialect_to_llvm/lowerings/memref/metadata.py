"""What ops read from a descriptor, and what they promise about it."""

import dialect_llvm as llvm
from dialect_memref import (
    AssumeAlignmentOp,
    DimOp,
    DistinctObjectsOp,
    ExtractAlignedPointerAsIndexOp,
    ExtractStridedMetadataOp,
    RankOp,
)
from dialect_to_llvm import emit
from dialect_to_llvm.descriptors import MemRefDescriptor
from dialect_to_llvm.lowerings.memref.operands import descriptor_of, ranked
from dialecta.ir import IntegerAttr, Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("memref-metadata-to-llvm")


@conversion(PATTERNS)
def lower_dim(op: DimOp, adaptor: DimOp, rewriter: Rewriter) -> Value:
    memref = descriptor_of(op.source, rewriter)
    if isinstance(memref, MemRefDescriptor):
        for known in (op.index.constant, adaptor.index.constant):
            if isinstance(known, IntegerAttr) and 0 <= known.value < memref.type.rank:
                return memref.indices.value(memref.size(known.value))
    return memref.size_at(adaptor.index)


@conversion(PATTERNS)
def lower_rank(op: RankOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    memref = descriptor_of(op.memref, rewriter)
    return memref.indices.value(memref.type.rank) if isinstance(memref, MemRefDescriptor) else memref.rank()


@conversion(PATTERNS)
def lower_aligned_pointer(op: ExtractAlignedPointerAsIndexOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    memref = descriptor_of(op.source, rewriter)
    return llvm.PtrToIntOp(memref.indices.type, memref.aligned()).res


@conversion(PATTERNS)
def lower_strided_metadata(op: ExtractStridedMetadataOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    memref = ranked(op.source, rewriter)
    base = MemRefDescriptor.build(
        memref.converter, op.base_buffer.type, memref.allocated(), memref.aligned(), 0, [], []
    )
    return [base.value, *map(memref.indices.value, [memref.offset(), *memref.sizes(), *memref.strides()])]


@conversion(PATTERNS)
def lower_assume_alignment(op: AssumeAlignmentOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    memref = ranked(op.memref, rewriter)
    emit.assume("align", memref.first_element(), memref.indices.value(op.alignment.value))
    return memref.value


@conversion(PATTERNS)
def lower_distinct_objects(op: DistinctObjectsOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    pointers = [ranked(operand, rewriter).aligned() for operand in op.operands]
    for position, pointer in enumerate(pointers):
        for other in pointers[position + 1 :]:
            emit.assume("separate_storage", pointer, other)
    return list(adaptor.operands)
