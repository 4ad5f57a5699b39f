"""Who frees a buffer once a call has ended.

A buffer that a global refers to stays with the module. Any other result belongs to its arrays. What is left in the
ledger after a failure belongs to no one, and is freed.
"""

import bisect
import ctypes
import functools
import threading
import weakref
from collections.abc import Iterable
from typing import Any

from dialect_execution_engine import calls, support
from dialect_execution_engine.calls import Ledger
from dialect_to_llvm import GLOBAL_ALLOCATION

Span = tuple[int, int]
"""The first address of some memory, and the one after its last."""


class Allocation:
    """Mixed into the ctypes array of a buffer's bytes. The buffer is freed with the last array that views it."""

    runtime: calls.Runtime
    size: int

    def __del__(self, address_of: Any = ctypes.addressof) -> None:  # globals may be gone when the process ends
        self.runtime.release(address_of(self), self.size)


@functools.lru_cache(maxsize=256)
def _allocation_type(size: int) -> Any:
    """The size -1 stands for a library's buffer, whose size is not known."""
    fields = {"runtime": calls.runtime(), "size": size, "_type_": ctypes.c_char, "_length_": max(size, 0)}
    return type("Allocation", (Allocation, ctypes.Array), fields)


class Call:
    """The state of a call of code that keeps no address in a global. It is used again for the next.

    Arguments are lent, the code runs and its results are read inside `with`.
    """

    def __init__(self, imports_buffers: bool, ledger: Ledger | None = None) -> None:
        self.ledger, self._imports_buffers = Ledger() if ledger is None else ledger, imports_buffers
        self.ledger_address = ctypes.addressof(self.ledger)
        self.lent: list[tuple[Any, int]] = []
        """Each array, or `memoryview`, that the code may use, with the pointer that it has to it."""
        self._returned: dict[int, Allocation] = {}
        self._record: Any = None
        if ledger is None:
            weakref.finalize(self, self.ledger.close).atexit = False

    def _claim(self, address: int) -> int:
        """Strikes a buffer out of the ledger, and returns its size or -1."""
        if self._record is None:  # code that allocates nothing does without the runtime
            self._record = calls.runtime().record
        return self._record(self.ledger_address, address, -1)  # type: ignore[no-any-return]

    def owner_of(self, allocated: int, aligned: int) -> Allocation | list[Any] | None:
        """What keeps the elements of a result alive. None if they are still the module's, and must be copied."""
        if not allocated:
            return [lent for lent, pointer in self.lent if _holds(_span_of(lent, pointer), aligned)]
        if allocated == GLOBAL_ALLOCATION:  # it may be constant, and is unloaded with the code
            return None
        owner = self._returned.get(allocated)
        if owner is None:
            size = self._claim(allocated)
            if size < 0 and not self._imports_buffers:
                raise ValueError("the function returned a buffer that is gone: one from memref.alloca, or a freed one")
            owner = self._returned[allocated] = _allocation_type(size).from_address(allocated)
        return owner

    def __enter__(self) -> None:
        pass

    def __exit__(self, failure: object, value: object, traceback: object) -> None:
        self.lent.clear()
        self._returned.clear()
        if self.ledger.live:
            for address in self.ledger.buffers() if failure else ():
                support.free(address)
            self.ledger.close()


def _holds(span: Span, address: int) -> bool:
    return span[0] <= address < span[1]


def _words_in(spans: Iterable[Span]) -> set[int]:
    words: set[int] = set()
    for start, end in spans:
        words.update((ctypes.c_size_t * ((end - start) // ctypes.sizeof(ctypes.c_size_t))).from_address(start)[:])
    return words


def _span_of(array: Any, aligned: int) -> Span:
    first = aligned if isinstance(array, memoryview) else array.ctypes.data
    reaches = [(size - 1) * stride for size, stride in zip(array.shape, array.strides, strict=True) if size]
    lowest = first + sum([reach for reach in reaches if reach < 0])
    return min(lowest, aligned), first + sum([reach for reach in reaches if reach > 0]) + array.itemsize


class Store:
    """The buffers and the arguments that a module's globals refer to."""

    def __init__(self, roots: list[Span], depth: int, frees_at_end: bool) -> None:
        self.lock, self.ledger = threading.RLock(), Ledger()
        self.buffers: set[int] = set()
        self.arguments: dict[Span, tuple[Any, int]] = {}
        self._roots, self._depth = roots, depth
        weakref.finalize(self, self._close, self.ledger, frees_at_end).atexit = False

    @staticmethod
    def _close(ledger: Ledger, frees_buffers: bool) -> None:
        for address in ledger.buffers() if frees_buffers else ():
            support.free(address)
        ledger.close()

    def addresses(self, live: Iterable[Span]) -> list[int]:
        """In order, each word of the globals, and of the `live` memory that they lead to. Any may be an address.

        No other memory is read, since a global may still point to a buffer that has been freed.
        """
        unread = sorted(live)
        words, was_read = _words_in(self._roots), set[Span]()
        newest = words
        for _ in range(self._depth - 1):
            nearest = [(word, bisect.bisect_left(unread, (word + 1, 0)) - 1) for word in newest]
            reached = {unread[index] for word, index in nearest if index >= 0 and word < unread[index][1]} - was_read
            if not reached:
                break
            was_read |= reached
            newest = _words_in(reached) - words
            words |= newest
        return sorted(words)


class KeepingCall(Call):
    """A call of code that can use a global that holds addresses. Such calls of one module take turns."""

    def __init__(self, imports_buffers: bool, store: Store) -> None:
        super().__init__(imports_buffers, store.ledger)
        self._store = store
        self._sizes: dict[int, int] = {}
        self._addresses: list[int] | None = None

    def _survey(self) -> list[int]:
        """What the globals refer to, once the code has run."""
        if self._addresses is None:
            self._sizes = self.ledger.buffers()
            descriptors = [_span_of(*pair) for pair in self.lent if isinstance(pair[0], memoryview)]
            self._addresses = self._store.addresses([*map(self._span_at, self._sizes), *descriptors])
        return self._addresses

    def _is_kept(self, span: Span) -> bool:
        addresses = self._survey()
        return bisect.bisect_left(addresses, span[0]) < bisect.bisect_left(addresses, span[1])

    def _span_at(self, address: int) -> Span:
        return address, address + (self._sizes.get(address) or 1)

    def owner_of(self, allocated: int, aligned: int) -> Allocation | list[Any] | None:
        self._survey()
        return None if allocated and self._is_kept(self._span_at(allocated)) else super().owner_of(allocated, aligned)

    def __enter__(self) -> None:
        self._store.lock.acquire()
        self.lent += self._store.arguments.values()

    def __exit__(self, failure: object, value: object, traceback: object) -> None:
        store = self._store
        try:
            self._survey()
            store.arguments = {span: pair for pair in self.lent if self._is_kept(span := _span_of(*pair))}
            remaining = self._sizes.keys() - self._returned.keys()
            kept = {address for address in remaining if self._is_kept(self._span_at(address))}
            for address in remaining - kept:
                self._claim(address)
                if failure or address in store.buffers:
                    support.free(address)
            store.buffers = kept
        finally:
            self._addresses = None
            self.lent.clear()
            self._returned.clear()
            store.lock.release()
