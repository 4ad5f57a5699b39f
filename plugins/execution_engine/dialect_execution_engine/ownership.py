"""Who frees a buffer once a call has ended.

A buffer that a global refers to stays with the module. Any other result belongs to its arrays. What is left in the
ledger after a failure belongs to no one, and is freed.
"""

import bisect
import ctypes
import threading
import weakref
from collections.abc import Iterable
from typing import Any

from dialect_execution_engine import support
from dialect_execution_engine.calls import Ledger
from dialect_to_llvm import GLOBAL_ALLOCATION

Span = tuple[int, int]
"""The first address of some memory, and the one after its last."""


class _Allocation:
    """A buffer from `malloc`, which is freed when the last array that views it is gone."""

    def __init__(self, address: int) -> None:
        weakref.finalize(self, support.free, address).atexit = False


class Call:
    """One call of code that keeps no address in a global. It runs, and its results are read, inside `with`."""

    def __init__(self, imports_buffers: bool) -> None:
        self.ledger, self._imports_buffers = Ledger(), imports_buffers
        self._lent: list[Any] = []
        self._returned: dict[int, _Allocation] = {}
        self._allocated: dict[int, int] | None = None

    def lend(self, array: Any, aligned: int) -> None:
        """Keeps an array, or a `memoryview`, alive while the code may use it through the pointer `aligned`."""
        self._lent.append(array)

    def _sizes(self) -> dict[int, int]:
        """The ledger, as the code has left it."""
        if self._allocated is None:
            self._allocated = self.ledger.buffers()
        return self._allocated

    def owner_of(self, allocated: int, aligned: int) -> object | None:
        """What keeps the elements of a result alive. None if they are still the module's, and must be copied."""
        if not allocated:
            return self._lent
        if allocated == GLOBAL_ALLOCATION:  # it may be constant, and is unloaded with the code
            return None
        if allocated not in self._returned:
            if allocated not in self._sizes() and not self._imports_buffers:
                raise ValueError("the function returned a buffer that is gone: one from memref.alloca, or a freed one")
            self._returned[allocated] = _Allocation(allocated)
        return self._returned[allocated]

    def __enter__(self) -> None:
        pass

    def __exit__(self, failure: object, *_: object) -> None:
        if self.ledger.entries:
            if failure:
                for address in self._sizes().keys() - self._returned.keys():
                    support.free(address)
            self.ledger.close()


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
        self.arguments: dict[Span, Any] = {}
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
        super().__init__(imports_buffers)
        self.ledger, self._store = store.ledger, store
        self._arguments: dict[Span, Any] = {}
        self._addresses: list[int] | None = None

    def lend(self, array: Any, aligned: int) -> None:
        self._arguments[_span_of(array, aligned)] = array

    def _is_kept(self, span: Span) -> bool:
        if self._addresses is None:
            descriptors = [span for span, lent in self._arguments.items() if isinstance(lent, memoryview)]
            self._addresses = self._store.addresses([*map(self._span_at, self._sizes()), *descriptors])
        return bisect.bisect_left(self._addresses, span[0]) < bisect.bisect_left(self._addresses, span[1])

    def _span_at(self, address: int) -> Span:
        return address, address + (self._sizes().get(address) or 1)

    def owner_of(self, allocated: int, aligned: int) -> object | None:
        if not allocated:
            return [lent for (start, end), lent in self._arguments.items() if start <= aligned < end]
        return None if self._is_kept(self._span_at(allocated)) else super().owner_of(allocated, aligned)

    def __enter__(self) -> None:
        self._store.lock.acquire()
        self._arguments |= self._store.arguments

    def __exit__(self, failure: object, *_: object) -> None:
        store = self._store
        try:
            store.arguments = {span: lent for span, lent in self._arguments.items() if self._is_kept(span)}
            kept = set()
            for address in self._sizes():
                if address not in self._returned and self._is_kept(self._span_at(address)):
                    kept.add(address)
                    continue
                self.ledger.forget(address)
                if address not in self._returned and (failure or address in store.buffers):
                    support.free(address)
            store.buffers = kept
        finally:
            store.lock.release()
