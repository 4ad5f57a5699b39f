"""Intrinsics on memory, pointers and the stack."""

from typing import Annotated, ClassVar

from dialect_llvm.attributes.aliasing import AliasScopeAttr, MemoryAccess
from dialect_llvm.calls import WithParameters
from dialect_llvm.constraints import SAME, Compatible, I1Attr, Int, IntLike, Pointer, PointerLike
from dialect_llvm.intrinsics.base import Intrinsic
from dialect_llvm.types import PointerType
from dialecta.dialects import ext
from dialecta.dialects.ext import I8, Attr, EffectKind, I32Attr, I64Attr, Operand, Result
from dialecta.ir import IntegerAttr, Type

Source = Annotated[Pointer, EffectKind.READ]
Destination = Annotated[Pointer, EffectKind.WRITE]
_default_pointer = ext.Constraint(
    "LLVM pointer in address space 0",
    lambda type: type == PointerType.get(context=type.context),
    type=lambda context: PointerType.get(context=context),
)
DefaultPointer = Annotated[Type, _default_pointer]
_ON_POINTER = "$ptr attr-dict `:` type($ptr)"


class BulkWrite(Intrinsic, MemoryAccess, WithParameters):
    dst: Operand[Destination]


class Copy(BulkWrite):
    """Copies `len` bytes."""

    immediates: ClassVar = {3: "isVolatile"}

    src: Operand[Source]
    len: Operand[Int]
    isVolatile: Attr[I1Attr]


MemcpyOp = Copy.member("MemcpyOp", "memcpy")
MemmoveOp = Copy.member("MemmoveOp", "memmove")


class MemcpyInlineOp(BulkWrite, name="intr.memcpy.inline"):
    """Copies `len` bytes, without calling a function."""

    immediates: ClassVar = {2: "len", 3: "isVolatile"}

    src: Operand[Source]
    len: Attr[IntegerAttr]
    isVolatile: Attr[I1Attr]


class MemsetOp(BulkWrite, name="intr.memset"):
    """Fills `len` bytes."""

    immediates: ClassVar = {3: "isVolatile"}

    val: Operand[I8]
    len: Operand[Int]
    isVolatile: Attr[I1Attr]


class MemsetInlineOp(BulkWrite, name="intr.memset.inline"):
    """Fills `len` bytes, without calling a function."""

    immediates: ClassVar = {2: "len", 3: "isVolatile"}

    val: Operand[I8]
    len: Attr[IntegerAttr]
    isVolatile: Attr[I1Attr]


class Prefetch(Intrinsic, name="intr.prefetch"):
    """Asks for memory to be cached."""

    immediates: ClassVar = {1: "rw", 2: "hint", 3: "cache"}

    addr: Operand[Pointer]
    rw: Attr[I32Attr]
    hint: Attr[I32Attr]
    cache: Attr[I32Attr]


class NoAliasScopeDeclOp(Intrinsic, name="intr.experimental.noalias.scope.decl", format="$scope attr-dict"):
    """Marks where an alias scope begins."""

    scope: Attr[AliasScopeAttr]


class PtrMaskOp(
    Intrinsic,
    name="intr.ptrmask",
    traits=[ext.Pure],
    format="$ptr `,` $mask attr-dict `:` functional-type(operands, results)",
):
    """Clears bits of an address."""

    res: Result[Annotated[PointerLike, SAME]] = ext.result(infer_type=True)
    ptr: Operand[Annotated[PointerLike, SAME]]
    mask: Operand[IntLike]


class Lifetime(Intrinsic, format=_ON_POINTER):
    """Marks one end of the time in which a stack slot is used."""

    ptr: Operand[Pointer]


LifetimeStartOp = Lifetime.member("LifetimeStartOp", "lifetime.start")
LifetimeEndOp = Lifetime.member("LifetimeEndOp", "lifetime.end")


class InvariantStartOp(Intrinsic, name="intr.invariant.start", format="$size `,` $ptr attr-dict `:` type($ptr)"):
    """From here on, `size` bytes do not change."""

    immediates: ClassVar = {0: "size"}

    res: Result[DefaultPointer] = ext.result(infer_type=True)
    size: Attr[I64Attr]
    ptr: Operand[Pointer]


class InvariantEndOp(Intrinsic, name="intr.invariant.end", format="$start `,` $size `,` $ptr attr-dict `:` type($ptr)"):
    """From here on, the bytes may change again."""

    immediates: ClassVar = {1: "size"}

    start: Operand[DefaultPointer]
    size: Attr[I64Attr]
    ptr: Operand[Pointer]


class InvariantGroup(Intrinsic, format=_ON_POINTER):
    """The same address, without what is known of its invariant group."""

    res: Result[Annotated[Pointer, SAME]] = ext.result(infer_type=True)
    ptr: Operand[Annotated[Pointer, SAME]]


LaunderInvariantGroupOp = InvariantGroup.member("LaunderInvariantGroupOp", "launder.invariant.group")
StripInvariantGroupOp = InvariantGroup.member("StripInvariantGroupOp", "strip.invariant.group")


class ThreadlocalAddressOp(Intrinsic, name="intr.threadlocal.address", traits=[ext.Pure]):
    """The address of this thread's copy of a global."""

    res: Result[Compatible]
    global_: Operand[Pointer]


class StackSaveOp(Intrinsic, name="intr.stacksave", format="attr-dict `:` type($res)"):
    """The top of the stack."""

    res: Result[Compatible]


class StackRestoreOp(Intrinsic, name="intr.stackrestore", format=_ON_POINTER):
    """Frees what was allocated on the stack since it was saved."""

    ptr: Operand[Pointer]


class VaStartOp(Intrinsic, name="intr.vastart", format="$arg_list attr-dict `:` type($arg_list)"):
    """Starts reading variadic arguments."""

    arg_list: Operand[Pointer]


class VaCopyOp(Intrinsic, name="intr.vacopy", format="$src_list `to` $dest_list attr-dict `:` type(operands)"):
    """Copies a position among variadic arguments."""

    dest_list: Operand[Pointer]
    src_list: Operand[Pointer]


class VaEndOp(Intrinsic, name="intr.vaend", format="$arg_list attr-dict `:` type($arg_list)"):
    """Stops reading variadic arguments."""

    arg_list: Operand[Pointer]
