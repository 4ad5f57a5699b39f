"""The base classes of transform ops, for this plugin and for those that extend it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from dialect_transform.dialect import Transform
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handles import Payload
from dialecta.dialects import ext
from dialecta.dialects.ext import Effect, EffectKind
from dialecta.ir import Attribute, DiagnosticError, InsertionPoint, Operation, Value
from dialecta.rewrite import NoMatchError, Pattern

if TYPE_CHECKING:
    from dialect_transform.state import TransformState

Produced = Sequence[Iterable[Payload]] | None
"""What each result of a transform op stands for. An op with no results gives None."""

HANDLES, PAYLOAD = "transform.mapping", "transform.payload"

_MAX_JOINED_ITEMS = 1 << 20


class TransformOp(ext.Operation, dialect=Transform):
    """An op that the interpreter runs. Declare its fields with `OpHandle`, `ValueHandle` and `Param`."""

    consumes: ClassVar[Sequence[str]] = ()
    """The operand fields whose payload it may erase. Every handle to that payload, or into it, becomes invalid."""
    modifies_payload: ClassVar[bool] = True
    is_matcher: ClassVar[bool] = False
    """Whether it may appear in the matchers of `foreach_match` and `collect_matching`."""
    allows_repeated_payload: ClassVar[bool] = False
    """Whether a handle that it consumes may list an op twice."""
    hides_consumption: ClassVar[bool] = False
    """Whether what the ops in its regions consume is checked only when they run, since most of them never do."""
    reports_tracking_failures: ClassVar[bool] = False
    """Whether it fails when it replaces an op that a live handle stands for with an op of another name."""
    follows_any_replacement: ClassVar[bool] = False
    """Whether handles follow its replacements to an op of any name."""

    def apply(self, state: TransformState) -> Produced:
        """Reads the operands with `state.ops`, `state.values` and `state.params`, and edits the payload directly.

        To fail, raise `self.silenceable(...)` if the payload is still valid, and `self.definite(...)` if not.
        """
        raise NotImplementedError(f"'{self.OPERATION_NAME}' has no apply method")

    def silenceable(self, message: str) -> SilenceableFailure:
        """A failure to raise, which an enclosing op may suppress or recover from."""
        return SilenceableFailure(self.location, message)

    def definite(self, message: str) -> DiagnosticError:
        """An error to raise, which ends the script."""
        return DiagnosticError(self.location, message)

    @contextmanager
    def refusing(self, summary: str = "", target: Operation | None = None) -> Iterator[None]:
        """Makes a silenceable failure of the `ValueError` with which a transformation refuses to apply."""
        try:
            yield
        except ValueError as reason:
            failure = self.silenceable(summary or str(reason))
            raise (failure.note(str(reason), (target or self).location) if summary else failure) from None

    def consumed_handles(self) -> Sequence[Value]:
        """The operands that are invalid once the op has run: by default, those of the fields in `consumes`."""
        handles: list[Value] = []
        for name in self.consumes:
            field = getattr(self, name)
            handles += [field] if isinstance(field, Value) else field or ()
        return handles

    def check_joined_length(self, length: int) -> None:
        """A few ops that each double or square a handle would otherwise exhaust memory."""
        if length > _MAX_JOINED_ITEMS:
            raise self.definite(f"would make a handle of {length} items, more than the limit of {_MAX_JOINED_ITEMS}")

    def handle_effects(self, consumed: Sequence[Value]) -> list[Effect]:
        """Effects that read the operands, free those in `consumed` and produce the results."""
        effects = [Effect(EffectKind.READ, operand, HANDLES) for operand in self.operands]
        effects += [Effect(EffectKind.FREE, handle, HANDLES) for handle in consumed]
        for result in self.results:
            effects += [Effect(EffectKind.ALLOCATE, result, HANDLES), Effect(EffectKind.WRITE, result, HANDLES)]
        return effects

    def effects(self) -> list[Effect]:
        kinds = [EffectKind.READ] + [EffectKind.WRITE] * self.modifies_payload
        return self.handle_effects(self.consumed_handles()) + [Effect(kind, None, PAYLOAD) for kind in kinds]


class MatchOp(TransformOp):
    """A transform op that only looks at the payload."""

    modifies_payload = False
    is_matcher = True


class TransformEachOp(TransformOp):
    """A transform op that treats each op of its first operand alone. A silenceable failure does not stop the rest."""

    target_class: ClassVar[type | tuple[type, ...]] = Operation
    """The op classes or interfaces that it applies to. Any other op is a silenceable failure."""

    def apply_to_one(self, target: Any, state: TransformState) -> Payload | Sequence[Payload] | None:
        """Returns one item for each result. New ops go before `target`, and get its location.

        A `NoMatchError` becomes a silenceable failure.
        """
        raise NotImplementedError(f"'{self.OPERATION_NAME}' has no apply_to_one method")

    def apply(self, state: TransformState) -> Produced:
        handle = self.operands[0]
        if state.options.expensive_checks and handle in self.consumed_handles():
            self._check_descendants_come_first(state.ops(handle))
        produced = [state.track() for _ in self.results]
        failure = None
        for target in state.track(state.ops(handle)):
            try:
                for payload, item in zip(produced, self._results_for(target, state), strict=True):
                    payload.extend([item])
            except SilenceableFailure as latest:
                if failure is not None:
                    latest.earlier = failure.earlier
                    latest.earlier.append(failure.diagnostic)
                failure = latest
        if failure is not None:
            failure.results = [list(payload) for payload in produced]
            raise failure
        return produced

    def _results_for(self, target: Operation, state: TransformState) -> Sequence[Payload]:
        location = target.location
        classes = self.target_class if isinstance(self.target_class, tuple) else (self.target_class,)
        if not any(
            kind.of(target) if issubclass(kind, ext.OpInterface) else isinstance(target, kind) for kind in classes
        ):
            raise self.silenceable("transform applied to the wrong op kind").note("when applied to this op", location)
        try:
            with location, InsertionPoint(target) if target.attached else contextlib.nullcontext():
                made = self.apply_to_one(target, state)
        except NoMatchError as reason:
            raise self.silenceable(str(reason)).note("when applied to this op", location) from None
        items = [made] if isinstance(made, Operation | Value | Attribute) else made or ()
        if len(items) != len(self.results):
            raise self.definite(
                f"application of {self.OPERATION_NAME} expected to produce {len(self.results)} results "
                f"(actually produced {len(items)})."
            ).note("when applied to this op", location)
        return items

    def _check_descendants_come_first(self, targets: Sequence[Operation]) -> None:
        numbers = {target: number for number, target in reversed(list(enumerate(targets)))}
        # For an op, the first target that is it or is around it. Kept, so that a nest is climbed once.
        earliest: dict[Operation | None, int] = {None: len(targets)}
        for number, target in enumerate(targets):
            path, outer = [], target.parent
            while outer is not None and outer not in earliest:
                path.append(outer)
                outer = outer.parent
            first = earliest[outer]
            for op in reversed(path):
                first = earliest[op] = min(first, numbers.get(op, first))
            if first < number:
                ancestor = targets[first]
                error = self.definite(
                    "transform operation consumes a handle pointing to an ancestor payload operation before its "
                    "descendant"
                )
                error.note(
                    "the ancestor is likely erased or rewritten before the descendant is accessed, leading to "
                    "undefined behavior"
                )
                raise error.note("ancestor payload op", ancestor.location).note(
                    "descendant payload op", target.location
                )


class PatternDescriptorOp(ext.Operation, dialect=Transform, format="attr-dict"):
    """An op in the body of `apply_patterns`, which names some patterns."""

    group: ClassVar[Iterable[Pattern] | None] = None

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        """The patterns that the op names. A subclass sets `group`, or defines this."""
        if self.group is None:
            raise NotImplementedError(f"'{self.OPERATION_NAME}' has no patterns method")
        return self.group


def check_outside_of(transform: TransformOp, target: Operation) -> None:
    """Refuses to rewrite the script that is running."""
    if target.is_ancestor_of(transform):
        error = transform.definite("cannot apply transform to itself (or one of its ancestors)")
        raise error.note("target payload op", target.location)
