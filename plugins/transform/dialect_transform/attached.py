"""Upstream's way to write transform ops in Python: a class of static methods, attached to an op of any dialect."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from dialect_transform.base import HANDLES, PAYLOAD, PatternDescriptorOp, Produced, TransformOp
from dialecta.dialects.ext import Effect, EffectKind
from dialecta.ir import Attribute, Context, Operation, OpOperand, Value
from dialecta.rewrite import Pattern, PatternRewriter, RewritePatternSet, call_with_casters, effects_of

if TYPE_CHECKING:
    from dialect_transform.state import TransformState


class DiagnosedSilenceableFailure(enum.Enum):
    """How the `apply` of a `TransformOpInterface` has ended."""

    Success, SilenceableFailure, DefiniteFailure = range(3)


class TransformRewriter(PatternRewriter):
    """Edits the payload. Handles follow an op's own methods too."""


class TransformResults:
    """Collects what each result of a transform op stands for."""

    def __init__(self) -> None:
        self.payloads: dict[Value, list[Any]] = {}

    def set_ops(self, result: Value, items: Iterable[Operation | Value | Attribute]) -> None:
        self.payloads[Value(result)] = list(items)

    set_values = set_params = set_ops


class _Attachable:
    @classmethod
    def attach(cls, op_name: str, context: Context | None = None) -> None:
        """Applies in one context, and takes the place of what was attached before."""
        if (context := context or Context.current) is None:
            raise RuntimeError("attach needs a context, as an argument or from 'with Context():'")
        _attached(context)[op_name] = cls


def _attached(context: Context) -> dict[str, Any]:
    return context.cached(_Attachable, dict[str, Any])


class TransformOpInterface(_Attachable):
    """Makes a transform op of an op. Its effects, such as those of `consumes_handle`, say what it consumes."""

    @staticmethod
    def apply(
        op: Any, rewriter: TransformRewriter, results: TransformResults, state: TransformState
    ) -> DiagnosedSilenceableFailure:
        raise NotImplementedError

    @staticmethod
    def allow_repeated_handle_operands(op: Any) -> bool:
        return False


class PatternDescriptorOpInterface(_Attachable):
    """Lets an op name patterns in the body of `apply_patterns`."""

    @staticmethod
    def populate_patterns(op: Any, patterns: RewritePatternSet) -> None:
        raise NotImplementedError


class _Adapter:
    """What the interpreter asks of a `TransformOp` or a `PatternDescriptorOp`, for an op with a class attached."""

    follows_any_replacement = reports_tracking_failures = is_matcher = False
    silenceable, definite = TransformOp.silenceable, TransformOp.definite

    def __init__(self, op: Operation, model: Any) -> None:
        self._op, self._model = op, model

    def __getattr__(self, name: str) -> Any:
        return getattr(self._op.operation, name)

    @property
    def allows_repeated_payload(self) -> bool:
        return bool(call_with_casters(self._model.allow_repeated_handle_operands, self._op))

    def consumed_handles(self) -> Sequence[Value]:
        freed = [effect.value for effect in effects_of(self._op) or () if effect.kind is EffectKind.FREE]
        return [operand for operand in self._op.operands if operand in freed]

    def apply(self, state: TransformState) -> Produced:
        results, op = TransformResults(), cast(TransformOp, self)
        with op.location:
            outcome = call_with_casters(self._model.apply, self._op, TransformRewriter(), results, state)
        if outcome is not DiagnosedSilenceableFailure.Success:
            is_silenceable = outcome is DiagnosedSilenceableFailure.SilenceableFailure
            raise (op.silenceable if is_silenceable else op.definite)(f"application of {op.OPERATION_NAME} failed")
        if any(result not in results.payloads for result in op.results):
            raise op.definite(f"application of {op.OPERATION_NAME} did not set all of its results")
        return [[_uncast(item) for item in results.payloads[result]] for result in op.results]

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        patterns = RewritePatternSet(self._op.context)
        call_with_casters(self._model.populate_patterns, self._op, patterns)
        return patterns


def _uncast(item: Any) -> Any:
    if isinstance(item, Operation):
        return item.opview
    return Value(item) if isinstance(item, Value) else Attribute(item)


def _adapted(op: Operation, interface: type) -> Any:
    model = _attached(op.context).get(op.OPERATION_NAME)
    return _Adapter(op, model) if model is not None and issubclass(model, interface) else None


def as_transform_op(op: Operation) -> TransformOp | None:
    return op if isinstance(op, TransformOp) else _adapted(op, TransformOpInterface)


def as_pattern_descriptor(op: Operation) -> PatternDescriptorOp | None:
    return op if isinstance(op, PatternDescriptorOp) else _adapted(op, PatternDescriptorOpInterface)


def only_reads_handle(operands: Iterable[OpOperand], effects: list[Effect]) -> None:
    """For `MemoryEffectsOpInterface.get_effects`: the op leaves these handles valid."""
    effects += [Effect(EffectKind.READ, operand.value, HANDLES) for operand in operands]


def consumes_handle(operands: Iterable[OpOperand], effects: list[Effect]) -> None:
    """Likewise: these handles are invalid once the op has run."""
    effects += [Effect(kind, use.value, HANDLES) for use in operands for kind in (EffectKind.READ, EffectKind.FREE)]


def produces_handle(results: Iterable[Value], effects: list[Effect]) -> None:
    """Likewise: the op makes these handles."""
    effects += [Effect(kind, result, HANDLES) for result in results for kind in (EffectKind.ALLOCATE, EffectKind.WRITE)]


def only_reads_payload(effects: list[Effect]) -> None:
    """Likewise: the op leaves the payload as it is."""
    effects.append(Effect(EffectKind.READ, None, PAYLOAD))


def modifies_payload(effects: list[Effect]) -> None:
    """Likewise: the op may change the payload."""
    effects += [Effect(kind, None, PAYLOAD) for kind in (EffectKind.READ, EffectKind.WRITE)]
