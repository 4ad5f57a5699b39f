"""A line on the terminal that says what a long run is doing."""

from __future__ import annotations

import os
import signal
import threading
import time
from typing import ClassVar, Self

from dialecta._ir.operation import Operation
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass

_DELAY, _INTERVAL = 1.0, 0.25
_CLEAR = b"\r\x1b[K"


class Progress(PassInstrumentation):
    """Inside `with`, and only if the standard error is a terminal. A timer drives it, not the work."""

    needs_serial_order = False
    _is_shown: ClassVar[bool] = False

    def __init__(self, is_wanted: bool) -> None:
        self.activity = "starting"
        can_time = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        self.is_active = is_wanted and can_time and os.isatty(2) and os.environ.get("TERM") != "dumb"

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        self.activity = f"running {pass_.name} on {op.OPERATION_NAME}"

    def _show(self, *signal_and_frame: object) -> None:
        Progress._is_shown = True
        line = f"{time.monotonic() - self._start:5.1f} s  {self.activity}"
        os.write(2, _CLEAR + line.encode(errors="replace")[: (os.get_terminal_size(2).columns or 80) - 1])

    @staticmethod
    def clear() -> None:
        if Progress._is_shown:
            Progress._is_shown = False
            os.write(2, _CLEAR)

    def __enter__(self) -> Self:
        if self.is_active:
            self._start, self._handler = time.monotonic(), signal.signal(signal.SIGALRM, self._show)
            signal.setitimer(signal.ITIMER_REAL, _DELAY, _INTERVAL)
        return self

    def __exit__(self, *exception: object) -> None:
        if self.is_active:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._handler)
            self.clear()
