"""The lowering of the index dialect."""

from collections.abc import Callable

import dialect_index as index
import dialect_llvm as llvm
from dialect_index.binary_ops import BinaryOp
from dialect_to_llvm import emit
from dialect_to_llvm.extensions import INDEX
from dialect_to_llvm.lowerings import integers
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import Operation, Type, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("index-to-llvm")
add_lowering(INDEX, "index", PATTERNS)

_COUNTERPARTS: dict[type[Operation], Callable[[Value, Value], Operation]] = {
    index.AddOp: llvm.AddOp,
    index.AndOp: llvm.AndOp,
    index.DivSOp: llvm.SDivOp,
    index.DivUOp: llvm.UDivOp,
    index.MaxSOp: llvm.SMaxOp,
    index.MaxUOp: llvm.UMaxOp,
    index.MinSOp: llvm.SMinOp,
    index.MinUOp: llvm.UMinOp,
    index.MulOp: llvm.MulOp,
    index.OrOp: llvm.OrOp,
    index.RemSOp: llvm.SRemOp,
    index.RemUOp: llvm.URemOp,
    index.ShlOp: llvm.ShlOp,
    index.ShrSOp: llvm.AShrOp,
    index.ShrUOp: llvm.LShrOp,
    index.SubOp: llvm.SubOp,
    index.XOrOp: llvm.XOrOp,
}
_ROUNDED_DIVISIONS: dict[type[Operation], Callable[[Type, Value, Value], Value]] = {
    index.CeilDivSOp: integers.ceil_divide_signed,
    index.CeilDivUOp: integers.ceil_divide_unsigned,
    index.FloorDivSOp: integers.floor_divide_signed,
}


@conversion(PATTERNS)
def lower_binary(op: BinaryOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    lhs, rhs = adaptor.operands
    if type(op) in _ROUNDED_DIVISIONS:
        return _ROUNDED_DIVISIONS[type(op)](lhs.type, lhs, rhs)
    return _COUNTERPARTS[type(op)](lhs, rhs).result


@conversion(PATTERNS)
def lower_cast(op: index.CastSOp | index.CastUOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return integers.resize(adaptor.operands[0], rewriter.convert_type(op.output.type), is_signed=op.is_signed)


@conversion(PATTERNS)
def lower_comparison(op: index.CmpOp, adaptor: index.CmpOp, rewriter: Rewriter) -> Value:
    return llvm.ICmpOp(llvm.ICmpPredicate[op.predicate.name.lower()], adaptor.lhs, adaptor.rhs).res


@conversion(PATTERNS)
def lower_constant(op: index.ConstantOp | index.BoolConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.number(rewriter.convert_type(op.result.type), op.value.signed)


@conversion(PATTERNS)
def lower_sizeof(op: index.SizeOfOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    type = converter_of(rewriter).index_type
    return emit.number(type, type.width)
