"""`--outline-parallel-loops`: a parallel loop becomes a function that runs any range of its iterations.

One call with the whole range takes the loop's place, so the result is an ordinary program. `compile_module` splits
that call among threads.
"""

import functools
import math
from collections.abc import Callable, Sequence

import dialect_arith as arith
import dialect_func as func
import dialect_memref as memref
import dialect_scf as scf
from dialect_execution_engine.captures import capture_operands, is_plain
from dialect_execution_engine.extensions import PARALLEL_RANGE
from dialect_scf.trip_counts import trip_count
from dialect_shaping import index_value
from dialecta.dialects.ext import CallOpInterface, FunctionOpInterface, Index, LoopLikeOpInterface
from dialecta.ir import (
    Block,
    IndexType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    IRMapping,
    MemRefType,
    Operation,
    SymbolTable,
    Value,
)
from dialecta.passmanager import Pass, option
from dialecta.rewrite import BeforeOp, folded

ParallelLoop = scf.ForallOp | scf.ParallelOp
_Body = Callable[[list[Value], list[Value]], Sequence[Value]]

_ENOUGH_PARTS = 64
"""Dimensions are split among threads until there are so many parts. A reduction has at most so many partial results."""


def _compute(kind: type[Operation], lhs: Index, rhs: Index) -> Value:
    build: Callable[..., Operation] = kind
    return folded(build(index_value(lhs), index_value(rhs)))[0]


def _product(counts: Sequence[Index]) -> Index:
    return functools.reduce(functools.partial(_compute, arith.MulIOp), counts)


def _static_trips(op: Operation) -> list[float]:
    """Of each dimension of a loop. Infinite where it is not known."""
    loop = LoopLikeOpInterface.of(op)
    counts = [None] if loop is None or not loop.loop_bounds else [trip_count(*bounds) for bounds in loop.loop_bounds]
    return [math.inf if count is None else count for count in counts]


def _work_of_iteration(loop: ParallelLoop) -> float:
    """How many ops one iteration runs at most."""
    work, pending = 0.0, [(loop.body, 1.0)]
    while pending:
        block, repeats = pending.pop()
        for op in block:
            work += repeats
            if CallOpInterface.of(op) is not None or isinstance(op, memref.CopyOp):
                return math.inf
            if op.regions:
                runs_once = isinstance(op, scf.IfOp | scf.ReduceOp | scf.InParallelOp)
                trips = [1.0] if runs_once else _static_trips(op)
                if 0 not in trips:
                    pending += [(inner, math.prod(trips, start=repeats)) for region in op.regions for inner in region]
    return work


class _Space:
    """A loop's iterations, numbered in row-major order over its first `shared` dimensions. The others stay loops."""

    def __init__(self, loop: ParallelLoop) -> None:
        trips, self._bounds = _static_trips(loop), list(loop.loop_bounds)
        known = [1 if math.isinf(count) else count for count in trips]
        ranks = range(1, len(trips))
        self.shared = next((rank for rank in ranks if math.prod(known[:rank]) >= _ENOUGH_PARTS), len(trips))
        self.work = math.prod(trips[self.shared :], start=_work_of_iteration(loop))
        """The ops that run for each number."""
        self._counts = [self._count(*bounds) for bounds in self._bounds]
        inner_runs = [_compute(arith.MinUIOp, count, 1) for count in self._counts[self.shared :]]
        self.size = _product([*self._counts[: self.shared], *inner_runs])

    @staticmethod
    def _count(lower: Index, upper: Index, step: Index) -> Index:
        if (known := trip_count(lower, upper, step)) is not None:
            return known
        distance = _compute(arith.SubIOp, _compute(arith.MaxSIOp, upper, lower), lower)
        return _compute(arith.CeilDivUIOp, distance, step)

    def build_loops(self, begin: Value, end: Value, carried: Sequence[Value], body: _Body) -> list[Value]:
        """Runs `body(induction_variables, carried)` for a range of numbers. The innermost loop is a plain one."""
        *outer, row_size = self._counts[: self.shared]

        def in_row(outer_indices: list[Value], first: Value, last: Value, carried: Sequence[Value]) -> list[Value]:
            def at_point(indices: list[Value], carried: list[Value]) -> Sequence[Value]:
                pairs = zip([*outer_indices, *indices], self._bounds, strict=True)
                scaled = [(lower, _compute(arith.MulIOp, index, step)) for index, (lower, _, step) in pairs]
                return body([_compute(arith.AddIOp, offset, lower) for lower, offset in scaled], carried)

            inner = [index_value(count) for count in self._counts[self.shared :]]
            lowers, steps = [first, *[index_value(0)] * len(inner)], [index_value(1)] * (1 + len(inner))
            return scf.build_loop_nest(lowers, [last, *inner], steps, carried, at_point)[1]

        def at_row(rows: list[Value], carried: list[Value]) -> list[Value]:
            start, indices = _compute(arith.MulIOp, rows[0], row_size), rows[:1]
            for count in reversed(outer[1:]):
                indices[:1] = _compute(arith.DivUIOp, indices[0], count), _compute(arith.RemUIOp, indices[0], count)
            first = _compute(arith.MaxSIOp, _compute(arith.SubIOp, begin, start), 0)
            return in_row(
                indices, first, _compute(arith.MinSIOp, _compute(arith.SubIOp, end, start), row_size), carried
            )

        if not outer:
            return in_row([], begin, end, carried)
        divisor = _compute(arith.MaxUIOp, row_size, 1)
        first_row, last_row = _compute(arith.DivUIOp, begin, divisor), _compute(arith.CeilDivUIOp, end, divisor)
        return scf.build_loop_nest([first_row], [last_row], [index_value(1)], carried, at_row)[1]


