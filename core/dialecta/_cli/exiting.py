"""How a command's process ends."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from dialecta._cli.source_diagnostics import write_error
from dialecta._support.collector import take_over_collector
from dialecta._support.signals import end_by_signal, unwinding_on_signals


def exit_with(command: Callable[[], int]) -> NoReturn:
    """Runs a command as a Unix tool does: a signal or a closed pipe ends it quietly, by that signal."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # for after the command, while the interpreter shuts down
    take_over_collector()
    try:
        with unwinding_on_signals():
            try:
                status = command()
            finally:
                if sys.stdout is not None:
                    sys.stdout.flush()
    except (KeyboardInterrupt, BrokenPipeError) as error:
        is_interrupt = isinstance(error, KeyboardInterrupt)
        end_by_signal(signal.SIGINT if is_interrupt else getattr(signal, "SIGPIPE", signal.SIGTERM))
        status = 1
    except OSError as error:
        write_error(f"{os.path.basename(sys.argv[0])}: error: {error}\n")
        os._exit(1)  # the interpreter would try to write the output again
    gc.freeze()  # spares the last collection, which would free the IR object by object
    sys.exit(status)
