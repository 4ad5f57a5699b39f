"""Verifies after a pass only what may have become invalid since the last time."""

from __future__ import annotations

from typing import Any

from dialecta._analysis.verifier import verify
from dialecta._declare.hooks import raise_refusal
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.operation import Operation
from dialecta._ir.snapshot import Snapshot
from dialecta._support.diagnostics import ReportedError


class Verified:
    """What one run of a pipeline has found valid. The functions and the like in a symbol table each count apart."""

    def __init__(self) -> None:
        self._snapshots: dict[Operation, Snapshot] = {}

    def verify(self, op: Operation, *, is_last: bool = False) -> None:
        """Raises what the verifier does. After the last pass, nothing needs to be remembered."""
        if not (self._is_current(op) and self._are_parts_valid(op)):
            verify(op)
            if not is_last:
                self._record(op)

    def _is_current(self, op: Operation) -> bool:
        return op in self._snapshots and self._snapshots[op].is_current()

    def _record(self, op: Operation) -> None:
        def descend(inner: Operation) -> bool:
            is_member = op._is_symbol_table and inner._parent_op() is op
            return not (is_member and inner._is_isolated and not inner._is_symbol_table)

        snapshot = self._snapshots[op] = Snapshot(op, descend)
        for part in snapshot.left_out:
            if not self._is_current(part):
                self._record(part)

    def _are_parts_valid(self, op: Operation) -> bool:
        """Verifies the parts that have changed, and what may look into them. It leaves the report to the verifier."""
        parts = self._snapshots[op].left_out
        user: Any
        try:
            for part in parts:
                self.verify(part)
            with DefinitionScope(op._attrs.context):
                for check in (*op._spec.checks, *op._spec.region_checks) if parts else ():
                    raise_refusal(op, check(op))
                for each in (op, *parts) if parts else ():
                    for user in self._snapshots[each].symbol_users:
                        raise_refusal(user, user.verify_symbol_uses())
        except ReportedError:
            raise
        except Exception:  # a plugin's verifier may raise anything
            return False
        return True