def _clone_body(block: Block, arguments: Sequence[Value]) -> list[Value]:
    """Copies all but the terminator, and returns what that would take."""
    mapping = IRMapping()
    for argument, value in zip(block.arguments, arguments, strict=True):
        mapping[argument] = value
    for op in list(block)[:-1]:
        op.clone(mapping=mapping)
    return [mapping.get(value, value) for value in block.terminator.operands]


def _combine(loop: ParallelLoop, totals: Sequence[Value], values: Sequence[Value]) -> list[Value]:
    reductions = zip(loop.body.terminator.regions, totals, values, strict=True)
    return [_clone_body(region.entry, pair)[0] for region, *pair in reductions]


def _for_each(begin: Index, end: Index, carried: Sequence[Value], body: _Body) -> list[Value]:
    return scf.build_loop_nest([index_value(begin)], [index_value(end)], [index_value(1)], carried, body)[1]


def _reduce_part(loop: scf.ParallelOp, space: _Space, begin: Value, end: Value) -> list[Value]:
    """A reduction need have no neutral element, so the first value starts the total. The range is not empty."""
    flag = IntegerType.get_signless(1)

    def accumulate(indices: list[Value], carried: list[Value]) -> list[Value]:
        values, (has_total, *totals) = _clone_body(loop.body, indices), carried
        choice = scf.IfOp(has_total, loop.results.types, has_else=True)
        with InsertionPoint(choice.regions[0].entry):
            scf.YieldOp(_combine(loop, totals, values))
        with InsertionPoint(choice.regions[1].entry):
            scf.YieldOp(values)
        return [arith.constant(flag, 1), *choice.results]

    return space.build_loops(begin, end, [arith.constant(flag, 0), *loop.initVals], accumulate)[1:]


def _call_outlined(host: Operation, count: Index, least: int, build: Callable[[Value, Value], object]) -> None:
    """Has `build` fill a new function beside `host`, and calls that for all of `count`."""
    assert host.parent is not None
    index, name = IndexType.get(), f"{SymbolTable.get_symbol_name(host).value}.parallel"
    function = func.FuncOp(name, ([index, index], []), visibility="private", ip=False)
    function.attributes[PARALLEL_RANGE] = IntegerAttr.get(IntegerType.get_signless(64), least)
    entry = function.add_entry_block()
    SymbolTable(host.parent).insert(function)
    with InsertionPoint(entry):
        build(*entry.arguments)
        func.ReturnOp([])
    func.CallOp(function, [index_value(0), index_value(count), *capture_operands(function, host)])


def _outline_reduction(loop: scf.ParallelOp, host: Operation, space: _Space, least: int) -> list[Value]:
    """The parts depend on the sizes alone, and are combined in order, so any number of threads gives one result."""
    with InsertionPoint.at_block_begin(host.regions[0].entry):
        partials = [memref.AllocaOp(MemRefType.get([_ENOUGH_PARTS], type), [], []) for type in loop.results.types]
    parts = _compute(arith.MinUIOp, _compute(arith.CeilDivUIOp, space.size, least - 1), _ENOUGH_PARTS)

    def reduce(part: list[Value], _: list[Value]) -> list[Value]:
        edges = [part[0], _compute(arith.AddIOp, part[0], 1)]
        begin, end = [_compute(arith.DivUIOp, _compute(arith.MulIOp, edge, space.size), parts) for edge in edges]
        for total, partial in zip(_reduce_part(loop, space, begin, end), partials, strict=True):
            memref.StoreOp(total, partial, part)
        return []

    def add_part(part: list[Value], totals: list[Value]) -> list[Value]:
        return _combine(loop, totals, [memref.LoadOp(partial, part).result for partial in partials])

    _call_outlined(host, parts, 2, lambda begin, end: _for_each(begin, end, [], reduce))
    return _for_each(0, parts, list(loop.initVals), add_part)


def _host_of(loop: Operation) -> Operation | None:
    host = loop.parent
    while host is not None and FunctionOpInterface.of(host) is None:
        host = host.parent
    return host


def outline_parallel_loop(loop: ParallelLoop, min_work: int = 0) -> bool:
    """Replaces the loop by a call, unless it has tensors or is known to run fewer than `min_work` ops."""
    host, trips = _host_of(loop), _static_trips(loop)
    if host is None or host.parent is None or PARALLEL_RANGE in host.attributes:
        return False
    if not trips or 0 in trips or not loop.loop_bounds or not all(map(is_plain, loop.results.types)):
        return False
    if math.prod(trips) == 1 or math.prod(trips) * _work_of_iteration(loop) < min_work:
        return False
    with BeforeOp(loop):
        space, results = _Space(loop), []
        least = max(math.ceil(min_work / space.work), 2)
        if isinstance(loop, scf.ParallelOp) and loop.results:
            results = _outline_reduction(loop, host, space, least)
        else:
            run: _Body = lambda indices, _: _clone_body(loop.body, indices)  # noqa: E731
            _call_outlined(host, space.size, least, lambda begin, end: space.build_loops(begin, end, [], run))
    loop.replace_with(results)
    return True


class OutlineParallelLoops(Pass, name="outline-parallel-loops", anchor="builtin.module"):
    """Turn each outermost `scf.forall` and `scf.parallel` into a function whose range threads can share"""

    dependent_dialects = ("arith", "func", "memref", "scf")
    min_work: int = option(default=16384, help="A loop that runs fewer ops than this stays on one thread")

    def run(self, op: Operation) -> None:
        pending = list(op.regions[0].entry)[::-1]
        while pending:
            inner = pending.pop()
            if not (isinstance(inner, ParallelLoop) and outline_parallel_loop(inner, self.min_work)):
                pending += [nested for region in inner.regions for block in region for nested in block][::-1]
