"""The Python module that patterns are compiled to.

Its source is fixed templates, numbered names and integers. Whatever else a pattern holds is data in its globals.
"""

import linecache
from collections.abc import Hashable, Sequence
from typing import Any

from dialect_pdl import runtime
from dialecta.ir import DiagnosticError, Operation
from dialecta.rewrite import fuse_locations


class Program:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._tables: list[str] = []
        self._count = 0
        self._constants: dict[Hashable, str] = {}
        helpers = (runtime.group, runtime.only, runtime.required, fuse_locations, Operation, DiagnosticError)
        self.globals: dict[str, Any] = {helper.__name__: helper for helper in helpers}

    def fresh(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def constant(self, value: Hashable) -> str:
        """The name of a global that holds `value`."""
        if value not in self._constants:
            self._constants[value] = name = self.fresh("k")
            self.globals[name] = value
        return self._constants[value]

    def add_function(self, name: str, parameters: Sequence[str], body: Sequence[str]) -> None:
        self._lines += [f"def {name}({', '.join(parameters)}):", *["    " + line for line in body]]

    def add_table(self, name: str, entries: Sequence[tuple[str, str]]) -> None:
        self._tables.append(f"{name} = {{{', '.join([f'{key}: {function}' for key, function in entries])}}}")

    def load(self) -> None:
        """Defines the functions in `globals`. Tracebacks show their lines."""
        source = "\n".join([*self._lines, *self._tables, ""])
        filename = f"<dialecta: PDL patterns {hash(source) & 0xFFFFFFFF:x}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        exec(compile(source, filename, "exec"), self.globals)
