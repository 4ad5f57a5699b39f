"""The sizes that the tiling ops take: numbers, parameters, and handles to ops that compute an index."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dialect_transform import SilenceableFailure, TransformOp, TransformState
from dialecta.dialects.ext import Index
from dialecta.ir import Attribute, IndexType, IntegerAttr, Operation, Value
from dialecta.rewrite import NoMatchError


@contextmanager
def silenceably(op: TransformOp, target: Operation) -> Iterator[None]:
    """Turns the `ValueError` or `NoMatchError` of a transformation that does not apply into a failure of `op`."""
    try:
        yield
    except (ValueError, NoMatchError) as error:
        raise op.silenceable(str(error)).note("target op", target.location) from None


def _failure(op: TransformOp, message: str, handle: Value) -> SilenceableFailure:
    return op.silenceable(message).note("for this handle", handle.location)


def indices_in(op: TransformOp, handle: Value, state: TransformState) -> list[Index]:
    """What each item of a handle or a parameter gives."""
    payload = state.payload(handle)
    for item in payload:
        if isinstance(item, Operation) and item.results.types != [IndexType.get(op.context)]:
            failure = op.silenceable("expected sizes to be produced by ops with a single index-type result")
            raise failure.note("size producer op", item.location).note("for this handle", handle.location)
        if not isinstance(item, Operation | IntegerAttr):
            raise _failure(op, f"expected an integer size, got {item}", handle)
    return [item.results[0] if isinstance(item, Operation) else item.value for item in payload]


def index_for_each(op: TransformOp, size: Index, count: int, state: TransformState) -> list[Index]:
    """One for each of `count` targets."""
    if isinstance(size, int):
        return [size] * count
    if len(payload := state.payload(size)) != count:
        is_param = bool(payload) and isinstance(payload[0], Attribute)
        noun = "parameter values" if is_param else "dynamic size-producing operations"
        raise _failure(op, f"expected as many {noun} ({len(payload)}) as target ops ({count})", size)
    return indices_in(op, size, state)


def single_indices(op: TransformOp, sizes: Sequence[Index], state: TransformState) -> list[Index]:
    """For a list in which each handle or parameter stands for one size."""
    for size in sizes:
        if isinstance(size, Value) and len(state.payload(size)) != 1:
            raise _failure(op, "handle must be mapped to exactly one payload op or parameter", size)
    return [size if isinstance(size, int) else indices_in(op, size, state)[0] for size in sizes]
