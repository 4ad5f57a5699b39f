"""Builds the body of a structured op for many iterations at once."""

from collections.abc import Mapping, Sequence

import dialect_arith as arith
import dialect_memref as memref
import dialect_vector as vector
from dialect_cpu.memory import Memory, Piece, Ramp, broadcast, lane_offsets
from dialect_cpu.nests import add, dot, multiply, stays
from dialect_linalg.transforms.widening import widen
from dialect_shaping import fold_index, index_value
from dialecta.ir import Block, F32Type, F64Type, IndexType, Operation, Value, VectorType

Lanes = Value | Ramp
"""What a value of the body is in all lanes: one scalar for all of them, a vector, or a growing index."""


class Body:
    """`accumulators` are the arguments that hold partial results of a reduction, whose products need not be rounded."""

    def __init__(self, block: Block, accumulators: Sequence[Value], tables: Mapping[Value, Memory]) -> None:
        self._tables, self._yielded = tables, list(block.terminator.operands)
        sums = [user for argument in accumulators for user in argument.users if isinstance(user, arith.AddFOp)]
        self._products = {
            total: product
            for total in sums
            for product in [operand.owner for operand in total.operands if operand.has_one_use]
            if isinstance(product, arith.MulFOp)
            and isinstance(product.result.type, F32Type | F64Type)
            and product.block is block
            and total.result in self._yielded
        }
        self._ops = [op for op in block if not op.is_terminator and op not in self._products.values()]
        self._built: dict[tuple[object, ...], Sequence[Lanes]] = {}

    def forget(self) -> None:
        """Until this is called, what the same op makes of the same operands is built once."""
        self._built.clear()

    def in_lanes(self, lanes: Lanes, piece: Piece) -> Value:
        """As a vector."""
        key = (lanes, piece.width)
        if key not in self._built:
            value = broadcast(index_value(lanes.first) if isinstance(lanes, Ramp) else lanes, piece)
            if isinstance(lanes, Ramp) and not stays(lanes.step):
                value = arith.AddIOp(value, lane_offsets(lanes.step, piece, IndexType.get())).result
            self._built[key] = [value]
        return Value(self._built[key][0])  # type: ignore[arg-type]

    def run(self, given: Mapping[Value, Lanes], piece: Piece) -> list[Lanes]:
        """What the body yields, given its arguments and its indices."""
        known = dict(given)
        for op in self._ops:
            if op.results[0] not in given:
                product = self._products.get(op)  # type: ignore[call-overload]
                used = (
                    op.operands
                    if product is None
                    else [*product.operands, *[x for x in op.operands if x.owner is not product]]
                )
                operands = [known.get(operand, operand) for operand in used]
                key = (op, *operands, piece.width, piece.mask)
                if key not in self._built:
                    self._built[key] = self._build(op, operands, piece)
                known.update(zip(op.results, self._built[key], strict=True))
        return [known.get(value, value) for value in self._yielded]

    def _build(self, op: Operation, operands: Sequence[Lanes], piece: Piece) -> Sequence[Lanes]:
        if isinstance(op, memref.LoadOp):
            return [self._load(self._tables[op.memref], operands[1:], piece)]
        if op in self._products:
            return vector.FMAOp(*[self.in_lanes(operand, piece) for operand in operands]).results
        if isinstance(op, arith.AddIOp | arith.SubIOp) and isinstance(op.result.type, IndexType):
            ramps, signs = _as_ramps(operands), [1, 1 if isinstance(op, arith.AddIOp) else -1]
            if ramps is not None:
                return [Ramp(dot([ramp.first for ramp in ramps], signs), dot([ramp.step for ramp in ramps], signs))]
        if all(map(_is_uniform, operands)):
            return widen(op, [index_value(lanes.first) if isinstance(lanes, Ramp) else lanes for lanes in operands])
        return widen(op, [self.in_lanes(operand, piece) for operand in operands], piece.mask)

    def _load(self, table: Memory, indices: Sequence[Lanes], piece: Piece) -> Value:
        position, scattered = Ramp(0, 0), list[Value]()
        for index, stride in zip(indices, table.strides, strict=True):
            if ramps := _as_ramps([index]):
                position = Ramp(
                    *[add(total, multiply(part, stride)) for total, part in zip(position, ramps[0], strict=True)]
                )
            else:
                scattered.append(
                    arith.MulIOp(self.in_lanes(index, piece), self.in_lanes(Ramp(stride, 0), piece)).result
                )
        if not scattered:
            return table.load(position, piece)
        total = self.in_lanes(position, piece)
        for offsets in scattered:
            total = arith.AddIOp(total, offsets).result
        return table.load(total, piece)


def _is_uniform(lanes: Lanes) -> bool:
    return stays(lanes.step) if isinstance(lanes, Ramp) else not isinstance(lanes.type, VectorType)


def _as_ramps(indices: Sequence[Lanes]) -> list[Ramp] | None:
    if not all(isinstance(index, Ramp) or _is_uniform(index) for index in indices):
        return None
    return [index if isinstance(index, Ramp) else Ramp(fold_index(index), 0) for index in indices]
