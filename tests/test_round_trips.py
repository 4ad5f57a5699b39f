import pytest
from hypothesis import given, strategies as st

from dialecta import ir
from dialecta._support.floats import FORMATS
from dialecta.testing import check_round_trip

scalars = st.sampled_from(["i1", "si8", "ui33", "index", *FORMATS])
shapes = st.lists(st.sampled_from(["0x", "3x", "?x"]), max_size=3).map("".join)
types = st.recursive(
    scalars | st.builds("{}<{}{}>".format, st.sampled_from(["tensor", "memref"]), shapes, scalars),
    lambda inner: (
        st.lists(inner, max_size=3)
        .map(", ".join)
        .flatmap(
            lambda listed: st.sampled_from([f"tuple<{listed}>", f"({listed}) -> ({listed})", f"!other.box<{listed}>"])
        )
    ),
    max_leaves=8,
)


@given(types)
def test_types(text):
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        type = ir.Type.parse(text)
        assert ir.Type.parse(str(type)) is type


@pytest.mark.parametrize("name", FORMATS)
@given(data=st.data())
def test_every_bit_of_a_float_survives(name, data):
    with ir.Context():
        type = ir.Type.parse(name)
        number = ir.FloatAttr.from_bits(type, data.draw(st.integers(0, (1 << type.width) - 1)))
        assert ir.Attribute.parse(str(number)) is number


@given(st.integers(), st.integers(1, 20000), st.binary())
def test_integers_of_any_width_and_strings_of_any_bytes(number, width, data):
    with ir.Context():
        integer = ir.IntegerAttr.get(ir.IntegerType.get_signless(width), number << (width // 2))
        entries = ir.DictAttr.get({"n": integer, "s": ir.StringAttr.get(data)})
        assert ir.Attribute.parse(str(entries)) is entries
        assert entries["s"].value_bytes == data


@given(st.sampled_from(["i1", "i7", "i64", "f16", "f80"]), st.lists(st.integers(0, 2**62), min_size=1, max_size=130))
def test_dense_elements_in_decimal_and_in_hexadecimal(element, words):
    with ir.Context():
        dense = ir.DenseElementsAttr.from_words(ir.Type.parse(f"tensor<{len(words)}x{element}>"), words)
        assert ir.Attribute.parse(str(dense)) is dense


@given(st.lists(st.tuples(st.sampled_from(["addi", "subi", "muli"]), st.integers(0), st.integers(0)), max_size=30))
def test_programs(steps):
    lines = [f"%v{at + 1} = arith.{op} %v{a % (at + 1)}, %v{b % (at + 1)} : i8" for at, (op, a, b) in enumerate(steps)]
    text = "func.func @f(%v0: i8) {\n" + "\n".join(lines) + "\nreturn\n}"
    check_round_trip(text)
    with ir.Context():
        assert str(ir.Module.parse(text)) == str(ir.Module.parse(text.replace("\n", " ")))


def test_large_weights_and_strings_that_look_like_them(context):
    digits = bytes(range(256)).hex().upper() * 5000
    text = (
        f'module {{\n  "my.op"() {{a = dense<"0x{digits}"> : tensor<{len(digits) // 2}xi8>, '
        'b = dense<"0xab"> : tensor<2x!my.text>, c = dense_resource<c> : tensor<?xi8>} : () -> ()\n}\n\n'
        f'{{-#\n  dialect_resources: {{\n    builtin: {{\n      c: "0x01000000{digits}"\n    }}\n  }}\n#-}}\n'
    )
    assert str(ir.Module.parse(text)) == text


def test_the_least_integer_in_an_affine_map(context):
    least = -(2**63)
    map = ir.AffineMapAttr.get(
        ir.AffineMap.get(2, 0, [ir.AffineDimExpr.get(0) + ir.AffineDimExpr.get(1) * least + least])
    )
    assert ir.Attribute.parse(str(map)) is map


def test_an_integer_beyond_the_limit_of_decimal_digits(context):
    integer = ir.IntegerAttr.get(ir.IntegerType.get_signless(500_000), -(7**150_000))
    assert ir.Attribute.parse(str(integer)) is integer


def test_a_format_with_no_sign_refuses_a_negative_literal(context):
    with pytest.raises(ir.MLIRError, match="has no negative numbers"):
        ir.Attribute.parse("-1.0 : f8E8M0FNU")
