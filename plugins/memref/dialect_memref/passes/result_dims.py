"""Answers questions about the sizes of a result from the operands of its op."""

import contextlib
import functools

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
from dialecta.passmanager import Pass, option
from dialecta.rewrite import FrozenRewritePatternSet, GreedyRewriteConfig, Pattern, PatternGroup, rewrite_greedily

RESOLVE_RESULT_DIMS = PatternGroup("resolve-ranked-shaped-type-result-dims")

_Question = tuple[Value, int | None]
"""A shaped value, and the dimension whose size is asked for."""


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


def _reified(source: Value, dimension: int | None) -> Value | None:
    """Builds a size of a shaped value, from the operands of the op that gives it."""
    shaper, type = ReifyRankedShapedTypeOpInterface.of(source.owner), ShapedType(source.type)
    if shaper is None or dimension is None or not type.has_rank or not 0 <= dimension < type.rank:
        return None
    with InsertionPoint(shaper.this_op):
        shapes = shaper.reify_result_shapes()
        return index_value(_as_affine(shapes[OpResult(source).result_number][dimension])) if shapes else None


def _question(query: ShapedDimOpInterface, shortcuts: dict[_Question, _Question]) -> _Question:
    asked = (query.shaped_value, ext.constant_index(query.dimension))
    shorter = shortcuts.get(asked, asked)
    with contextlib.suppress(RuntimeError):  # a fold has erased it
        asked = shorter if shorter[0].has_uses else asked
    return asked


def _answer(op: ShapedDimOpInterface, shortcuts: dict[_Question, _Question]) -> Rewritten:
    """`shortcuts` learns where each question on the way has ended, so that a later one need not go all the way."""
    answered, way, answer = dict[Operation, None](), list[_Question](), None
    query: ShapedDimOpInterface | None = op
    while query is not None and query.this_op not in answered:
        question = _question(query, shortcuts)
        if (size := _reified(*question)) is None:
            break
        for other in filter(None, map(ShapedDimOpInterface.of, query.shaped_value.users)):
            if ext.constant_index(other.dimension) == ext.constant_index(query.dimension):
                answered[other.this_op] = None
        way.append(question)
        answer, query = size, ShapedDimOpInterface.of(size.owner)
    if answer is None or answer.owner in answered:  # a cycle, in a graph region
        return None
    shortcuts.update(dict.fromkeys(way, way[-1]))
    for each in answered:
        each.replace_with(answer)
    return True


@pattern(group=RESOLVE_RESULT_DIMS)
def dim_of_result(op: ShapedDimOpInterface) -> Rewritten:
    """dim(f(x), i) → what f makes that size from

    It goes to the start of a chain of ops, and answers the equal questions on the way, which need not go there again.
    """
    return _answer(op, {})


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


class ResolveRankedShapeTypeResultDimsPass(Pass, name="resolve-ranked-shaped-type-result-dims"):
    """Computes the sizes of results from the operands of their ops."""

    dependent_dialects = ("affine", "arith", "memref")
    error_on_pattern_iteration_limit: bool = option(default=True, help="Has no effect: each step goes back one op")

    def run(self, op: Operation) -> None:
        # Shortcuts hold only while no op moves, so only where these are the only patterns.
        remembering = Pattern("dim_of_result", ShapedDimOpInterface, functools.partial(_answer, shortcuts={}))
        patterns = [remembering if made.function is dim_of_result else made for made in RESOLVE_RESULT_DIMS]
        rewrite_greedily(op, FrozenRewritePatternSet(patterns, op.context), GreedyRewriteConfig())


class ResolveShapedTypeResultDimsPass(ResolveRankedShapeTypeResultDimsPass, name="resolve-shaped-type-result-dims"):
    """The same as `resolve-ranked-shaped-type-result-dims`."""
