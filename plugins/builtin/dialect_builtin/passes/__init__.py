"""The passes that fit any dialect."""

from dialect_builtin.passes.canonicalize import Canonicalize
from dialect_builtin.passes.cse import CSE
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["CSE", "Canonicalize"]


@hookimpl
def dialecta_register_passes(registry: DialectRegistry) -> None:
    registry.add_pass(Canonicalize, CSE)
