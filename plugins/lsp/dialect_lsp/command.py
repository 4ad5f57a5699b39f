"""The command line of `dialecta lsp`."""

import argparse
import contextlib
import logging
import signal
import sys
from collections.abc import Sequence

from pygls.exceptions import JsonRpcException

from dialect_lsp.server import Server


def _is_fault(record: logging.LogRecord) -> bool:
    """A refused request is an answer, and needs no traceback in the editor's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def main(arguments: Sequence[str]) -> int:
    """Serves one editor over standard input and output, until it leaves."""
    parser = argparse.ArgumentParser(prog="dialecta lsp", description="A language server for MLIR files.")
    parser.add_argument(
        "--allow-unregistered-dialect", action="store_true", help="accept generic ops of dialects that are missing"
    )
    parser.add_argument("--stdio", action="store_true", help="talk over standard input and output, as it always does")
    server = Server(parser.parse_args(arguments).allow_unregistered_dialect)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)
    for ending in (signal.SIGINT, signal.SIGTERM):  # nothing needs tidying, and pygls would wait for more input
        signal.signal(ending, signal.SIG_DFL)
    # pygls closes its channel, and a plugin that prints must not spoil the messages.
    with open(sys.stdout.fileno(), "wb", closefd=False) as channel, contextlib.redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, channel)
    return 0 if server.was_shut_down else 1
