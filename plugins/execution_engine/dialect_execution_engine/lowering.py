"""The way from any dialect to the llvm dialect, through the stages that plugins offer."""

from dialecta.ir import Module, Operation, WalkOrder
from dialecta.passmanager import Pass, PassManager, Phase, due_stages, option

_CAST = "builtin.unrealized_conversion_cast"


class LowerToLLVM(Pass, name="lower-to-llvm", anchor="builtin.module"):
    """Run the stages that take a module to the llvm dialect, as `compile_module` does"""

    until: str = option(default="", help="Stop before this phase, such as `buffers`, or before this order number")

    def _limit(self, op: Operation) -> float:
        if self.until.upper() in Phase.__members__:
            return Phase[self.until.upper()]
        if self.until and not self.until.isdecimal():
            phases = ", ".join([phase.name.lower() for phase in Phase])
            raise op.error(f"'{self.until}' is not a number, nor one of the phases {phases}", prefix=False)
        return float(self.until or "inf")

    def run(self, op: Operation) -> None:
        limit = self._limit(op)
        for stage in due_stages(op):
            if stage.order >= limit:
                return
            if pipeline := stage.pipeline(self):
                self.run_pipeline(pipeline, op)
        inside = list(op.walk(walk_order=WalkOrder.PRE_ORDER))[1:]
        if remaining := [inner for inner in inside if not inner.OPERATION_NAME.startswith("llvm.")]:
            cause = min(remaining, key=lambda inner: inner.OPERATION_NAME == _CAST)  # a cast is the sign of another op
            raise cause.error("has no lowering to the llvm dialect for these types")


def lower_to_llvm(module: Module | Operation) -> None:
    """Lowers a module in place, and drops its transform scripts. An op that has no lowering is an `MLIRError`."""
    manager = PassManager("builtin.module", module.context)
    manager.add(LowerToLLVM())
    manager.run(module.operation)
