"""Runs nested pipelines on sibling ops side by side. The IR and the order of diagnostics are those of a serial run."""

from __future__ import annotations

import contextlib
import copy
import traceback
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, Any, NamedTuple

from dialecta._ir import edit
from dialecta._ir.ambient import thread
from dialecta._ir.context import Context
from dialecta._ir.flat import Table
from dialecta._ir.locations import materialize
from dialecta._ir.operation import Operation
from dialecta._ir.walk import children, pre_order
from dialecta._passes.passes import Pass
from dialecta._passes.pools import has_main_module, worker_count
from dialecta._passes.transport import Receiver, Sender
from dialecta._rewrite.regions import contents
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import Diagnostic, DiagnosticError, describe
from dialecta._support.source import Source

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager

Outcome = tuple[bool, list[Diagnostic]]
"""For one op: whether its pipelines succeeded, and what they emitted."""


def holding_diagnostics(work: Callable[[Operation], bool], op: Operation) -> Outcome:
    """Runs `work`, and keeps what it emits from the handlers, so that they can be given it in order."""
    ambient, diagnostics = thread.ambient, list[Diagnostic]()
    outer, ambient.held_diagnostics = (
        ambient.held_diagnostics,
        (op._attrs.context, len(op._attrs.context._handlers), diagnostics),
    )
    try:
        return work(op), diagnostics
    finally:
        ambient.held_diagnostics = outer


def in_threads(executor: Executor, work: Callable[[Operation], bool], targets: Sequence[Operation]) -> list[Outcome]:
    """The threads share the IR and the passes."""
    futures = [executor.submit(holding_diagnostics, work, op) for op in targets]
    try:
        return [future.result() for future in futures]
    finally:
        for future in futures:
            if not future.cancel():
                future.exception()  # nothing may still be changing the IR when the caller goes on


class _Job(NamedTuple):
    manager_class: type[PassManager]
    sources: list[tuple[str, str, int, int]]
    shows_ops: bool
    verify_each: bool
    pipelines: list[Any]
    additions: list[Any]
    parent: tuple[Any, ...]
    positions: list[int]  # of the ops to work on, among the parent's children


class _Answer(NamedTuple):
    dialects: list[str]
    results: list[Any]
    statistics: list[Any]
    cause: BaseException | None


class _UnsendableError(Exception):
    """A job cannot be pickled here, or unpickled in a worker."""


def _outline(pipeline: PassManager) -> tuple[str, list[Any]]:
    return pipeline.anchor_op, [item if isinstance(item, Pass) else _outline(item) for item in pipeline._items]


def _batches(targets: Sequence[Operation], count: int) -> list[list[Operation]]:
    """Of about equal numbers of ops."""
    batches: list[list[Operation]] = [[] for _ in range(min(count, len(targets)))]
    loads, sizes = [0] * len(batches), {op: 1 + len(contents(op._regions)[1]) for op in targets}
    for op in sorted(targets, key=lambda op: -sizes[op]):
        lightest = loads.index(min(loads))
        batches[lightest].append(op)
        loads[lightest] += sizes[op]
    order = {op: position for position, op in enumerate(targets)}
    return [sorted(batch, key=order.__getitem__) for batch in batches]


def in_processes(
    executor: Executor,
    pipelines: Sequence[PassManager],
    parent: Operation,
    targets: Sequence[Operation],
    verify_each: bool,
) -> tuple[list[Outcome], BaseException | None] | None:
    """The outcomes, and the first exception behind a failure. None if only a serial run will do.

    Each worker gets a copy of `parent`, without the insides of the other workers' ops. Nothing changes here until
    every worker has answered.
    """
    context, positions = parent._attrs.context, {op: position for position, op in enumerate(children(parent))}
    sources = [(source.name, source.text, source.first_line, source.first_column) for source in context._sources]
    outlines = [_outline(pipeline) for pipeline in pipelines]
    common = (type(pipelines[0]), sources, context.print_op_on_diagnostic, verify_each, outlines)
    sender = Sender(context, by_value=not has_main_module(executor))
    sent: list[tuple[list[Operation], Table, Future[bytes]]] = []
    try:
        for batch in _batches(targets, worker_count(executor)):
            with PausedCollector():
                table = Table(context, context._source_starts[-1])
                packed = table.pack(parent, set(targets) - set(batch))
                job = _pickled(sender, _Job(*common, table.take_additions(), packed, [positions[op] for op in batch]))
            sent.append((batch, table, executor.submit(_work, job)))
        pickled_answers = [future.result() for _, _, future in sent]
        with PausedCollector():
            answers = [sender.unpack(answer) for answer in pickled_answers]
    except _UnsendableError as error:
        problem = f"the passes run serially, since they or their dialects cannot be sent to a worker: {error}"
        warnings.warn(problem, RuntimeWarning, stacklevel=1)
        return None
    except Exception as error:
        message = f"a parallel worker failed, and the IR is as it was: {type(error).__name__}: {error}"
        raise DiagnosticError(parent._location(), message) from error
    finally:
        for _, _, future in sent:
            future.cancel()
    if None in answers:  # a pass has edited outside its own op
        return None
    passes = [pass_ for pipeline in pipelines for pass_ in pipeline._passes()]
    results: dict[Any, tuple[Any, ...]] = {}
    outcomes = []
    for (batch, table, _), answer in zip(sent, answers, strict=True):
        results.update({op: (table, *result) for op, result in zip(batch, answer.results, strict=True)})
        for namespace in answer.dialects:
            context._dialect(namespace)
        for pass_, counts in zip(passes, answer.statistics, strict=True):
            pass_.statistics.update(counts)
    with PausedCollector():
        for op in targets:  # in order, since new resources are numbered as they come
            table, packed, is_successful, diagnostics, additions = results[op]
            table.apply_additions(additions)
            edit.replace_contents(op, table.unpack(packed))
            outcomes.append((is_successful, [_unpack_diagnostic(table, context, item) for item in diagnostics]))
    return outcomes, next((answer.cause for answer in answers if answer.cause is not None), None)


