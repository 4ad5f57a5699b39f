"""Runs programs that import upstream's bindings, with no edits: `python -m dialecta.compat script.py`."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

from dialecta._compat.modules import alias, spec_made_from

__all__ = ["install"]

_SERVED = ("_mlir_libs", "dialects", "execution_engine", "extras", "ir", "passmanager", "rewrite", "runtime")
# Libraries and downstream projects put modules of their own into these, so they stay the prefix's own packages.
_SHARED = ("dialects", "extras")


class _PrefixFinder:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    def counterpart(self, name: str) -> str | None:
        """The module that Dialecta would have in the place of this one."""
        rest = name.removeprefix(f"{self.prefix}.")
        is_served = rest != name and rest.partition(".")[0] in _SERVED and rest not in _SHARED
        return f"dialecta.{rest}" if is_served else None

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        ours = self.counterpart(name)
        if ours is not None:
            return spec_made_from(name, ours, alias) or self._find_beside_ours(name)
        if f"{self.prefix}.".startswith(f"{name}.") or name in [f"{self.prefix}.{each}" for each in _SHARED]:
            others = [finder for finder in sys.meta_path if not isinstance(finder, _PrefixFinder)]
            found = (finder.find_spec(name, path) for finder in others)
            return next(filter(None, found), ModuleSpec(name, None, is_package=True))
        return None

    def _find_beside_ours(self, name: str) -> ModuleSpec | None:
        """A project's own module, such as `dialects.transform.mine`. Native ones cannot work on our IR."""
        folders = name.removeprefix(f"{self.prefix}.").split(".")[:-1]
        if folders[:1] == ["_mlir_libs"]:
            return None
        roots = sys.modules[self.prefix].__path__
        return PathFinder.find_spec(name, [os.path.join(root, *folders) for root in roots])


def install(prefix: str = "mlir") -> None:
    """From now on, `import PREFIX.ir` and the rest give Dialecta's modules. It imports no dialect.

    Modules under the prefix that Dialecta lacks are found as before. Raises `ImportError`, and changes nothing, if
    other bindings have been imported under it.
    """
    if not all(part.isidentifier() for part in prefix.split(".")) or prefix.partition(".")[0] == "dialecta":
        raise ValueError(f"expected the name of the bindings' package, such as 'mlir', but got {prefix!r}")
    if any(isinstance(finder, _PrefixFinder) and finder.prefix == prefix for finder in sys.meta_path):
        return
    finder = _PrefixFinder(prefix)
    # Of the modules in the shared packages, only those that Dialecta has would be shadowed.
    for name in sorted(sys.modules):
        ours = finder.counterpart(name)
        if ours is not None and (ours.split(".")[1] not in _SHARED or spec_made_from(name, ours, alias)):
            raise ImportError(f"'{name}' is imported already, so Dialecta cannot take its place", name=name)
    sys.meta_path.insert(0, finder)


def _main() -> None:
    parser = argparse.ArgumentParser(prog="python -m dialecta.compat", description="Runs a program on Dialecta.")
    parser.add_argument("--prefix", action="append", help="the package that it imports; mlir by default; repeatable")
    parser.add_argument("-m", dest="is_module", action="store_true", help="the program is a module")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    prefixes, program = given.prefix or ["mlir"], given.program
    if not (given.is_module or os.path.exists(program)):
        parser.error(f"cannot open '{program}'")
    try:
        for prefix in prefixes:
            install(prefix)
    except (ImportError, ValueError) as error:
        parser.error(str(error))
    sys.argv = [program, *given.arguments]
    if given.is_module:
        ours = filter(None, [_PrefixFinder(prefix).counterpart(program) for prefix in prefixes])
        name = next((name for name in ours if spec_made_from(program, name, alias)), program)
        runpy.run_module(name, run_name="__main__", alter_sys=True)
    else:
        if not sys.flags.safe_path:
            sys.path[0] = os.path.dirname(os.path.realpath(program))
        runpy.run_path(program, run_name="__main__")


if __name__ == "__main__":
    from dialecta import compat  # so that a program which calls `install` too sees the same finders

    compat._main()
