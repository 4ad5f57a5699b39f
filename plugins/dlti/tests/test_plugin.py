from pathlib import Path

from dialect_dlti import query
from dialecta.ir import Context, F32Type, Module
from dialecta.testing import check_plugin


def test_plugin():
    check_plugin("dlti", Path(__file__).with_name("syntax.mlir"))


def test_query_follows_keys_from_the_closest_table():
    with Context():
        module = Module.parse('module attributes {dlti.map = #dlti.map<f32 = #dlti.map<"lanes" = 8>>} { module {} }')
        inner = module.body.operations[0]
        assert query(inner, F32Type.get(), "lanes").value == 8
        assert query(inner, "lanes") is None
        assert query(inner, F32Type.get(), "lanes", "deeper") is None
