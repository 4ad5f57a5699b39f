"""Answers questions about the sizes of a result from the operands of its op."""

from dialect_affine import folded_apply
from dialect_arith import AddIOp, MulIOp
from dialect_shaping import (
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    ShapedDimOpInterface,
    index_value,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import AffineExpr, BlockArgument, InsertionPoint, Operation, OpResult, ShapedType, Value
from dialecta.passmanager import GreedyPass, option
from dialecta.rewrite import PatternGroup

RESOLVE_RESULT_DIMS = PatternGroup("resolve-ranked-shaped-type-result-dims")


def _as_affine(size: Index) -> Index:
    """Tensors know only arith. The sum or product that has just been built becomes affine, which composes."""
    if isinstance(size, int) or size.has_uses or not isinstance(size.owner, AddIOp | MulIOp):
        return size
    kind, operands = type(size.owner), [size.owner.rhs]
    first = size.owner.lhs
    while first.has_one_use and isinstance(first.owner, kind):
        operands.insert(0, first.owner.rhs)
        first = first.owner.lhs
    expr: AffineExpr = AffineExpr.get_symbol(0)
    for symbol in map(AffineExpr.get_symbol, range(1, len(operands) + 1)):
        expr = expr + symbol if kind is AddIOp else expr * symbol
    return folded_apply(expr, [first, *operands])


def _reified(query: ShapedDimOpInterface) -> Value | None:
    """Builds the size that is asked for, from the operands of the op that gives the shaped value."""
    source, dimension = query.shaped_value, ext.constant_index(query.dimension)
    shaper, type = ReifyRankedShapedTypeOpInterface.of(source.owner), ShapedType(source.type)
    if shaper is None or dimension is None or not type.has_rank or not 0 <= dimension < type.rank:
        return None
    with InsertionPoint(shaper.this_op):
        shapes = shaper.reify_result_shapes()
        return index_value(_as_affine(shapes[OpResult(source).result_number][dimension])) if shapes else None


@pattern(group=RESOLVE_RESULT_DIMS)
def dim_of_result(op: ShapedDimOpInterface) -> Rewritten:
    """dim(f(x), i) → what f makes that size from

    It goes to the start of a chain of ops, and answers the equal questions on the way, which need not go there again.
    """
    answered, answer = dict[Operation, None](), None
    query: ShapedDimOpInterface | None = op
    while query is not None and query.this_op not in answered and (size := _reified(query)) is not None:
        for other in filter(None, map(ShapedDimOpInterface.of, query.shaped_value.users)):
            if ext.constant_index(other.dimension) == ext.constant_index(query.dimension):
                answered[other.this_op] = None
        answer, query = size, ShapedDimOpInterface.of(size.owner)
    if answer is None or answer.owner in answered:  # a cycle, in a graph region
        return None
    for each in answered:
        each.replace_with(answer)
    return True


@pattern(group=RESOLVE_RESULT_DIMS)
def dim_of_shared_argument(op: ShapedDimOpInterface) -> Rewritten:
    """dim(argument of a loop) → dim(its destination)"""
    source = op.shaped_value
    if not isinstance(source, BlockArgument):
        return None
    loop, writer = ext.LoopLikeOpInterface.of(source.owner.owner), DestinationStyleOpInterface.of(source.owner.owner)
    if loop is None or writer is None:
        return None
    op.this_op.replace_uses_of_with(source, writer.dps_inits[source.arg_number - len(loop.loop_induction_variables)])
    return True


class ResolveRankedShapeTypeResultDimsPass(GreedyPass, name="resolve-ranked-shaped-type-result-dims"):
    """Computes the sizes of results from the operands of their ops."""

    dependent_dialects = ("affine", "arith", "memref")
    groups = (RESOLVE_RESULT_DIMS,)
    error_on_pattern_iteration_limit: bool = option(default=True, help="Has no effect: each step goes back one op")


class ResolveShapedTypeResultDimsPass(ResolveRankedShapeTypeResultDimsPass, name="resolve-shaped-type-result-dims"):
    """The same as `resolve-ranked-shaped-type-result-dims`."""
