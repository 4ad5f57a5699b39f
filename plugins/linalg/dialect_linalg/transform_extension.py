"""The entry point for `transform.structured`. It adds nothing where dialect-transform is not installed."""

from importlib import import_module, util

from dialecta.plugins import DialectRegistry, hookimpl


@hookimpl
def dialecta_register_extensions(registry: DialectRegistry) -> None:
    if util.find_spec("dialect_transform") is not None:
        registry.add_extension(import_module("dialect_linalg.transform_ops").structured_ops)
