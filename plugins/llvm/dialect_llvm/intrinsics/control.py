"""Intrinsics for traps, exceptions and coroutines."""

from typing import ClassVar

from dialect_llvm.constraints import Compatible, Pointer
from dialect_llvm.intrinsics.base import Intrinsic
from dialect_llvm.types import TokenType
from dialecta.dialects.ext import I1, I32, Attr, I8Attr, Operand, Result

_TYPES = "attr-dict `:` functional-type(operands, results)"


class Trap(Intrinsic, name="intr.trap", format="attr-dict"):
    """Stops the program."""


class DebugTrap(Intrinsic, name="intr.debugtrap", format="attr-dict"):
    """Stops in the debugger."""


class UBSanTrap(Intrinsic, name="intr.ubsantrap", format="prop-dict attr-dict"):
    """Stops the program, with the kind of check that failed."""

    immediates: ClassVar = {0: "failureKind"}

    failureKind: Attr[I8Attr]


class EhTypeidForOp(Intrinsic, name="intr.eh.typeid.for", format=f"$type_info {_TYPES}"):
    """The selector that a landing pad gives for a type."""

    res: Result[Compatible]
    type_info: Operand[Pointer]


class CoroIdOp(Intrinsic, name="intr.coro.id", format=f"$align `,` $promise `,` $coroaddr `,` $fnaddrs {_TYPES}"):
    """Identifies a coroutine."""

    res: Result[Compatible]
    align: Operand[I32]
    promise: Operand[Pointer]
    coroaddr: Operand[Pointer]
    fnaddrs: Operand[Pointer]


class CoroBeginOp(Intrinsic, name="intr.coro.begin", format=f"$token `,` $mem {_TYPES}"):
    """Sets up the frame of a coroutine, and gives its handle."""

    res: Result[Compatible]
    token: Operand[TokenType]
    mem: Operand[Pointer]


class CoroSaveOp(Intrinsic, name="intr.coro.save", format=f"$handle {_TYPES}"):
    """Marks where a coroutine counts as suspended."""

    res: Result[Compatible]
    handle: Operand[Pointer]


class CoroEndOp(Intrinsic, name="intr.coro.end", format=f"$handle `,` $unwind `,` $retvals {_TYPES}"):
    """Marks where a coroutine stops using its frame."""

    res: Result[Compatible]
    handle: Operand[Pointer]
    unwind: Operand[I1]
    retvals: Operand[TokenType]


class CoroFreeOp(Intrinsic, name="intr.coro.free", format=f"$id `,` $handle {_TYPES}"):
    """The memory of a frame, if it must be freed."""

    res: Result[Compatible]
    id: Operand[TokenType]
    handle: Operand[Pointer]


class CoroPromiseOp(Intrinsic, name="intr.coro.promise", format=f"$handle `,` $align `,` $from {_TYPES}"):
    """Converts between a handle and the address of its promise."""

    res: Result[Pointer]
    handle: Operand[Pointer]
    align: Operand[I32]
    from_: Operand[I1]


class CoroSizeOp(Intrinsic, name="intr.coro.size", format="attr-dict `:` type($res)"):
    """The size of the coroutine's frame."""

    res: Result[Compatible]


class CoroAlignOp(Intrinsic, name="intr.coro.align", format="attr-dict `:` type($res)"):
    """The alignment of the coroutine's frame."""

    res: Result[Compatible]


class CoroSuspendOp(Intrinsic, name="intr.coro.suspend", format="$save `,` $final attr-dict `:` type($res)"):
    """Suspends the coroutine."""

    res: Result[Compatible]
    save: Operand[TokenType]
    final: Operand[I1]


class CoroResumeOp(Intrinsic, name="intr.coro.resume", format="$handle attr-dict `:` type($handle)"):
    """Resumes a coroutine."""

    handle: Operand[Pointer]
