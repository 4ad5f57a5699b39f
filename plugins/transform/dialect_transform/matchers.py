"""Ops that walk the payload with named sequences that match."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_transform.base import Produced, TransformOp
from dialect_transform.dialect import CONSUMED, READONLY
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handles import AnyHandle, OpHandle, are_same_kind, payload_class
from dialect_transform.named_sequences import NamedSequenceOp, find_sequence
from dialect_transform.state import TransformState
from dialect_transform.tracking import TrackedList
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result, Results
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DiagnosticError,
    FlatSymbolRefAttr,
    Location,
    Operation,
    SymbolRefAttr,
    Type,
)

_symbol = ext.Constraint("symbol", SymbolRefAttr.isinstance, convert=FlatSymbolRefAttr.get)
SymbolRefArrayAttr = Annotated[ArrayAttr, ext.array_of(_symbol, "symbol ref array attribute")]


def _defined(user: TransformOp, name: Attribute) -> NamedSequenceOp:
    sequence = find_sequence(user, name)
    if sequence is None or sequence.is_declaration:
        raise user.definite(f"unresolved external symbol {name}")
    return sequence


def _matcher(user: TransformOp, name: Attribute) -> NamedSequenceOp:
    sequence = _defined(user, name)
    for op in list(sequence.body)[:-1]:
        if not (isinstance(op, TransformOp) and op.is_matcher):
            raise DiagnosticError(op.location, "expected operations in the match part to implement MatchOpInterface")
    return sequence


def _match(
    matcher: NamedSequenceOp, arguments: Sequence[Sequence[Any]], state: TransformState
) -> list[list[Any]] | None:
    try:
        return state.run_block(matcher.body, arguments)
    except SilenceableFailure:
        return None


def _first_mismatch(first: Sequence[Type], second: Sequence[Type]) -> int | None:
    return next((index for index, pair in enumerate(zip(first, second, strict=True)) if not are_same_kind(*pair)), None)


class CollectMatchingOp(
    TransformOp, name="collect_matching", format="$matcher `in` $root attr-dict `:` functional-type($root, $results)"
):
    """Gathers what a matcher yields for each op in the root that it accepts."""

    modifies_payload = False

    results_: Results[AnyHandle]
    root: Operand[OpHandle]
    matcher: Attr[SymbolRefAttr]

    def verify_symbol_uses(self) -> None:
        if problem := self._problem(find_sequence(self, self.matcher)):
            raise self.error(problem, prefix=False)

    def _problem(self, matcher: NamedSequenceOp | None) -> str | None:
        if matcher is None:
            return f"unresolved matcher symbol {self.matcher}"
        if [payload_class(type) for type in matcher.argument_types] != [Operation]:
            return "expected the matcher to take one operation handle argument"
        if not matcher.is_marked(0, READONLY):
            return "expected the matcher argument to be marked readonly"
        if len(matcher.result_types) != len(self.results):
            return (
                f"expected the matcher to yield as many values as op has results ({len(self.results)}), "
                f"got {len(matcher.result_types)}"
            )
        index = _first_mismatch(matcher.result_types, self.results.types)
        return None if index is None else f"mismatching type interfaces for matcher result and op result #{index}"

    def apply(self, state: TransformState) -> Produced:
        matcher = _matcher(self, self.matcher)
        produced = [state.track() for _ in self.results]
        for op in (op for root in state.ops(self.root) for op in root.walk()):
            for index, items in enumerate(_match(matcher, [[op]], state) or ()):
                if len(items) != 1:
                    raise self.silenceable(f"result #{index}, associated with {len(items)} payload objects, expected 1")
                produced[index].extend(items)
        return produced


class MatchActionPairs(ext.Directive):
    """`@matcher -> @action, ...`, each pair on a line of its own."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[str], list[str]]:
        def pair() -> tuple[str, str]:
            matcher = parser.parse_symbol_name()
            parser.expect("->")
            return matcher, parser.parse_symbol_name()

        pairs = parser.parse_list(pair)
        return [matcher for matcher, _ in pairs], [action for _, action in pairs]

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, matchers: ArrayAttr, actions: ArrayAttr) -> None:
        def pair(names: tuple[Attribute, Attribute]) -> None:
            printer.print_newline()
            printer.print("    ", names[0], " -> ", names[1])

        printer.print_list(zip(matchers, actions, strict=True), pair)


