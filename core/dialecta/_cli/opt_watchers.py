"""The instrumentation that the flags of `dialecta-opt` ask for. Each is imported only when it is wanted."""

from __future__ import annotations

import contextlib
from importlib import import_module
from typing import Any

from dialecta._cli.files import write_output
from dialecta._cli.flags import Arguments, UsageError
from dialecta._cli.opt_flags import print_options
from dialecta._cli.progress import Progress
from dialecta._cli.source_diagnostics import write_error
from dialecta._ir.context import Context
from dialecta._passes.manager import PassManager, pass_names
from dialecta._support.strings import did_you_mean

_IR = "mlir-print-ir-"


class Watchers:
    def __init__(self, arguments: Arguments, context: Context, title: str) -> None:
        self._arguments = arguments
        named = [*arguments[_IR + "before"], *arguments[_IR + "after"]]
        for name in set(named) - set(pass_names(context)):
            raise UsageError(
                f"there is no pass named '{name}' to print the IR around{did_you_mean(name, pass_names(context))}"
            )
        self._prints = bool(named) or any(
            arguments[_IR + when] for when in ("before-all", "after-all", "after-failure")
        )
        self.progress = Progress(not (self._prints or arguments["mlir-pass-statistics"]))
        self._timing = self._report = None
        if arguments["mlir-timing"]:
            self._timing = self._measurement("Timing", "mlir-timing-display", reports_each_run=False)
        if path := arguments["report"]:
            if path.endswith((".mlir", ".mlirbc")):  # the page's name was left out, and this is the input
                raise UsageError(f"--report would write over '{path}'; give it a name such as report.html")
            self._report = import_module("dialecta._passes.report").Report(title)

    def _measurement(self, name: str, display_flag: str, **keywords: bool) -> Any:
        module = import_module("dialecta._passes.measurements")
        mode = module.PassDisplayMode["LIST" if self._arguments[display_flag] == "list" else "PIPELINE"]
        return getattr(module, name)(mode, **keywords)

    def phase(self, name: str, activity: str) -> contextlib.AbstractContextManager[None]:
        self.progress.activity = activity
        return contextlib.nullcontext() if self._timing is None else self._timing.phase(name)

    def attach(self, manager: PassManager) -> None:
        arguments = self._arguments
        self.progress.activity = "running passes"
        if path := arguments["mlir-pass-pipeline-crash-reproducer"]:
            manager.enable_crash_reproducer(path, local=arguments["mlir-pass-pipeline-local-reproducer"])
        if self._prints:
            printer = import_module("dialecta._passes.ir_printing").IRPrinter(
                lambda pass_: arguments[_IR + "before-all"] or pass_.name in arguments[_IR + "before"],
                lambda pass_: arguments[_IR + "after-all"] or pass_.name in arguments[_IR + "after"],
                print_options(arguments),
                module_scope=arguments[_IR + "module-scope"],
                only_on_change=arguments[_IR + "after-change"],
                only_on_failure=arguments[_IR + "after-failure"],
                tree_dir=arguments[_IR + "tree-dir"],
            )
            manager.add_instrumentation(printer)
        if arguments["mlir-pass-statistics"]:
            manager.add_instrumentation(self._measurement("Statistics", "mlir-pass-statistics-display"))
        for watcher in (self.progress if self.progress.is_active else None, self._report, self._timing):
            if watcher is not None:
                manager.add_instrumentation(watcher)

    def finish(self) -> None:
        if self._timing is not None:
            write_error(self._timing.report())
        if self._report is not None:
            write_output(self._arguments["report"], [self._report.page()])
