"""The canonicalizations, which importing registers."""

import dialect_arith as arith
from dialect_complex.arithmetic_ops import NegOp
from dialect_complex.dialect import Complex
from dialect_complex.part_ops import BitcastOp, CreateOp, ImOp, ReOp
from dialecta.dialects.ext import any_float, pattern, signless_int
from dialecta.ir import ComplexType, Operation, Type, Value


@pattern(benefit=1)
def part_of_negation(op: ReOp | ImOp, complex: NegOp) -> arith.NegFOp | None:
    """re(-create(x, y)) → -x, and im(-create(x, y)) → -y"""
    parts = complex.complex.owner
    return arith.NegFOp(parts.operands[op.position]) if isinstance(parts, CreateOp) else None


def _one_bitcast(type: Type, value: Value) -> Operation | Value | None:
    """None if no single op converts between the types."""
    if type is value.type:
        return value
    types = (type, value.type)
    complex_count = sum(isinstance(each, ComplexType) for each in types)
    if complex_count:
        return BitcastOp(type, value) if complex_count == 1 else None
    return arith.BitcastOp(type, value) if all(map(signless_int | any_float, types)) else None


@pattern
def bitcast_of_bitcast(op: BitcastOp, operand: BitcastOp | arith.BitcastOp) -> Operation | Value | None:
    """bitcast(bitcast(x)) → bitcast(x)"""
    return _one_bitcast(op.result.type, operand.operands[0])


@pattern(group=Complex)
def scalar_bitcast_of_bitcast(op: arith.BitcastOp, in_: BitcastOp) -> Operation | Value | None:
    """arith.bitcast(bitcast(z)) → bitcast(z)"""
    return _one_bitcast(op.out.type, in_.operand)
