import pytest

from dialecta.dialects import arith, complex
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    ComplexType,
    F32Type,
    FloatAttr,
    IntegerType,
    Type,
)

pytestmark = pytest.mark.usefixtures("built_module")


def test_builders():
    f32 = F32Type.get()
    type, x = ComplexType.get(f32), arith.constant(f32, 1.0)
    z = complex.create_(type, x, x)
    c = complex.constant(type, ArrayAttr.get([FloatAttr.get(f32, 1.0), FloatAttr.get(f32, 2.0)]))
    assert complex.mul(z, c, fastmath=arith.FastMathFlags.fast).type == type
    assert complex.abs(z).type == complex.ReOp(z).real.type == f32
    assert complex.eq(z, c).type == IntegerType.get_signless(1)


def test_number_attribute():
    type = ComplexType.get(F32Type.get())
    number = complex.NumberAttr.of(type, 1 - 2j)
    assert number == Attribute.parse("#complex.number<:f32 1.0, -2.0>")
    assert (number.real.value, number.imag.value, number.type) == (1, -2, type)
    with pytest.raises(ValueError, match="implied by its `real` value"):
        complex.NumberAttr.get(number.real, number.imag, Type.parse("complex<f64>"))
