import pytest

from dialecta.dialects import index
from dialecta.ir import (
    IndexType,
    IntegerType,
)

pytestmark = pytest.mark.usefixtures("built_module")


def test_builders():
    two = index.constant(2)
    assert two.type == index.and_(two, index.sizeof()).type == IndexType.get()
    assert index.castu(IntegerType.get_signless(8), two).type == IntegerType.get_signless(8)
    assert index.bool_constant(True).owner.value.value is True
    comparison = index.CmpOp(index.IndexCmpPredicate.ULE, two, two)
    assert comparison.pred.value is index.IndexCmpPredicate.ULE
    assert "index.cmp ule(%idx2, %idx2)" in str(comparison)
