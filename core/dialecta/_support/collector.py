"""Keeps the cyclic collector from scanning the IR again and again as it grows.

Its settings are process-wide, so the last borrower in any thread restores them.
"""

import gc
import os
import sys
import threading

_MANY_NEW_OBJECTS = 20_000
_FULL_COLLECTION_SPACING = 20
_GROWTH_BETWEEN_SCANS = 6


class _Settings:
    lock = threading.RLock()  # a finalizer may run while this is held, and use the IR
    pauses = 0
    was_enabled = False
    builders = 0
    is_own_process = False
    scanned_size = 0  # in blocks of memory
    original_thresholds = our_thresholds = (0, 0, 0)


class PausedCollector:
    """Pauses the collector inside `with`."""

    __slots__ = ()

    def __enter__(self) -> None:
        with _Settings.lock:
            if not _Settings.pauses:
                _Settings.was_enabled = gc.isenabled()
                gc.disable()
            _Settings.pauses += 1

    def __exit__(self, *exception: object) -> None:
        is_backlog = gc.get_count()[0] > _MANY_NEW_OBJECTS and gc.get_count()[0] > gc.get_threshold()[0] > 0
        with _Settings.lock:
            if not _Settings.pauses:  # a fork has ended it
                return
            _Settings.pauses -= 1
            resumes = not _Settings.pauses and _Settings.was_enabled
            if resumes:
                gc.enable()
        if resumes and is_backlog:
            _settle_new_objects()


def _settle_new_objects() -> None:
    if not _Settings.is_own_process:
        gc.collect(1)  # one scan makes them old, where the collector would take one for each generation
        return
    # They are nearly all IR that lives on, so a command scans only once its memory has multiplied.
    if 0 < _Settings.scanned_size * _GROWTH_BETWEEN_SCANS < sys.getallocatedblocks():
        gc.unfreeze()
        gc.collect()
        _Settings.scanned_size = 0
    _Settings.scanned_size = _Settings.scanned_size or sys.getallocatedblocks()
    gc.freeze()


def space_out_full_collections() -> None:
    """For while a user's code builds IR. Young garbage is collected as often as ever."""
    with _Settings.lock:
        if not _Settings.builders:
            young, middle, old = _Settings.original_thresholds = gc.get_threshold()
            gc.set_threshold(young, middle, min(old * _FULL_COLLECTION_SPACING, 1 << 30))
            _Settings.our_thresholds = gc.get_threshold()
        _Settings.builders += 1


def restore_full_collections() -> None:
    with _Settings.lock:
        if not _Settings.builders:  # a fork has restored them
            return
        _Settings.builders -= 1
        if not _Settings.builders:
            now = gc.get_threshold()
            if now[2] == _Settings.our_thresholds[2]:  # otherwise the user has chosen another since
                gc.set_threshold(now[0], now[1], _Settings.original_thresholds[2])


def _restore_after_fork() -> None:
    """A forked child would keep our settings: it lacks the other threads, and a pool's worker never unwinds."""
    _Settings.lock = threading.RLock()
    if _Settings.pauses and _Settings.was_enabled:
        gc.enable()
    _Settings.pauses, _Settings.builders = 0, min(_Settings.builders, 1)
    restore_full_collections()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restore_after_fork)


def is_own_process() -> bool:
    """Whether this process is one of our commands or workers, and not a user's program."""
    return _Settings.is_own_process


def take_over_collector() -> None:
    """For a command or a worker, whose process is its own."""
    _Settings.is_own_process = True
    gc.set_threshold(100_000, 50, 100)
