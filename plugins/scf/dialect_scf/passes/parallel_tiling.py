"""`--scf-parallel-loop-tiling`"""

import functools
from collections.abc import Sequence

from dialect_affine import AffineMinOp
from dialect_arith import AddIOp, AndIOp, CmpIOp, CmpIPredicate, MulIOp
from dialect_scf import IfOp, ParallelOp, YieldOp, build_parallel, trip_count
from dialect_scf.editing import inline_iteration
from dialect_shaping import index_value, innermost_ops
from dialecta.ir import AffineExpr, AffineMap, InsertionPoint, Operation
from dialecta.passmanager import Pass, option
from dialecta.rewrite import BeforeOp


def tile_parallel_loop(loop: ParallelOp, sizes: Sequence[int], *, tests_each_point: bool = False) -> ParallelOp:
    """Replaces a loop without reductions by one over tiles, which it returns. A missing size is 1."""
    bounds = loop.loop_bounds
    sizes = [*sizes, *[1] * len(bounds)][: len(bounds)]
    ragged = [at for at, size in enumerate(sizes) if (count := trip_count(*bounds[at])) is None or count % size]
    with BeforeOp(loop):
        zero, factors = index_value(0), [index_value(size) for size in sizes]
        spans = [MulIOp(step, factor).result for step, factor in zip(loop.step, factors, strict=True)]
        tiles = build_parallel(loop.lowerBound, loop.upperBound, spans)
        starts = tiles.body.arguments
        with InsertionPoint.at_block_terminator(tiles.body):
            span, end, start = (AffineExpr.get_dim(position) for position in range(3))
            for at in [] if tests_each_point else ragged:
                operands = [spans[at], loop.upperBound[at], starts[at]]
                spans[at] = AffineMinOp(AffineMap.get(3, 0, [span, end - start]), operands).result
            points = build_parallel([zero] * len(spans), spans, loop.step)
        last = points.body.terminator
        with InsertionPoint(last):
            counters = [
                AddIOp(offset, first).result for offset, first in zip(points.body.arguments, starts, strict=True)
            ]
            if tests_each_point and ragged:
                tests = [CmpIOp(CmpIPredicate.slt, counters[at], loop.upperBound[at]).result for at in ragged]
                guard = IfOp(functools.reduce(lambda first, second: AndIOp(first, second).result, tests))
                last = YieldOp([], ip=InsertionPoint(guard.thenRegion.entry))
    inline_iteration(loop, counters, [], last)
    loop.erase()
    return tiles


class SCFParallelLoopTiling(Pass, name="scf-parallel-loop-tiling"):
    """Split each innermost scf.parallel without reductions into a loop over tiles and a loop inside one"""

    dependent_dialects = ("affine", "arith")
    parallel_loop_tile_sizes: list[int] = option(default=[], help="The iterations of a tile, in each dimension")
    no_min_max_bounds: bool = option(default=False, help="Keep the last tile whole, and test each point of it")

    def run(self, op: Operation) -> None:
        if any(size < 1 for size in self.parallel_loop_tile_sizes):
            raise op.error("tile size cannot be 0 or negative", prefix=False)
        for loop in innermost_ops(op, ParallelOp):
            if not loop.results and loop != op:
                tile_parallel_loop(loop, self.parallel_loop_tile_sizes, tests_each_point=self.no_min_max_bounds)
