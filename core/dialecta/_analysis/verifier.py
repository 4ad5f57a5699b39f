"""Checks that IR is well formed."""

from __future__ import annotations

from typing import Any

from dialecta._analysis.visibility import verify_visibility
from dialecta._declare.hooks import raise_refusal
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.edit import symbol_name
from dialecta._ir.late import late
from dialecta._ir.operation import Operation
from dialecta._ir.signature import Signature, outline_of, signature_of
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
            _Verifier(op._attrs.context, nesting).verify_with_visibility(op)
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
    def __init__(self, context: Context, nesting: Nesting) -> None:
        self._context, self._nesting = context, nesting
        self._symbol_users: list[Any] = []  # in the innermost symbol table
        self._good_outlines: set[object] = context._caches.setdefault(_Verifier, set())

    def verify_with_visibility(self, op: Operation) -> None:
        self._operation(op, op._parent_op())
        verify_visibility(op, self._nesting)

    def _operation(self, op: Any, parent: Operation | None) -> None:
        try:
            spec, signature = op._spec, op._signature or signature_of(op)
            if signature.may_have_dialect_attributes:
                self._dialect_attributes(op)
            if spec is None:
                if op._regions:
                    self._regions(op)
                _verify_unregistered(op)
                return
            if not signature.is_verified:
                _verify_signature(op, signature)
            checks, region_checks, outline = spec.checks, spec.region_checks, None
            if (fewer := spec.checks_beyond_outline) is not None and parent is not None:
                outline = _outline_in(parent, op)
                if outline in self._good_outlines:
                    (checks, region_checks), outline = fewer, None
            for check in checks:
                if (verdict := check(op)) is not None:
                    raise_refusal(op, verdict)
            if spec.has_symbol_uses:
                self._symbol_users.append(op)
            if op._is_symbol_table:
                self._symbol_table(op, region_checks)
            else:
                if op._regions:
                    self._regions(op)
                for check in region_checks:
                    if (verdict := check(op)) is not None:
                        raise_refusal(op, verdict)
            if outline is not None:
                self._good_outlines.add(outline)
        except (DiagnosticError, ReportedError, TooDeepError, MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:  # from a plugin: the op must still get a located error
            raise op.error(f"failed to verify: {describe(error)}") from error

    def _symbol_table(self, op: Operation, region_checks: list[Any]) -> None:
        outer_users, self._symbol_users = self._symbol_users, []
        try:
            self._regions(op)
            for check in region_checks:
                raise_refusal(op, check(op))
            _verify_symbols_are_unique(op._regions[0].entry)
            for user in self._symbol_users:
                raise_refusal(user, user.verify_symbol_uses())
        finally:
            self._symbol_users = outer_users

    def _dialect_attributes(self, op: Operation) -> None:
        for name, value in op._attrs.items():
            if "." in name and (dialect := self._context._dialects.get(name.partition(".")[0])):
                dialect.verify_attribute(op, name, value)

    def _regions(self, op: Operation) -> None:
        self._nesting.enter()
        regions = op._regions
        isolated: list[Operation] = []
        for region in regions:
            entry = region._first
            if entry is not region._last and op._has_graph_regions:
                raise op.error(f"expects graph region #{region.region_number} to have 0 or 1 blocks")
            if entry is not None and entry._uses:
                raise DiagnosticError(op._location(), "entry block of region may not have predecessors")
        for region in regions:
            block = region._first
            while block is not None:
                self._block(op, block, isolated)
                block = block._next
        if isolated:
            self._isolated(isolated)
        self._nesting.depth -= 1

    def _isolated(self, ops: list[Operation]) -> None:
        depth, has_failed = self._nesting.depth, False
        for op in ops:
            try:
                self.verify_with_visibility(op)
            except (DiagnosticError, ReportedError) as error:
                if isinstance(error, DiagnosticError):
                    self._context._report(error)
                self._nesting.depth, has_failed = depth, True
        if has_failed:
            raise ReportedError

    def _block(self, owner: Operation, block: Block, isolated: list[Operation]) -> None:
        """Tuned: most ops have passed every check already, under their signature or their outline."""
        op, last = block._first, block._last
        while op is not None:
            signature, following = op._signature or signature_of(op), op._next
            if signature.needs_no_checks:
                pass
            elif (
                signature.needs_only_outline and (signature, owner._signature, following is None) in self._good_outlines
            ):
                pass
            elif op._successors and following is not None:
                raise op.error("operation with block successors must terminate its parent block", prefix=False)
            elif op._regions and op._is_isolated:
                isolated.append(op)
            else:
                self._operation(op, owner)
            op = following
        for successor in () if last is None else last._successors:
            if successor._region is not block._region:
                raise last.error("branching to block of a different region")  # type: ignore[union-attr]
        if last is not None and last._may_be_terminator:
            return
        if not (owner._may_lack_terminator and block._prev is None and block._next is None):
            if last is None:
                raise DiagnosticError(owner._location(), "empty block: expect at least a terminator")
            raise last.error(f"block with no terminator, has {late.operation_summary(last, True)}", prefix=False)


def _verify_signature(op: Operation, signature: Signature) -> None:
    spec = op._spec
    spec.verify_signature(op)
    signature.is_verified = True
    signature.may_have_dialect_attributes = "." in "".join(op._attrs)
    if not (spec.has_symbol_uses or op._regions or op._successors or signature.may_have_dialect_attributes):
        signature.needs_no_checks = not (spec.checks or spec.region_checks)
        signature.needs_only_outline = spec.checks_beyond_outline == ([], [])


def _outline_in(parent: Operation, op: Operation) -> object:
    """All that a check marked `once_per_outline` may read; None if that is too much to keep."""
    if op._regions:
        own = None if op._successors else outline_of(op)
        return own and (own, type(parent), op._next is None)
    if not op._successors:
        return op._signature, parent._signature or signature_of(parent), op._next is None
    outline: list[object] = [op._signature, type(parent), op._next is None]
    for block in op._successors:
        outline.append(None)
        for argument in block._arguments:
            outline.append(argument._type)
    return tuple(outline)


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
