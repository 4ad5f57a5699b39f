"""The native side of a call from Python: the way back from a failure, the allocator and its ledger, and the threads.

The code is LLVM IR, in the folder `native`. Each buffer is one that the process's own allocator made, so any library
may have made one that the code frees.
"""

import ctypes
import functools
import os
import platform
import struct
import sys
import threading
from collections.abc import Mapping, Sequence
from string import Template

import llvmlite.binding as binding  # type: ignore[import-untyped]

from dialect_execution_engine import codegen, support

LEAVE = "dialecta.leave"
"""`void (i32 failure)`, which makes `enter` return that number."""
PARALLEL = "dialecta.parallel"
"""`void (ptr body, ptr context, i64 count, i64 least, i64 threads)`. `body` gets a pointer to {context, begin, end}."""
OUT_OF_MEMORY = -1
ALLOCATORS = ("aligned_alloc", "calloc", "free", "malloc", "realloc")
"""The functions that have a namesake here, which keeps the ledger."""

_CACHE_BYTES = 256 << 20
_SPIN_NANOSECONDS = 50_000
_UNITS_PER_THREAD = 16
# The number of the `futex` system call, and the instruction for a loop that waits.
_MACHINES = {
    "x86_64": {"futex": 202, "pause": "call void @llvm.x86.sse2.pause()"},
    "aarch64": {"futex": 98, "pause": "call void @llvm.aarch64.hint(i32 1)"},
}
HAS_POOL = sys.platform == "linux" and platform.machine() in _MACHINES


def _link(
    files: Sequence[str], constants: Mapping[str, object], imports: Mapping[str, int | None], exports: Sequence[str]
) -> dict[str, int]:
    """The code is never unloaded: workers wait in it, and arrays are freed by it, until the process ends."""
    text = "\n".join([support.native_text(name) for name in files])
    code = codegen.compile_text(Template(text).substitute(constants), 0)
    builder = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name, address in imports.items():
        builder.import_symbol(name, address)
    names = [f"dialecta.{name}" for name in exports]
    for name in names:
        builder.export_symbol(name)
    linker = codegen.new_linker()
    linked = builder.link(linker, files[0])
    addresses = {name: linked[name] for name in names}
    linked.detach()
    linker.detach()
    return addresses


class Runtime:
    """The native functions, linked."""

    def __init__(self) -> None:
        key, process = ctypes.c_ulong(), support.process()
        if process.pthread_key_create(ctypes.byref(key), None):
            raise RuntimeError("this process has no room for another thread-local variable")
        self._code = code = _link(
            ["entry", "ledger", "heap"],
            {"key": key.value, "out_of_memory": OUT_OF_MEMORY, "cache_limit": _CACHE_BYTES},
            {name: support.address_in([process], name) for name in ALLOCATORS},
            ["current", "enter", "leave", "record", "release", *ALLOCATORS],
        )
        self.imports = {LEAVE: code[LEAVE], **{name: code[f"dialecta.{name}"] for name in ALLOCATORS}}
        """What compiled code is linked with."""
        pointer, size = ctypes.c_void_p, ctypes.c_ssize_t
        self.enter = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, pointer)(code["dialecta.enter"])
        # These two are short, so they keep the interpreter's lock.
        self.record = ctypes.PYFUNCTYPE(size, pointer, pointer, size)(code["dialecta.record"])
        self.release = ctypes.PYFUNCTYPE(None, pointer, size)(code["dialecta.release"])

    @functools.cached_property
    def _pool(self) -> int:
        constants = {"spin_nanoseconds": _SPIN_NANOSECONDS, "units_per_thread": _UNITS_PER_THREAD}
        code = _link(["pool"], constants | _MACHINES[platform.machine()], self._code, ["parallel", "forget_workers"])
        os.register_at_fork(after_in_child=ctypes.PYFUNCTYPE(None)(code["dialecta.forget_workers"]))
        return code[PARALLEL]

    def pool(self) -> int:
        """The address of `PARALLEL`. Its threads start with the first loop."""
        with _LINKING:
            return self._pool


_LINKING = threading.Lock()
_runtime = functools.cache(Runtime)


def runtime() -> Runtime:
    """The one of this process."""
    with _LINKING:
        return _runtime()


class Ledger(ctypes.Structure):
    """The buffers that compiled code has allocated and not freed."""

    entries: int
    _fields_ = tuple((name, ctypes.c_uint64) for name in ("entries", "capacity", "used", "live", "lock"))

    def buffers(self) -> dict[int, int]:
        """The size of each, by its address."""
        if not self.live:
            return {}
        entries = struct.iter_unpack("Qq", ctypes.string_at(self.entries, 16 * self.capacity))
        return {address: size for address, size in entries if address and size >= 0}

    def close(self) -> None:
        """Frees the table, and none of the buffers. The ledger is then empty."""
        entries, self.entries, self.capacity, self.used, self.live = self.entries, 0, 0, 0, 0
        support.process().free(ctypes.c_void_p(entries))
