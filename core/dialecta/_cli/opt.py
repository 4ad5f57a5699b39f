"""`dialecta-opt`: reads MLIR, runs passes on it, and prints it."""

from __future__ import annotations

import itertools
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NoReturn

import importlib_metadata

from dialecta._analysis.verifier import verify
from dialecta._cli import opt_flags
from dialecta._cli.exiting import exit_with
from dialecta._cli.expected_diagnostics import ExpectedDiagnostics
from dialecta._cli.files import read_source, write_output
from dialecta._cli.flags import Arguments, Flag, UsageError
from dialecta._cli.opt_watchers import Watchers
from dialecta._cli.source_diagnostics import SourceDiagnostics, write_error
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.context import Context
from dialecta._ir.late import late
from dialecta._ir.operation import Operation
from dialecta._passes.execution import Run
from dialecta._passes.manager import ANY, PassManager, pass_names
from dialecta._passes.pipeline_text import Step
from dialecta._passes.reproducer import REPRODUCER_RESOURCE, whole_reproducer_text
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError, PluginError, ReportedError, describe
from dialecta._support.limits import TooDeepError
from dialecta._support.source import BinarySource, Source
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.pickling import context_recipe, new_context_like
from dialecta._syntax.reading import read_module, read_single_operation
from dialecta._syntax.resources import ExternalResources
from dialecta._syntax.writing import file_pieces


def split_source(source: Source, marker: str | None) -> Iterator[Source]:
    """The pieces between markers, which keep their line numbers."""
    if not marker or isinstance(source, BinarySource):
        yield source
        return
    offset = 0
    for text in source.text.split(marker):
        yield Source(source.name, text, *source.line_and_column(offset))
        offset += len(text) + len(marker)


def _verify_round_trip(op: Operation) -> None:
    """The custom form may leave out ops and defaults, and so their locations."""
    generic = PrintOptions(print_generic_op_form=True, enable_debug_info=True)
    for form, options in (("custom", PrintOptions()), ("generic", generic)):
        text, context = "".join(file_pieces(op, options)), new_context_like(*context_recipe(op._attrs.context))
        if "".join(file_pieces(read_single_operation(context, Source("<round trip>", text)), options)) != text:
            raise DiagnosticError(op._location(), f"the {form} form does not parse to the same IR")


