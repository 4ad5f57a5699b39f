"""Prints the IR before and after passes."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path

from dialecta._ir.edit import symbol_name
from dialecta._ir.operation import Operation
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.strings import to_bytes
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.writing import file_pieces

_EXACT = PrintOptions(enable_debug_info=True, print_generic_op_form=True, use_local_scope=True)


def standalone_text(op: Operation, options: PrintOptions) -> str:
    """A nested op is numbered from itself, so that printing it costs no more than its size."""
    return "".join(file_pieces(op, options if op._block is None else options._replace(use_local_scope=True)))


def ancestry(op: Operation) -> list[Operation]:
    """From the top-level op down to `op`."""
    path = [op]
    while (parent := path[-1]._parent_op()) is not None:
        path.append(parent)
    return path[::-1]


class IRPrinter(PassInstrumentation):
    """`before` and `after` choose passes. With `tree_dir`, each dump is a file, in a folder for each op."""

    def __init__(
        self,
        before: Callable[[Pass], bool],
        after: Callable[[Pass], bool],
        options: PrintOptions,
        *,
        module_scope: bool = False,
        only_on_change: bool = False,
        only_on_failure: bool = False,
        tree_dir: str | None = None,
    ) -> None:
        self._before, self._after, self._options = before, after, options
        self._module_scope, self._only_on_change, self._only_on_failure = module_scope, only_on_change, only_on_failure
        self._tree_dir = tree_dir
        self._texts: list[str] = []
        self._dumps: dict[Operation, int] = {}

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        self._texts.append(standalone_text(op, _EXACT) if self._only_on_change else "")
        if self._before(pass_):
            self._dump(f"Before {pass_.title}", pass_, op)

    def after_pass(self, pass_: Pass, op: Operation) -> None:
        before = self._texts.pop()
        if self._after(pass_) and not self._only_on_failure:
            if not self._only_on_change or before != standalone_text(op, _EXACT):
                self._dump(f"After {pass_.title}", pass_, op)

    def after_pass_failed(self, pass_: Pass, op: Operation) -> None:
        self._texts.pop()
        if self._only_on_failure or self._after(pass_):
            self._dump(f"After {pass_.title} Failed", pass_, op)

    def _dump(self, when: str, pass_: Pass, op: Operation) -> None:
        path, name, scope = ancestry(op), symbol_name(op), ""
        if self._module_scope:
            scope = f" ('{op.OPERATION_NAME}' operation{'' if name is None else f': @{name}'})"
        body = standalone_text(path[0] if self._module_scope else op, self._options)
        text = f"// -----// IR Dump {when} ({pass_.name}){scope} //----- //\n{body}"
        if self._tree_dir is None:
            print(text, end="\n\n", file=sys.stderr)
            return
        folders = [f"{item.OPERATION_NAME.replace('.', '_')}_{symbol_name(item) or 'no-symbol-name'}" for item in path]
        self._dumps[op] = self._dumps.get(op, -1) + 1
        numbers = "".join([f"{self._dumps.setdefault(item, 0)}_" for item in path])
        file = Path(self._tree_dir, *map(_file_name, folders), _file_name(numbers + pass_.name) + ".mlir")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(to_bytes(text))
        except OSError as error:
            raise DiagnosticError(op._location(), f"cannot write '{file}': {error.strerror}") from None


def _file_name(text: str) -> str:
    """A symbol's name may be anything, and must not become a path."""
    return re.sub(r"[^\w.$-]", lambda match: f"%{to_bytes(match[0]).hex().upper()}", text, flags=re.ASCII)[:200]
