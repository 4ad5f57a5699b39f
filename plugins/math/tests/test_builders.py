import pytest

from dialecta.dialects import arith, math
from dialecta.ir import (
    Type,
)

pytestmark = pytest.mark.usefixtures("built_module")


def test_result_types_are_inferred():
    x = arith.constant(Type.parse("vector<2xf32>"), 1.0)
    assert math.sincos(x).types == [x.type, x.type]
    assert math.isnan(x).type == Type.parse("vector<2xi1>")
    assert math.fpowi(x, arith.constant(Type.parse("vector<2xi8>"), 2)).type == x.type
    assert "fastmath<afn>" in str(math.ClampFOp(value=x, min=x, max=x, fastmath=arith.FastMathFlags.afn))
