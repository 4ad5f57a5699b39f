"""The interpreter: what each handle stands for, and the running of one op after another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dialect_transform.attached import as_transform_op
from dialect_transform.base import Produced, TransformOp
from dialect_transform.bodies import BodyOp
from dialect_transform.dialect import SILENCE_TRACKING_FAILURES
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handles import HandleType, payload_class
from dialect_transform.invalidation import Consumption, Invalidation
from dialect_transform.tracking import Search, TrackedList, Tracker, find_successor
from dialecta.ir import Attribute, Block, DiagnosticError, MLIRError, Operation, Value
from dialecta.rewrite import Nesting, call_with_casters

_NOUNS = {Operation: "operation handle", Value: "value handle", Attribute: "parameter"}


class TransformOptions:
    """The settings of one run of a script."""

    def __init__(self) -> None:
        self.expensive_checks = True
        """Whether consuming a handle also invalidates the other handles to its payload."""
        self.enforce_single_top_level_transform_op = False
        """Whether it is an error to start at an op that lies inside another transform op."""
        self.pdl_constraints: dict[str, Callable[..., object]] = {}
        """The native constraints of the patterns that `pdl_match` uses."""


@contextmanager
def applying(payload: Operation, script: Operation, *libraries: Operation) -> Iterator[None]:
    """Where a user's call runs a script. Raises `ValueError`, whose cause is the `MLIRError` with the diagnostics."""
    if any(op.context is not payload.context for op in (script, *libraries)):
        raise ValueError("the payload and the script must be in one context")
    try:
        for op in (*libraries, script.parent or script):
            op.verify()
        with payload.context.running_definitions("Diagnostic message"):
            yield
    except MLIRError as error:
        raise ValueError(f"Failed to apply named transform sequence.\n{error}") from error


class _Step:
    """A transform op that is running."""

    __slots__ = ("lists", "lost", "lost_count", "op")

    def __init__(self, op: TransformOp) -> None:
        self.op = op
        self.lists: list[TrackedList] = []
        self.lost: SilenceableFailure | None = None
        self.lost_count = 0


