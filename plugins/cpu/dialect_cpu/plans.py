"""Chooses the tile of a nest that is computed in registers."""

from typing import NamedTuple

from dialect_cpu.machine import Machine
from dialect_cpu.nests import Loop, Nest, byte_width, cost_of, is_contiguous, stays
from dialect_linalg.combiners import combiners_of

_LIGHT_BODY = 6  # instructions; a heavier body is repeated less, to keep code small
_SQUARE = 8  # the side of a block that is transposed in registers
_MOST_ROWS, _MOST_COLUMNS = 12, 4
_LATENCY = 8  # independent multiply-adds that keep the machine busy
# In instructions: to load or broadcast a vector, to transpose one, and to reduce one to a number.
_LOAD, _TRANSPOSE, _FOLD = 0.5, 4, 12
_SCATTER = 3  # for each lane


class Plan(NamedTuple):
    """A tile has `rows` iterations of one loop, and `columns` vectors, each of `lanes` iterations of another."""

    vector: Loop
    lanes: int
    columns: int = 1
    row: Loop | None = None
    rows: int = 1
    is_square: bool = False
    """Whether operands that lie along the rows are loaded so, and transposed."""


def _lanes(nest: Nest, machine: Machine) -> int:
    widths = [byte_width(nest.op.body.arguments[stream].type) or 1 for stream in (*nest.inputs, *nest.outputs)]
    return min(machine.vector_bytes // max(widths), machine.vector_bytes // 2)


def _can_reorder(nest: Nest) -> bool:
    try:
        combiners_of(nest.op, on_buffers=True)
    except ValueError:
        return False
    return True


def strided_inputs(nest: Nest, vector: Loop) -> list[int]:
    """Those that a vector would have to be gathered from."""
    return [
        stream for stream in nest.inputs if not (stays(vector.steps[stream]) or is_contiguous(vector.steps[stream]))
    ]


def _crossing_loop(nest: Nest, vector: Loop) -> Loop | None:
    """The loop along which an input lies that is strided along `vector`, if squares are worth transposing."""
    if cost_of(nest.op) > _LIGHT_BODY or nest.count(is_reduction=True) > 1 or vector.estimate < _SQUARE:
        return None
    crossing = [
        loop for stream in strided_inputs(nest, vector) for loop in nest.loops if is_contiguous(loop.steps[stream])
    ]
    return next((loop for loop in crossing if loop.estimate >= _SQUARE), None)


def _cost(nest: Nest, vector: Loop, lanes: int, may_pack: bool) -> float:
    """Instructions for one iteration of the nest, if its vectors run along this loop."""
    depth = nest.count(is_reduction=True)
    cost = cost_of(nest.op) + _LOAD * len(nest.inputs)
    for stream in strided_inputs(nest, vector):
        direct = _TRANSPOSE if _crossing_loop(nest, vector) else lanes
        cost += min(direct, lanes / 2 / nest.reuse_of(stream)) if may_pack and nest.reuse_of(stream) > 1 else direct
    vectors = -(-vector.estimate // lanes) / vector.estimate
    if vector.is_reduction:
        return cost * vectors + _FOLD * len(nest.outputs) / depth
    scattered = sum([not is_contiguous(vector.steps[stream]) for stream in nest.outputs])
    stores = _LOAD * len(nest.outputs) + _SCATTER * lanes * scattered
    # However seldom it runs, a scatter is much code, and other threads write to the same lines of the cache.
    return (cost + stores / depth) * vectors * (1.2 if scattered else 1)


def _sharing_loop(nest: Nest, vector: Loop) -> Loop | None:
    """The longest parallel loop whose iterations can share a vector that has been loaded."""
    loaded = [stream for stream in nest.inputs if not stays(vector.steps[stream])]
    loops = [loop for loop in nest.loops if loop is not vector and not loop.is_reduction]
    sharing = [loop for loop in loops if any(stays(loop.steps[stream]) for stream in loaded)]
    # Of those that fill the registers, the innermost has its rows nearest to each other.
    return max(reversed(sharing), key=lambda loop: min(loop.estimate, _MOST_ROWS), default=None)


def _register_tile(nest: Nest, vector: Loop, row: Loop, lanes: int, machine: Machine) -> Plan:
    """The tile of accumulators that covers the two loops in the fewest cycles, remainders included."""
    vectors = -(-vector.estimate // lanes)

    def parts(size: int, step: int) -> list[tuple[int, int]]:
        return [(step, size // step), (size % step, 1)][: 1 + bool(size % step)]

    def cycles(plan: Plan) -> float:
        variants = [
            (*rows, *columns) for rows in parts(row.estimate, plan.rows) for columns in parts(vectors, plan.columns)
        ]
        steps = [
            max(rows * columns, _LATENCY, 2 * (rows + columns)) * down * across + 0.1 * (rows + columns) * down * across
            for rows, down, columns, across in variants
        ]
        return sum(steps) * (1 + 0.01 * len(variants))  # each variant is more code

    plans = [
        Plan(vector, lanes, columns, row, rows)
        for columns in range(1, min(vectors, _MOST_COLUMNS) + 1)
        for rows in range(1, min(row.estimate, _MOST_ROWS) + 1)
        if (rows * len(nest.outputs) + 1) * columns + 1 <= machine.registers
    ]
    return min(plans, key=cycles, default=Plan(vector, lanes))


def plan_for(nest: Nest, machine: Machine, *, may_pack: bool = False) -> Plan | None:
    """None if scalar code is better. With `may_pack`, an input that is used often can be given another layout first."""
    lanes, body = _lanes(nest, machine), cost_of(nest.op)
    candidates = [loop for loop in reversed(nest.loops) if not loop.is_reduction or _can_reorder(nest)]
    vector = min(candidates, key=lambda loop: _cost(nest, loop, lanes, may_pack), default=None)
    if vector is None or _cost(nest, vector, lanes, may_pack) >= body + _LOAD * len(nest.op.operands):
        return None
    lanes = min(lanes, max(2, 1 << (vector.estimate - 1).bit_length()))
    vectors, is_light = max(vector.estimate // lanes, 1), body <= _LIGHT_BODY
    if nest.count(is_reduction=True) == 1:
        crossing = _crossing_loop(nest, vector)
        if crossing is not None and lanes >= 4:
            return Plan(vector, min(lanes, _SQUARE), 1, crossing, min(lanes, _SQUARE), is_square=True)
        return Plan(vector, lanes, min(vectors, 2 if is_light else 1))
    row = _sharing_loop(nest, vector)
    if row is not None and is_light and not vector.is_reduction:
        return _register_tile(nest, vector, row, lanes, machine)
    if row is not None:
        return Plan(vector, lanes, min(vectors, 2 if is_light else 1), row, min(row.estimate, 4))
    return Plan(vector, lanes, min(vectors, _MOST_COLUMNS if is_light else 1))
