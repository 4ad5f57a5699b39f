"""What LLVM would take minutes over, get wrong, or end the process for. It is refused before LLVM compiles it."""

import subprocess
import sys
from typing import NamedTuple

import dialect_llvm as llvm
from dialect_execution_engine import codegen
from dialect_llvm.constraints import bit_width
from dialect_llvm.intrinsics.base import Intrinsic
from dialect_llvm.types import parts_of, types_within
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import IntegerType, Operation, Type, VectorType, WalkOrder

# The time that LLVM's code generator takes grows much faster than each of these.
MAX_FIELDS = 1024
MAX_SCALARS = 4096
MAX_INTEGER_WIDTH = 4096
# Code and data must be within reach of 32-bit offsets.
MAX_GLOBAL_BYTES = 1 << 30

_PORTABLE_INTRINSICS = frozenset(
    """
    abs acos asin assume atan atan2 ceil copysign cos cosh ctlz ctpop cttz exp exp2 fabs floor fma is.fpclass log log10
    log2 maximum maxnum memcpy memmove memset minimum minnum pow powi prefetch round roundeven sin sinh smax smin sqrt
    stackrestore stacksave tan tanh trunc uadd.with.overflow umax umin
    fmuladd masked.gather masked.load masked.scatter masked.store stepvector vector.reduce.add vector.reduce.fadd
    """.split()
)


class _Size(NamedTuple):
    fields: int = 1
    """A vector is one field, and a scalar for each of its lanes."""
    scalars: int = 1
    bytes: int = 8
    """Without padding."""
    widest_integer: int = 0
    is_portable: bool = True


class _Sizes(dict[Type, _Size]):
    def __missing__(self, root: Type) -> _Size:
        for type in types_within([root], known=self):
            self[type] = self._measure(type, [self[part] for part in parts_of(type)])
        return self[root]

    @staticmethod
    def _measure(type: Type, parts: list[_Size]) -> _Size:
        if isinstance(type, VectorType):
            count, part = type.num_elements, parts[0]
            return _Size(1, count, count * part.bytes, part.widest_integer, not type.scalable)
        if llvm.ArrayType.isinstance(type) or llvm.StructType.isinstance(type):
            count = llvm.ArrayType(type).num_elements if llvm.ArrayType.isinstance(type) else 1
            return _Size(
                count * max(sum([part.fields for part in parts]), 1),
                count * sum([part.scalars for part in parts]),
                count * sum([part.bytes for part in parts]),
                max([part.widest_integer for part in parts], default=0),
                all(part.is_portable for part in parts),
            )
        if width := bit_width(type):
            is_portable = not llvm.PPCFP128Type.isinstance(type)
            return _Size(1, 1, (width + 7) // 8, width * isinstance(type, IntegerType), is_portable)
        return _Size(is_portable=llvm.PointerType.isinstance(type))


def _value_types(op: Operation) -> list[Type]:
    arguments = [type for region in op.regions for block in region for type in block.arguments.types]
    return [*op.operation.results.types, *arguments]


def _check_value(op: Operation, type: Type, size: _Size) -> None:
    for count, limit, unit in (
        (size.fields, MAX_FIELDS, "fields or rows"),
        (size.scalars, MAX_SCALARS, "scalars"),
        (size.widest_integer, MAX_INTEGER_WIDTH, "bits in an integer"),
    ):
        if count > limit:
            raise op.error(f"has a value too large to compile: '{type}' has {count} {unit}, and the limit is {limit}")


def _check_symbol(op: Operation) -> None:
    if isinstance(op, llvm.GlobalOp | llvm.AliasOp) and op.thread_local_:
        raise op.error("is thread-local, which the execution engine does not support")
    if isinstance(op, llvm.GlobalOp | llvm.LLVMFuncOp | llvm.AliasOp | llvm.IFuncOp):
        if op.sym_name.value_bytes.decode(errors="replace") != op.sym_name.value:
            raise op.error("has a name that is not UTF-8, which the execution engine does not support")


def _passes_single_flags(function: llvm.LLVMFuncOp) -> bool:
    """With AVX-512, LLVM can fail to move a `vector<1xi1>` to the register in which it crosses a call."""
    types = types_within([*function.argument_types, *function.result_types])
    return any(
        isinstance(type, VectorType) and type.num_elements == bit_width(type.element_type) == 1 for type in types
    )


def _depends_on_target(op: Operation) -> bool:
    if isinstance(op, Intrinsic):
        return op.OPERATION_NAME.removeprefix("llvm.intr.") not in _PORTABLE_INTRINSICS
    if isinstance(op, llvm.LLVMFuncOp):
        choices = op.target_cpu, op.target_features, op.garbageCollector, op.passthrough
        is_intrinsic = op.sym_name.value.startswith("llvm.")
        return (
            is_intrinsic
            or _passes_single_flags(op)
            or bool(llvm.CConvAttr(op.CConv).value)
            or any(each is not None for each in choices)
        )
    if isinstance(op, llvm.CallOp):
        return bool(llvm.TailCallKindAttr(op.TailCallKind).value or llvm.CConvAttr(op.CConv).value or op.bundles)
    return isinstance(op, llvm.InlineAsmOp | llvm.CallIntrinsicOp)


def check_signatures(module: Operation) -> None:
    """For a module that is not lowered yet: a vector that a function takes or gives would stay as large as it is."""
    sizes = _Sizes()
    for op in module.regions[0].entry:
        function = FunctionOpInterface.of(op)
        for type in () if function is None else (*function.argument_types, *function.result_types):
            if isinstance(type, VectorType):
                _check_value(op, type, sizes[type])


def check_module(module: Operation) -> Operation | None:
    """Raises for an op that is past a limit. Returns the first op that only some machines can compile, if any."""
    sizes, total, suspects = _Sizes(), 0, [module] * ("llvm.module_asm" in module.attributes)
    for symbol in module.regions[0].entry:
        _check_symbol(symbol)
        if isinstance(symbol, llvm.GlobalOp):
            total += sizes[symbol.global_type.value].bytes
            if total > MAX_GLOBAL_BYTES:
                raise symbol.error(f"brings the globals to {total} bytes, and the limit is {MAX_GLOBAL_BYTES}")
        for op in symbol.walk(walk_order=WalkOrder.PRE_ORDER) if isinstance(symbol, llvm.LLVMFuncOp) else ():
            types = _value_types(op)
            for type in types:
                _check_value(op, type, sizes[type])
            if not suspects and (_depends_on_target(op) or not all(sizes[type].is_portable for type in types)):
                suspects.append(op)
    return next(iter(suspects), None)


def try_elsewhere(suspect: Operation, text: str, opt_level: int) -> None:
    """LLVM ends its process over what the machine lacks, so another process compiles such a module first."""
    command = [sys.executable, "-P", codegen.__file__, str(opt_level)]
    trial = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", check=False)
    # If Python itself failed there, nothing is known.
    if trial.returncode and trial.stdout.startswith(codegen.READY):
        reason = trial.stderr.partition("\n")[0] or "it crashes"
        message = f"is the first op that depends on the target, in a module that LLVM cannot compile here: {reason}"
        raise suspect.error(message)
