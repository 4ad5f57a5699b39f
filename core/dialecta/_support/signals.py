"""Ends a command as a Unix tool does: quietly, and by the signal that it got."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def end_by_signal(number: int) -> None:
    """Lets the signal's default action end this process."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextlib.contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """A signal that would end the process at once first raises `KeyboardInterrupt`, so that `finally` blocks run.

    The process then ends by that signal, whatever has become of the exception. Other handlers are left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in ENDING_SIGNALS if is_main and signal.getsignal(number) is signal.SIG_DFL]
    received: list[int] = []
    report_unraisable = sys.unraisablehook

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def on_unraisable(details: "sys.UnraisableHookArgs") -> None:
        if received:  # it arrived inside a finalizer, from which nothing unwinds
            end_by_signal(received[0])
        report_unraisable(details)

    try:
        sys.unraisablehook = on_unraisable
        for number in taken:
            signal.signal(number, interrupt)
        yield
    finally:
        try:
            for number in taken:
                signal.signal(number, signal.SIG_DFL)
            sys.unraisablehook = report_unraisable
        finally:
            if received:
                end_by_signal(received[0])


@contextlib.contextmanager
def postponing_signals() -> Iterator[None]:
    """For a step that must not be left half done. A signal that arrives meanwhile takes effect after it."""
    is_main = threading.current_thread() is threading.main_thread()
    received: list[int] = []
    try:
        with contextlib.ExitStack() as restoring:
            for number in ENDING_SIGNALS if is_main else ():
                if signal.getsignal(number) is not None:  # one that native code installed could not be put back
                    handler = signal.signal(number, lambda number, frame: received.append(number))
                    restoring.callback(signal.signal, number, handler)
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
