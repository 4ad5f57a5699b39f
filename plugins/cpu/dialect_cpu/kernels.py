"""Turns a structured op on memrefs into loops over tiles that are computed in vector registers."""

import itertools
from collections.abc import Callable, Mapping, Sequence

import dialect_arith as arith
import dialect_memref as memref
import dialect_scf as scf
import dialect_vector as vector
from dialect_affine import AffineApplyOp, expand_map
from dialect_cpu.bodies import Body, Lanes
from dialect_cpu.machine import Machine
from dialect_cpu.memory import Memory, Piece, Ramp
from dialect_cpu.nests import Loop, Nest, add, can_vectorize, is_contiguous, multiply, stays
from dialect_cpu.plans import Plan, plan_for
from dialect_linalg import FillOp, StructuredOp
from dialect_linalg.combiners import combiners_of, drop_overflow_flags, neutral_element
from dialect_linalg.indexing import loop_sources
from dialect_linalg.transforms.widening import widen
from dialect_linalg.values import size_of
from dialect_shaping import fold_index, index_value
from dialect_shaping.value_bounds import constant_range
from dialect_vector.lowering.building import extract
from dialect_vector.lowering.transposes import transpose_square
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import Attribute, InsertionPoint, IntegerType, MemRefType, Operation, Value
from dialecta.rewrite import BeforeOp, effects_of

# LLVM would unroll a tile's loops until they no longer fit the registers, and take several times as long to compile.
_LEAVE_ALONE = "#llvm.loop_annotation<unroll = <disable = true>, vectorize = <disable = true>>"
_MOST_UNROLLED_TRIPS = 4

Positions = Sequence[Index]
"""Where each stream of a nest is."""
Carried = list[Value]
Step = Callable[[Positions, Carried], Carried]
PieceStep = Callable[[Positions, Sequence[Piece], Carried], Carried]


def _moved(positions: Positions, loop: Loop, count: Index) -> list[Index]:
    distances = {step: multiply(count, step) for step in dict.fromkeys(loop.steps)}
    sums = {pair: add(pair[0], distances[pair[1]]) for pair in dict.fromkeys(zip(positions, loop.steps, strict=True))}
    return [sums[pair] for pair in zip(positions, loop.steps, strict=True)]


def _repeat(span: tuple[Index, Index, int], carried: Carried, body: Callable[[Index, Carried], Carried]) -> Carried:
    """An `scf.for` from a start to a stop by a step, unless that runs once or never."""
    start, stop, step = span
    if isinstance(start, int) and isinstance(stop, int) and stop - start <= step:
        return body(start, carried) if start < stop else carried
    lower, upper, steps = ([index_value(bound)] for bound in span)
    nest = scf.build_loop_nest(lower, upper, steps, carried, lambda at, values: body(at[0], values))
    if not (isinstance(stop, int) and stop <= _MOST_UNROLLED_TRIPS and step == 1):
        nest.loops[0].attributes["loop_annotation"] = Attribute.parse(_LEAVE_ALONE)
    return nest.results


def _whole_tiles(loop: Loop, step: int) -> Index:
    """The iterations that tiles of this size cover."""
    if isinstance(loop.size, int):
        return loop.size - loop.size % step
    return loop.size if step == 1 else arith.SubIOp(loop.size, arith.RemUIOp(loop.size, index_value(step))).result


def _nested(loops: Sequence[Loop], positions: Positions, carried: Carried, step: Step) -> Carried:
    if not loops:
        return step(positions, carried)
    return _repeat(
        (0, loops[0].size, 1),
        carried,
        lambda at, values: _nested(loops[1:], _moved(positions, loops[0], at), values, step),
    )