class ForeachMatchOp(
    TransformOp,
    name="foreach_match",
    format="oilist(`restrict_root` $restrict_root | `flatten_results` $flatten_results) `in` $root "
    "(`,` $forwarded_inputs^)? custom<MatchActionPairs>($matchers, $actions) attr-dict `:` "
    "functional-type(operands, results)",
    directives=[MatchActionPairs],
):
    """For each op in the root, runs the action of the first matcher that accepts it."""

    consumes = ("root",)
    allows_repeated_payload = True

    updated: Result[OpHandle]
    forwarded_outputs: Results[AnyHandle]
    root: Operand[OpHandle]
    forwarded_inputs: Operands[AnyHandle]
    matchers: Attr[SymbolRefArrayAttr]
    actions: Attr[SymbolRefArrayAttr]
    restrict_root: bool = False
    flatten_results: bool = False

    def result_names(self) -> Sequence[str]:
        return ["updated_root", *["yielded"] * len(self.forwarded_outputs)]

    def verify_invariants(self) -> None:
        if len(self.matchers) != len(self.actions):
            raise self.error("expected the same number of matchers and actions")
        if not len(self.matchers):
            raise self.error("expected at least one match/action pair")
        seen = set()
        for name in self.matchers:
            if name in seen:
                self.emit_warning(f"matcher {name} is used more than once, only the first match will apply")
            seen.add(name)

    def verify_symbol_uses(self) -> None:
        for matcher_name, action_name in zip(self.matchers, self.actions, strict=True):
            matcher, action = find_sequence(self, matcher_name), find_sequence(self, action_name)
            if matcher is None:
                raise self.error(f"unresolved matcher symbol {matcher_name}", prefix=False)
            if action is None:
                raise self.error(f"unresolved action symbol {action_name}", prefix=False)
            matcher.verify_marks(is_called=True)
            action.verify_marks(is_called=True)
            if problem := self._matcher_problem(matcher, matcher_name):
                raise self.error(problem, prefix=False).note("symbol declaration", matcher.location)
            if len(matcher.result_types) != len(action.argument_types):
                raise self.error(
                    "mismatching number of matcher results and action arguments between "
                    f"{matcher_name} ({len(matcher.result_types)}) and {action_name} ({len(action.argument_types)})",
                    prefix=False,
                )
            if (index := _first_mismatch(matcher.result_types, action.argument_types)) is not None:
                raise self.error(
                    f"mismatching type interfaces for matcher result and action argument #{index}"
                    f"of matcher {matcher_name} and action {action_name}",
                    prefix=False,
                )
            if problem := self._action_problem(action, action_name):
                raise self.error(problem, prefix=False).note("symbol declaration", action.location)

    def _matcher_problem(self, matcher: NamedSequenceOp, name: Attribute) -> str | None:
        given, expected = self.operands.types, matcher.argument_types
        if len(given) != len(expected):
            return (
                f"the number of operands ({len(given)}) doesn't match the number of matcher arguments "
                f"({len(expected)}) for {name}"
            )
        for index, pair in enumerate(zip(given, expected, strict=True)):
            if matcher.is_marked(index, CONSUMED):
                return f"'{self.OPERATION_NAME}' op does not expect matcher symbol to consume its operand #{index}"
            if not are_same_kind(*pair):
                return f"mismatching type interfaces for operand and matcher argument #{index} of matcher {name}"
        return None

    def _action_problem(self, action: NamedSequenceOp, name: Attribute) -> str | None:
        yielded, expected = action.result_types, self.forwarded_outputs.types
        if len(yielded) != len(expected):
            return (
                f"the number of action results ({len(yielded)}) for {name} doesn't match the number of extra op "
                f"results ({len(expected)})"
            )
        index = _first_mismatch(yielded, expected)
        return (
            None
            if index is None
            else f"mismatching type interfaces for action result #{index} of action {name} and op result"
        )

    def apply(self, state: TransformState) -> Produced:
        pairs = [(_matcher(self, m), _defined(self, a)) for m, a in zip(self.matchers, self.actions, strict=True)]
        roots, outputs = state.track(state.ops(self.root)), [state.track() for _ in self.forwarded_outputs]
        failed: list[tuple[NamedSequenceOp, SilenceableFailure, Location]] = []
        for op in (op for root in roots for op in root.walk() if self.restrict_root or op != root):
            arguments = [[op], *[state.payload(handle) for handle in self.forwarded_inputs]]
            for matcher, action in pairs:
                if (matched := _match(matcher, arguments, state)) is not None:
                    location, failures = op.location, list[SilenceableFailure]()
                    yielded = state.run_block(action.body, matched, suppress=failures.append)
                    failed += [(action, failure, location) for failure in failures]
                    self._collect(action, yielded, outputs)
                    break
        if failed:
            overall = self.silenceable("actions failed")
            for action, failure, location in failed:
                overall.note(f"failed action: {failure}", action.location)
                overall.note("when applied to this matching payload", location)
            overall.results = [list(payload) for payload in (roots, *outputs)]
            raise overall
        return [roots, *outputs]

    def _collect(self, action: NamedSequenceOp, yielded: list[list[Any]], outputs: list[TrackedList]) -> None:
        for output, items in zip(outputs, yielded, strict=True):
            if len(items) != 1 and not self.flatten_results:
                raise self.definite(
                    f"action @{action.sym_name.value} has results associated with multiple payload entities, "
                    "but flattening was not requested"
                )
            self.check_joined_length(len(output.slots) + len(items))
            output.extend(items)
