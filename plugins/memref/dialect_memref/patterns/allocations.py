"""Canonicalizations of allocations and their scopes."""

from collections.abc import Iterator

from dialect_memref.accesses import StoreOp
from dialect_memref.allocations import STACK, AllocaOp, AllocaScopeOp, AllocOp, DeallocOp, ReallocOp
from dialect_memref.casts import CastOp
from dialect_shaping import fold_sizes, with_shape
from dialecta.dialects import ext
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import Operation
from dialecta.rewrite import effects_of


@pattern
def alloc_of_constant_sizes(op: AllocOp | AllocaOp) -> Rewritten:
    """alloc(4) : memref<?xf32> → cast(alloc() : memref<4xf32>)"""
    old = op.memref.type
    shape, sizes = fold_sizes(ext.merge_indices(old.shape, op.dynamicSizes))
    if len(sizes) == len(op.dynamicSizes):
        return None
    new = type(op)(with_shape(old, shape), sizes, op.symbolOperands, alignment=op.alignment)
    return CastOp(old, new.with_attributes_of(op))


@pattern
def alloc_never_read(op: AllocOp | AllocaOp | ReallocOp) -> Rewritten:
    """A buffer that is only stored to and freed → nothing"""
    buffer = op.results[0]
    users = buffer.users
    if not all(isinstance(user, DeallocOp) or (isinstance(user, StoreOp) and user.memref is buffer) for user in users):
        return None
    for user in users:
        user.erase()
    op.erase()
    return True


def _is_scope(op: Operation) -> bool:
    return op.has_trait(ext.AutomaticAllocationScope)


def _ends_region(op: Operation) -> bool:
    """Whether only a terminator runs after the op in its region."""
    following, block = op.next_op, op.block
    if following is None or following is not block.last_op or not block.region.has_one_block:
        return False
    return following.is_terminator or not following.is_registered


def _ops_in_scope(scope: Operation) -> Iterator[Operation]:
    """In order, the ops inside `scope` that are not inside another."""
    pending = [scope]
    while pending:
        op = pending.pop()
        if op is not scope:
            yield op
        if op is scope or not _is_scope(op):
            pending += reversed([inner for region in op.regions for block in region for inner in block.operations])


def _allocates_on_stack(op: Operation) -> bool | None:
    """Of the op itself, not of those inside it. None if that is unknown."""
    if op.has_trait(ext.RecursiveMemoryEffects):
        return False
    effects = effects_of(op)
    if effects is None:
        return None
    return any(effect.kind is ext.EffectKind.ALLOCATE and effect.resource == STACK for effect in effects)


@pattern
def inline_scope(op: AllocaScopeOp) -> Rewritten:
    """alloca_scope { body } → body, if it allocates nothing, or if the scope around it ends there too"""
    ends_outer_scope = _is_scope(op.block.owner) and _ends_region(op)
    if not ends_outer_scope and any(_allocates_on_stack(inner) is not False for inner in _ops_in_scope(op)):
        return None
    body = op.bodyRegion.entry
    terminator = body.terminator
    body.inline_before(op)
    op.replace_with(list(terminator.operands))
    terminator.erase()
    return True


@pattern
def hoist_out_of_scope(op: AllocaScopeOp) -> Rewritten:
    """outer { alloca_scope { alloca } } → alloca; outer { alloca_scope {} }, if the next scope ends there too"""
    outermost: Operation = op
    region = None
    while _ends_region(outermost) and not _is_scope(parent := outermost.block.owner):
        if not parent.attached:
            return None
        outermost, region = parent, outermost.block.region
    if region is None or not _ends_region(outermost):
        return None
    hoisted = [
        inner
        for inner in _ops_in_scope(op)
        if _allocates_on_stack(inner) and not any(region.is_ancestor_of(each.parent_region) for each in inner.operands)
    ]
    for allocation in hoisted:
        allocation.move_before(outermost)
    return bool(hoisted) or None
