"""Changes where a buffer lives, or how large it is. Each raises `ValueError`, and changes nothing, if it cannot."""

from dialect_affine import folded_apply
from dialect_memref import (
    AllocaOp,
    AllocOp,
    CopyOp,
    DeallocOp,
    DimOp,
    GetGlobalOp,
    GlobalOp,
    SubViewOp,
    subview_of,
    subview_type,
    view_type,
)
from dialect_memref.passes.stack import allocated_bytes, move_to_stack
from dialect_shaping import Slice, fold_sizes, index_value
from dialect_shaping.value_bounds import Bound, Facts, Size
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineExpr,
    BaseMemRefType,
    BlockArgument,
    IndexType,
    InsertionPoint,
    MemRefType,
    Operation,
    SymbolTable,
    UnitAttr,
    Value,
)
from dialecta.rewrite import BeforeOp, DominanceInfo, Pattern, PatternGroup


def alloc_to_alloca_patterns(size_limit: int | None = None) -> PatternGroup:
    """For the static buffers, of fewer bytes than the limit, that their own block frees."""

    def alloc_to_alloca(op: AllocOp) -> bool:
        frees = [user for user in op.memref.users if isinstance(user, DeallocOp)]
        if len(frees) != 1 or frees[0].block is not op.block or not op.memref.type.has_static_shape:
            return False
        if size_limit and allocated_bytes(op) >= size_limit:
            return False
        frees[0].erase()
        move_to_stack(op)
        return True

    return PatternGroup("alloc-to-alloca", [Pattern(alloc_to_alloca.__name__, AllocOp, alloc_to_alloca, 1)])


def alloca_to_global(op: AllocaOp) -> tuple[GetGlobalOp, GlobalOp]:
    """Gives the buffer a private global of its own."""
    type, table = op.memref.type, SymbolTable.nearest(op)
    if op.operands or table is None:
        raise ValueError("a global needs a static type, and a symbol table around it")
    with op.location:
        holder = GlobalOp("alloca", type, sym_visibility="private", alignment=op.alignment, ip=False)
        holder.initial_value = UnitAttr.get()
        name = SymbolTable(table).insert(holder)
        holder.move_before(table.regions[0].entry.operations[0])
        reference = GetGlobalOp(type, name.value, ip=InsertionPoint(op))
    op.replace_with(reference)
    return reference, holder


def _subviews(buffer: Value) -> dict[SubViewOp, set[int]]:
    """The subviews of a buffer, outer ones first, with the dimensions they drop. No other user may mind its layout."""
    if not MemRefType(buffer.type).has_identity_layout:
        raise ValueError("the buffer has a layout")
    subviews, pending = {}, [buffer]
    while pending:
        for user in pending.pop().users:
            passes_on = user.is_terminator or any(isinstance(each, BaseMemRefType) for each in user.results.types)
            if isinstance(user, SubViewOp):
                subviews[user] = user.dropped_dims
                pending.append(user.result)
            elif passes_on or ext.CallOpInterface.of(user) is not None:
                raise ValueError(f"'{user.operation.name}' depends on the layout of the buffer")
    return subviews


def _replace_with_view(op: AllocOp | AllocaOp, view: Value, whole: Value, subviews: dict[SubViewOp, set[int]]) -> None:
    """The view stands for the op's buffer, except where that is freed."""
    for user in op.memref.users:
        if isinstance(user, DeallocOp):
            user.memref = whole
    op.replace_with(view)
    for subview, dropped in subviews.items():
        subview.result.set_type(subview_type(subview.source.type, subview.slice, dropped))


def _loop_around(op: Operation) -> ext.LoopLikeOpInterface | None:
    parent = op.parent
    while parent is not None and ext.LoopLikeOpInterface.of(parent) is None:
        parent = parent.parent
    return ext.LoopLikeOpInterface.of(parent)


def _buffered_loop(op: AllocOp, skip_analysis: bool) -> ext.LoopLikeOpInterface:
    """The loop in each of whose trips the buffer is overwritten before it is used."""
    users, dominance = [user for user in op.memref.users if not isinstance(user, DeallocOp)], DominanceInfo()
    for first in reversed(users):
        loop = _loop_around(first)
        if loop is None or loop.this_op.is_ancestor_of(op):
            continue
        overwrites = isinstance(first, CopyOp) and first.target is op.memref and first.source is not op.memref
        if all(user is not loop.this_op and loop.this_op.is_ancestor_of(user) for user in users):
            if skip_analysis or (overwrites and all(dominance.dominates(first, user) for user in users)):
                return loop
    raise ValueError("no loop holds all uses of the buffer and starts each trip by overwriting it")


