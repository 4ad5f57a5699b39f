"""What instructions and constant expressions spell alike."""

from collections.abc import Callable

import dialect_llvm as llvm
from dialect_llvm.casts import Cast
from dialect_llvm.constraints import bit_width, lanes
from dialect_llvm.translation.text import TypeTexts, words
from dialecta.ir import Value, element_type_or_self


def cast_opcode(op: Cast) -> str:
    """LLVM is stricter about casts than the dialect is, so this also checks."""
    source, target = op.arg.type, op.res.type
    change = bit_width(target) - bit_width(source)
    if isinstance(op, llvm.BitcastOp) and bit_width(source):
        is_valid = not change and (lanes(source) or (0, False))[1] == (lanes(target) or (0, False))[1]
    elif isinstance(op, llvm.BitcastOp) and not llvm.PointerType.isinstance(element_type_or_self(source)):
        is_valid = source == target or any(map(llvm.X86AMXType.isinstance, (source, target)))
    elif isinstance(op, llvm.TruncOp | llvm.FPTruncOp | llvm.FPExtOp):
        is_valid = lanes(source) == lanes(target) and (change > 0 if isinstance(op, llvm.FPExtOp) else change < 0)
    else:
        is_valid = lanes(source) == lanes(target)
    if source == target:
        return "bitcast"
    if not is_valid:
        raise ValueError(f"LLVM has no such cast from '{source}' to '{target}'")
    return op.OPERATION_NAME.removeprefix("llvm.")


def gep_text(op: llvm.GEPOp, types: TypeTexts, typed: Callable[[Value], str]) -> tuple[str, str]:
    """The opcode with its flags, and the arguments."""
    flags, cases = llvm.GEPNoWrapFlags(op.noWrapFlags.value), llvm.GEPNoWrapFlags
    widths = {lanes(value.type) for value in op.operands} - {None} or {None}
    if widths != {lanes(op.res.type)} or element_type_or_self(op.base.type) != element_type_or_self(op.res.type):
        raise ValueError(f"its operands do not give a '{op.res.type}'")
    signed = "inbounds" if cases.inbounds in flags else "nusw" * (cases.nusw in flags)
    indices = [f"i32 {index}" if isinstance(index, int) else typed(index) for index in op.indices]
    arguments = ", ".join([types[op.elem_type.value], typed(op.base), *indices])
    return words("getelementptr", signed, "nuw" * (cases.nuw in flags)), arguments
