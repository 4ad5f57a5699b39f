"""The ops of the installed dialects. A dialect is loaded when a name first mentions it."""

from dialecta.ir import Context, Operation
from dialecta.plugins import PluginError


class Catalog:
    """A broken plugin has no ops here. Checking a file that uses it says what is wrong."""

    def __init__(self) -> None:
        self._context = Context()

    def dialects(self) -> list[str]:
        return self._context.available_dialects

    def operation(self, name: str) -> type[Operation] | None:
        try:
            return self._context.operation_class(name)
        except PluginError:
            return None

    def operation_names(self, namespace: str) -> list[str]:
        try:
            return self._context.operation_names(namespace)
        except PluginError:
            return []
