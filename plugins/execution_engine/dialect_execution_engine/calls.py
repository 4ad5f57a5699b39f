"""The native side of a call from Python: the way back from a failure, and the ledger of what is allocated.

The ledger is a hash table beside the allocator, so each buffer is one that the process's own `malloc` made, and any
library may have made one that the code frees. Threads that work for one call can share its ledger.
"""

import ctypes
import functools
import struct
from string import Template
from typing import Any

import llvmlite.binding as binding  # type: ignore[import-untyped]

from dialect_execution_engine import codegen, support

LEAVE = "dialecta.leave"
"""`void (i32 failure)`, which makes `enter` return that number."""
OUT_OF_MEMORY = -1
ALLOCATORS = ("aligned_alloc", "calloc", "free", "malloc", "realloc")
"""The functions that have a namesake here, which keeps the ledger."""

# The thread's slot under the key points to a %call, which has room for the `jmp_buf` of any C library.
_ENTRY = """
%call = type {[1024 x i8], ptr}

declare ptr @pthread_getspecific(i64)
declare i32 @pthread_setspecific(i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define i32 @dialecta.enter(ptr %function, ptr %packed, ptr %ledger) {
  %call = alloca %call, align 16
  %ledger.at = getelementptr %call, ptr %call, i32 0, i32 1
  store ptr %ledger, ptr %ledger.at
  %outer = call ptr @pthread_getspecific(i64 $key)
  call i32 @pthread_setspecific(i64 $key, ptr %call)
  %failure = call i32 @_setjmp(ptr %call)
  %is.first = icmp eq i32 %failure, 0
  br i1 %is.first, label %run, label %done
run:
  call void %function(ptr %packed)
  br label %done
done:
  call i32 @pthread_setspecific(i64 $key, ptr %outer)
  ret i32 %failure
}

define void @dialecta.leave(i32 %failure) {
  %call = call ptr @pthread_getspecific(i64 $key)
  %has.entered = icmp ne ptr %call, null
  br i1 %has.entered, label %jump, label %stay
jump:
  call void @_longjmp(ptr %call, i32 %failure)
  unreachable
stay:
  ret void
}

; Enters a buffer in the ledger of this thread's call, or with the size -1 strikes it out.
define private void @note(ptr %buffer, i64 %size) {
  %call = call ptr @pthread_getspecific(i64 $key)
  %has.entered = icmp ne ptr %call, null
  %is.buffer = icmp ne ptr %buffer, null
  %applies = and i1 %has.entered, %is.buffer
  br i1 %applies, label %write, label %done
write:
  %ledger.at = getelementptr %call, ptr %call, i32 0, i32 1
  %ledger = load ptr, ptr %ledger.at
  call void @dialecta.record(ptr %ledger, ptr %buffer, i64 %size)
  br label %done
done:
  ret void
}
"""

# Open addressing. A freed buffer keeps its entry, with the size -1, until the table is rebuilt. If there is no memory
# for a larger table, the buffer goes unrecorded and the call fails.
_LEDGER = """
%ledger = type {ptr, i64, i64, i64, i64}
%entry = type {ptr, i64}

; The buffer's entry, or the empty one that it would take.
define private ptr @find(ptr %entries, i64 %capacity, ptr %buffer) {
start:
  %address = ptrtoint ptr %buffer to i64
  %mixed = mul i64 %address, u0x9E3779B97F4A7C15
  %hash = lshr i64 %mixed, 32
  %mask = sub i64 %capacity, 1
  br label %probe
probe:
  %position = phi i64 [%hash, %start], [%next, %probe]
  %index = and i64 %position, %mask
  %entry = getelementptr %entry, ptr %entries, i64 %index
  %found = load ptr, ptr %entry
  %is.same = icmp eq ptr %found, %buffer
  %is.empty = icmp eq ptr %found, null
  %ends = or i1 %is.same, %is.empty
  %next = add i64 %index, 1
  br i1 %ends, label %done, label %probe
done:
  ret ptr %entry
}

define private void @put(ptr %ledger, ptr %buffer, i64 %size) {
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %live.at = getelementptr %ledger, ptr %ledger, i32 0, i32 3
  %entries = load ptr, ptr %ledger
  %capacity = load i64, ptr %capacity.at
  %entry = call ptr @find(ptr %entries, i64 %capacity, ptr %buffer)
  %size.at = getelementptr %entry, ptr %entry, i32 0, i32 1
  %old = load ptr, ptr %entry
  %old.size = load i64, ptr %size.at
  %is.new = icmp eq ptr %old, null
  %was.freed = icmp slt i64 %old.size, 0
  %was.absent = or i1 %is.new, %was.freed
  %is.freed = icmp slt i64 %size, 0
  store ptr %buffer, ptr %entry
  store i64 %size, ptr %size.at
  call void @count(ptr %used.at, i1 %is.new, i1 false)
  call void @count(ptr %live.at, i1 %was.absent, i1 %is.freed)
  ret void
}

define private void @count(ptr %at, i1 %up, i1 %down) {
  %old = load i64, ptr %at
  %plus = zext i1 %up to i64
  %minus = zext i1 %down to i64
  %more = add i64 %old, %plus
  %new = sub i64 %more, %minus
  store i64 %new, ptr %at
  ret void
}

; Moves the live entries to a table that they fill by at most a quarter.
define private i1 @rebuild(ptr %ledger) noinline {
start:
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %live.at = getelementptr %ledger, ptr %ledger, i32 0, i32 3
  %old = load ptr, ptr %ledger
  %old.capacity = load i64, ptr %capacity.at
  %live = load i64, ptr %live.at
  %wanted = or i64 %live, 3
  %zeros = call i64 @llvm.ctlz(i64 %wanted, i1 false)
  %bits = sub i64 66, %zeros
  %capacity = shl i64 1, %bits
  %new = call ptr @calloc(i64 %capacity, i64 16)
  %has.room = icmp ne ptr %new, null
  br i1 %has.room, label %reset, label %done
reset:
  store ptr %new, ptr %ledger
  store i64 %capacity, ptr %capacity.at
  store i64 0, ptr %used.at
  store i64 0, ptr %live.at
  br label %test
test:
  %index = phi i64 [0, %reset], [%next, %read], [%next, %move]
  %has.more = icmp ult i64 %index, %old.capacity
  br i1 %has.more, label %read, label %drop
read:
  %next = add i64 %index, 1
  %buffer.at = getelementptr %entry, ptr %old, i64 %index
  %size.at = getelementptr %entry, ptr %old, i64 %index, i32 1
  %buffer = load ptr, ptr %buffer.at
  %size = load i64, ptr %size.at
  %is.used = icmp ne ptr %buffer, null
  %is.allocated = icmp sge i64 %size, 0
  %is.live = and i1 %is.used, %is.allocated
  br i1 %is.live, label %move, label %test
move:
  call void @put(ptr %ledger, ptr %buffer, i64 %size)
  br label %test
drop:
  call void @free(ptr %old)
  br label %done
done:
  ret i1 %has.room
}

define void @dialecta.record(ptr %ledger, ptr %buffer, i64 %size) {
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %lock = getelementptr %ledger, ptr %ledger, i32 0, i32 4
  br label %wait
wait:
  %was.locked = atomicrmw xchg ptr %lock, i64 1 acquire
  %is.ours = icmp eq i64 %was.locked, 0
  br i1 %is.ours, label %measure, label %wait
measure:
  %capacity = load i64, ptr %capacity.at
  %used = load i64, ptr %used.at
  %half = lshr i64 %capacity, 1
  %is.roomy = icmp ult i64 %used, %half
  br i1 %is.roomy, label %write, label %grow
grow:
  %has.room = call i1 @rebuild(ptr %ledger)
  br i1 %has.room, label %write, label %exhausted
write:
  call void @put(ptr %ledger, ptr %buffer, i64 %size)
  store atomic i64 0, ptr %lock release, align 8
  ret void
exhausted:
  store atomic i64 0, ptr %lock release, align 8
  call void @dialecta.leave(i32 $out_of_memory)
  ret void
}
"""

