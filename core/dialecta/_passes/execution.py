"""One run of a pipeline."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialecta._analysis.verifier import verify
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.walk import children
from dialecta._passes.analyses import AnalysisManager
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass, running
from dialecta._support.diagnostics import DiagnosticError, MLIRError, PluginError, ReportedError

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager


class Settings:
    def __init__(self) -> None:
        self.verify_each = True
        self.instrumentations: list[PassInstrumentation] = []


class _Execution:
    def __init__(self, run: Run, op: Operation, analyses: AnalysisManager) -> None:
        self._run, self._op = run, op
        self.analyses = analyses
        self.preserved: set[type] | None = set()
        self.has_failed = False

    def run_pipeline(self, pipeline: PassManager | str, op: Operation) -> None:
        if not self._op.is_ancestor_of(op):
            raise op.error(
                "Trying to schedule a dynamic pipeline on an operation that isn't nested under the current "
                "operation the pass is processing"
            )
        self._run.dynamic(pipeline, op._raw, self.analyses.child(op))


class Run:
    """A run is one generation, and each dialect or extension that loads during it begins another.

    A pass is initialised before it executes in a generation other than the one it was initialised for.
    """

    def __init__(self, manager: PassManager, op: Operation) -> None:
        self._manager, self._op = manager, op
        self._context = op._attrs.context
        self._settings = manager._settings
        self._watchers = [
            *self._settings.instrumentations,
            *[watcher for registry in self._context._registries for watcher in registry._instrumentations(manager)],
        ]
        self._generations: dict[Pass, int] = {}
        self._parsed: dict[tuple[str, str], PassManager] = {}

    def execute(self) -> None:
        manager, op = self._manager, self._op
        _check_anchor(manager, op)
        self._initialize(manager)
        for watcher in self._watchers:
            watcher.before_run(manager, op)
        try:
            self._pipeline(manager, op, AnalysisManager(op, None, self._watchers), manager)
        finally:
            for watcher in reversed(self._watchers):
                watcher.after_run(manager, op)

    def _initialize(self, pipeline: PassManager) -> None:
        context = self._context
        passes = list(dict.fromkeys(pipeline._passes()))
        for pass_ in passes:
            for namespace in pass_.dependent_dialects:
                if context._dialect(namespace) is None:
                    message = (
                        f"the pass '{pass_.name}' needs the dialect '{namespace}', which no installed plugin provides"
                    )
                    raise DiagnosticError(self._op._location(), message)
            context._extend(pass_.name)
        outer, running.execution = running.execution, None
        try:
            while stale := [pass_ for pass_ in passes if self._generations.get(pass_) != context._generation]:
                for pass_ in stale:
                    self._initialize_pass(pass_)
        finally:
            running.execution = outer

    def _initialize_pass(self, pass_: Pass) -> None:
        try:
            with DefinitionScope(self._context) as ambient:
                ambient.ip = None
                pass_.initialize(self._context)
        except (DiagnosticError, ReportedError):
            raise
        except Exception as error:
            message = f"the pass '{pass_.name}' failed to initialize: {_describe(error)}"
            raise DiagnosticError(self._op._location(), message) from error
        self._generations[pass_] = self._context._generation

    def dynamic(self, pipeline: PassManager | str, op: Operation, analyses: AnalysisManager) -> None:
        if isinstance(pipeline, str):
            key = (pipeline, op.OPERATION_NAME)
            if key not in self._parsed:
                parsed = type(self._manager)(op.OPERATION_NAME, self._context)
                parsed.add(pipeline)
                self._parsed[key] = parsed
            pipeline = self._parsed[key]
        _check_anchor(pipeline, op)
        self._initialize(pipeline)
        self._watched_pipeline(pipeline, op, analyses, pipeline)

    def _watched_pipeline(
        self, pipeline: PassManager, op: Operation, analyses: AnalysisManager, root: PassManager
    ) -> None:
        for watcher in self._watchers:
            watcher.before_pipeline(pipeline, op)
        try:
            self._pipeline(pipeline, op, analyses, root)
        finally:
            for watcher in reversed(self._watchers):
                watcher.after_pipeline(pipeline, op)

    def _pipeline(self, pipeline: PassManager, op: Operation, analyses: AnalysisManager, root: PassManager) -> None:
        """`root` is the top-level or dynamic pipeline that `pipeline` is part of."""
        for is_pass, group in itertools.groupby(list(pipeline._items), lambda item: isinstance(item, Pass)):
            items = list(group)
            _check_schedulable(op)
            if not is_pass:
                self._nested(items, op, analyses, root)  # type: ignore[arg-type]
            for pass_ in items:
                if isinstance(pass_, Pass):
                    if self._generations.get(pass_) != self._context._generation:
                        self._initialize(root)
                    self._pass(pass_, op, analyses)

    def _nested(
        self, pipelines: Sequence[PassManager], op: Operation, analyses: AnalysisManager, root: PassManager
    ) -> None:
        """Adjacent nested pipelines run as one: all of them on the first op, then all on the next."""
        has_failed = False
        for child in children(op):
            try:
                for pipeline in pipelines:
                    if self._is_for(pipeline, child):
                        self._watched_pipeline(pipeline, child, analyses.child(child), root)
            except (DiagnosticError, ReportedError) as error:
                if isinstance(error, DiagnosticError):
                    self._context._report(error)
                has_failed, cause = True, error.__cause__
        analyses._invalidate((), children=False)
        if has_failed:
            raise ReportedError from cause
        if self._settings.verify_each:
            verify(op)

    def _is_for(self, pipeline: PassManager, op: Operation) -> bool:
        if pipeline.anchor_op != "any":
            return pipeline.anchor_op == op.OPERATION_NAME
        passes = [item for item in pipeline._items if isinstance(item, Pass)]
        return op._is_isolated and all(pass_._can_run_on(type(op), self._context) for pass_ in passes)

    def _pass(self, pass_: Pass, op: Operation, analyses: AnalysisManager) -> None:
        if not pass_._can_run_on(type(op), self._context):
            raise op.error(f"trying to schedule pass '{pass_.name}' on an unsupported operation")
        for watcher in self._watchers:
            watcher.before_pass(pass_, op)
        try:
            self._run_and_verify(pass_, op, analyses)
        except (DiagnosticError, ReportedError):
            for watcher in reversed(self._watchers):
                watcher.after_pass_failed(pass_, op)
            raise
        for watcher in reversed(self._watchers):
            watcher.after_pass(pass_, op)

    def _run_and_verify(self, pass_: Pass, op: Operation, analyses: AnalysisManager) -> None:
        execution, location = _Execution(self, op, analyses), op._location()
        subject = f"the pass '{pass_.name}'", f"on {_identify(op)}"
        outer, running.execution = running.execution, execution
        try:
            with DefinitionScope(self._context) as ambient:
                ambient.ip, ambient.location = None, location
                ambient.casting = type(pass_) is not _registered_class(self._context, pass_)
                pass_.run(op)
        except DiagnosticError as error:
            raise (
                error.note(f"in {subject[0]} {subject[1]}", location) if self._names_passes else error
            ) from error.__cause__
        except ReportedError:
            raise
        except Exception as error:
            raise DiagnosticError(location, f"{subject[0]} failed {subject[1]}: {_describe(error)}") from error
        finally:
            running.execution = outer
        if execution.has_failed:
            raise DiagnosticError(location, f"{subject[0]} failed {subject[1]}")
        if execution.preserved is not None:
            analyses._invalidate(execution.preserved)
            try:
                if self._settings.verify_each:
                    verify(op)
            except (DiagnosticError, ReportedError) as error:
                if isinstance(error, DiagnosticError):
                    self._context._report(error)
                raise DiagnosticError(location, f"{subject[0]} left invalid IR {subject[1]}") from None

    @property
    def _names_passes(self) -> bool:
        """Notes that `expected-error` tests do not know of are left out where the op's text is, too."""
        return self._context.print_op_on_diagnostic


def _registered_class(context: Context, pass_: Pass) -> object:
    """The class that a plugin registered under this pass's name. Such a pass never sees casters."""
    return next(filter(None, (registry._passes.get(pass_.name) for registry in reversed(context._registries))), None)


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, MLIRError | PluginError) else f"{type(error).__name__}: {error}"


def _identify(op: Operation) -> str:
    name = op._attrs.get("sym_name")
    return f"'{op.OPERATION_NAME}'" + ("" if name is None else f" @{getattr(name, 'value', name)}")


def _check_anchor(pipeline: PassManager, op: Operation) -> None:
    if pipeline.anchor_op not in ("any", op.OPERATION_NAME):
        raise DiagnosticError(
            op._location(), f"can't run '{pipeline.anchor_op}' pass manager on '{op.OPERATION_NAME}' op"
        )


def _check_schedulable(op: Operation) -> None:
    if op._dialect is None:
        raise op.error("trying to schedule a pass on an unregistered operation")
    if not op._is_isolated:
        raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
