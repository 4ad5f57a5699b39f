"""Canonicalizations of ops that copy a buffer or ask about one."""

from dialect_arith import IndexCastOp
from dialect_memref.accesses import CopyOp, LoadOp
from dialect_memref.casts import CastOp
from dialect_memref.layouts import strided_layout
from dialect_memref.metadata import DimOp, ExtractStridedMetadataOp
from dialect_memref.reshapes import ReshapeOp
from dialect_shaping import index_value
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import InsertionPoint, MemRefType, Operation, Value


@pattern
def copy_of_nothing(op: CopyOp) -> Rewritten:
    """copy(x, x) → nothing, and likewise a copy of no elements"""
    is_empty = any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operands.types)
    if not is_empty and op.source is not op.target:
        return None
    op.erase()
    return True


def _is_defined_before(value: Value, op: Operation) -> bool:
    """For a value that dominates some use of the op's result. False where it takes a dominator tree to tell."""
    owner, region = value.owner, value.parent_region
    inner: Operation | None = op
    while inner is not None and inner.attached and inner.block.region is not region:
        inner = inner.parent
    if inner is None or not inner.attached:
        return False
    if inner.block is not value.parent_block:
        return value.parent_block is not None and value.parent_block.is_entry
    return not isinstance(owner, Operation) or owner.is_before_in_block(inner)


@pattern
def dim_of_reshape(op: DimOp, source: ReshapeOp) -> Rewritten:
    """dim(reshape(x, shape), i) → load(shape, i), right after the reshape, before the shape can change"""
    if not _is_defined_before(op.index, source):
        return None
    with InsertionPoint.after(source):
        size = LoadOp(source.shape, [op.index], loc=op.location)
        return size if size.result.type is op.result.type else IndexCastOp(op.result.type, size, loc=op.location)


@pattern
def simplify_metadata(op: ExtractStridedMetadataOp) -> Rewritten:
    """What the type says → constants, and metadata(cast(x)) → metadata(x)"""
    changed = None
    for result, known in zip(op.results[1:], [index for part in op.known_slice for index in part], strict=True):
        if isinstance(known, int) and result.has_uses:
            result.replace_all_uses_with(index_value(known))
            changed = True
    cast = op.source.owner
    if isinstance(cast, CastOp) and isinstance(cast.source.type, MemRefType) and strided_layout(cast.source.type):
        op.source, changed = cast.source, True
    return changed
