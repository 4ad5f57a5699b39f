import pytest

from dialecta.dialects import llvm
from dialecta.ir import (
    Context,
    F32Type,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Location,
    MLIRError,
    Module,
    Operation,
    Type,
)


@pytest.fixture(autouse=True)
def context():
    with Context(), Location.unknown():
        yield


def test_builders():
    module, i32, pointer = Module.create(), IntegerType.get_signless(32), llvm.PointerType.get()
    with InsertionPoint(module.body):
        function = llvm.func("f", llvm.FunctionType.get(i32, [i32]))
        with InsertionPoint(entry := function.add_entry_block()):
            one = llvm.mlir_constant(IntegerAttr.get(i32, 1))
            slot = llvm.alloca(pointer, one, i32)
            llvm.store(llvm.intr_smax(one, entry.arguments[0]), slot, alignment=4)
            total = llvm.add(llvm.load(i32, slot), one, overflow_flags=llvm.IntegerOverflowFlags.nsw)
            llvm.return_(llvm.call(i32, [total], callee="f"))
    assert "llvm.add %3, %0 overflow<nsw> : i32" in str(module)
    assert "add nsw i32" in llvm.translate_module_to_llvmir(module.operation)


def test_literal_struct():
    struct = llvm.StructType.get_literal([F32Type.get()], packed=True)
    assert struct == Type.parse("!llvm.struct<packed (f32)>")
    assert (struct.name, struct.body, struct.packed, struct.opaque) == (None, [F32Type.get()], True, False)


def test_identified_struct_takes_one_body():
    struct = llvm.StructType.get_identified("s")
    array = llvm.ArrayType.get(struct, 2)
    assert struct.opaque and "opaque" in str(struct) and "opaque" in str(array)
    struct.set_body([F32Type.get()])
    struct.set_body([F32Type.get()])
    assert str(array) == '!llvm.array<2 x struct<"s", (f32)>>'
    assert str(llvm.StructType.get_identified("s")) == '!llvm.struct<"s", (f32)>'
    with pytest.raises(ValueError, match="different body"):
        struct.set_body([])
    assert llvm.StructType.new_identified("s", []).name == "s.1"
    with Context():
        assert llvm.StructType.get_identified("s").opaque


def test_struct_cannot_contain_itself():
    struct = llvm.StructType.get_identified("s")
    with pytest.raises(ValueError, match="cannot contain itself"):
        struct.set_body([llvm.ArrayType.get(struct, 2)])
    with pytest.raises(MLIRError, match="cannot contain itself"):
        Type.parse('!llvm.struct<"t", (struct<"t">)>')


def test_deep_types():
    def nested(depth):
        return "!llvm." + "array<1 x " * depth + "i8" + ">" * depth

    module = Module.parse(f"llvm.mlir.global @g(dense<1> : tensor<1xi8>) : {nested(1000)}")
    assert nested(1000) in str(module)
    assert "[i8 1]" + "]" * 999 in llvm.translate_to_llvm_ir(module)
    with pytest.raises(MLIRError, match="nesting is deeper"):
        Type.parse(nested(5000))


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("(-1 : index) : i32", "-1 : i32"),
        ("(true) : i8", "1 : i8"),
        ("(1.0 : f16) : i16", "15360 : i16"),
        ("(dense<[-1, 2]> : vector<2xindex>) : vector<2xi8>", "dense<[-1, 2]> : vector<2xi8>"),
    ],
)
def test_folds_see_a_constant_of_the_result_type(text, constant):
    assert str(Operation.parse(f"%0 = llvm.mlir.constant{text}").result.constant) == constant