class TransformState:
    """One run of a script. `root` is the top of the payload, and `bindings` are the entry point's other arguments."""

    def __init__(self, root: Operation, bindings: Sequence[Sequence[Any]], options: TransformOptions) -> None:
        self.root, self.bindings, self.options = root, bindings, options
        self.cache: dict[Any, Any] = {}
        """For what an op works out once in a run, under a key of its own."""
        self._tracker = Tracker(self._successor)
        self._payloads: dict[Value, TrackedList] = {}
        self._invalidated: dict[Value, Invalidation] = {}
        self._is_consumed: dict[Value, bool] = {}
        self._steps: list[_Step] = []
        self._running: dict[Block, Operation | None] = {}
        self._nesting = Nesting()

    def payload(self, handle: Value) -> list[Any]:
        """What a handle of any kind stands for now."""
        return list(self._payloads[handle])

    def ops(self, handle: Value) -> list[Operation]:
        """The payload of a handle to ops."""
        return self.payload(handle)

    def values(self, handle: Value) -> list[Value]:
        """The payload of a handle to values."""
        return self.payload(handle)

    def params(self, handle: Value) -> list[Attribute]:
        """The attributes that a parameter holds."""
        return self.payload(handle)

    def get_payload_ops(self, handle: Value) -> list[Any]:
        """Upstream's name for `payload`, which gives each item as users see it."""
        return call_with_casters(list, self.payload(Value(handle)))  # type: ignore[no-any-return]

    get_payload_values = get_params = get_payload_ops

    def track(self, items: Iterable[Any] = ()) -> TrackedList:
        """A list that follows the payload's edits as a handle does, until the current transform op ends."""
        tracked = TrackedList(self._tracker, items)
        self._steps[-1].lists.append(tracked)
        return tracked

    def replace_payload(self, old: Operation | Value, new: Operation | Value | None) -> None:
        """Points the handles to `old` at `new`. `op.replace_with` does this itself if the two have one name."""
        self._tracker.replace(old, new)

    @contextmanager
    def restoring_handles(self, root: Operation) -> Iterator[None]:
        """For work that, when it fails, puts a copy of the old contents back into `root`: handles go back too."""
        step, restore = self._steps[-1], self._tracker.checkpoint(root)
        lost = step.lost
        try:
            yield
        except DiagnosticError:
            restore()
            step.lost = lost
            raise

    def run(self, entry: TransformOp) -> None:
        """Runs a whole script. Any failure that it does not handle is a `DiagnosticError`."""
        if entry.operands or (self.options.enforce_single_top_level_transform_op and entry.parent_of_type(TransformOp)):
            raise entry.definite("expected transform to start at the top-level transform op")
        try:
            with self._tracker, self._nesting:
                self._apply(entry)
        except SilenceableFailure as failure:
            for diagnostic in failure.earlier:
                entry.context.emit(diagnostic)
            raise

    def run_block(
        self,
        block: Block,
        arguments: Sequence[Iterable[Any]],
        *,
        suppress: Callable[[SilenceableFailure], object] | None = None,
        ops: Sequence[Operation] | None = None,
    ) -> list[list[Any]]:
        """Runs the ops of a block, or only `ops`, and returns what the block yields.

        A silenceable failure ends the block, unless there is a `suppress` to take it.
        """
        if block in self._running:
            raise DiagnosticError(self._steps[-1].op.location, "recursion not allowed in named sequences")
        self._running[block] = None
        try:
            self._bind(block.arguments, arguments)
            for op in list(block) if ops is None else ops:
                if op.is_terminator:
                    return [self.payload(handle) for handle in op.operands]
                if (transform := as_transform_op(op)) is None:
                    raise op.error("is not a transform op, so the interpreter cannot run it")
                self._running[block] = op
                try:
                    self._apply(transform)
                except SilenceableFailure as failure:
                    if suppress is None:
                        failure.results = None
                        raise
                    suppress(failure)
            return []
        finally:
            del self._running[block]
            for handle in (*block.arguments, *[result for op in block for result in op.results]):
                self._invalidated.pop(handle, None)
                if handle in self._payloads:
                    self._payloads.pop(handle).release()

    def _apply(self, op: TransformOp) -> None:
        for handle in op.operands:
            if handle in self._invalidated:
                raise self._invalidated[handle].error(op)
            if handle not in self._payloads:
                raise op.definite("op uses a handle that is defined outside the script that is running")
        try:
            self._nesting.enter()
        except ValueError as too_deep:
            raise op.definite(str(too_deep)) from None
        step = _Step(op)
        self._steps.append(step)
        failure: SilenceableFailure | None = None
        try:
            self._consume(op)
            produced = op.apply(self)
            if produced is None and op.results:
                raise op.definite(f"application of {op.OPERATION_NAME} gave nothing for its results")
        except SilenceableFailure as raised:
            failure, produced = raised, raised.results
        finally:
            self._nesting.leave()
            self._steps.pop()
            for tracked in step.lists:
                tracked.release()
        self._bind_results(op, produced)
        if failure is not None and step.lost is not None:
            failure.note(f"tracking listener also failed: {step.lost}")
        if raised_last := failure or step.lost:
            raise raised_last

    def _consume(self, op: TransformOp) -> None:
        handles = op.consumed_handles(self._is_consumed) if isinstance(op, BodyOp) else op.consumed_handles()
        consumed = [handle for handle in handles if payload_class(handle.type) is not Attribute]
        is_checked = self.options.expensive_checks
        for handle in consumed:
            payload = self.payload(handle)
            for alias, reason in Consumption(op, handle, self._tracker).invalidated(payload, with_aliases=is_checked):
                self._invalidated.setdefault(alias, reason)
            if is_checked and not op.allows_repeated_payload:
                _check_distinct(op, handle, payload)

    def _bind_results(self, op: TransformOp, produced: Produced) -> None:
        lists = [()] * len(op.results) if produced is None else produced
        if len(lists) != len(op.results):
            raise op.definite(
                f"application of {op.OPERATION_NAME} expected to produce {len(op.results)} results "
                f"(actually produced {len(lists)})."
            )
        self._bind(op.results, lists)

    def _bind(self, handles: Sequence[Value], lists: Sequence[Iterable[Any]]) -> None:
        for handle, given in zip(handles, lists, strict=True):
            items, kind = list(given), payload_class(handle.type)
            if kind is None:
                raise DiagnosticError(handle.location, f"expected a transform handle, but got '{handle.type}'")
            if not all(isinstance(item, kind) for item in items):
                raise DiagnosticError(handle.location, f"wrong kind of value provided for this {_NOUNS[kind]}")
            if HandleType.isinstance(handle.type):
                _check_payload(handle, items)
            self._payloads[handle] = TrackedList(self._tracker, items, handle)

    def _successor(self, replaced: Operation, values: Sequence[Value]) -> Operation | None:
        search = find_successor(replaced, values, of_any_name=self._steps[-1].op.follows_any_replacement)
        if search.successor is None:
            self._report_lost(replaced, values, search)
        return search.successor

    def _report_lost(self, replaced: Operation, values: Sequence[Value], search: Search) -> None:
        step = self._steps[-1]
        if not step.op.reports_tracking_failures or SILENCE_TRACKING_FAILURES in step.op.attributes:
            return
        needed = next((handle for handle in self._tracker.handles_to(replaced) if self._is_live(handle)), None)
        if needed is None:
            return
        if step.lost is None:
            step.lost = step.op.silenceable(
                "tracking listener failed to find replacement op during application of this transform op"
            )
            for message, location in search.notes:
                step.lost.note(message, location)
            step.lost.note("replacement is required because this handle must be updated", needed.location)
        label, step.lost_count = f"[{step.lost_count}]", step.lost_count + 1
        step.lost.note(f"{label} replaced op", replaced.location)
        for index, value in enumerate(values):
            step.lost.note(f"{label} replacement value {index}", value.location)

    def _is_live(self, handle: Value) -> bool:
        """Whether an op that has not run yet may use the handle."""
        block = handle.parent_block
        current = None if block is None else self._running.get(block)
        if current is None or handle in self._invalidated:
            return False
        for user in handle.users:
            outer = user
            while outer.block is not block and outer.parent is not None:
                outer = outer.parent.opview
            if user is not current and not outer.is_before_in_block(current):
                return True
        return False


def _check_payload(handle: Value, items: Sequence[Any]) -> None:
    """A handle of the wrong type is a mistake in the script, so the failure is definite."""
    handle_type, location = HandleType(handle.type), handle.location
    try:
        for item in items:
            handle_type.check_payload(item, location)
    except SilenceableFailure as failure:
        error = DiagnosticError(location, str(failure))
        error.diagnostic = failure.diagnostic
        raise error from None


def _check_distinct(op: TransformOp, handle: Value, payload: Sequence[Operation | Value]) -> None:
    seen = set()
    for item in payload:
        if item in seen:
            raise op.silenceable(
                f"a handle passed as operand #{op.operands.index(handle)} and consumed by this operation points to a "
                "payload entity more than once"
            ).note(f"repeated target {'op' if isinstance(item, Operation) else 'value'}", item.location)
        seen.add(item)
