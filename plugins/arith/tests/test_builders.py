import array

import pytest

from dialecta.dialects import arith
from dialecta.ir import (
    F32Type,
    IndexType,
    IntegerAttr,
    IntegerType,
    Type,
)

pytestmark = pytest.mark.usefixtures("built_module")


def test_constants():
    i32, vector = IntegerType.get_signless(32), Type.parse("vector<2xi32>")
    five = IntegerAttr.get(i32, 5)
    for op in (
        arith.ConstantOp(i32, 5),
        arith.ConstantOp(five),
        arith.ConstantOp(five, None),
        arith.ConstantOp(i32, five),
    ):
        assert (op.value, op.type, op.literal_value) == (five, i32, 5)
    assert arith.ConstantOp.create_index(3).type == IndexType.get()
    assert arith.constant(result=F32Type.get(), value=0.5).owner.literal_value == 0.5
    assert list(arith.constant(vector, array.array("i", [1, 2])).owner.value) == [1, 2]


def test_constant_errors():
    with pytest.raises(ValueError, match="a type and a Python value"):
        arith.ConstantOp(None, 1)
    with pytest.raises(ValueError, match="only integer and float"):
        _ = arith.ConstantOp(Type.parse("vector<2xi32>"), 1).literal_value


def test_flags_and_predicates():
    n, x = arith.constant(IntegerType.get_signless(8), 1), arith.constant(F32Type.get(), 1.0)
    flags = arith.IntegerOverflowFlags.nsw | arith.IntegerOverflowFlags.nuw
    assert "overflow<nsw, nuw>" in str(arith.addi(n, n, overflow_flags=flags).owner)
    assert "overflow<nsw, nuw>" in str(arith.MulIOp(n, n, overflowFlags=flags))
    assert "exact" in str(arith.divui(n, n, is_exact=True).owner)
    assert "fastmath<fast>" in str(arith.addf(x, x, fastmath=arith.FastMathFlags.fast).owner)
    assert "toward_zero" in str(arith.TruncFOp(Type.parse("f16"), x, roundingmode=arith.RoundingMode.toward_zero))
    assert arith.select(arith.cmpf(arith.CmpFPredicate.OLT, x, x), n, n).type == n.type
    assert arith.mulsi_extended(n, n).types == [n.type, n.type]
