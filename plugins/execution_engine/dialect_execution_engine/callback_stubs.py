"""`--define-callbacks`: gives a body, which calls into Python, to each declaration that is marked for that."""

import dialect_arith as arith
import dialect_bufferization as bufferization
import dialect_func as func
import dialect_memref as memref
import dialect_scf as scf
from dialect_execution_engine.calls import LEAVE
from dialect_execution_engine.extensions import CALLBACK
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    FunctionType,
    InsertionPoint,
    IntegerType,
    MemRefType,
    Operation,
    RankedTensorType,
    ShapedType,
    SymbolTable,
    Type,
    Value,
)
from dialecta.passmanager import Pass


def _buffer_type(type: Type) -> MemRefType:
    return MemRefType.get(type.shape, type.element_type) if isinstance(type, ShapedType) else MemRefType.get([], type)


def _as_buffer(value: Value) -> Value:
    if isinstance(value.type, MemRefType):
        return value
    if isinstance(value.type, RankedTensorType):
        return bufferization.ToBufferOp(_buffer_type(value.type), value, read_only=True).buffer
    slot = memref.AllocaOp(_buffer_type(value.type), [], []).memref
    memref.StoreOp(value, slot, [])
    return slot


def _from_buffer(buffer: Value, type: Type) -> Value:
    if isinstance(type, RankedTensorType):
        return bufferization.ToTensorOp(type, buffer, restrict=True, writable=True).result
    return memref.LoadOp(buffer, []).result


def _define(function: func.FuncOp, symbol: str, symbols: SymbolTable) -> None:
    """The native function takes a memref for each argument and each result, and returns a failure or 0."""
    status, results = IntegerType.get_signless(32), list(function.result_types)
    for type in results:
        if isinstance(type, ShapedType) and not (isinstance(type, RankedTensorType) and type.has_static_shape):
            raise function.error(f"is bound to Python, so it must return scalars or static tensors, not '{type}'")
    block = function.body.blocks.append(*function.argument_types)
    with InsertionPoint(block):
        kinds = [memref.AllocOp if isinstance(type, ShapedType) else memref.AllocaOp for type in results]
        outputs = [kind(_buffer_type(type), [], []).results[0] for kind, type in zip(kinds, results, strict=True)]
        buffers = [*map(_as_buffer, block.arguments), *outputs]
        failure = func.CallOp([status], symbol, buffers).result
        has_failed = arith.CmpIOp(arith.CmpIPredicate.ne, failure, arith.constant(status, 0))
        with InsertionPoint(scf.IfOp(has_failed).regions[0].entry):
            func.CallOp([], LEAVE, [failure])
            scf.YieldOp([])
        func.ReturnOp(list(map(_from_buffer, outputs, results)))
    native = FunctionType.get([buffer.type for buffer in buffers], [status])
    for name, signature in {symbol: native, LEAVE: FunctionType.get([status], [])}.items():
        if name not in symbols:
            symbols.insert(func.FuncOp(name, signature, visibility="private", ip=False))


class DefineCallbacks(Pass, name="define-callbacks", anchor="builtin.module"):
    """Make declarations with the attribute `dialecta.callback` call the Python functions of `compile_module`"""

    dependent_dialects = ("arith", "bufferization", "memref", "scf")

    def run(self, op: Operation) -> None:
        entries: list[Attribute] = []
        for function in list(op.regions[0].entry):
            if isinstance(function, func.FuncOp) and function.is_declaration and CALLBACK in function.attributes:
                with function.location:
                    _define(function, f"{CALLBACK}.{len(entries)}", SymbolTable(op))
                entries.append(function.attributes[CALLBACK])
        op.attributes[CALLBACK] = ArrayAttr.get(entries, op.context)
