"""The command of a compiler that is shipped on top of Dialecta."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from dialecta._plugins.freezing import modules_of
from dialecta._plugins.site import ContextSite

# Every plugin imports this module, through `dialecta.plugins`, and the command would add a tenth to its start-up.
_COMMAND = "dialecta._cli.opt"


class Site(ContextSite):
    """A compiler that sees only the dialects and passes that it registers: its `Context` class and its command.

    They come from `package._site_initialize_0`, `_site_initialize_1` and so on, until one does not exist.
    """

    def modules(self) -> list[str]:
        """The modules that the site may import by name: the hidden imports of a frozen application."""
        return modules_of(self.package, self.registry)

    def run_opt(self, arguments: Sequence[str], program: str | None = None) -> int:
        """Runs the site's `NAME-opt` command in this process, and returns its exit status."""
        name = program or self.package.rpartition(".")[2].replace("_", "-") + "-opt"
        status: int = import_module(_COMMAND).run_opt(arguments, program=name, new_context=self.Context)
        return status

    def main(self) -> NoReturn:
        """The site's `NAME-opt` command, for `[project.scripts]`."""
        exit_with: Callable[[Callable[[], int]], NoReturn] = import_module(_COMMAND).exit_with
        exit_with(lambda: self.run_opt(sys.argv[1:]))
