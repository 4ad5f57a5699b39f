"""The dlti dialect."""

from dialect_dlti.attributes import (
    DLTI,
    DataLayoutEntryAttr,
    DataLayoutSpecAttr,
    FunctionPointerAlignmentAttr,
    MapAttr,
    TargetDeviceSpecAttr,
    TargetSystemSpecAttr,
    query,
)
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = [
    "DLTI",
    "DataLayoutEntryAttr",
    "DataLayoutSpecAttr",
    "FunctionPointerAlignmentAttr",
    "MapAttr",
    "TargetDeviceSpecAttr",
    "TargetSystemSpecAttr",
    "query",
]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(DLTI)
