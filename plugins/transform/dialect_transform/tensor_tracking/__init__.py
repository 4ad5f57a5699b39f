"""The entry point that lets handles follow replacements through tensor ops, if that dialect is installed."""

from importlib import import_module
from importlib.util import find_spec

from dialecta.dialects.ext import Extension
from dialecta.plugins import DialectRegistry, hookimpl

TENSOR_TRACKING = Extension("transform.tracking.tensor", requires=["tensor"])


@hookimpl
def dialecta_register_extensions(registry: DialectRegistry) -> None:
    if find_spec("dialect_tensor") is not None:
        import_module("dialect_transform.tensor_tracking.models")
    registry.add_extension(TENSOR_TRACKING)