class Opt:
    def __init__(self, program: str, arguments: Sequence[str], new_context: Callable[[], Context]) -> None:
        self._program, self._new_context = program, new_context
        self._first_context = new_context()
        flags = [Flag(name, "", None, "file") for name in opt_flags.plugin_flag_names(self._first_context)]
        self._arguments = Arguments(
            arguments,
            flags + opt_flags.FLAGS,
            pass_names(self._first_context),
            lambda name: self._first_context._builtin().explain_missing_pass(name),
        )
        self._pipeline = self._arguments["pass-pipeline"] or self._arguments["p"]

    def run(self) -> bool:
        arguments = self._arguments
        if (listing := self._listing()) is not None:
            write_output("-", [listing])
            return True
        if arguments["emit-bytecode-version"] and not arguments["emit-bytecode"]:
            raise UsageError("--emit-bytecode-version needs --emit-bytecode")
        if len(arguments.inputs) > 1:
            raise UsageError("Too many positional arguments specified! Give one input file.")
        if self._pipeline and arguments.passes:
            raise UsageError("'-pass-pipeline' option can't be used with individual pass options")
        self._pass_manager(self._first_context, ANY)  # so that a mistake shows before the input is awaited
        source = read_source(arguments.inputs[0] if arguments.inputs else "-")
        self._watchers = Watchers(arguments, self._first_context, source.name)
        with self._watchers.progress:
            outcomes = [self._process(piece) for piece in split_source(source, arguments["split-input-file"])]
        self._watchers.finish()
        is_successful = all(succeeded for succeeded, _ in outcomes)
        if is_successful or arguments["o"] == "-":
            marker = [arguments["output-split-marker"] + "\n"]
            parts = [part for _, text in outcomes for part in (marker, text)][1:]
            write_output(arguments["o"], itertools.chain.from_iterable(parts))
        return is_successful

    def _listing(self) -> str | None:
        arguments, context = self._arguments, self._first_context
        if arguments["help"]:
            return opt_flags.help_text(self._program, context)
        if arguments["version"]:
            return f"{self._program} (Dialecta {importlib_metadata.version('dialecta')}, for the text of MLIR 22)\n"
        if arguments["show-dialects"]:
            return f"Available Dialects: {','.join(context.available_dialects)}\n"
        return opt_flags.passes_text(context) if arguments["list-passes"] else None

    def _pass_manager(self, context: Context, anchor: str) -> PassManager:
        try:
            if self._pipeline:
                manager = PassManager.parse(self._pipeline, context)
            else:
                manager = PassManager(anchor, context, implicit_nesting=True)
                manager._add_steps([Step(*pair) for pair in self._arguments.passes])
        except ValueError as error:
            raise UsageError(str(error)) from None
        manager.enable_verifier(self._arguments["verify-each"])
        return manager

    def _process(self, source: Source) -> tuple[bool, Iterable[str | bytes]]:
        """Whether it went well, and the output."""
        arguments, context, text = self._arguments, self._new_context(), None
        expects = arguments["verify-diagnostics"]
        context.allow_unregistered_dialects |= arguments["allow-unregistered-dialect"]
        context.keep_names |= arguments["mlir-keep-names"]
        context.print_op_on_diagnostic = arguments["mlir-print-op-on-diagnostic"] and not expects
        if arguments["mlir-disable-threading"]:
            context.enable_multithreading(False)
        handler = ExpectedDiagnostics(source, expects == "only-expected") if expects else SourceDiagnostics(source)
        context.attach_diagnostic_handler(handler)
        try:
            for name in opt_flags.plugin_flag_names(context):
                if arguments[name]:
                    self._load_file(context, name, read_source(arguments[name]))
            text = self._transform(context, source)
        except (DiagnosticError, ReportedError) as error:
            if isinstance(error, DiagnosticError):
                context._report(error)
            self._show_traceback(error.__cause__ or error)
        except TooDeepError as error:
            write_error(f"{source.name}:{source.first_line}:1: error: {error}\n")
        return handler.finish() if isinstance(handler, ExpectedDiagnostics) else text is not None, text or ""

    def _transform(self, context: Context, source: Source) -> Iterable[str | bytes]:
        arguments, external = self._arguments, ExternalResources()
        is_verified = not arguments["mlir-very-unsafe-disable-verifier-on-parsing"]
        with self._watchers.phase("Parser", f"reading {source.name}"), PausedCollector():
            op = (read_single_operation if arguments["no-implicit-module"] else read_module)(context, source, external)
            if is_verified:
                verify(op)
        if arguments["verify-roundtrip"]:
            _verify_round_trip(op)
        if arguments["run-reproducer"]:
            manager = self._reproduced(op, external.pop(REPRODUCER_RESOURCE, {}))
        else:
            manager = self._pass_manager(context, op.OPERATION_NAME)
        manager.run_in_parallel(jobs=arguments["jobs"] or os.cpu_count() or 1)
        if arguments["dump-pass-pipeline"]:
            write_error(f"Pass Manager with {len(manager._items)} passes:\n{manager._indented_text()}\n\n")
        if path := arguments["mlir-generate-reproducer"]:
            write_output(path, [whole_reproducer_text(op, manager)])
        self._watchers.attach(manager)
        Run(manager, op).execute()
        options = opt_flags.print_options(arguments)
        if is_verified and (manager._settings.verify_each or not manager._items):
            options = options._replace(assume_verified=True)
        with self._watchers.phase("Output", "printing"), PausedCollector():
            if arguments["emit-bytecode"]:
                return self._bytecode(op, external)
            return itertools.chain(file_pieces(op, options, external), ["\n"])

    def _bytecode(self, op: Operation, external: ExternalResources) -> list[bytes]:
        version = self._arguments["emit-bytecode-version"]
        try:
            return late.bytecode_pieces(op, version and int(version), external)
        except ValueError as error:
            raise DiagnosticError(op._location(), f"cannot write bytecode: {error}") from None

    @staticmethod
    def _load_file(context: Context, flag: str, source: Source) -> None:
        with context.attach_diagnostic_handler(SourceDiagnostics(source)), DefinitionScope(context):
            try:
                verify(module := read_module(context, source))
                opt_flags.plugin_flag(context, flag).load(module)
            except DiagnosticError as error:
                context._report(error)
                raise ReportedError from error.__cause__

    @staticmethod
    def _reproduced(op: Operation, settings: dict[str, str | bool]) -> PassManager:
        context, pipeline = op._attrs.context, settings.get("pipeline")
        try:
            if not isinstance(pipeline, str):
                raise ValueError(
                    f"the input is not a reproducer: it has no pipeline in an '{REPRODUCER_RESOURCE}' resource"
                )
            manager = PassManager.parse(pipeline, context)
        except ValueError as error:
            raise DiagnosticError(op._location(), str(error)) from None
        manager.enable_verifier(settings.get("verify_each") is not False)
        if settings.get("disable_threading") is True:
            context.enable_multithreading(False)
        return manager

    def _show_traceback(self, error: BaseException) -> None:
        if self._arguments["mlir-print-stacktrace-on-diagnostic"]:
            traceback.print_exception(error)


def run_opt(
    arguments: Sequence[str], *, program: str = "dialecta-opt", new_context: Callable[[], Context] = Context
) -> int:
    """Runs the command in this process, and returns its exit status."""
    try:
        return 0 if Opt(program, arguments, new_context).run() else 1
    except (UsageError, PluginError) as error:
        write_error(f"{program}: error: {error}\n")
    except MemoryError:
        write_error(f"{program}: error: out of memory\n")
    except SystemExit as error:  # from a hook that has no op to blame
        write_error(f"{program}: error: a plugin tried to end the command: {describe(error)}\n")
    return 1


def main() -> NoReturn:
    exit_with(lambda: run_opt(sys.argv[1:]))
