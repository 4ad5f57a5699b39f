"""A structured op as a nest of loops, each of which moves through every operand by a fixed step."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import dialect_arith as arith
from dialect_affine import AffineApplyOp
from dialect_affine.ranges import linear_form
from dialect_linalg import IndexOp, IteratorType, StructuredOp
from dialect_linalg.indexing import loop_sources, plain_loops, shape_of
from dialect_memref import LoadOp, strided_layout
from dialect_shaping import index_value
from dialect_shaping.value_bounds import Size, constant_range
from dialect_tensor import ExtractOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineDimExpr,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    Operation,
    ShapedType,
    Type,
)

_UNKNOWN_SIZE = 1000  # what a size of which nothing is known is planned for
_COSTS = {"math": 12, "div": 4, "rem": 16}


def add(first: Index, second: Index) -> Index:
    """Builds an op only where it must."""
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    terms = [term for term in (first, second) if not isinstance(term, int) or term]
    return terms[0] if len(terms) == 1 else arith.AddIOp(*map(index_value, terms)).result


def multiply(first: Index, second: Index) -> Index:
    """Builds an op only where it must."""
    if isinstance(first, int) and isinstance(second, int):
        return first * second
    factors = [factor for factor in (first, second) if not isinstance(factor, int) or factor != 1]
    if any(isinstance(factor, int) and not factor for factor in factors):
        return 0
    return factors[0] if len(factors) == 1 else arith.MulIOp(*map(index_value, factors)).result


def dot(factors: Iterable[Index], others: Iterable[Index]) -> Index:
    """The sum of their products."""
    total: Index = 0
    for pair in zip(factors, others, strict=True):
        total = add(total, multiply(*pair))
    return total


def cost_of(op: StructuredOp) -> int:
    """Roughly how many instructions its body takes."""

    def cost(inner: Operation) -> int:
        dialect, _, name = inner.OPERATION_NAME.partition(".")
        return 0 if inner.has_trait(ext.ConstantLike) else _COSTS.get(dialect) or _COSTS.get(name[:3], 1)

    return sum([cost(inner) for inner in op.body if not inner.is_terminator])


def estimated_sizes(op: StructuredOp) -> list[int]:
    """The size of each loop; for a dynamic one, its upper bound or else a guess."""
    sources = loop_sources(op.maps())
    return [
        size if size != DYNAMIC else _estimate(Size(op.operands[sources[loop][0]], sources[loop][1]))
        for loop, size in enumerate(op.static_loop_sizes())
    ]


def _estimate(size: Size) -> int:
    greatest = constant_range(size)[1]
    return _UNKNOWN_SIZE if greatest is None else greatest


def byte_width(type: Type) -> int | None:
    """Of an element in memory, if vectors of it can be loaded."""
    width = 64 if isinstance(type, IndexType) else type.width if isinstance(type, IntegerType | FloatType) else 0
    is_plain = getattr(type, "is_signless", True) and (width in (8, 16, 32, 64) or width == 1)
    return max(width // 8, 1) if is_plain else None


def _works_on_lanes(op: Operation) -> bool:
    if not all(byte_width(result.type) or isinstance(result.type, IntegerType) for result in op.results):
        return False
    if isinstance(op, LoadOp):
        return strided_layout(op.memref.type) is not None
    if isinstance(op, ExtractOp):  # it will be a load by the time that it is widened
        return True
    is_scalar = not any(isinstance(type, ShapedType) for type in op.operands.types) and not op.regions
    is_simple = isinstance(op, IndexOp | AffineApplyOp) or op.is_terminator
    return is_scalar and (is_simple or op.has_trait(ext.Elementwise) or op.has_trait(ext.ConstantLike))


def has_plain_structure(op: StructuredOp) -> bool:
    """Whether its accesses are linear, and each output has one element for each point of the parallel loops."""
    maps = op.maps()
    parallel = [loop for loop, kind in enumerate(op.iterators()) if kind is IteratorType.parallel]
    for position in op.init_positions:
        written = plain_loops(maps[position])
        if sorted(written) != parallel or len(written) != maps[position].n_results:
            return False
    return bool(op.init_positions) and all(linear_form(expr) is not None for map in maps for expr in map.results)


def can_vectorize(op: StructuredOp) -> bool:
    """Whether, besides, its elements and the ops of its body can be widened to vectors."""
    types = op.operands.types
    return (
        has_plain_structure(op)
        and all(byte_width(argument.type) for argument in op.body.arguments)
        and all(strided_layout(type) is not None for type in types if isinstance(type, MemRefType))
        and all(map(_works_on_lanes, op.body))
    )


class Loop(NamedTuple):
    """One loop of a nest."""

    number: int
    """Among the loops of the op. Loops that have been merged have that of the innermost."""
    size: Index
    estimate: int
    is_reduction: bool
    steps: Sequence[Index]
    """For each stream, how many elements one iteration moves on."""


class Nest:
    """The *streams* of a nest are the op's operands, and then the `linalg.index` ops of its body.

    A loop of one iteration is left out, and an input that the body does not read does not move.
    """

    def __init__(self, op: StructuredOp, sizes: Sequence[Index], strides: Sequence[Sequence[Index]]) -> None:
        self.op, self.outputs, self.index_ops = op, op.init_positions, op.index_ops()
        self.inputs = [position for position in range(self.outputs.start) if op.reads_operand(position)]
        forms = [[linear_form(expr) or {} for expr in map.results] for map in op.maps()]

        def steps(term: object) -> list[Index]:
            return [
                dot([form.get(term, 0) for form in forms[position]], strides[position])  # type: ignore[call-overload]
                if position in self.inputs or position in self.outputs
                else 0
                for position in range(len(forms))
            ]

        self.starts = steps(None) + [0] * len(self.index_ops)
        self.loops: list[Loop] = []
        for number, (size, estimate, kind) in enumerate(zip(sizes, estimated_sizes(op), op.iterators(), strict=True)):
            if not isinstance(size, int) or size != 1:
                counts = [int(index.dim.value == number) for index in self.index_ops]
                moves = steps(AffineDimExpr.get(number, op.context)) + counts
                self.loops.append(Loop(number, size, max(estimate, 1), kind is IteratorType.reduction, moves))

    @staticmethod
    def of_tensors(op: StructuredOp) -> "Nest":
        """For planning only: as if each operand were contiguous, with the sizes that are expected."""

        def strides(type: Type) -> list[int]:
            shape = [_UNKNOWN_SIZE if size == DYNAMIC else size for size in shape_of(type)]
            return [math.prod(shape[dimension + 1 :]) for dimension in range(len(shape))]

        return Nest(op, estimated_sizes(op), list(map(strides, op.operands.types)))

    def count(self, *, is_reduction: bool | None = None) -> int:
        """The expected iterations of all loops, or of those of one kind."""
        return math.prod([loop.estimate for loop in self.loops if is_reduction in (None, loop.is_reduction)])

    def reuse_of(self, stream: int) -> int:
        """How often each element of an operand is used."""
        return math.prod([loop.estimate for loop in self.loops if stays(loop.steps[stream])])

    def arrange(self) -> None:
        """Orders the parallel loops as the output lies, before the others, and merges those that run on as one."""
        written = plain_loops(self.op.maps()[self.outputs.start])
        parallel = sorted([loop for loop in self.loops if not loop.is_reduction], key=lambda x: written.index(x.number))
        merged: list[Loop] = []
        for loop in parallel + [loop for loop in self.loops if loop.is_reduction]:
            if merged and _continues(merged[-1], loop):
                outer = merged.pop()
                loop = loop._replace(size=multiply(outer.size, loop.size), estimate=outer.estimate * loop.estimate)
            merged.append(loop)
        self.loops = merged


def stays(step: Index) -> bool:
    return isinstance(step, int) and step == 0


def is_contiguous(step: Index) -> bool:
    return isinstance(step, int) and step == 1


def _continues(outer: Loop, inner: Loop) -> bool:
    if outer.is_reduction != inner.is_reduction or not isinstance(inner.size, int):
        return False
    pairs = zip(outer.steps, inner.steps, strict=True)
    return all(isinstance(far, int) and isinstance(near, int) and far == near * inner.size for far, near in pairs)