def is_used_only_in_loops(op: AllocOp) -> bool:
    """Whether a loop is around each use of the buffer, other than its deallocation."""
    return all(isinstance(user, DeallocOp) or _loop_around(user) is not None for user in op.memref.users)


def check_multibuffer(op: AllocOp, *, skip_analysis: bool = False) -> tuple[BlockArgument, Index, Index]:
    """Raises what `multibuffer` would. Gives the counter of the loop, with its start and its step."""
    loop = _buffered_loop(op, skip_analysis)
    _subviews(op.memref)
    if loop.loop_bounds is None or len(loop.loop_bounds) != 1:
        raise ValueError("the loop needs one induction variable, with a plain lower bound and step")
    ((lower, _, step),), (counter,) = loop.loop_bounds, loop.loop_induction_variables
    if not isinstance(counter.type, IndexType):
        raise ValueError("the loop does not count with an index")
    return counter, lower, step


def multibuffer(op: AllocOp, factor: int, *, skip_analysis: bool = False) -> AllocOp:
    """Makes `factor` copies of a buffer, which the trips of its loop take in turn. Returns the new allocation."""
    counter, lower, step = check_multibuffer(op, skip_analysis=skip_analysis)
    old, subviews = op.memref.type, _subviews(op.memref)
    with BeforeOp(op):
        new = AllocOp(view_type(old, [factor, *old.shape]), op.dynamicSizes, [], alignment=op.alignment)
    new.with_attributes_of(op)
    with InsertionPoint.at_block_begin(counter.owner), op.location:
        trip = AffineExpr.get_floor_div(AffineExpr.get_dim(0) - AffineExpr.get_dim(1), AffineExpr.get_symbol(0))
        turn, sizes = folded_apply(trip % factor, [counter, lower, step]), ext.merge_indices(old.shape, op.dynamicSizes)
        view = subview_of(new.memref, Slice.at([turn, *[0] * old.rank], [1, *sizes]), {0})
    _replace_with_view(op, view.result, new.memref, subviews)
    return new


def _upper_bound(size: Value, loop: Operation) -> Bound:
    def is_outside(item: Value | Size) -> bool:
        value = item.value if isinstance(item, Size) else item
        return not any(region.defines(value) for region in loop.regions)

    bounds = Facts(is_outside).bounds(size)[1]
    if not bounds:
        raise ValueError("a size has no bound that is independent of the loops")
    return min(bounds, key=lambda bound: (len(bound.sum.factors), bound.constant))


def _build_bound(bound: Bound) -> Index:
    total: AffineExpr = AffineExpr.get_constant(bound.sum.constant)
    operands: list[Index] = []
    for item, factor in bound.sum.factors.items():
        total += AffineExpr.get_symbol(len(operands)) * factor
        operands.append(DimOp(item.value, index_value(item.dimension)).result if isinstance(item, Size) else item)
    return folded_apply(AffineExpr.get_floor_div(total, bound.divisor), operands)


def make_loop_independent(op: AllocaOp, loop: Operation) -> Operation:
    """Allocates the most that any trip of a loop around the op needs. Returns the subview, or the op if it is fine."""
    old = op.memref.type
    if not any(region.defines(size) and size.constant is None for region in loop.regions for size in op.dynamicSizes):
        return op
    subviews, bounds = _subviews(op.memref), [_upper_bound(size, loop) for size in op.dynamicSizes]
    with BeforeOp(op):
        largest = iter([_build_bound(bound) for bound in bounds])
        shape, dynamic = fold_sizes([index_value(next(largest)) if size == DYNAMIC else size for size in old.shape])
        new = AllocaOp(view_type(old, shape), dynamic, [], alignment=op.alignment)
        view = subview_of(new.memref, Slice.whole(ext.merge_indices(old.shape, op.dynamicSizes)))
    _replace_with_view(op, view.result, new.memref, subviews)
    return view
