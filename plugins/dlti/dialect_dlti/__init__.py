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