def _pickled(sender: Sender, job: _Job) -> bytes:
    try:
        return sender.pack(job)
    except Exception as error:
        raise _UnsendableError(describe(error)) from error


def _pack_diagnostic(table: Table, diagnostic: Diagnostic) -> tuple[Any, ...]:
    notes = [_pack_diagnostic(table, note) for note in diagnostic.notes]
    return diagnostic.severity, table.pack_location(diagnostic.location), diagnostic.message, notes


def _unpack_diagnostic(table: Table, context: Context, packed: tuple[Any, ...]) -> Diagnostic:
    severity, location, message, notes = packed
    notes = [_unpack_diagnostic(table, context, note) for note in notes]
    return Diagnostic(severity, materialize(table.unpack_location(location), context), message, notes)


def _work(pickled_job: bytes) -> bytes:
    """In a worker: a context, passes and a generation of its own."""
    with contextlib.ExitStack() as cleanup:
        try:
            with PausedCollector():
                receiver = Receiver(pickled_job, cleanup)
        except Exception as error:
            raise _UnsendableError(describe(error)) from error
        return _answer(receiver)


def _answer(receiver: Receiver) -> bytes:
    context, job = receiver.context, receiver.job
    context.print_op_on_diagnostic = job.shows_ops
    context._sources, context._source_starts = [], [0]
    for source in job.sources:
        context._add_source(Source(*source))

    def rebuilt(anchor: str, items: list[Any]) -> PassManager:
        manager: PassManager = job.manager_class(anchor, context)
        manager._items = [copy.copy(item) if isinstance(item, Pass) else rebuilt(*item) for item in items]
        return manager

    with PausedCollector():
        table = Table(context, context._source_starts[-1], is_copy=True)
        table.apply_additions(job.additions)
        parent = table.unpack(job.parent)
    manager, siblings = rebuilt(parent.OPERATION_NAME, job.pipelines), children(parent)
    manager.enable_verifier(job.verify_each)
    targets = [siblings[position] for position in job.positions]
    surroundings = _surroundings(parent, targets)
    outcomes, cause = manager._run_as_worker(parent, targets)
    if _surroundings(parent, targets) != surroundings:
        return receiver.pack(None)
    with PausedCollector():
        results = [
            (table.pack(op), succeeded, [_pack_diagnostic(table, item) for item in diagnostics], table.take_additions())
            for op, (succeeded, diagnostics) in zip(targets, outcomes, strict=True)
        ]
        statistics = [pass_.statistics for pass_ in manager._passes()]
        return receiver.pack(_Answer(context.loaded_dialects, results, statistics, _portable(cause, receiver)))


def _surroundings(parent: Operation, targets: Sequence[Operation]) -> list[object]:
    own = set(targets)
    return [(op, None if op in own else op._attrs) for op in pre_order(parent, lambda op: op not in own)]


def _portable(error: BaseException | None, receiver: Receiver) -> BaseException | None:
    """A copy that can be pickled, with its traceback as a note."""
    if error is None:
        return None
    try:
        copied = copy.copy(error)  # fails where unpickling would
        receiver.pack(copied)
    except Exception:
        copied = RuntimeError(describe(error))
    copied.add_note("In a worker:\n" + "".join(traceback.format_exception(error)))
    return copied
