"""What the lowerings share: taking vectors apart, putting them together, and working under a `vector.mask`."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import dialect_arith as arith
from dialect_ub import PoisonOp
from dialect_vector.dialect import MaskableOpInterface
from dialect_vector.element_ops import ExtractOp, InsertOp
from dialect_vector.layout_ops import BroadcastOp, ShapeCastOp, TransposeOp
from dialect_vector.mask_ops import MaskOp
from dialect_vector.shapes import Dim, dims_of, shape_of, vector_or_scalar, vector_type
from dialecta.dialects import ext
from dialecta.ir import (
    DenseI64ArrayAttr,
    DiagnosticError,
    InsertionPoint,
    Location,
    Operation,
    Type,
    Value,
    element_type_or_self,
)
from dialecta.rewrite import Pattern, PatternGroup, Rewritten

Position = tuple[int, ...]

MAX_PIECES = 1 << 16
"""The most pieces into which one op is unrolled."""


def configured(group: PatternGroup, **options: Any) -> PatternGroup:
    """The group, with values for the keyword-only parameters of its functions."""
    bound = [
        Pattern(made.name, made.root, functools.partial(made.function, **options), made.benefit, made.operands)
        for made in group
    ]
    return PatternGroup(group.name, bound)


def positions(shape: Sequence[int]) -> list[Position]:
    """Every position in the shape, in row-major order."""
    if (count := math.prod(shape)) > MAX_PIECES:
        location = Location.current or Location.unknown()
        raise DiagnosticError(location, f"would be unrolled into {count} pieces, and the limit is {MAX_PIECES}")
    return list(itertools.product(*map(range, shape)))


def can_unroll(type: Type, depth: int = 1) -> bool:
    """Whether the vector has more than `depth` dimensions, and the first `depth` have fixed sizes."""
    dims = dims_of(type)
    return 0 < depth < len(dims) and not any(dim.is_scalable for dim in dims[:depth])


def part_type(type: Type, depth: int = 1) -> Any:
    """The type without its first dimensions."""
    return vector_or_scalar(dims_of(type)[depth:], element_type_or_self(type))


def _factory(kind: type[ext.Operation], whole: Type, position: Position) -> Any:
    """A builder, and the type of the part. Tuned: most ops that a lowering builds extract or insert a row."""

    def prepare() -> Any:
        build = kind.factory({"static_position": DenseI64ArrayAttr.get(position)}, whole.context)
        return build, part_type(whole, len(position))

    return whole.context.cached((kind, whole, position), prepare)


def extract(vector: Value, *position: int) -> Value:
    """The part at a static position. With none, that is the vector itself, or the element of one of rank 0."""
    build, part = _factory(ExtractOp, vector.type, position)
    return vector if part is vector.type else build([vector], [part]).result


def insert(part: Value, vector: Value, *position: int) -> Value:
    if part.type is vector.type:
        return part
    inserted: Value = _factory(InsertOp, vector.type, position)[0]([part, vector], [vector.type]).result
    return inserted


class Parts(dict[Position, Value]):
    """The parts of a vector at positions of one length. Each is extracted once, unless it was just inserted."""

    def __init__(self, vector: Value, depth: int) -> None:
        for _ in range(math.prod(shape_of(vector.type)[:depth])):
            producer = vector.owner
            position = producer.known_position if isinstance(producer, InsertOp) else None
            if not isinstance(producer, InsertOp) or position is None or len(position) != depth:
                break
            if producer.valueToStore.type is not _factory(InsertOp, vector.type, tuple(position))[1]:
                break
            self.setdefault(tuple(position), producer.valueToStore)
            vector = producer.dest
        self._rest = vector

    def __missing__(self, position: Position) -> Value:
        part = self[position] = extract(self._rest, *position)
        return part


def parts(vector: Value, depth: int = 1) -> list[Value]:
    """What is at each position in the first `depth` dimensions."""
    return list(map(Parts(vector, depth).__getitem__, positions(shape_of(vector.type)[:depth])))


def assemble(start: Value, pieces: Iterable[Value], depth: int = 1) -> Value:
    """Inserts a piece at each position in the first `depth` dimensions of `start`."""
    for position, piece in zip(positions(shape_of(start.type)[:depth]), pieces, strict=True):
        start = insert(piece, start, *position)
    return start


def filled(type: Type, number: float = 0) -> Value:
    return arith.ConstantOp(None, arith.scalar_or_splat(type, number)).result


def poison(type: Type) -> Value:
    return PoisonOp(type).result


def broadcast(value: Value, dims: Sequence[Dim]) -> Value:
    type = vector_type(dims, element_type_or_self(value.type))
    return value if type is value.type else BroadcastOp(type, value).vector


def reshape(vector: Value, dims: Sequence[Dim]) -> Value:
    type = vector_type(dims, element_type_or_self(vector.type))
    return vector if type is vector.type else ShapeCastOp(type, vector).result


def transpose(vector: Value, permutation: Sequence[int]) -> Value:
    return vector if list(permutation) == sorted(permutation) else TransposeOp.by(vector, permutation).result


def reorder(vector: Value, labels: Sequence[object], wanted: Iterable[object]) -> Value:
    """Transposes a vector whose dimensions have `labels`, so that those come in the `wanted` order."""
    return transpose(vector, list(map(labels.index, wanted)))


def masked(op: Operation, mask: Value | None) -> Value:
    """The result of a new op, which goes into a `vector.mask` if there is a mask."""
    return (op if mask is None else MaskOp.around(op, mask)).results[0]


def replace_maskable(op: MaskableOpInterface, build: Callable[[Value | None], Value]) -> Rewritten:
    """For a pattern: replaces the op, and any `vector.mask` around it, with what `build` makes from the mask."""
    masking = op.masking_op
    if masking is None:
        return build(None)
    with InsertionPoint(masking.this_op):
        result = build(masking.mask_value)
    masking.this_op.replace_with(result)
    return True
