"""Which handles may no longer be used once one is consumed, and why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dialect_transform.tracking import Tracker, values_defined_by
from dialecta.ir import BlockArgument, DiagnosticError, Location, Operation, OpResult, Value

_INVALIDATED = "invalidated by a previously executed transform op"
_NESTED = " and invalidates all handles to payload IR entities associated with this operand and entities nested in them"
_SAME_VALUES = " and invalidates handles to the same values as associated with it"

Notes = Sequence[tuple[str, Location]]


class Invalidation(NamedTuple):
    """It holds locations only, because the payload may be gone by the time that it is reported."""

    message: str
    notes: Notes

    def error(self, user: Operation) -> DiagnosticError:
        error = DiagnosticError(user.location, self.message)
        for note in self.notes:
            error.note(*note)
        return error


def describe_position(value: Value) -> str:
    if isinstance(value, OpResult):
        return f"result #{value.result_number}"
    assert isinstance(value, BlockArgument)
    block, region = value.owner, value.owner.region
    return f"block argument #{value.arg_number} in block #{list(region).index(block)} in region #{region.region_number}"


class Consumption:
    """One operand of a transform op being consumed."""

    def __init__(self, consumer: Operation, handle: Value, tracker: Tracker) -> None:
        self._handle, self._tracker, self._location = handle, tracker, consumer.location
        self._visited: set[Operation] = set()
        self._culprit = f"invalidated by this transform op that consumes its operand #{consumer.operands.index(handle)}"

    def invalidated(self, payload: Sequence[Any], *, with_aliases: bool) -> Iterator[tuple[Value, Invalidation]]:
        """Each handle that becomes invalid. It may come up several times; the first reason is the best."""
        if with_aliases:
            for item in payload:
                yield from self._through_value(item) if isinstance(item, Value) else self._inside(item, ())
        subject = "a handle" if payload else "a handle associated with empty payload and"
        yield self._handle, Invalidation(f"op uses {subject} {_INVALIDATED}", [(self._culprit, self._location)])

    def _because(self, handle: Value, label: str, scope: str, *notes: tuple[str, Location]) -> Invalidation:
        first = [(label, handle.location), (self._culprit + scope, self._location)]
        return Invalidation(f"op uses a handle {_INVALIDATED}", [*first, *notes])

    def _unvisited(self, root: Operation) -> list[Operation]:
        """In post-order. A handle to every loop of a nest would otherwise walk the inner ones again and again."""
        found, pending = [], [root]
        while pending:
            if (op := pending.pop()) not in self._visited:
                self._visited.add(op)
                found.append(op)
                pending += [inner for region in op.regions for block in region for inner in block]
        return found[::-1]

    def _inside(self, ancestor: Operation, origin: Notes) -> Iterator[tuple[Value, Invalidation]]:
        for op in self._unvisited(ancestor):
            for handle in self._tracker.handles_to(op):
                notes = [("ancestor payload op", ancestor.location), ("nested payload op", op.location), *origin]
                yield handle, self._because(handle, "handle to invalidated ops", _NESTED, *notes)
            for value in values_defined_by(op):
                for handle in self._tracker.handles_to(value):
                    notes = [
                        ("ancestor op associated with the consumed handle", ancestor.location),
                        (f"op defining the value as {describe_position(value)}", op.location),
                        ("payload value", value.location),
                    ]
                    yield handle, self._because(handle, "invalidated handle", _NESTED, *notes)

    def _through_value(self, value: Value) -> Iterator[tuple[Value, Invalidation]]:
        for handle in self._tracker.handles_to(value):
            yield handle, self._because(handle, "invalidated handle", _SAME_VALUES, ("payload value", value.location))
        owner = value.owner
        for op in [owner] if isinstance(owner, Operation) else owner:
            yield from self._inside(op, [("consumed handle points to this payload value", value.location)])
