"""One run of a pipeline."""

from __future__ import annotations

import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from dialecta._ir.ambient import DefinitionScope, thread
from dialecta._ir.context import Context
from dialecta._ir.locations import Location
from dialecta._ir.operation import Operation
from dialecta._ir.registry import PASSES
from dialecta._ir.walk import children
from dialecta._passes.analyses import AnalysisManager
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass, running
from dialecta._passes.reverification import Verified
from dialecta._support.diagnostics import DiagnosticError, MLIRError, ReportedError, describe

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from dialecta._passes.manager import PassManager
    from dialecta._passes.parallel import Outcome


class Settings:
    """How a top-level pipeline is run."""

    def __init__(self) -> None:
        self.verify_each = True
        self.jobs = 1
        self.executor: Executor | None = None
        self.instrumentations: list[PassInstrumentation] = []


class _Execution:
    def __init__(self, run: Run, op: Operation, analyses: AnalysisManager) -> None:
        self._run, self._op = run, op
        self.analyses = analyses
        self.preserved: set[type] | None = set()
        self.has_failed = False
        self.sees_casters = False

    def run_pipeline(self, pipeline: PassManager | str, op: Operation) -> None:
        if not self._op.is_ancestor_of(op):
            raise op.error(
                "Trying to schedule a dynamic pipeline on an operation that isn't nested under the current "
                "operation the pass is processing"
            )
        self._run.run_dynamic_pipeline(pipeline, op._raw, self.analyses.child(op))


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
        self._lock = threading.RLock()
        self._cleanup = contextlib.ExitStack()
        self._executor = self._settings.executor
        self._cause: BaseException | None = None  # the first exception behind a failure
        self._verified = Verified()
        self._parsed: dict[tuple[str, str], PassManager] = {}

    def execute(self) -> None:
        """Raises `DiagnosticError`, or `ReportedError` once the errors have been emitted."""
        manager, op = self._manager, self._op
        _check_anchor(manager, op)
        self._initialize(manager)
        for watcher in self._watchers:
            watcher.before_run(manager, op)
        try:
            with self._cleanup:
                analyses = AnalysisManager(op, None, self._watchers)
                if not self._succeeds(lambda: self._pipeline(manager, op, analyses, manager)):
                    for watcher in () if type(op)._is_erased else reversed(self._watchers):
                        watcher.after_failed_run(manager, op)
                    raise ReportedError from self._cause
        finally:
            for watcher in reversed(self._watchers):
                watcher.after_run(manager, op)

    def execute_as_worker(self, targets: Sequence[Operation]) -> tuple[list[Outcome], BaseException | None]:
        """Runs the manager's nested pipelines on these children of its op."""
        self._watchers, analyses = [], AnalysisManager(self._op, None, [])
        work = functools.partial(self._on_child, self._manager._items, analyses, self._manager)  # type: ignore[arg-type]
        parallel = import_module("dialecta._passes.parallel")
        return [parallel.holding_diagnostics(work, op) for op in targets], self._cause

    def _succeeds(self, work: Callable[[], None]) -> bool:
        """Emits the error with which `work` fails."""
        try:
            work()
        except (DiagnosticError, ReportedError) as error:
            if isinstance(error, DiagnosticError):
                self._context._report(error)
            self._cause = self._cause or error.__cause__
            return False
        return True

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
            with self._lock:
                while stale := [pass_ for pass_ in passes if self._generations.get(pass_) != context._generation]:
                    for pass_ in stale:
                        self._initialize_pass(pass_)
        finally:
            running.execution = outer

    def _initialize_pass(self, pass_: Pass) -> None:
        try:
            with DefinitionScope(self._context) as ambient:
                ambient.ip = None
                pass_._initialize(self._context)
        except (DiagnosticError, ReportedError, KeyboardInterrupt):
            raise
        except BaseException as error:  # `sys.exit` too
            subject = f"the pass '{pass_.name}'"
            self._fail(error, self._op._location(), f"{subject} failed to initialize", f"while initializing {subject}")
        self._generations[pass_] = self._context._generation

    def _fail(self, error: BaseException, location: Location, summary: str, note: str) -> NoReturn:
        """Turns an exception from a pass into located errors. Those of an `MLIRError` stay as they are."""
        if not (isinstance(error, MLIRError) and error.error_diagnostics):
            raise DiagnosticError(location, f"{summary}: {describe(error)}") from error
        for diagnostic in error.error_diagnostics:
            if self._context.print_op_on_diagnostic:
                diagnostic.attach_note(note, location)
            self._context._emit(diagnostic)
        raise ReportedError from error

    def run_dynamic_pipeline(self, pipeline: PassManager | str, op: Operation, analyses: AnalysisManager) -> None:
        """For `Pass.run_pipeline`."""
        if isinstance(pipeline, str):
            key = (pipeline, op.OPERATION_NAME)
            if key not in self._parsed:
                parsed = type(self._manager)(op.OPERATION_NAME, self._context)
                parsed.add(pipeline)
                self._parsed.setdefault(key, parsed)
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
        targets = [child for child in children(op) if any(self._is_for(pipeline, child) for pipeline in pipelines)]
        work = functools.partial(self._on_child, pipelines, analyses, root)
        if len(targets) > 1 and self._may_run_in_parallel(targets):
            verdicts = self._in_parallel(pipelines, op, targets, work, analyses)
        else:
            verdicts = [work(child) for child in targets]
        analyses._invalidate((), children=False)
        if not all(verdicts):
            raise ReportedError
        if self._settings.verify_each:
            self._verified.verify(op)

    def _on_child(
        self, pipelines: Sequence[PassManager], analyses: AnalysisManager, root: PassManager, child: Operation
    ) -> bool:
        def run_all() -> None:
            for pipeline in () if type(child)._is_erased else pipelines:
                if self._is_for(pipeline, child):
                    self._watched_pipeline(pipeline, child, analyses.child(child), root)

        return self._succeeds(run_all)

    def _may_run_in_parallel(self, targets: Sequence[Operation]) -> bool:
        is_wanted = self._context._multithreading and (self._executor is not None or self._settings.jobs > 1)
        is_worker = thread.ambient.held_diagnostics is not None
        is_watched = thread.ambient.listener is not None or any(w.needs_serial_order for w in self._watchers)
        is_watched |= self._context.keep_names  # a worker process would send back new values
        return is_wanted and not (is_worker or is_watched) and all(op._is_isolated for op in targets)

    def _in_parallel(
        self,
        pipelines: Sequence[PassManager],
        op: Operation,
        targets: Sequence[Operation],
        work: Callable[[Operation], bool],
        analyses: AnalysisManager,
    ) -> list[bool]:
        parallel = import_module("dialecta._passes.parallel")  # with `concurrent.futures`, it is slow to import
        pools = import_module("dialecta._passes.pools")
        if self._executor is None:
            self._executor = self._cleanup.enter_context(pools.new_pool(self._settings.jobs))
        if pools.shares_memory(self._executor):
            outcomes = parallel.in_threads(self._executor, work, targets)
        else:
            answer = parallel.in_processes(self._executor, pipelines, op, targets, self._settings.verify_each)
            if answer is None:
                return [work(child) for child in targets]
            outcomes, self._cause = answer[0], self._cause or answer[1]
            analyses._invalidate(())
        for _, diagnostics in outcomes:
            for diagnostic in diagnostics:
                self._context._emit(diagnostic)
        return [is_successful for is_successful, _ in outcomes]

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
        if not self._succeeds(lambda: self._run_and_verify(pass_, op, analyses)):
            for watcher in () if type(op)._is_erased else reversed(self._watchers):
                watcher.after_pass_failed(pass_, op)
            raise ReportedError
        for watcher in reversed(self._watchers):
            watcher.after_pass(pass_, op)

    def _run_and_verify(self, pass_: Pass, op: Operation, analyses: AnalysisManager) -> None:
        execution, location = _Execution(self, op, analyses), op._location()
        subject, place = f"the pass '{pass_.name}'", f"on {_identify(op)}"
        outer, running.execution = running.execution, execution
        try:
            with DefinitionScope(self._context) as ambient:
                ambient.ip, ambient.location = None, location
                # What a plugin's pass runs belongs to the plugin too.
                is_unregistered = type(pass_) is not _registered_class(self._context, pass_)
                ambient.casting = execution.sees_casters = is_unregistered and (outer is None or outer.sees_casters)
                pass_.run(op)
        except DiagnosticError as error:
            # `expected-error` tests do not know this note, so it is left out where the op's text is, too.
            if self._context.print_op_on_diagnostic:
                error.note(f"in {subject} {place}", location)
            raise
        except (ReportedError, KeyboardInterrupt):
            raise
        except BaseException as error:  # `sys.exit` too
            self._fail(error, location, f"{subject} failed {place}", f"in {subject} {place}")
        finally:
            running.execution = outer
        if type(op)._is_erased:
            raise DiagnosticError(location, f"{subject} failed {place}: it erased the op that it runs on")
        if execution.has_failed:
            raise DiagnosticError(location, f"{subject} failed {place}")
        if execution.preserved is not None:
            analyses._invalidate(execution.preserved)
            is_last = op is self._op and pass_ is self._manager._items[-1]
            if self._settings.verify_each and not self._succeeds(lambda: self._verified.verify(op, is_last=is_last)):
                raise DiagnosticError(location, f"{subject} left invalid IR {place}")


def _registered_class(context: Context, pass_: Pass) -> object:
    """The class that a plugin registered under this pass's name. Such a pass never sees casters."""
    known = [registry._definitions[PASSES].get(pass_.name, ()) for registry in reversed(context._registries)]
    return next(itertools.chain(*known), None)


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
