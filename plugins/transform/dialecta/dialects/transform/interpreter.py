"""Running transform scripts from Python."""

from dialect_transform import TransformOptions
from dialect_transform.library import merge_symbols, run_script
from dialect_transform.state import applying
from dialecta.ir import MLIRError, Module, Operation

__all__ = ["TransformOptions", "apply_named_sequence", "copy_symbols_and_merge_into"]


def apply_named_sequence(
    payload_root: Operation | Module,
    transform_root: Operation | Module,
    transform_module: Operation | Module,
    transform_options: TransformOptions | None = None,
) -> None:
    """Runs `transform_root` on the payload. `transform_module` defines the sequences that it only declares.

    Raises `ValueError`, whose cause is the `MLIRError` with the diagnostics.
    """
    payload, script, library = payload_root.operation, transform_root.operation, transform_module.operation
    with applying(payload, script, library):
        run_script(payload, script, library, transform_options or TransformOptions())


def copy_symbols_and_merge_into(target: Operation | Module, other: Operation | Module) -> None:
    """Copies the symbols of `other` into `target`, where definitions replace declarations."""
    try:
        with target.context.running_definitions("Diagnostic message"):
            merge_symbols(target.operation, other.operation.clone(ip=False))
    except MLIRError as error:
        raise ValueError(f"Failed to merge symbols.\n{error}") from error
