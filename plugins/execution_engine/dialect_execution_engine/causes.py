"""Why a module cannot be lowered: the op that is the cause, and the plugin that would help."""

from collections.abc import Iterator

from dialecta.dialects.ext import CallOpInterface, FunctionOpInterface
from dialecta.ir import DiagnosticError, Operation, TensorType, Type, VectorType, WalkOrder

_CAST = "builtin.unrealized_conversion_cast"
_LONGEST_TYPES = 160
# The dialects through which those of a dialect's ops, or of a kind of type, that are left would be lowered.
_HELPERS: dict[str | type[Type], tuple[str, ...]] = {
    TensorType: ("bufferization", "linalg"),
    VectorType: ("vector",),
    "affine": ("scf", "memref"),
    "complex": ("math",),
    "vector": ("scf",),
}


def _namespace(op: Operation) -> str:
    return op.OPERATION_NAME.partition(".")[0]


def _types(op: Operation) -> list[Type]:
    function = FunctionOpInterface.of(op)
    declared = [] if function is None else [*function.argument_types, *function.result_types]
    return list(dict.fromkeys([*op.operation.operands.types, *op.operation.results.types, *declared]))


def _inside(module: Operation) -> Iterator[Operation]:
    return (op for op in module.walk(walk_order=WalkOrder.PRE_ORDER) if op != module)


def _innocence(op: Operation) -> tuple[bool, ...]:
    """Casts, functions, calls, terminators and constants are mostly left only because another op is."""
    is_function = FunctionOpInterface.of(op) is not None
    only_passes_on = op.is_terminator or CallOpInterface.of(op) is not None
    return op.OPERATION_NAME == _CAST, is_function, only_passes_on, not op.operation.operands


def _advice(op: Operation) -> str:
    """The end of a message, which names the plugins that would help. Empty if none would."""
    if not op.is_registered:
        return f"; install the plugin of the dialect '{_namespace(op)}'"
    kinds = [kind for kind in (TensorType, VectorType) if any(isinstance(type, kind) for type in _types(op))]
    wanted = {helper for kind in [_namespace(op), *kinds] for helper in _HELPERS.get(kind, ())}
    missing = [f"dialect-{name}" for name in sorted(wanted.difference(op.context.available_dialects))] if wanted else []
    return f"; install {' and '.join(missing)}" if missing else ""


def _error(op: Operation) -> DiagnosticError:
    """The op is not shown, since a function or a constant may fill pages."""
    types = ", ".join([f"'{type}'" for type in _types(op)])
    shown = types if len(types) <= _LONGEST_TYPES else f"{types[:_LONGEST_TYPES]}..."
    if FunctionOpInterface.of(op) is not None or op.is_terminator:
        message = f"a value of one of the types {shown} has no lowering to the llvm dialect"
    else:
        message = f"'{op.OPERATION_NAME}' op has no lowering to the llvm dialect" + f" for {shown}" * bool(shown)
    return DiagnosticError(op.location, message + _advice(op))


def missing_plugin_error(module: Operation) -> DiagnosticError | None:
    """After a stage has failed. None if no plugin would help."""
    lacking = [op for op in _inside(module) if _advice(op)]
    return _error(min(lacking, key=_innocence)) if lacking else None


def error_at_cause(module: Operation) -> DiagnosticError | None:
    """After the last stage. None if only the llvm dialect is left."""
    remaining = [op for op in _inside(module) if _namespace(op) != "llvm"]
    return _error(min(remaining, key=_innocence)) if remaining else None
