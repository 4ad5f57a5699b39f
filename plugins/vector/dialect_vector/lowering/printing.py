"""A `vector.print` of a vector becomes loops that print its elements."""

import math

import dialect_arith as arith
import dialect_scf as scf
from dialect_shaping import index_value
from dialect_vector.dialect import PrintPunctuation
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import BitCastOp
from dialect_vector.lowering.building import reshape
from dialect_vector.misc_ops import PrintOp, VectorScaleOp
from dialect_vector.shapes import UNIT, Dim, dims_of
from dialecta.ir import InsertionPoint, IntegerType, Operation, Value, VectorType
from dialecta.rewrite import PatternGroup, folded, pattern

LOWER_PRINTS = PatternGroup("lower-prints")


def size_value(dim: Dim) -> Value:
    """The number of lanes at run time."""
    return arith.MulIOp(VectorScaleOp(), index_value(dim.size)).result if dim.is_scalable else index_value(dim.size)


def _with_whole_bytes(vector: Value, type: VectorType) -> Value:
    """Machines cannot index a vector of odd integers at run time."""
    element = type.element_type
    if (
        not isinstance(element, IntegerType)
        or (width := max(8, 1 << (element.width - 1).bit_length())) == element.width
    ):
        return vector
    narrow, wide = (type.with_element_type(IntegerType.get_signless(bits)) for bits in (element.width, width))
    extend = arith.ExtUIOp if element.is_unsigned or element.width == 1 else arith.ExtSIOp
    extended = extend(wide, BitCastOp(narrow, vector)).result
    if element.is_signless:
        return extended
    signed = IntegerType.get_unsigned(width) if element.is_unsigned else IntegerType.get_signed(width)
    return BitCastOp(type.with_element_type(signed), extended).result


def _print_nested(flat: Value, dims: list[Dim], terms: list[Value]) -> None:
    """Prints the part of `flat` that has these dimensions, and starts at the sum of the terms."""
    if not dims:
        start, *others = reversed(terms)
        for term in others:
            start = arith.AddIOp(start, term).result
        PrintOp(source=ExtractOp.at(flat, [start]), punctuation=PrintPunctuation.NoPunctuation)
        return
    PrintOp(punctuation=PrintPunctuation.Open)
    size, one = size_value(dims[0]), index_value(1)
    last = folded(arith.SubIOp(size, one))[0]
    loop = scf.ForOp(index_value(0), size, one)
    with InsertionPoint(loop.body):
        stride = index_value(math.prod([dim.size for dim in dims[1:]]))
        _print_nested(flat, dims[1:], [*terms, arith.MulIOp(loop.induction_variable, stride).result])
        with InsertionPoint(scf.IfOp(arith.CmpIOp(arith.CmpIPredicate.ult, loop.induction_variable, last)).then_block):
            PrintOp(punctuation=PrintPunctuation.Comma)
            scf.YieldOp([])
        scf.YieldOp([])
    PrintOp(punctuation=PrintPunctuation.Close)


@pattern(group=LOWER_PRINTS)
def print_in_loops(op: PrintOp) -> Operation | None:
    vector = op.source
    if vector is None or not isinstance(type := vector.type, VectorType) or (type.scalable and type.rank > 1):
        return None
    flat = reshape(_with_whole_bytes(vector, type), [Dim(type.num_elements, type.scalable)])
    _print_nested(flat, dims_of(type) or [UNIT], [])
    return PrintOp(punctuation=op.punctuation)