class _Kernel:
    """Parallel loops go outside and reductions inside, so that the partial results of a tile stay in registers."""

    def __init__(self, nest: Nest, plan: Plan, memories: Mapping[Value, Memory], initial: Mapping[int, Value]) -> None:
        self._nest, self._plan, self._memories, self._initial = nest, plan, memories, initial
        self._operands, self._arguments = list(nest.op.operands), list(nest.op.body.arguments)
        self._reductions = [loop for loop in nest.loops if loop.is_reduction and loop is not plan.vector]
        self._is_reduction = any(loop.is_reduction for loop in nest.loops)
        accumulators = [self._arguments[stream] for stream in nest.outputs] if self._is_reduction else []
        self._body = Body(nest.op.body, accumulators, memories)

    def build(self) -> None:
        plan = self._plan
        outer = [loop for loop in self._nest.loops if not loop.is_reduction and loop is not plan.vector]
        outer = [loop for loop in outer if loop is not plan.row]

        def all_rows(positions: Positions, pieces: Sequence[Piece], _: Carried) -> Carried:
            return self._by_rows(positions, lambda at, rows: self._tile(at, rows, pieces))

        def all_columns(positions: Positions, rows: int) -> Carried:
            if plan.vector.is_reduction:
                return self._folded_tile(positions, rows)
            return self._by_columns(positions, [], lambda at, pieces, _: self._tile(at, rows, pieces))

        def tiles(positions: Positions, _: Carried) -> Carried:
            # The vectors that the rows share are the larger input of a tile, so they are what stays in the cache.
            if self._is_reduction and not plan.vector.is_reduction:
                return self._by_columns(positions, [], all_rows)
            return self._by_rows(positions, all_columns)

        _nested(outer, self._nest.starts, [], tiles)

    def _by_rows(self, positions: Positions, tile: Callable[[Positions, int], Carried]) -> Carried:
        loop, rows = self._plan.row, self._plan.rows
        if loop is None:
            return tile(positions, 1)
        end = _whole_tiles(loop, rows)
        _repeat((0, end, rows), [], lambda at, _: tile(_moved(positions, loop, at), rows))
        rest = max(loop.size % rows, 1) if isinstance(loop.size, int) else 1
        if rows > 1:
            _repeat((end, loop.size, rest), [], lambda at, _: tile(_moved(positions, loop, at), rest))
        return []

    def _pieces(self, count: int) -> list[Piece]:
        """Vectors for `count` iterations. LLVM splits a long one well only if its length is a power of two."""
        lanes, pieces, start = self._plan.lanes, list[Piece](), 0
        while count - start >= lanes:
            vectors = 1 if self._plan.vector.is_reduction else 1 << ((count - start) // lanes).bit_length() - 1
            pieces.append(Piece(start, lanes * vectors))
            start += lanes * vectors
        return pieces + ([self._masked_piece(start, count - start)] if start < count else [])

    def _masked_piece(self, start: int, count: Index) -> Piece:
        piece = Piece(start, self._plan.lanes)
        type = piece.type(IntegerType.get_signless(1))
        mask = vector.ConstantMaskOp(type, [count]) if isinstance(count, int) else vector.CreateMaskOp(type, [count])
        return piece._replace(mask=mask.result)

    def _by_columns(self, positions: Positions, carried: Carried, step: PieceStep) -> Carried:
        loop, lanes, width = self._plan.vector, self._plan.lanes, self._plan.lanes * self._plan.columns
        end, size, last = _whole_tiles(loop, width), loop.size, width
        if not isinstance(size, int):
            # The least size of a tile is usually that of the last one, which then takes a single step.
            last = max(-(-((constant_range(size)[0] or 0) % width) // lanes), 1) * lanes

        def whole(at: Index, values: Carried) -> Carried:
            return step(_moved(positions, loop, at), self._pieces(width), values)

        def rest(at: Index, values: Carried) -> Carried:
            if isinstance(size, int) and isinstance(at, int):
                return step(_moved(positions, loop, at), self._pieces(size - at), values)
            left = arith.SubIOp(index_value(size), index_value(at)).result
            pieces = [self._masked_piece(start, add(left, -start)) for start in range(0, last, lanes)]
            return step(_moved(positions, loop, at), pieces, values)

        carried = _repeat((0, end, width), carried, whole)
        return _repeat((end, size, last), carried, rest)

    def _ramp(self, positions: Positions, stream: int, row: int, start: int) -> Ramp:
        down, step = 0 if self._plan.row is None else self._plan.row.steps[stream], self._plan.vector.steps[stream]
        return Ramp(add(positions[stream], add(multiply(down, row), multiply(step, start))), step)

    def _memory(self, stream: int) -> Memory:
        return self._memories[self._operands[stream]]

    def _read(self, positions: Positions, stream: int, rows: int, pieces: Sequence[Piece]) -> list[Lanes]:
        """An operand or an index for each row and piece of a tile, in that order."""
        plan, is_index = self._plan, stream >= len(self._operands)
        if not is_index and self._operands[stream] not in self._memories:
            return [self._operands[stream]] * (rows * len(pieces))
        down, across = 0 if plan.row is None else plan.row.steps[stream], plan.vector.steps[stream]
        is_whole_square = plan.is_square and rows == pieces[0].width and pieces[0].mask is None and not is_index
        if is_whole_square and is_contiguous(down) and not (stays(across) or is_contiguous(across)):
            ramps = [self._ramp(positions, stream, 0, lane)._replace(step=1) for lane in range(rows)]
            return [*transpose_square([self._memory(stream).load(ramp, pieces[0]) for ramp in ramps])]
        places = [
            (0 if stays(down) else row, pieces[0] if stays(across) else piece)
            for row in range(rows)
            for piece in pieces
        ]
        read: dict[tuple[int, Piece], Lanes] = {}
        for row, piece in dict.fromkeys(places):
            ramp = self._ramp(positions, stream, row, piece.start)
            read[row, piece] = ramp if is_index else self._memory(stream).load(ramp, piece)
        return [read[place] for place in places]

    def _step(self, positions: Positions, rows: int, pieces: Sequence[Piece], old: Sequence[Lanes]) -> Carried:
        """Runs the body once on a tile. `old` and the result have each output for each row and piece."""
        nest, count = self._nest, len(self._nest.outputs)
        readers: dict[int, Value] = {stream: self._arguments[stream] for stream in nest.inputs}
        readers |= {len(self._operands) + number: op.result for number, op in enumerate(nest.index_ops)}
        read = {value: self._read(positions, stream, rows, pieces) for stream, value in readers.items()}
        self._body.forget()
        new = []
        for place, piece in enumerate(list(pieces) * rows):
            given: dict[Value, Lanes] = {value: lanes[place] for value, lanes in read.items()}
            given.update(zip(self._arguments[nest.outputs.start :], old[place * count :], strict=False))
            new += [self._body.in_lanes(lanes, piece) for lanes in self._body.run(given, piece)]
        return new

    def _tile(self, positions: Positions, rows: int, pieces: Sequence[Piece]) -> Carried:
        outputs = self._nest.outputs
        places = list(itertools.product(range(rows), pieces, outputs))
        old: Carried = []
        self._body.forget()
        for row, piece, stream in places if any(map(self._nest.op.reads_operand, outputs)) or self._reductions else ():
            value = self._initial.get(stream)
            if value is None:
                value = self._memory(stream).load(self._ramp(positions, stream, row, piece.start), piece)
            old.append(self._body.in_lanes(value, piece))
        new = _nested(self._reductions, positions, old, lambda at, values: self._step(at, rows, pieces, values))
        for (row, piece, stream), value in zip(places, new, strict=True):
            self._memory(stream).store(value, self._ramp(positions, stream, row, piece.start), piece)
        return []

    def _folded_tile(self, positions: Positions, rows: int) -> Carried:
        """For vectors that run along a reduction: each lane reduces by itself, and then the lanes are combined."""
        combiners, columns, whole = (
            combiners_of(self._nest.op, on_buffers=True),
            self._plan.columns,
            Piece(0, self._plan.lanes),
        )
        drop_overflow_flags(combiners)
        self._body.forget()
        neutrals = [self._body.in_lanes(_neutral(op), whole) for op in combiners]
        places = list(itertools.product(range(rows), range(columns), range(len(combiners))))

        def step(at: Positions, pieces: Sequence[Piece], values: Carried) -> Carried:
            partial = dict(zip(places, values, strict=True))
            used = [place for place in places if place[1] < len(pieces)]
            for place, new in zip(used, self._step(at, rows, pieces, [partial[place] for place in used]), strict=True):
                mask = pieces[place[1]].mask
                partial[place] = new if mask is None else arith.SelectOp(mask, new, partial[place]).result
            return list(partial.values())

        start = [neutrals[number] for _, _, number in places]
        final = _nested(self._reductions, positions, start, lambda at, values: self._by_columns(at, values, step))
        partial = dict(zip(places, final, strict=True))
        for row, (number, stream) in itertools.product(range(rows), enumerate(self._nest.outputs)):
            total = _fold(combiners[number], [partial[row, column, number] for column in range(columns)], whole.width)
            position = self._ramp(positions, stream, row, 0)
            old = self._initial.get(stream) or self._memory(stream).load(position, whole)
            self._memory(stream).store(widen(combiners[number], [old, total])[0], position, None)
        return []


def _neutral(combiner: Operation) -> Value:
    return arith.ConstantOp(None, neutral_element(combiner)).result


def _fold(combiner: Operation, vectors: Carried, width: int) -> Value:
    """Combines all lanes of the vectors into one scalar."""
    while len(vectors) > 1:
        vectors = [*vectors[2:], widen(combiner, vectors[:2])[0]]
    (total,) = vectors
    while width > 1:
        width //= 2
        halves = [vector.ShuffleOp(total, total, range(start, start + width)).vector for start in (0, width)]
        total = widen(combiner, halves)[0]
    return extract(total, 0)


def _touches_no_memory(op: Operation) -> bool:
    effects = None if op.regions else effects_of(op)
    return effects is not None and all(effect.kind is ext.EffectKind.ALLOCATE for effect in effects)


def _fills_before(op: StructuredOp) -> dict[int, FillOp]:
    """For outputs that are filled just before the op, which can start from that number instead."""
    outputs = {
        op.operands[position]: position
        for position in op.init_positions
        if op.operands[:].count(op.operands[position]) == 1
    }
    fills, earlier = {}, op.previous_op
    while earlier is not None and outputs:
        if isinstance(earlier, FillOp) and earlier.operands[1] in outputs:
            position = outputs.pop(earlier.operands[1])
            if earlier.operands[0].type is op.body.arguments[position].type:
                fills[position] = earlier
        elif not _touches_no_memory(earlier):
            break
        earlier = earlier.previous_op
    return fills


def _simplify_body(op: StructuredOp) -> None:
    for inner in list(op.body):
        if isinstance(inner, AffineApplyOp):
            with InsertionPoint(inner):
                inner.replace_with(expand_map(*inner.bound_map))
    for inner in list(op.body):
        if inner.has_trait(ext.ConstantLike):
            inner.move_before(op)


def vectorize_in_loops(op: StructuredOp, machine: Machine) -> bool:
    """Replaces an op on memrefs, unless scalar loops are better. No iteration may read what another has written."""
    if not can_vectorize(op):
        return False
    with BeforeOp(op):
        _simplify_body(op)
        buffers = [*op.operands, *[inner.memref for inner in op.body if isinstance(inner, memref.LoadOp)]]
        memories = {value: Memory(value) for value in dict.fromkeys(buffers) if isinstance(value.type, MemRefType)}
        sources = [source for _, source in sorted(loop_sources(op.maps()).items())]
        sizes = [fold_index(size_of(op.operands[position], dimension)) for position, dimension in sources]
        nest = Nest(op, sizes, [memories[value].strides if value in memories else [] for value in op.operands])
        nest.arrange()
        if (plan := plan_for(nest, machine)) is None:
            return False
        fills = _fills_before(op)
        _Kernel(nest, plan, memories, {position: fill.operands[0] for position, fill in fills.items()}).build()
    for done in (op, *fills.values()):
        done.erase()
    return True
