"""That two buffers have one shape, as conditions to check while a program runs."""

from collections.abc import Iterator, Sequence

from dialect_arith import AndIOp, CmpIOp, CmpIPredicate, ConstantOp
from dialect_shaping import index_value, require_equal
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, IndexType, InsertionPoint, IntegerType, MemRefType, Operation, Value


def _query(name: str, *operands: Value) -> Value:
    """By name, since the module of these ops builds on those that are checked."""
    return Operation.create(f"memref.{name}", [IndexType.get()], operands).result


def _size(buffer: Value, dimension: int) -> Index:
    size = buffer.type.shape[dimension] if isinstance(buffer.type, MemRefType) else DYNAMIC
    return _query("dim", buffer, index_value(dimension)) if size == DYNAMIC else size


def require_shape(buffer: Value, shape: Sequence[Index | None], whose: str) -> Iterator[tuple[Value, str]]:
    """None stands for any size."""
    if not isinstance(buffer.type, MemRefType):
        yield from require_equal(_query("rank", buffer), len(shape), f"requires the rank of {whose}")
    for dimension, size in enumerate(shape):
        if size is not None:
            problem = f"requires dimension #{dimension} to have the size of that of {whose}"
            yield from require_equal(_size(buffer, dimension), size, problem)


def _have_equal_sizes(source: Value, target: Value, rank: Value) -> Value:
    """A loop, since the rank is not known. It is built by name, as this dialect does not depend on scf."""
    true = ConstantOp(IntegerType.get_signless(1), 1).result
    loop = Operation.create("scf.for", [true.type], [index_value(0), rank, index_value(1), true], regions=1)
    body = loop.regions[0].blocks.append(rank.type, true.type)
    dimension, so_far = body.arguments
    with InsertionPoint(body):
        are_equal = CmpIOp(CmpIPredicate.eq, _query("dim", source, dimension), _query("dim", target, dimension))
        Operation.create("scf.yield", [], [AndIOp(so_far, are_equal).result])
    return loop.result


def require_same_shape(source: Value, target: Value) -> Iterator[tuple[Value, str]]:
    for known, other, whose in ((source, target, "the source"), (target, source, "the target")):
        if isinstance(known.type, MemRefType):
            yield from require_shape(other, [_size(known, at) for at in range(known.type.rank)], whose)
            return
    rank = _query("rank", source)
    yield from require_equal(rank, _query("rank", target), "requires the rank of the source")
    yield _have_equal_sizes(source, target, rank), "requires the shape of the source"
