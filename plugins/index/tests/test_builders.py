import pytest

from dialecta.dialects import index
from dialecta.ir import (
    Context,
    IndexType,
    InsertionPoint,
    IntegerType,
    Location,
    Module,
)


@pytest.fixture(autouse=True)
def module():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            yield module
        assert module.operation.verify()


def test_builders():
    two = index.constant(2)
    assert two.type == index.and_(two, index.sizeof()).type == IndexType.get()
    assert index.castu(IntegerType.get_signless(8), two).type == IntegerType.get_signless(8)
    assert index.bool_constant(True).owner.value.value is True
    comparison = index.CmpOp(index.IndexCmpPredicate.ULE, two, two)
    assert comparison.pred.value is index.IndexCmpPredicate.ULE
    assert "index.cmp ule(%idx2, %idx2)" in str(comparison)
