"""The workers behind `jobs=N`, and what can be told of an executor."""

from __future__ import annotations

import concurrent.futures
import contextlib
import functools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from dialecta._support.collector import is_own_process, take_over_collector
from dialecta._support.signals import ENDING_SIGNALS


def shares_memory(executor: Executor) -> bool:
    """Whether its workers see our objects. Those of a pool of interpreters don't, though they are threads."""
    return isinstance(executor, ThreadPoolExecutor) and not isinstance(
        executor, getattr(concurrent.futures, "InterpreterPoolExecutor", ())
    )


def has_main_module(executor: Executor) -> bool:
    """Whether its workers have what the script defines, by forking or by importing the script."""
    return isinstance(executor, ProcessPoolExecutor)


def worker_count(executor: Executor) -> int:
    """How many tasks it runs at once. `Executor` has no public way to ask."""
    dask_client = getattr(executor, "_client", None)
    if hasattr(dask_client, "nthreads"):
        count = sum(dask_client.nthreads().values())  # type: ignore[union-attr]
    else:
        count = getattr(executor, "_max_workers", 0)
    return count or os.cpu_count() or 1


@contextlib.contextmanager
def new_pool(jobs: int) -> Iterator[Executor]:
    """Workers that end with the `with` block, or with this process, however that ends."""
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        with ThreadPoolExecutor(jobs) as threads:
            yield threads
        return
    # Nothing is ever sent: a worker learns that its parent is gone when the parent's end closes.
    workers_end, parents_end = multiprocessing.Pipe(duplex=False)
    with workers_end, parents_end:
        if _may_fork():
            forking = multiprocessing.get_context("fork")
            pool: Any = ProcessPoolExecutor(jobs, forking, _start_worker, (workers_end, parents_end))
            abandon = functools.partial(pool.shutdown, wait=False)
        else:  # unlike the standard library's new interpreters, loky's do not run the script again
            if is_own_process():  # after a signal, loky's tracker removes the pool's semaphores, and need not say so
                sys.warnoptions.append("ignore:resource_tracker")
            pool = import_module("loky").ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(workers_end,))
            abandon = functools.partial(pool.shutdown, kill_workers=True)
            if os.name == "posix":
                resource_tracker.ensure_running()  # now, since starting it unblocks signals
        finish = pool.shutdown
        try:
            _launch(pool)
            yield pool
        except KeyboardInterrupt:
            finish = abandon
            raise
        finally:
            finish()


def _may_fork() -> bool:
    """Forking spares a command a second round of imports. Any other thread, even a native one, makes it unsafe."""
    return is_own_process() and os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1


def _launch(pool: Executor) -> None:
    """The first task starts the workers. They inherit blocked signals, so Ctrl-C cannot catch one half started."""
    if os.name != "posix":
        pool.submit(int)
        return
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        pool.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _start_worker(workers_end: Connection, parents_end: Connection | None = None) -> None:
    """On a signal a worker ends at once, and leaves it to its parent to react."""
    if parents_end is not None:
        parents_end.close()  # the copy that forking made
    threading.Thread(target=_end_with_parent, args=(workers_end,), daemon=True).start()
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    if os.name == "posix":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    take_over_collector()


def _end_with_parent(workers_end: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        workers_end.recv_bytes()
    os._exit(1)
