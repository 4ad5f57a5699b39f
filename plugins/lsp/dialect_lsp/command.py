"""The command line of `dialecta lsp`."""

import argparse
import contextlib
import signal
import sys
from collections.abc import Sequence

from dialect_lsp.server import Server


def main(arguments: Sequence[str]) -> int:
    """Serves one editor over standard input and output, until it leaves."""
    parser = argparse.ArgumentParser(prog="dialecta lsp", description="A language server for MLIR files.")
    parser.add_argument(
        "--allow-unregistered-dialect", action="store_true", help="accept generic ops of dialects that are missing"
    )
    parser.add_argument("--stdio", action="store_true", help="talk over standard input and output, as it always does")
    server = Server(parser.parse_args(arguments).allow_unregistered_dialect)
    for ending in (signal.SIGINT, signal.SIGTERM):  # nothing needs tidying, and pygls would wait for more input
        signal.signal(ending, signal.SIG_DFL)
    # pygls closes its channel, and a plugin that prints must not spoil the messages.
    with open(sys.stdout.fileno(), "wb", closefd=False) as channel, contextlib.redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, channel)
    return 0 if server.was_shut_down else 1
