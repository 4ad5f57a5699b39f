"""Closes a function over the values that it uses from another, and loses nothing that an optimiser knew there."""

from collections.abc import Sequence

import dialect_func as func
import dialect_memref as memref
from dialect_shaping import ViewLikeOpInterface
from dialect_to_llvm import NO_ALIAS
from dialecta.dialects.ext import CallOpInterface
from dialecta.ir import (
    ArrayAttr,
    BaseMemRefType,
    ComplexType,
    DictAttr,
    FloatType,
    FunctionType,
    IndexType,
    InsertionPoint,
    IntegerType,
    IRMapping,
    Operation,
    Type,
    TypeAttr,
    UnitAttr,
    Value,
    VectorType,
)
from dialecta.rewrite import is_effect_free


def is_plain(type: Type) -> bool:
    """Whether a value of this type is numbers, and leads to no memory."""
    return isinstance(type, IntegerType | IndexType | FloatType | ComplexType | VectorType)


def _is_repeated(op: object) -> bool:
    """Constants, globals and views are made again inside, where their numbers and their buffers can then be seen."""
    if not isinstance(op, Operation) or op.regions:
        return False
    return (not op.operands or ViewLikeOpInterface.of(op) is not None) and is_effect_free(op)


def _distinct_buffers(captured: Sequence[Value], ops: Sequence[Operation], host: Operation) -> list[Value]:
    """The allocations that the ops can reach through no other value, and that no atomic shares with other threads."""
    types = {value.type for value in captured} | {type for op in ops for type in op.operation.results.types}
    if not all(is_plain(type.element_type if isinstance(type, BaseMemRefType) else type) for type in types):
        return []
    atomics = memref.AtomicRMWOp | memref.GenericAtomicRMWOp
    if any(isinstance(op, atomics) or CallOpInterface.of(op) is not None for op in ops):
        return []
    buffers = [value for value in captured if isinstance(value.type, BaseMemRefType)]
    allocated = [buffer for buffer in buffers if isinstance(buffer.owner, memref.AllocLike)]
    older = [buffer for buffer in buffers if buffer.owner == host.regions[0].entry]
    return allocated if len(allocated) + len(older) == len(buffers) else []


def capture_operands(function: func.FuncOp, host: Operation) -> list[Value]:
    """Gives the function a parameter for each value of `host` that it needs, and returns those values."""
    entry, ops = function.body.entry, list(function.walk())
    blocks = [block for op in ops for region in op.regions for block in region]
    own = {value for op in ops for value in op.operation.results} | {
        value for block in blocks for value in block.arguments
    }
    needed = [value for op in ops for value in op.operation.operands if value not in own]
    mapping, captured, pending = IRMapping(), list[Value](), needed[::-1]
    with InsertionPoint.at_block_begin(entry):
        while pending:
            value = pending[-1]
            owner = value.owner
            if value in mapping:
                pending.pop()
            elif not (isinstance(owner, Operation) and _is_repeated(owner)):
                mapping[value] = entry.add_argument(value.type, value.location)
                captured.append(value)
            elif missing := [operand for operand in owner.operands if operand not in mapping]:
                pending += missing
            else:
                owner.clone(mapping=mapping)
    for op in ops:
        if not own.issuperset(op.operation.operands):
            op.set_operands([mapping.get(value, value) for value in op.operation.operands])
    function.attributes["function_type"] = TypeAttr.get(FunctionType.get(entry.arguments.types, []))
    if distinct := set(_distinct_buffers(captured, list(function.walk()), host)):
        marks = [{NO_ALIAS: UnitAttr.get()} if value in distinct else {} for value in captured]
        unmarked: list[dict[str, UnitAttr]] = [{}] * (len(entry.arguments) - len(captured))
        function.attributes["arg_attrs"] = ArrayAttr.get([DictAttr.get(mark) for mark in [*unmarked, *marks]])
    return captured
