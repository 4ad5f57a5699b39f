"""Ops that run a body: once, for each payload item, or until one of several succeeds."""

from collections.abc import Sequence
from typing import Any

from dialect_transform.attached import as_transform_op
from dialect_transform.base import Produced, TransformOp
from dialect_transform.bodies import (
    BodyOp,
    EntersRegions,
    FailurePropagationMode,
    MayBeTopLevel,
    YieldOp,
    entry_arguments,
    is_consumed,
    split_root,
    suppression,
)
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handles import AnyHandle, OpHandle, describe_handle
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import EnumAttr, Operands, OptionalOperand, Results
from dialecta.ir import BlockArgument, Location, Operation, Region, Type, Value


class SequenceOperands(ext.Directive):
    """`%root, %extra : type, type`, where the types of the extra operands may be in parentheses."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[Any, ...]:
        operands = parser.parse_operands()
        if not operands:
            return None, None, [], []
        parser.expect(":")
        is_wrapped = len(operands) > 1 and parser.accept("(")
        types = [parser.parse_type()]
        if len(operands) > 1:
            parser.expect(",")
            types += parser.parse_types()
        if len(types) != len(operands):
            raise parser.error("expected types to be provided for all operands")
        if is_wrapped:
            parser.expect(")")
        return operands[0], types[0], operands[1:], types[1:]

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, *fields: object) -> None:
        if op.operands:
            types = printer.list_text(op.operands.types)
            printer.write(f"{printer.names(op.operands)} : {f'({types})' if len(op.operands) > 1 else types}")


class SequenceOp(
    BodyOp,
    EntersRegions,
    name="sequence",
    traits=[MayBeTopLevel, ext.ImplicitTerminator(YieldOp)],
    format="custom<SequenceOperands>($root, type($root), $extra_bindings, type($extra_bindings)) "
    "(`->` type($results)^)? `failures` `(` $failure_propagation_mode `)` attr-dict-with-keyword $body",
    directives=[SequenceOperands],
):
    """Runs the ops of its body in order."""

    default_dialect = "transform"
    is_matcher = True

    results_: Results[OpHandle]
    failure_propagation_mode: EnumAttr[FailurePropagationMode]
    root: OptionalOperand[OpHandle]
    extra_bindings: Operands[AnyHandle]
    body_: Region = ext.region(blocks=1)

    def __init__(
        self,
        failure_propagation_mode: FailurePropagationMode,
        results: Sequence[Type],
        target: ext.ValueLike | Type,
        extra_bindings: Sequence[Any] | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """At the top level, `target` and `extra_bindings` are types."""
        root, root_type = split_root(target)
        extras = [split_root(binding) for binding in extra_bindings or ()]
        operands = [value for value, _ in extras if value is not None]
        self.build(results, failure_propagation_mode, operands, root=root, loc=loc, ip=ip)
        types = [root_type, *[type for _, type in extras]]
        self.body_.blocks.append(*types, arg_locs=[self.location] * len(types))

    @property
    def bodyTarget(self) -> BlockArgument:
        return self.body.arguments[0]

    @property
    def bodyExtraArgs(self) -> Sequence[BlockArgument]:
        return self.body.arguments[1:]

    def verify_invariants(self) -> None:
        if self.root is None and self.extra_bindings:
            raise self.error("does not expect extra operands when used as top-level")

    def verify_region_invariants(self) -> None:
        for argument in self.body.arguments:
            _verify_one_consumer(argument, self, f"block argument #{argument.arg_number}")
        *ops, terminator = self.body
        for op in ops:
            if as_transform_op(op) is None:
                error = self.error("expected children ops to implement TransformOpInterface")
                raise error.note("op without interface", op.location)
            for result in op.results:
                _verify_one_consumer(result, op, f"result #{result.result_number}")
        if terminator.operands.types != self.results.types:
            error = self.error("expects the types of the terminator operands to match the types of the result")
            raise error.note("terminator", terminator.location)

    def apply(self, state: TransformState) -> Produced:
        suppress = suppression(self.failure_propagation_mode)
        return state.run_block(self.body, entry_arguments(self, state), suppress=suppress)


def _verify_one_consumer(handle: Value, blamed: Operation, label: str) -> None:
    if len(handle.users) < 2 or not is_consumed(handle):
        return
    consumers = [user for user in map(as_transform_op, handle.users) if user and handle in user.consumed_handles()]
    if len(consumers) > 1:
        error = blamed.error(f"{label} has more than one potential consumer", prefix=isinstance(handle, BlockArgument))
        for consumer in consumers[:2]:
            error.note(f"used here as operand #{consumer.operands.index(handle)}", consumer.location)
        raise error


class ForeachOp(
    BodyOp,
    EntersRegions,
    name="foreach",
    traits=[ext.ImplicitTerminator(YieldOp)],
    format="$targets oilist(`with_zip_shortest` $with_zip_shortest) `:` type($targets) (`->` type($results)^)? "
    "$body attr-dict",
):
    """Runs its body for the first items of its operands, then for the second ones, and so on."""

    results_: Results[AnyHandle]
    targets: Operands[AnyHandle]
    with_zip_shortest: bool = False
    body_: Region = ext.region(blocks=1)

    def __init__(
        self,
        results: Sequence[Type],
        targets: Sequence[ext.ValueLike],
        *,
        with_zip_shortest: bool | None = False,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(results, targets, with_zip_shortest, loc=loc, ip=ip)
        self.body_.blocks.append(*self.operands.types, arg_locs=[self.location] * len(self.operands))

    @property
    def bodyTargets(self) -> Sequence[BlockArgument]:
        return self.body.arguments

    def successor_regions(self, source: Region | None) -> Sequence[ext.RegionSuccessor]:
        again = ext.RegionSuccessor(self.body_, self.body.arguments)
        return [again] if source is None else [again, ext.RegionSuccessor(None, self.results)]

    def verify_invariants(self) -> None:
        if len(self.targets) != len(self.body.arguments):
            raise self.error("expects the same number of targets as the body has block arguments")
        if self.targets.types != self.body.arguments.types:
            raise self.error(
                "expects co-indexed targets and the body's block arguments to have the same op/value/param type"
            )

    def verify_region_invariants(self) -> None:
        yielded = self.body.terminator.operands.types
        if len(yielded) != len(self.results):
            raise self.error("expects the same number of results as the yield terminator has operands")
        if yielded != self.results.types:
            raise self.error("expects co-indexed results and yield operands to have the same op/value/param type")

    def apply(self, state: TransformState) -> Produced:
        columns = [state.track(state.payload(target)).slots for target in self.targets]
        for target, column in zip(self.targets, columns, strict=True):
            if len(column) != len(columns[0]) and not self.with_zip_shortest:
                raise self.silenceable(
                    f"prior targets' payload size ({len(columns[0])}) differs from payload size ({len(column)}) "
                    f"of target {describe_handle(target)}"
                )
        produced = [state.track() for _ in self.results]
        for row in zip(*columns, strict=False):
            if all(item is not None for item in row):  # an earlier round may have erased one
                for payload, yielded in zip(
                    produced, state.run_block(self.body, [[item] for item in row]), strict=True
                ):
                    self.check_joined_length(len(payload.slots) + len(yielded))
                    payload.extend(yielded)
        return produced


class AlternativesOp(
    TransformOp,
    EntersRegions,
    name="alternatives",
    traits=[ext.IsolatedFromAbove, MayBeTopLevel, ext.ImplicitTerminator(YieldOp)],
    format="($scope^ `:` type($scope))? (`->` type($results)^)? attr-dict-with-keyword $alternatives",
):
    """Tries each region on a copy of the scope, and keeps the work of the first that succeeds."""

    consumes = ("scope",)

    results_: Results[OpHandle]
    scope: OptionalOperand[OpHandle] = ext.operand(default=None, kw_only=True)
    alternatives: Sequence[Region] = ext.region(blocks=1)

    def verify_region_invariants(self) -> None:
        for region in self.regions:
            terminator = region.entry.terminator
            if terminator.operands.types != self.results.types:
                error = self.error("expects terminator operands to have the same type as results of the operation")
                raise error.note("terminator", terminator.location)
            if len(region.entry.arguments) != 1:
                raise self.error("expects each alternative to have one argument")

    def apply(self, state: TransformState) -> Produced:
        originals = state.track([state.root] if self.scope is None else state.ops(self.scope))
        for original in originals:
            if original.is_ancestor_of(self):
                error = self.definite("scope must not contain the transforms being applied")
                raise error.note("scope", original.location)
            if not original.has_trait(ext.IsolatedFromAbove):
                error = self.definite("only isolated-from-above ops can be alternative scopes")
                raise error.note("scope", original.location)
        for region in self.regions:
            copies = state.track([original.clone(ip=False) for original in originals])
            try:
                produced = [state.track(items) for items in state.run_block(region.entry, [copies])]
            except SilenceableFailure:
                for copy in copies:
                    copy.erase()
                continue
            for original, copy in zip(originals.slots, copies.slots, strict=True):
                if original is not None:
                    _commit(original, copy, state)
            return produced
        raise self.silenceable("all alternatives failed")


def _commit(original: Operation, copy: Operation | None, state: TransformState) -> None:
    if copy is None:
        original.erase()
    elif original.attached:
        copy.move_before(original)
        state.replace_payload(original, copy)
        original.replace_with(copy)
    else:  # the caller holds the root, so it must stay the same op
        for old, new in zip(original.regions, copy.regions, strict=True):
            old.clear()
            new.move_blocks_to(old)
        for name in original.attributes.keys():
            del original.attributes[name]
        for name, attribute in copy.attributes.items():
            original.attributes[name] = attribute
        state.replace_payload(copy, original)
        copy.erase()
