"""What this compiler is made of. Nothing here needs entry points, so it also works in a frozen application."""

from dialecta.plugins import PluginRegistry
from polynomials.dialect import Poly
from polynomials.lowering import LowerPoly


def register_dialects(registry: PluginRegistry) -> None:
    registry.add_dialect(Poly)
    registry.add_plugin("dialect_arith", "dialect_func", "dialect_ub")


def register_passes(registry: PluginRegistry) -> None:
    registry.add_pass(LowerPoly)
    registry.add_plugin("dialect_builtin.passes.canonicalize", "dialect_builtin.passes.cse")
