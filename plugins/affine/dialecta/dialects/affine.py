"""The affine dialect."""

from collections.abc import Iterator, Sequence
from typing import Any

from dialect_affine import *
from dialect_affine.loops import Bound
from dialecta import ir
from dialecta.dialects.ext import ValueLike, Where, export, function_builder, op_builder, value_builder
from dialecta.ir import Attribute, InsertionPoint, Location

_Dialect = Affine

apply = value_builder(AffineApplyOp)
delinearize_index = function_builder(AffineDelinearizeIndexOp)
if_ = function_builder(AffineIfOp)
linearize_index = value_builder(AffineLinearizeIndexOp)
load = value_builder(AffineLoadOp)
max = value_builder(AffineMaxOp)
min = value_builder(AffineMinOp)
parallel = function_builder(AffineParallelOp)
prefetch = op_builder(AffinePrefetchOp)
store = op_builder(AffineStoreOp)
vector_load = value_builder(AffineVectorLoadOp)
vector_store = op_builder(AffineVectorStoreOp)
yield_ = op_builder(AffineYieldOp)


def for_(
    start: Bound,
    stop: Bound,
    step: int | Attribute | None = None,
    iter_args: Sequence[ValueLike] | None = None,
    *,
    loc: Location | None = None,
    ip: Where = None,
) -> Iterator[Any]:
    """`for i in for_(0, 8):` builds a loop, and puts the ops built in its body there, up to their `yield_`.

    With `iter_args` it gives `i, carried`, where `carried` is one value or a tuple of several.
    """
    loop = AffineForOp(start, stop, step, iter_args, loc=loc, ip=ip)
    counter, carried = loop.induction_variable, tuple(loop.inner_iter_args)
    with InsertionPoint(loop.body):
        yield (counter, carried[0] if len(carried) == 1 else carried) if carried else counter


export(
    __name__,
    "dialect_affine",
    [
        "BoundMap",
        "composed",
        "composed_apply",
        "expand_expr",
        "expand_map",
        "folded_applies",
        "folded_apply",
        "folded_max",
        "folded_min",
        "is_valid_dim",
        "is_valid_symbol",
    ],
    also=[ir],
)
