"""`--test-lower-to-llvm`, and the passes that prepare a module for its lowering."""

from dialecta.ir import Operation, StringAttr, UnitAttr
from dialecta.passmanager import NamedPipeline, Pass, option


def _lowering_pipeline(vector_options: str) -> str:
    steps = [
        "func.func(convert-vector-to-scf,convert-linalg-to-loops)",
        "lower-affine",
        "convert-scf-to-cf",
        "canonicalize",
        "cse",
        f"convert-vector-to-llvm{{{vector_options}}}",
        "func.func(convert-math-to-llvm)",
        "expand-strided-metadata",
        "lower-affine",  # of the offsets and strides that the step before computes
        "finalize-memref-to-llvm",
        *[f"convert-{dialect}-to-llvm" for dialect in ("func", "arith", "cf", "index", "ub")],
        "reconcile-unrealized-casts",
    ]
    return ",".join(steps)


TEST_LOWER_TO_LLVM = NamedPipeline(
    "test-lower-to-llvm",
    _lowering_pipeline,
    "Lower linalg on memrefs, vectors, loops and arithmetic to the llvm dialect, in a fixed order",
)


class RequestCWrappers(Pass, name="llvm-request-c-wrappers", anchor="func.func"):
    """Ask the lowering of every function for a form that C can call"""

    title = "LLVMRequestCWrappersPass"

    def run(self, op: Operation) -> None:
        op.attributes["llvm.emit_c_interface"] = UnitAttr.get()


class SetDataLayout(Pass, name="set-llvm-module-datalayout", anchor="builtin.module"):
    """Give the module a data layout, in LLVM's notation"""

    title = "SetLLVMModuleDataLayoutPass"
    dependent_dialects = ("llvm",)
    data_layout: str = option(default="", help="The layout, such as `e-p:32:32`")

    def run(self, op: Operation) -> None:
        op.attributes["llvm.data_layout"] = StringAttr.get(self.data_layout)
