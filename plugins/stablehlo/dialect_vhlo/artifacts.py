"""Portable artifacts: StableHLO as bytecode that later and somewhat earlier versions can read."""

import enum
import io
import re
from typing import Any

from dialecta.ir import Context, MLIRError, Module

__all__ = [
    "StablehloCompatibilityRequirement",
    "deserialize_portable_artifact",
    "deserialize_portable_artifact_str",
    "get_api_version",
    "get_current_version",
    "get_minimum_version",
    "get_smaller_version",
    "get_version_from_compatibility_requirement",
    "serialize_portable_artifact",
    "serialize_portable_artifact_str",
]

_CURRENT, _MINIMUM, _OLDEST_TARGET = "1.17.0", "0.9.0", "1.13.0"


class StablehloCompatibilityRequirement(enum.Enum):
    """How old a reader may be: any release of the last 4 or 12 weeks, or the first."""

    NONE = 0
    WEEK_4 = 1
    WEEK_12 = 2
    MAX = 3


def _numbers(version: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9}", version):
        raise ValueError(f"'{version}' is not a version of StableHLO, such as {_CURRENT}")
    return tuple(map(int, version.split(".")))


def get_api_version() -> int:
    """That of the Python API of StableHLO which this follows."""
    return 9


def get_current_version() -> str:
    """The newest version of StableHLO that can be written."""
    return _CURRENT


def get_minimum_version() -> str:
    """The oldest version of StableHLO that can be read."""
    return _MINIMUM


def get_smaller_version(version1: str, version2: str) -> str:
    """The older of two versions."""
    return min(version1, version2, key=_numbers)


def get_version_from_compatibility_requirement(requirement: StablehloCompatibilityRequirement) -> str:
    """The version to target, so that such readers can read the result."""
    return (_CURRENT, "1.15.0", "1.13.7", _MINIMUM)[requirement.value]


def serialize_portable_artifact(module: Module, target: str, allow_other_dialects: bool = False) -> bytes:
    """The module for a reader of version `target`. The module stays as it is.

    Shardings need `allow_other_dialects`. Raises `ValueError` for a module that this version cannot hold.
    """
    if not _numbers(_OLDEST_TARGET) <= _numbers(target) < (*_numbers(_CURRENT)[:2], 1 << 32):
        raise ValueError(f"cannot write StableHLO {target}: the target must be from {_OLDEST_TARGET} to {_CURRENT}")
    vhlo: Any = module.context.dialects["vhlo"]  # this is what imports the tables
    try:
        module.operation.verify()
        with module.context.running_definitions("failed to serialize module"):
            return bytes(vhlo.serialize(module.operation, _numbers(target), allow_other_dialects))
    except MLIRError as error:
        raise ValueError(str(error)) from None


def deserialize_portable_artifact(context: Context, artifact: bytes | bytearray | str) -> Module:
    """The StableHLO module in an artifact. Raises `ValueError` if it cannot be read."""
    try:
        return Module.parse(artifact, context)
    except MLIRError as error:
        raise ValueError(f"failed to deserialize module: {error}") from None


def serialize_portable_artifact_str(module_str: bytes | str, target_version: str) -> bytes:
    """`serialize_portable_artifact` for the text or the bytecode of a module."""
    try:
        module = Module.parse(module_str, Context())
    except MLIRError as error:
        raise ValueError(f"failed to serialize module: {error}") from None
    return serialize_portable_artifact(module, target_version)


def deserialize_portable_artifact_str(artifact_str: bytes | str) -> bytes:
    """The StableHLO module in an artifact, as plain bytecode."""
    file = io.BytesIO()
    deserialize_portable_artifact(Context(), artifact_str).operation.write_bytecode(file)
    return file.getvalue()
