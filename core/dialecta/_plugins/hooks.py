"""The hooks that a plugin's module may implement."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.registry import DialectRegistry
    from dialecta._passes.instrumentation import PassInstrumentation
    from dialecta._passes.manager import PassManager

hookimpl = pluggy.HookimplMarker("dialecta")
hookspec = pluggy.HookspecMarker("dialecta")


class Hooks:
    @hookspec
    def dialecta_register_dialects(self, registry: DialectRegistry) -> None:
        """Calls `registry.add_dialect`."""

    @hookspec
    def dialecta_register_passes(self, registry: DialectRegistry) -> None:
        """Calls `registry.add_pass`."""

    @hookspec
    def dialecta_register_extensions(self, registry: DialectRegistry) -> None:
        """Calls `registry.add_extension`."""

    @hookspec
    def dialecta_setup_context(self, context: Context) -> None:
        """Is called with each context that loads one of the plugin's dialects."""

    @hookspec
    def dialecta_instrumentations(self, manager: PassManager) -> Sequence[PassInstrumentation]:
        """Is called for each run of a pass manager, once the plugin has been loaded."""
        return ()
