"""Checks that IR is well formed."""

from __future__ import annotations

from typing import Any

from dialecta._analysis.visibility import verify_visibility
from dialecta._declare.hooks import raise_refusal
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.block import Block
from dialecta._ir.edit import symbol_name
from dialecta._ir.late import late
from dialecta._ir.operation import Operation
from dialecta._ir.signature import signature_of
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError, ReportedError, describe
from dialecta._support.limits import Nesting, TooDeepError
from dialecta._syntax.read_dialect_symbols import ALLOW_UNREGISTERED
from dialecta._syntax.read_operations import similar_operation


def verify(op: Operation) -> None:
    """Raises `DiagnosticError`, or `ReportedError` once the errors of several isolated ops have been emitted."""
    with DefinitionScope(op._attrs.context) as ambient, PausedCollector(), Nesting() as nesting:
        outer, ambient.memos = ambient.memos, {}
        try:
            _Verifier(nesting).verify_with_visibility(op)
        except TooDeepError as error:
            raise DiagnosticError(op._location(), str(error)) from None
        finally:
            ambient.memos = outer


def is_valid(op: Operation) -> bool:
    context = op._attrs.context
    with context._silenced():
        try:
            verify(op)
        except (DiagnosticError, ReportedError):
            return False
    return True


class _Verifier:
    def __init__(self, nesting: Nesting) -> None:
        self._nesting = nesting
        self._symbol_users: list[Any] = []  # in the innermost symbol table

    def verify_with_visibility(self, op: Operation) -> None:
        self._operation(op)
        verify_visibility(op, self._nesting)

    def _operation(self, op: Operation) -> None:
        try:
            self._check(op)
        except (DiagnosticError, ReportedError, TooDeepError, MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:  # from a plugin: the op must still get a located error
            raise op.error(f"failed to verify: {describe(error)}") from error

    def _check(self, op: Any) -> None:
        spec, context = op._spec, op._attrs.context
        has_dialect_attributes = False
        for name in op._attrs:
            if "." in name:
                has_dialect_attributes = True
                if dialect := context._dialects.get(name.partition(".")[0]):
                    dialect.verify_attribute(op, name, op._attrs[name])
        signature = op._signature or signature_of(op)
        if spec is not None:
            if not signature.is_verified:
                spec.verify_signature(op)
                signature.is_verified = True
                has_more = spec.checks or spec.region_checks or spec.has_symbol_uses or has_dialect_attributes
                signature.needs_no_checks = not (has_more or op._regions or op._successors)
            for check in spec.checks:
                if (verdict := check(op)) is not None:
                    raise_refusal(op, verdict)
            if spec.has_symbol_uses:
                self._symbol_users.append(op)
        outer_users = self._symbol_users
        if op._is_symbol_table:
            self._symbol_users = []
        try:
            if op._regions:
                self._regions(op)
            for check in () if spec is None else spec.region_checks:
                if (verdict := check(op)) is not None:
                    raise_refusal(op, verdict)
            if op._is_symbol_table:
                _verify_symbols_are_unique(op._regions[0].entry)
                for user in self._symbol_users:
                    raise_refusal(user, user.verify_symbol_uses())
        finally:
            self._symbol_users = outer_users
        if spec is None:
            _verify_unregistered(op)

    def _regions(self, op: Operation) -> None:
        self._nesting.enter()
        for index, region in enumerate(op._regions):
            if op._has_graph_regions and region._first is not region._last:
                raise op.error(f"expects graph region #{index} to have 0 or 1 blocks")
            if region._first is not None and region._first._uses:
                raise DiagnosticError(op._location(), "entry block of region may not have predecessors")
        isolated: list[Operation] = []
        for region in op._regions:
            for block in region._listing():
                self._block(op, block, isolated)
        depth, has_failed = self._nesting.depth, False
        for inner in isolated:
            try:
                self.verify_with_visibility(inner)
            except (DiagnosticError, ReportedError) as error:
                if isinstance(error, DiagnosticError):
                    op._attrs.context._report(error)
                self._nesting.depth, has_failed = depth, True
        if has_failed:
            raise ReportedError
        self._nesting.leave()

    def _block(self, owner: Operation, block: Block, isolated: list[Operation]) -> None:
        needs_terminator = not (owner._may_lack_terminator and block._prev is None and block._next is None)
        op, last = block._first, block._last
        if last is None:
            if needs_terminator:
                raise DiagnosticError(owner._location(), "empty block: expect at least a terminator")
            return
        while op is not None:
            signature = op._signature
            if signature is None or not signature.needs_no_checks:
                if op._successors and op is not last:
                    raise op.error("operation with block successors must terminate its parent block", prefix=False)
                if op._is_isolated and op._regions:
                    isolated.append(op)
                elif not (signature or signature_of(op)).needs_no_checks:
                    self._operation(op)
            op = op._next
        if last._successors and any(successor._region is not block._region for successor in last._successors):
            raise last.error("branching to block of a different region")
        if needs_terminator and not last._may_be_terminator:
            raise last.error(f"block with no terminator, has {late.operation_summary(last, True)}", prefix=False)


def _verify_symbols_are_unique(body: Block) -> None:
    seen: dict[str, Operation] = {}
    for op in body._iterate():
        name = symbol_name(op)
        if name is not None and seen.setdefault(name, op) is not op:
            error = op.error(f"redefinition of symbol named '{name}'", prefix=False)
            raise error.note("see existing symbol definition here", seen[name]._location())


def _verify_unregistered(op: Operation) -> None:
    context, name = op._attrs.context, op.OPERATION_NAME
    dialect = context._dialects.get(name.partition(".")[0])
    if dialect is None and not context.allow_unregistered_dialects:
        raise op.error(f"created with unregistered dialect. {ALLOW_UNREGISTERED}")
    if dialect is not None and not dialect.allows_unknown_operations:
        raise op.error(
            f"unregistered operation '{name}' found in dialect ('{dialect.DIALECT_NAMESPACE}') that does not allow "
            f"unknown operations{similar_operation(context, name)}",
            prefix=False,
        )
