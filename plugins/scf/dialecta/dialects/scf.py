"""The scf dialect."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

from dialect_arith import ConstantOp
from dialect_scf import *
from dialect_scf.unrolling import UnrolledLoops as UnrolledLoops, unroll_by_factor as unroll_by_factor
from dialecta import ir
from dialecta.dialects.ext import (
    ValueLike,
    Where,
    as_value,
    as_values,
    export,
    function_builder,
    merge_indices,
    op_builder,
)
from dialecta.ir import Attribute, IndexType, InsertionPoint, Location, Type, Value

_Dialect = SCF

condition = op_builder(ConditionOp)
execute_region = function_builder(ExecuteRegionOp)
forall_in_parallel = op_builder(InParallelOp)
index_switch = function_builder(IndexSwitchOp)
parallel = function_builder(ParallelOp)
reduce = op_builder(ReduceOp)
reduce_return = op_builder(ReduceReturnOp)
while_ = function_builder(WhileOp)
yield_ = op_builder(YieldOp)


@overload
def for_(
    start: ValueLike | int,
    stop: ValueLike | int | None = None,
    step: ValueLike | int | None = None,
    iter_args: None = None,
    *,
    loc: Location | None = None,
    ip: Where = None,
) -> Iterator[Value]: ...
@overload
def for_(
    start: ValueLike | int,
    stop: ValueLike | int | None = None,
    step: ValueLike | int | None = None,
    iter_args: Sequence[ValueLike] = ...,
    *,
    loc: Location | None = None,
    ip: Where = None,
) -> Iterator[tuple[Value, Any, Any]]: ...
def for_(
    start: ValueLike | int,
    stop: ValueLike | int | None = None,
    step: ValueLike | int | None = None,
    iter_args: Sequence[ValueLike] | None = None,
    *,
    loc: Location | None = None,
    ip: Where = None,
) -> Iterator[Any]:
    """Builds a loop whose body is that of a Python `for` statement. The bounds are as for `range`.

    Gives the induction variable; with `iter_args`, also the carried values and the results. The body must end with
    `yield_`. A number becomes a constant with the type of the other bounds, or an index.
    """
    bounds = [*((0, start) if stop is None else (start, stop)), 1 if step is None else step]
    for bound in bounds:
        if isinstance(bound, float):
            raise ValueError(f"p={bound} must be int.")
    types = [as_value(bound).type for bound in bounds if not isinstance(bound, int)]
    type = types[0] if types else IndexType.get(None if loc is None else loc.context)
    lower, upper, stride = (ConstantOp(type, x, loc=loc, ip=ip) if isinstance(x, int) else x for x in bounds)
    loop = ForOp(lower, upper, stride, iter_args, loc=loc, ip=ip)
    counter, carried = loop.induction_variable, tuple(loop.inner_iter_args)
    with InsertionPoint(loop.body):
        if len(carried) == 1:
            yield counter, carried[0], loop.results[0]
        else:
            yield (counter, carried, loop.results) if carried else counter


def if_(results_: Iterable[Type], condition: ValueLike, *, loc: Location | None = None, ip: Where = None) -> Any:
    """Builds an `scf.if`, which has an else block if it has results."""
    types = list(results_)
    return function_builder(IfOp)(condition, types, has_else=bool(types), loc=loc, ip=ip)


def forall(
    results_: Iterable[Type],
    dynamic_lower_bound: Iterable[ValueLike],
    dynamic_upper_bound: Iterable[ValueLike],
    dynamic_step: Iterable[ValueLike],
    static_lower_bound: Iterable[int],
    static_upper_bound: Iterable[int],
    static_step: Iterable[int],
    outputs: Iterable[ValueLike],
    *,
    mapping: Attribute | Sequence[Attribute] | None = None,
    loc: Location | None = None,
    ip: Where = None,
) -> Any:
    """Builds an `scf.forall` from its fields. `ForallOp` takes mixed bounds."""
    shared = as_values(outputs)
    if list(results_) != [value.type for value in shared]:
        raise ValueError("the results of 'scf.forall' must have the types of its outputs")
    lower = merge_indices(static_lower_bound, as_values(dynamic_lower_bound))
    upper = merge_indices(static_upper_bound, as_values(dynamic_upper_bound))
    steps = merge_indices(static_step, as_values(dynamic_step))
    return function_builder(ForallOp)(lower, upper, steps, shared, mapping=mapping, loc=loc, ip=ip)


export(
    __name__,
    "dialect_scf",
    ["LoopNest", "UnrolledLoops", "build_loop_nest", "build_parallel", "unroll_by_factor"],
    also=[ir],
)
