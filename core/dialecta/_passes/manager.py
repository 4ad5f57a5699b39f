"""Pipelines of passes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._ir.ambient import resolve_context
from dialecta._ir.context import Context
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._passes.execution import Run, Settings
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.ir_printing import IRPrinter
from dialecta._passes.measurements import PassDisplayMode, Statistics, Timing
from dialecta._passes.options import parse_options
from dialecta._passes.passes import FunctionPass, NamedPipeline, Pass
from dialecta._passes.pipeline_text import MAX_PIPELINE_DEPTH, Step, parse_steps
from dialecta._passes.reproducer import CrashReproducer
from dialecta._support.diagnostics import PluginError, describe
from dialecta._support.strings import did_you_mean
from dialecta._syntax.options import PrintOptions

if TYPE_CHECKING:
    from concurrent.futures import Executor

ANY = "any"


def find_pass(context: Context, name: str) -> Any:
    """The `Pass` class or `NamedPipeline` of this name, or None. Its plugin is imported now."""
    return next(filter(None, (registry.find_pass(name) for registry in reversed(context._registries))), None)


def pass_names(context: Context) -> list[str]:
    """Of the passes and named pipelines that the context can load."""
    return sorted({name for registry in context._registries for name in registry.pass_names()})


class PassManager:
    """A pipeline for ops named `anchor_op`, or for "any" op.

    With `implicit_nesting`, a pass for another op is put in a nested pipeline. Otherwise adding it is an error.
    Nested pipelines run side by side on `executor`, or on `jobs` workers: threads if Python is free-threaded, and
    otherwise new processes, which last for one run.
    """

    def __init__(
        self,
        anchor_op: str = ANY,
        context: Context | None = None,
        *,
        implicit_nesting: bool = False,
        jobs: int = 1,
        executor: Executor | None = None,
    ) -> None:
        self.anchor_op = anchor_op
        self._context = resolve_context(context)
        self._implicit_nesting = implicit_nesting
        self._items: list[Pass | PassManager] = []
        self._named_pipelines: list[NamedPipeline] = []  # that items came from
        self._settings = Settings()
        self.run_in_parallel(jobs=jobs, executor=executor)

    @staticmethod
    def parse(pipeline: str, context: Context | None = None) -> PassManager:
        """From text that is wrapped in its anchor, such as `builtin.module(cse)`."""
        steps = parse_steps(pipeline)
        if len(steps) != 1 or steps[0].inner is None:
            raise ValueError(
                "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'"
            )
        manager = PassManager(steps[0].name, context)
        inside = pipeline[pipeline.index("(") + 1 : pipeline.rindex(")")]  # errors count columns from its start
        manager._add_steps(parse_steps(inside))
        return manager

    def add(
        self,
        pipeline: str | Pass | Callable[..., object],
        name: str | None = None,
        argument: str = "",
        description: str = "",
        op_name: str = "",
    ) -> None:
        """Appends the text of a pipeline, a pass, or a function `(op, pass_)`, which the rest describes."""
        if isinstance(pipeline, str):
            count = len(self._items)
            try:
                self._add_steps(parse_steps(pipeline))
            except BaseException:
                del self._items[count:]
                raise
        elif isinstance(pipeline, type) and issubclass(pipeline, Pass):
            self._add_pass(pipeline())
        else:
            self._add_pass(
                pipeline if isinstance(pipeline, Pass) else FunctionPass(pipeline, argument or name, op_name)
            )

    def nest(self, anchor_op: str = ANY) -> PassManager:
        """Appends a pipeline for the ops of this name that are directly inside this one's."""
        nested = PassManager(anchor_op, self._context, implicit_nesting=self._implicit_nesting)
        self._items.append(nested)
        return nested

    def clear(self) -> None:
        """Removes every pass and nested pipeline. Settings and instrumentations stay."""
        self._items.clear()

    def _add_pass(self, pass_: Pass) -> None:
        anchor = pass_.anchor
        if not isinstance(anchor, str) or self.anchor_op in (ANY, anchor):
            self._items.append(pass_)
        elif self._implicit_nesting:
            self.nest(anchor)._items.append(pass_)
        else:
            raise ValueError(
                f"Can't add pass '{pass_.title}' restricted to '{anchor}' on a PassManager intended to run on "
                f"'{self.anchor_op}', did you intend to nest?"
            )

    def _add_steps(self, steps: Sequence[Step], depth: int = 0) -> None:
        if depth > MAX_PIPELINE_DEPTH:
            raise ValueError(f"a pipeline may nest at most {MAX_PIPELINE_DEPTH} deep")
        for step in steps:
            name, options, inner, _ = step
            if inner is not None:
                self.nest(name)._add_steps(inner, depth + 1)
                continue
            definition = find_pass(self._context, name)
            if definition is None:
                reason = self._context._builtin().explain_missing_pass(name)
                hint = f": {reason}" if reason else did_you_mean(name, pass_names(self._context))
                raise ValueError(step.located(f"'{name}' does not refer to a registered pass or pass pipeline{hint}"))
            try:
                if not isinstance(definition, NamedPipeline):
                    self._add_pass(definition(**parse_options(definition._options, options)))
                    continue
                self._named_pipelines.append(definition)
                if isinstance(definition.build, str):
                    parse_options({}, options)
                    self._add_steps(parse_steps(definition.build), depth + 1)
                else:
                    self._add_steps(parse_steps(definition.build(options)), depth + 1)
            except (PluginError, KeyboardInterrupt):
                raise
            except BaseException as error:
                problem = str(error) if isinstance(error, ValueError) else describe(error)
                raise ValueError(f"{problem}\nfailed to add `{name}` with options `{options}`") from error

    def _passes(self) -> Iterator[Pass]:
        for item in self._items:
            yield from item._passes() if isinstance(item, PassManager) else (item,)

    def _definitions(self) -> Iterator[object]:
        """The classes of its passes, and the named pipelines that it was built from."""
        yield from self._named_pipelines
        for item in self._items:
            yield from item._definitions() if isinstance(item, PassManager) else (type(item),)

    def enable_verifier(self, enable: bool) -> None:
        """Whether the IR is verified after each pass. It is by default."""
        self._settings.verify_each = enable

    def run_in_parallel(self, *, jobs: int = 1, executor: Executor | None = None) -> None:
        """As the constructor's arguments of these names do."""
        if jobs < 1:
            raise ValueError("there must be at least one job")
        self._settings.jobs, self._settings.executor = jobs, executor

    def enable_ir_printing(
        self,
        print_before_all: bool = False,
        print_after_all: bool = True,
        print_module_scope: bool = False,
        print_after_change: bool = False,
        print_after_failure: bool = False,
        large_elements_limit: int | None = None,
        large_resource_limit: int | None = None,
        enable_debug_info: bool = False,
        print_generic_op_form: bool = False,
        tree_printing_dir_path: str | None = None,
    ) -> None:
        """Prints the IR around passes: on the standard error, or as files under `tree_printing_dir_path`."""
        resource_limit = large_elements_limit if large_resource_limit is None else large_resource_limit
        options = PrintOptions(large_elements_limit, resource_limit, enable_debug_info, False, print_generic_op_form)
        printer = IRPrinter(
            lambda _: print_before_all,
            lambda _: print_after_all,
            options,
            module_scope=print_module_scope,
            only_on_change=print_after_change,
            only_on_failure=print_after_failure,
            tree_dir=tree_printing_dir_path,
        )
        self.add_instrumentation(printer)

    def enable_timing(self) -> None:
        """After each run, prints how long each pass took, on the standard error."""
        self.add_instrumentation(Timing())

    def enable_statistics(self, displayMode: PassDisplayMode = PassDisplayMode.PIPELINE) -> None:
        """After each run, prints what the passes have counted, on the standard error."""
        self.add_instrumentation(Statistics(displayMode))

    def enable_crash_reproducer(self, path: str | os.PathLike[str], *, local: bool = False) -> None:
        """When a run fails, writes the IR and the pipeline to `path`: if `local`, just before the pass that failed."""
        self.add_instrumentation(CrashReproducer(os.fspath(path), local))

    def add_instrumentation(self, instrumentation: PassInstrumentation) -> None:
        """Has its hooks called around each run, pipeline, pass and analysis."""
        self._settings.instrumentations.append(instrumentation)

    def run(self, operation: Operation | Module) -> None:
        """Raises `MLIRError` if a pass fails."""
        op = operation._op if isinstance(operation, Module) else operation._raw
        with op._attrs.context._capturing("Failure while executing pass pipeline"):
            Run(self, op).execute()

    def _run_as_worker(self, parent: Operation, targets: Sequence[Operation]) -> tuple[list[Any], BaseException | None]:
        return Run(self, parent).execute_as_worker(targets)

    def _indented_text(self, indent: str = "") -> str:
        inner = indent + "  "
        items = [inner + str(item) if isinstance(item, Pass) else item._indented_text(inner) for item in self._items]
        return f"{indent}{self.anchor_op}(\n" + ",\n".join(items) + "\n" * bool(items) + f"{indent})"

    def __str__(self) -> str:
        return f"{self.anchor_op}({','.join(map(str, self._items))})"
