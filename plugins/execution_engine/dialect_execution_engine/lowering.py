"""The way from any dialect to the llvm dialect, through the stages that plugins offer."""

import contextlib
from collections.abc import Iterator, Sequence

from dialect_execution_engine.causes import error_at_cause, missing_plugin_error
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import Context, Module, Operation, element_type_or_self
from dialecta.passmanager import Pass, PassManager, Phase, due_stages, option

MAX_THREADS = 1024


@contextlib.contextmanager
def _without_dumps(context: Context) -> Iterator[None]:
    """An op that is half lowered says little to whoever wrote the input, and may fill pages."""
    before, context.print_op_on_diagnostic = context.print_op_on_diagnostic, False
    try:
        yield
    finally:
        context.print_op_on_diagnostic = before


class LowerToLLVM(Pass, name="lower-to-llvm", anchor="builtin.module"):
    """Run the stages that take a module to the llvm dialect, as `compile_module` does"""

    until: str = option(default="", help="Stop before this phase, such as `buffers`, or before this order number")
    checked: bool = option(default=False, help="Assert that accesses are in bounds and that divisors are not zero")
    optimize: bool = option(default=True, help="Run the stages that only make the code faster")
    threads: int = option(
        default=0, help="How many threads the code will have, for stages to plan by; 0 means all cores"
    )
    custom_calls: Sequence[str] = option(default=(), help="The names that will be bound to Python functions")

    def _limit(self, op: Operation) -> float:
        if self.until.upper() in Phase.__members__:
            return Phase[self.until.upper()]
        if self.until and not self.until.isdecimal():
            phases = ", ".join([phase.name.lower() for phase in Phase])
            raise op.error(f"'{self.until}' is not a number, nor one of the phases {phases}", prefix=False)
        return float(self.until or "inf")

    def _is_finished(self, op: Operation) -> bool:
        return False

    def run(self, op: Operation) -> None:
        with _without_dumps(op.context):
            limit = self._limit(op)
            for stage in due_stages(op):
                if stage.order >= limit or self._is_finished(op):
                    return
                try:
                    if pipeline := stage.pipeline(self):
                        self.run_pipeline(pipeline, op)
                except Exception as failure:
                    raise missing_plugin_error(op) or failure from None
        if (error := error_at_cause(op)) is not None:
            raise error


def has_standard_signatures(root: Operation) -> bool:
    """Whether the module's functions take and return only builtin and llvm types."""
    functions = [function for op in root.regions[0].entry if (function := FunctionOpInterface.of(op)) is not None]
    types = {type for function in functions for type in (*function.argument_types, *function.result_types)}
    return all(element_type_or_self(type).typeid.name.startswith(("builtin.", "llvm.")) for type in types)


class LowerSignatures(LowerToLLVM):
    """Run the first stages, until a language's own types have become ones that Python has values for"""

    until: str = option(default="schedule")

    def _is_finished(self, op: Operation) -> bool:
        return has_standard_signatures(op)  # later stages may take the signs from integers


def lower_to_llvm(
    module: Module | Operation,
    *,
    checked: bool = False,
    threads: int | None = None,
    optimize: bool = True,
    custom_calls: Sequence[str] = (),
) -> None:
    """Lowers a module in place, and drops its transform scripts. An op that has no lowering is an `MLIRError`."""
    manager = PassManager("builtin.module", module.context)
    manager.add(LowerToLLVM(optimize=optimize, checked=checked, threads=threads or 0, custom_calls=custom_calls))
    manager.run(module.operation)
