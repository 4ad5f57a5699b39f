"""What compiled code may call without defining it: the C library, and a few functions of our own."""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialect_execution_engine import codegen
from dialect_execution_engine.halves import CONVERSIONS

ALLOCATION_FUNCTIONS = frozenset(
    "aligned_alloc calloc free malloc malloc_usable_size memalign posix_memalign realloc reallocarray valloc".split()
)
OUTPUT_FUNCTIONS = frozenset("fprintf fputc fputs fwrite printf putc putchar puts vprintf write".split())


@functools.cache
def process() -> ctypes.CDLL:
    """All that this process has loaded for everyone to see, with the C library."""
    if sys.platform == "win32":
        raise RuntimeError("compiled code cannot be run on Windows; use Linux, or WSL")
    # LLVM itself emits calls to these libraries, for `frem` or a wide division.
    for name in ("libm.so.6", "libgcc_s.so.1"):
        with contextlib.suppress(OSError):
            ctypes.CDLL(name, ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(None)


def free(address: int) -> None:
    process().free(ctypes.c_void_p(address))


def flush_c_streams() -> None:
    process().fflush(None)


@contextlib.contextmanager
def ordered_output() -> Iterator[None]:
    """What C prints inside comes after what Python has printed, and before what it prints next."""
    with contextlib.suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
    try:
        yield
    finally:
        flush_c_streams()


@ctypes.CFUNCTYPE(None)  # type: ignore[untyped-decorator]
def abort_after_flushing() -> None:
    """C's `abort` would lose the message of a failed assertion where the output is not a terminal."""
    flush_c_streams()
    os.abort()


def address_in(libraries: Iterable[ctypes.CDLL], name: str) -> int | None:
    for library in libraries:
        with contextlib.suppress(AttributeError, ValueError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None


def native_text(name: str) -> str:
    """The LLVM IR in a file of the folder `native`."""
    return (Path(__file__).parent / "native" / f"{name}.ll").read_text()


FALLBACKS = {
    "memrefCopy": native_text("copy"),
    **dict.fromkeys(["rtclock", "_mlir_ciface_nanoTime"], native_text("clocks")),
    **CONVERSIONS,
}
"""Functions that lowered code calls and that a machine without LLVM lacks, as LLVM IR."""


def defines(name: str) -> bool:
    return name in FALLBACKS or address_in([process()], name) is not None


@functools.cache
def fallback_object(name: str) -> bytes:
    return codegen.compile_text(FALLBACKS[name], 2)
