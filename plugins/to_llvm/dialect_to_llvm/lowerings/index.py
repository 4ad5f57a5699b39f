"""The lowering of the index dialect."""

from collections.abc import Callable

import dialect_index as index
from dialect_index.binary_ops import BinaryOp
from dialect_to_llvm import emit
from dialect_to_llvm.lowerings import integers
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import Operation, Type, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup()

_COUNTERPARTS: dict[type[Operation], str] = {
    index.AddOp: "add",
    index.AndOp: "and",
    index.DivSOp: "sdiv",
    index.DivUOp: "udiv",
    index.MaxSOp: "intr.smax",
    index.MaxUOp: "intr.umax",
    index.MinSOp: "intr.smin",
    index.MinUOp: "intr.umin",
    index.MulOp: "mul",
    index.OrOp: "or",
    index.RemSOp: "srem",
    index.RemUOp: "urem",
    index.ShlOp: "shl",
    index.ShrSOp: "ashr",
    index.ShrUOp: "lshr",
    index.SubOp: "sub",
    index.XOrOp: "xor",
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
    return emit.binary(_COUNTERPARTS[type(op)], lhs, rhs)


@conversion(PATTERNS)
def lower_cast(op: index.CastSOp | index.CastUOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return integers.resize(adaptor.operands[0], rewriter.convert_type(op.output.type), is_signed=op.is_signed)


@conversion(PATTERNS)
def lower_comparison(op: index.CmpOp, adaptor: index.CmpOp, rewriter: Rewriter) -> Value:
    return emit.compare(op.predicate.name.lower(), adaptor.lhs, adaptor.rhs)


@conversion(PATTERNS)
def lower_constant(op: index.ConstantOp | index.BoolConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.number(rewriter.convert_type(op.result.type), op.value.signed)


@conversion(PATTERNS)
def lower_sizeof(op: index.SizeOfOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    type = converter_of(rewriter).index_type
    return emit.number(type, type.width)
