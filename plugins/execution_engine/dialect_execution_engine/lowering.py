"""The pipeline from the standard dialects to the llvm dialect."""

from dialecta.ir import Module, Operation, WalkOrder
from dialecta.passmanager import PassManager

# A step runs if the module has an op whose name begins so, and may bring in the ops of a later one.
_STEPS = (
    ("linalg.", "convert-linalg-to-loops"),
    ("affine.", "lower-affine"),
    ("memref.alloca_scope", "finalize-memref-to-llvm"),  # its one block has no room for branches
    ("scf.", "convert-scf-to-cf"),
    ("math.", "convert-math-to-libm{keep-fma}"),
)
_CAST = "builtin.unrealized_conversion_cast"


def _dialect_of(op: Operation) -> str:
    return op.OPERATION_NAME.partition(".")[0]


def lower_to_llvm(module: Module | Operation) -> None:
    """Lowers a module in place, and drops its transform scripts. An op that has no lowering is an `MLIRError`."""
    root = module.operation
    for op in list(root.regions[0].entry):
        if _dialect_of(op) == "transform" or "transform.with_named_sequence" in op.attributes:
            op.erase()
    if "transform.with_named_sequence" in root.attributes:
        del root.attributes["transform.with_named_sequence"]

    def run(pipeline: str) -> None:
        PassManager.parse(f"builtin.module({pipeline})", root.context).run(root)

    for prefix, step in _STEPS:
        is_loaded = prefix.partition(".")[0] in root.context.loaded_dialects
        if is_loaded and any(op.OPERATION_NAME.startswith(prefix) for op in root.walk()):
            run(step)
    run("convert-to-llvm,reconcile-unrealized-casts")
    with root.context.running_definitions("cannot lower the module to the llvm dialect"):
        remaining = [op for op in root.walk(walk_order=WalkOrder.PRE_ORDER) if op != root and _dialect_of(op) != "llvm"]
        if remaining:
            op = min(remaining, key=lambda op: op.OPERATION_NAME == _CAST)  # a cast is only the sign of another op
            raise op.error("has no lowering to the llvm dialect for these types")
