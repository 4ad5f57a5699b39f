"""The entry point of the `transform.loop` ops, which exist only if the transform dialect is installed."""

from importlib import import_module
from importlib.util import find_spec

from dialecta.dialects.ext import Extension
from dialecta.plugins import DialectRegistry, hookimpl

LOOP_OPS = Extension("transform.loop", requires=["transform"])


@hookimpl
def dialecta_register_extensions(registry: DialectRegistry) -> None:
    if find_spec("dialect_transform") is not None:
        import_module("dialect_scf.transform_ops.loop")
    registry.add_extension(LOOP_OPS)
