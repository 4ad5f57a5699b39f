import pytest

from dialecta.dialects import func
from dialecta.ir import (
    DictAttr,
    F32Type,
    FunctionType,
    UnitAttr,
)

pytestmark = pytest.mark.usefixtures("built_module")


def test_function_and_its_properties():
    f32 = F32Type.get()
    function = func.FuncOp(
        "f", ([f32], [f32]), visibility="private", body_builder=lambda op: func.return_(op.arguments)
    )
    assert (function.name.value, function.operation.name, function.visibility.value) == ("f", "func.func", "private")
    assert function.type == FunctionType.get([f32], [f32]) == func.ConstantOp(function.type, "f").type
    assert not function.is_external
    assert list(function.arg_attrs) == [DictAttr.get({})]
    function.arg_attrs = [DictAttr.get({"test.hint": UnitAttr.get()})]
    assert "f32 {test.hint}" in str(function)


def test_declaration_has_no_entry_block():
    with pytest.raises(IndexError, match="does not have a body"):
        _ = func.FuncOp("f", ([], []), visibility="private").entry_block


def test_calls():
    f32 = F32Type.get()
    callee = func.FuncOp("callee", ([f32], [f32]), visibility="private")

    @func.func(f32)
    def caller(x):
        assert func.CallOp(callee, [x]).callee.value == func.CallOp([f32], "callee", [x]).callee.value == "callee"
        with pytest.raises(ValueError, match="the function's name"):
            func.CallOp([f32], [x])
        return func.call(result=[f32], callee="callee", operands_=[x], no_inline=True)

    assert "call @callee(%arg0) {no_inline}" in str(caller.func_op)


def test_from_py_func():
    f32 = F32Type.get()

    @func.FuncOp.from_py_func(f32, name="pair")
    def twice(x):
        return x, x

    @func.FuncOp.from_py_func(f32, results=[f32])
    def second(x, func_op):
        assert func_op.name.value == "second"
        func.ReturnOp([twice(x)[1]])

    assert twice.func_op.type == FunctionType.get([f32], [f32, f32])
    assert "call @pair" in str(second.func_op)