_ALLOCATORS = """
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

; Lowered code does not test for null, so the call ends here.
define private ptr @allocated(ptr %buffer, i64 %size) noinline {
  %is.null = icmp eq ptr %buffer, null
  %is.needed = icmp ne i64 %size, 0
  %has.failed = and i1 %is.null, %is.needed
  br i1 %has.failed, label %fail, label %done
fail:
  call void @dialecta.leave(i32 $out_of_memory)
  br label %done
done:
  call void @note(ptr %buffer, i64 %size)
  ret ptr %buffer
}

define ptr @dialecta.malloc(i64 %size) {
  %buffer = call ptr @malloc(i64 %size)
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define ptr @dialecta.calloc(i64 %count, i64 %each) {
  %buffer = call ptr @calloc(i64 %count, i64 %each)
  %size = mul i64 %count, %each
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define ptr @dialecta.aligned_alloc(i64 %alignment, i64 %size) {
  %buffer = call ptr @aligned_alloc(i64 %alignment, i64 %size)
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define ptr @dialecta.realloc(ptr %old, i64 %size) {
  call void @note(ptr %old, i64 -1)
  %buffer = call ptr @realloc(ptr %old, i64 %size)
  %is.null = icmp eq ptr %buffer, null
  %is.needed = icmp ne i64 %size, 0
  %has.failed = and i1 %is.null, %is.needed
  %remaining = select i1 %has.failed, ptr %old, ptr null
  call void @note(ptr %remaining, i64 0)
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define void @dialecta.free(ptr %buffer) {
  call void @note(ptr %buffer, i64 -1)
  call void @free(ptr %buffer)
  ret void
}
"""


class Runtime:
    """The functions above, linked."""

    def __init__(self) -> None:
        key, process = ctypes.c_ulong(), support.process()
        if process.pthread_key_create(ctypes.byref(key), None):
            raise RuntimeError("this process has no room for another thread-local variable")
        text = Template(_ENTRY + _LEDGER + _ALLOCATORS).substitute(key=key.value, out_of_memory=OUT_OF_MEMORY)
        builder = binding.JITLibraryBuilder().add_object_img(codegen.compile_text(text, 0)).add_current_process()
        for name in ALLOCATORS:
            builder.import_symbol(name, support.address_in([process], name))
        for name in ("enter", "leave", "record", *ALLOCATORS):
            builder.export_symbol(f"dialecta.{name}")
        self._linker = codegen.new_linker()
        self._code: Any = builder.link(self._linker, "calls")
        self.imports = {LEAVE: self._code[LEAVE], **{name: self._code[f"dialecta.{name}"] for name in ALLOCATORS}}
        """What compiled code is linked with."""
        pointer, ledger = ctypes.c_void_p, ctypes.POINTER(Ledger)
        self.enter = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, ledger)(self._code["dialecta.enter"])
        self.record = ctypes.CFUNCTYPE(None, ledger, pointer, ctypes.c_int64)(self._code["dialecta.record"])


runtime = functools.cache(Runtime)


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

    def forget(self, address: int) -> None:
        runtime().record(self, address, -1)

    def close(self) -> None:
        """Frees the table, and none of the buffers."""
        entries, self.entries, self.capacity, self.used, self.live = self.entries, 0, 0, 0, 0
        support.process().free(ctypes.c_void_p(entries))
