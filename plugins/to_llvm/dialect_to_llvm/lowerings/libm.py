"""Math ops on scalars as calls to the C library."""

from collections.abc import Callable

import dialect_math as math
from dialect_arith import ExtFOp, TruncFOp
from dialect_func import CallOp, FuncOp
from dialect_to_llvm.library import at_start_of, symbol_table_around
from dialect_to_llvm.passes import FMA_CALLS, LIBRARY_CALLS
from dialecta.ir import BF16Type, F16Type, F32Type, F64Type, FunctionType, Operation, SymbolTable, Type, UnitAttr, Value
from dialecta.rewrite import Pattern

# Each has the name of its function of doubles, except for those in `_RENAMED`.
OPS = (
    math.AbsFOp, math.AcosOp, math.AcoshOp, math.AsinOp, math.AsinhOp, math.AtanOp, math.Atan2Op, math.AtanhOp,
    math.CbrtOp, math.CeilOp, math.CosOp, math.CoshOp, math.ErfOp, math.ErfcOp, math.ExpOp, math.Exp2Op, math.ExpM1Op,
    math.FloorOp, math.LogOp, math.Log10Op, math.Log1pOp, math.Log2Op, math.PowFOp, math.RoundOp,
    math.RoundEvenOp, math.SinOp, math.SinhOp, math.SqrtOp, math.TanOp, math.TanhOp, math.TruncOp,
)  # fmt: skip
_RENAMED = {"absf": "fabs", "powf": "pow"}


def library_function(op: Operation, type: Type) -> Callable[..., Value] | None:
    """What builds the call on scalars of this type, once the function is declared. Halves are computed as floats."""
    if not isinstance(type, F16Type | BF16Type | F32Type | F64Type):
        return None
    computed = type if isinstance(type, F64Type) else F32Type.get()
    mnemonic = op.OPERATION_NAME.removeprefix("math.")
    name = _RENAMED.get(mnemonic, mnemonic) + ("" if isinstance(type, F64Type) else "f")
    table, signature = symbol_table_around(op), FunctionType.get([computed] * len(op.operands), [computed])
    found = SymbolTable.lookup(table, name)
    if found is None:
        with at_start_of(table):
            FuncOp(name, signature, visibility="private").attributes["llvm.readnone"] = UnitAttr.get()
    elif not (isinstance(found, FuncOp) and found.is_declaration and found.type is signature):
        error = op.error(f"is lowered to a call to '{name}' of type '{signature}', but that name is taken")
        raise error.note("by this symbol", found.location)

    def call(*operands: Value) -> Value:
        if computed is type:
            return CallOp([type], name, operands).result
        return TruncFOp(type, CallOp([computed], name, [ExtFOp(computed, operand) for operand in operands])).out

    return call


def call_libm(op: Operation) -> Value | None:
    call = library_function(op, op.result.type)
    return None if call is None else call(*op.operands)


LIBRARY_CALLS.extend([Pattern(call_libm.__name__, kind, call_libm) for kind in OPS])
FMA_CALLS.append(Pattern(call_libm.__name__, math.FmaOp, call_libm))
