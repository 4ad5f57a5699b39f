"""Builds tensors, slices and generics from sizes that are numbers or terms.

While the pass runs, a tensor whose elements are all one known scalar is a `tensor.splat`. That covers constants, their
broadcasts and 0-d tensors. Its users take the scalar, and the pass ends by erasing the splats that nothing else needs.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import dialect_arith as arith
import dialect_complex as complex
import dialect_linalg as linalg
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import element_of, plain_loops, projection, shape_of
from dialect_linalg.transforms.accesses import Access, SizeSources, build_generic
from dialect_linalg.values import collapsed, expanded, sizes_of
from dialect_shaping import Slice, index_value
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineExpr,
    AffineMap,
    ArrayAttr,
    ComplexType,
    FloatAttr,
    IntegerAttr,
    RankedTensorType,
    Type,
    Value,
)

Size = int | Term
Subscripts = Sequence[int | AffineExpr]
"""For each dimension of an operand, the number of the loop that indexes it, or an expression of loops."""
Body = Callable[..., Term | Sequence[Term]]


def index(size: Size) -> Term:
    return size if isinstance(size, Term) else Term(index_value(size))


def is_number(size: Size, number: int) -> bool:
    return isinstance(size, int) and size == number


def mixed(sizes: Iterable[Size]) -> list[Index]:
    return [size.value if isinstance(size, Term) else size for size in sizes]


def static(sizes: Iterable[Size]) -> list[int]:
    return [size if isinstance(size, int) else DYNAMIC for size in sizes]


def larger(first: Size, second: Size) -> Size:
    if isinstance(first, int) and isinstance(second, int):
        return max(first, second)
    return index(first).apply(arith.MaxSIOp, second)


def smaller(first: Size, second: Size) -> Size:
    if isinstance(first, int) and isinstance(second, int):
        return min(first, second)
    return index(first).apply(arith.MinSIOp, second)


def replaced(items: Sequence[Any], position: int, *new: Any) -> list[Any]:
    """The items with any number of others in place of one."""
    return [*items[:position], *new, *items[position + 1 :]]


def sizes(value: Value) -> list[Size]:
    if isinstance(value.owner, tensor.SplatOp):
        given = map(Term, value.owner.operands[1:])
        return [next(given) if size == DYNAMIC else size for size in shape_of(value.type)]
    return [size if isinstance(size, int) else Term(size) for size in sizes_of(value)]


def rank(value: Value) -> int:
    return len(shape_of(value.type))


def number(element: Type, real: float) -> Term:
    """A constant of any type of element."""
    if not isinstance(element, ComplexType):
        return Term(arith.constant(element, real))
    parts = [FloatAttr.get(element.element_type, part) for part in (real, 0.0)]
    return Term(complex.ConstantOp(element, ArrayAttr.get(parts)).result)


def known_integer(scalar: Term) -> int | None:
    """The signed value of a constant."""
    constant = scalar.value.constant
    return constant.signed if isinstance(constant, IntegerAttr) else None


def empty(shape: Sequence[Size], element: Type) -> Value:
    return tensor.EmptyOp(mixed(shape), element).result


def splat(scalar: Term, shape: Sequence[Size]) -> Value:
    type = RankedTensorType.get(static(shape), scalar.value.type)
    return tensor.SplatOp(type, scalar.value, [size.value for size in shape if isinstance(size, Term)]).result


def filled(scalar: Term, shape: Sequence[Size]) -> Value:
    """A new tensor to write to."""
    output = empty(shape, scalar.value.type)
    return linalg.FillOp.complete([scalar.value], [output]).results[0]


def repeated_scalar(value: Value) -> Term | None:
    """The one element of a splat."""
    return Term(value.owner.operands[0]) if isinstance(value.owner, tensor.SplatOp) else None


def read(value: Value, position: Sequence[Size]) -> Term:
    if (scalar := repeated_scalar(value)) is not None:
        return scalar
    return Term(tensor.ExtractOp(value, [index(at).value for at in position]).result)


def scalar_in(value: Value) -> Term:
    """The element of a tensor that has just one."""
    return read(value, [0] * rank(value))


def written(scalar: Term, value: Value, position: Sequence[Size]) -> Value:
    return tensor.InsertOp(scalar.value, value, [index(at).value for at in position]).result


def window(offsets: Sequence[Size], shape: Sequence[Size], strides: Sequence[Size] | None = None) -> Slice:
    return Slice(mixed(offsets), mixed(shape), mixed(strides or [1] * len(shape)))


def sliced(value: Value, part: Slice, dropped: Sequence[int] = ()) -> Value:
    """A part of a tensor, without the `dropped` dimensions, whose size must be 1."""
    shape = [size if isinstance(size, int) else Term(size) for at, size in enumerate(part.sizes) if at not in dropped]
    if (scalar := repeated_scalar(value)) is not None:
        return splat(scalar, shape)
    if not shape:
        return splat(Term(tensor.ExtractOp(value, list(map(index_value, part.offsets))).result), [])
    if not dropped and DYNAMIC not in static(shape) and static(shape) == shape_of(value.type):
        return value
    type = RankedTensorType.get(static(shape), element_of(value.type))
    return tensor.ExtractSliceOp.of_slice(value, part, type).result


def inserted(source: Value, dest: Value, part: Slice) -> Value:
    if all(isinstance(size, int) and size == 1 for size in part.sizes):
        return tensor.InsertOp(scalar_in(source).value, dest, list(map(index_value, part.offsets))).result
    return tensor.InsertSliceOp.of_slice(source, dest, part).result


def without_unit_dims(value: Value, dropped: Sequence[int]) -> Value:
    kept = [axis for axis in range(rank(value)) if axis not in dropped]
    starts = [0, *kept[1:], rank(value)] if kept else []
    return collapsed(value, [list(range(starts[at], starts[at + 1])) for at in range(len(kept))])


def _pairing(count: int, axis: int) -> list[list[int]]:
    return [[at] if at < axis else [at, at + 1] if at == axis else [at + 1] for at in range(count)]


def split(value: Value, axis: int, count: int) -> Value:
    """Cuts a dimension into `count` runs, which a new dimension before it numbers."""
    shape = sizes(value)
    return expanded(value, _pairing(len(shape), axis), mixed(replaced(shape, axis, count, shape[axis] // count)))


def merged(value: Value, axis: int) -> Value:
    """Joins a dimension with the next."""
    return collapsed(value, _pairing(rank(value) - 1, axis))


def _access(value: Value, subscripts: Subscripts, loop_count: int) -> Access:
    loops = [item for item in subscripts if isinstance(item, int)]
    if len(loops) == len(subscripts):
        return Access(value, projection(loop_count, loops, value.context))
    exprs = [AffineExpr.get_dim(item) if isinstance(item, int) else item for item in subscripts]
    return Access(value, AffineMap.get(loop_count, 0, exprs))


def generic(
    inputs: Sequence[tuple[Value, Subscripts]], outputs: Sequence[Value], body: Body, reduced: Sequence[int] = ()
) -> list[Value]:
    """The outputs are indexed by the loops that are not `reduced`, in order. `body` gets an element of each operand.

    A splat is not read. It stays as an empty operand only if nothing else gives the size of one of its loops.
    """
    count = rank(outputs[0]) + len(reduced)
    written = [_access(value, [loop for loop in range(count) if loop not in reduced], count) for value in outputs]
    given = [_access(value, subscripts, count) for value, subscripts in inputs]
    if any(size == 0 for value, _ in inputs for size in shape_of(value.type)):
        return list(outputs)
    sources, kept, positions = SizeSources([*given, *written]), list[Access](), list[int | Term]()
    for access in given:
        scalar = repeated_scalar(access.value)
        if scalar is None:
            same = [at for at, other in enumerate(kept) if other.value is access.value and other.map is access.map]
            positions.append(same[0] if same else len(kept))
            kept += [] if same else [access]
            continue
        positions.append(scalar)
        if plain_loops(access.map) and not sources.release(access):
            kept.append(Access(empty(sizes(access.value), scalar.value.type), access.map))

    def compute(*arguments: Value) -> list[Value]:
        elements = [Term(arguments[at]) if isinstance(at, int) else at for at in positions]
        made = body(*elements, *map(Term, arguments[len(kept) :]))
        return [made.value] if isinstance(made, Term) else [term.value for term in made]

    iterators = [IteratorType.reduction if loop in reduced else IteratorType.parallel for loop in range(count)]
    return list(build_generic(kept, written, compute, iterators).results)


def pointwise(inputs: Sequence[tuple[Value, Subscripts]], shape: Sequence[Size], element: Type, body: Body) -> Value:
    """A new tensor, whose elements `body` computes from those of the inputs."""
    return generic(inputs, [empty(shape, element)], lambda *elements: body(*elements[:-1]))[0]


def mapped(operands: Sequence[Value], element: Type, body: Callable[..., Term]) -> Value:
    """Applies `body` to the elements at each position. A 0-d operand is the same everywhere."""
    model = max(operands, key=lambda value: (rank(value), -shape_of(value.type).count(DYNAMIC)))
    shape = sizes(model)
    operands = [
        value if rank(value) or repeated_scalar(value) is not None else splat(scalar_in(value), [])
        for value in operands
    ]
    scalars = [scalar for value in operands if (scalar := repeated_scalar(value)) is not None]
    if len(scalars) == len(operands):
        return splat(body(*scalars), shape)
    return pointwise([(value, range(rank(value))) for value in operands], shape, element, body)


def loop_index(loop: int) -> Term:
    return Term(linalg.IndexOp(loop).result)


def tabulated(shape: Sequence[Size], element: Type, body: Callable[[list[Term]], Term]) -> Value:
    """A new tensor, whose elements `body` computes from their positions."""
    if not shape:
        return splat(body([]), [])
    return pointwise([], shape, element, lambda: body([loop_index(loop) for loop in range(len(shape))]))
