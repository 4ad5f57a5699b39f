"""`dialecta run`"""

import argparse
import ast
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from importlib import import_module

from dialecta.ir import Context, MLIRError, Module


def _number(text: str) -> complex:
    for parse in (lambda text: int(text, 0), float, complex):
        try:
            return parse(text)
        except ValueError:
            continue
    raise argparse.ArgumentTypeError(f"'{text}' is not a number")


def _argument(text: str) -> object:
    """A number, nested lists of them, or the array in a file that `numpy.save` wrote."""
    try:
        if text.endswith(".npy"):
            return import_module("numpy").load(text)
        if text.startswith("["):
            return ast.literal_eval(text)
    except (OSError, ValueError, TypeError, SyntaxError, EOFError, MemoryError, RecursionError) as error:
        reason = "it is not a list of numbers" if text.startswith("[") else error
        raise argparse.ArgumentTypeError(f"cannot read '{text[:80]}': {reason}") from None
    return _number(text)


def _shielded(argument: str) -> str:
    """argparse takes `-1e-3` or `-inf` for an option, but nothing with a space in it."""
    try:
        _number(argument)
    except argparse.ArgumentTypeError:
        return argument
    return f"{argument} " if argument.startswith("-") else argument


@contextlib.contextmanager
def _ended_by_signals() -> Iterator[None]:
    """A handler in Python would wait until the native code returns."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    with contextlib.ExitStack() as restoring:
        for number in numbers:
            if callable(signal.getsignal(number)):
                restoring.callback(signal.signal, number, signal.signal(number, signal.SIG_DFL))
        yield


def _text(result: object) -> str:
    if isinstance(result, int | float | complex):
        return str(result).lower()
    with import_module("numpy").printoptions(threshold=sys.maxsize, floatmode="unique"):
        return str(result)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dialecta run", description="Lowers and compiles a module, calls one function, and prints its results."
    )
    parser.add_argument("file", metavar="FILE", help="or - for the standard input")
    parser.add_argument(
        "values", metavar="ARGUMENT", nargs="*", type=_argument, help="a number, a list such as [1,2], or a .npy file"
    )
    parser.add_argument("-e", "--entry-point", default="main", metavar="NAME", help="the function (default: main)")
    parser.add_argument("-O", dest="opt_level", type=int, choices=range(4), default=2, help="(default: 2)")
    parser.add_argument(
        "--shared-libs", default="", metavar="PATH,...", help="libraries with the functions it declares"
    )
    parser.add_argument("--checked", action="store_true", help="fail at an access out of bounds or a division by zero")
    parser.add_argument("--threads", type=int, metavar="N", help="for parallel loops (default: one for each core)")
    return parser


def run(arguments: Sequence[str]) -> int:
    options = _parser().parse_intermixed_args([_shielded(argument) for argument in arguments])
    # Loading LLVM takes a while, and `--help` and `dialecta doctor` do without it.
    compiled, support = (import_module(f"dialect_execution_engine.{name}") for name in ("compiled", "support"))
    try:
        with Context(), _ended_by_signals():
            is_piped = options.file == "-"
            module = Module.parse(sys.stdin.buffer.read()) if is_piped else Module.parseFile(options.file)
            libraries = [path for path in options.shared_libs.split(",") if path]
            program = compiled.compile_module(
                module,
                opt_level=options.opt_level,
                shared_libs=libraries,
                checked=options.checked,
                threads=options.threads,
            )
            returned = program[options.entry_point](*options.values)
    except AssertionError as error:
        support.flush_c_streams()
        print(f"dialecta run: assertion failed at {error}", file=sys.stderr)
        return 1
    except (MLIRError, OSError, RuntimeError, KeyError, TypeError, ValueError, OverflowError, MemoryError) as error:
        print(f"dialecta run: error: {error.args[0] if isinstance(error, KeyError) else error}", file=sys.stderr)
        return 1
    support.flush_c_streams()
    for result in returned if isinstance(returned, tuple) else () if returned is None else (returned,):
        print(_text(result))
    return 0
