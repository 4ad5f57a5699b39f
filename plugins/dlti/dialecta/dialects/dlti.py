"""The dlti dialect. Importing this registers its casters."""

from dialect_dlti import (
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

_Dialect = DLTI
DLTI.register_casters()
