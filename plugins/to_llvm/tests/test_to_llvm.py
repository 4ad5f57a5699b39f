import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dialect_arith import AddIOp
from dialect_to_llvm import LLVMTypeConverter, LoweringOptions, add_lowering
from dialecta.dialects import ext
from dialecta.ir import Context, IntegerType, MLIRError, Module, Type
from dialecta.passmanager import PassManager
from dialecta.rewrite import PatternGroup, conversion

HERE = Path(__file__).parent


def lowered(source, pipeline="convert-to-llvm,reconcile-unrealized-casts"):
    module = Module.parse(source)
    PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    return module


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("index", "i32"),
        ("ui8", "i8"),
        ("f8E5M2", "i8"),
        ("(i1) -> ()", "!llvm.ptr"),
        ("complex<f64>", "!llvm.struct<(f64, f64)>"),
        ("vector<f32>", "vector<1xf32>"),
        ("vector<2x[4]xindex>", "!llvm.array<2 x vector<[4]xi32>>"),
        ("memref<f32, 3>", "!llvm.struct<(ptr<3>, ptr<3>, i32)>"),
        ("memref<?x2xf32>", "!llvm.struct<(ptr, ptr, i32, array<2 x i32>, array<2 x i32>)>"),
        ("memref<*xf32>", "!llvm.struct<(i32, ptr)>"),
        ("!llvm.array<2 x ptr>", "!llvm.array<2 x ptr>"),
        ("vector<[2]x4xf32>", "None"),
        ("tensor<2xf32>", "None"),
        ('memref<f32, "far">', "None"),
        ("memref<4xf32, affine_map<(d) -> (d mod 2)>>", "None"),
    ],
)
def test_type_conversion(source, expected):
    with Context() as context:
        converter = LLVMTypeConverter(context, LoweringOptions(index_bitwidth=32))
        assert str(converter.convert_type(Type.parse(source))) == expected


@pytest.mark.parametrize("name", ["scalars.mlir", "memrefs.mlir"])
def test_upstream_accepts_the_output(name):
    if shutil.which("mlir-opt-22") is None:
        pytest.skip("mlir-opt-22 is not installed")
    with Context():
        text = str(lowered((HERE / name).read_text()))
    reprinted = subprocess.run(["mlir-opt-22"], input=text, capture_output=True, text=True)
    assert (reprinted.stderr, reprinted.stdout.strip()) == ("", text.strip())


def test_passes_of_single_dialects_add_up():
    dialects = ("math", "complex", "index", "ub", "arith", "func", "cf")
    pipeline = ",".join(f"convert-{name}-to-llvm" for name in dialects) + ",reconcile-unrealized-casts"
    with Context():
        source = (HERE / "scalars.mlir").read_text()
        assert str(lowered(source, pipeline)) == str(lowered(source))


def test_many_assertions_in_one_block():
    with Context():
        text = str(lowered("func.func @f(%c: i1) {" + 'cf.assert %c, "no" ' * 200 + "return }"))
    assert text.count("llvm.cond_br") == text.count("llvm.mlir.global") == 200


def test_op_that_needs_branches_stays_in_a_single_block_region():
    with Context():
        assert "cf.assert" in str(lowered('func.func @f(%c: i1) { scf.if %c { cf.assert %c, "no" } return }'))


def test_bad_options_are_errors():
    with Context():
        with pytest.raises(MLIRError, match="'nothing' has no lowering"):
            lowered("", "convert-to-llvm{filter-dialects=nothing}")
        with pytest.raises(MLIRError, match="index-bitwidth"):
            lowered("", "convert-func-to-llvm{index-bitwidth=-1}")


def test_only_the_lowerings_that_are_needed_are_imported():
    script = """
import sys
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager
with Context():
    PassManager.parse("builtin.module(convert-to-llvm)").run(Module.parse("func.func private @f()").operation)
print(*sys.modules)
"""
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "dialect_to_llvm.lowerings.func" in modules
    assert not {"dialect_arith", "dialect_memref", "dialect_math", "llvmlite", "numpy"} & set(modules)


class Money(ext.Dialect, name="money"): ...


class CentsType(ext.Type, dialect=Money, name="cents"): ...


class DoubleOp(ext.Operation, dialect=Money, name="double"):
    result: ext.Result[CentsType]
    amount: ext.Operand[CentsType]


class PrintOp(ext.Operation, dialect=Money, name="print"): ...


PATTERNS = PatternGroup()
TO_LLVM = ext.Extension("convert-to-llvm", requires=["money", "arith"])


@conversion(PATTERNS)
def lower_double(op: DoubleOp, adaptor, rewriter):
    return AddIOp(adaptor.amount, adaptor.amount)


def populate(converter, target, patterns):
    converter.add_conversion(lambda type: IntegerType.get_signless(64) if CentsType.isinstance(type) else None)
    target.add_illegal_dialect(Money)
    patterns.extend(PATTERNS, converter)


TO_LLVM.on_load(lambda context: add_lowering(context, "money", populate))


def test_another_dialect_joins_through_an_extension():
    with Context():
        Money.load()
        TO_LLVM.load()
        source = """func.func @f(%x: !money.cents) -> !money.cents {
          %0 = "money.double"(%x) : (!money.cents) -> !money.cents
          return %0 : !money.cents
        }"""
        text = str(lowered(source))
        assert "llvm.func @f(%arg0: i64) -> i64" in text
        assert "llvm.add %arg0, %arg0 : i64" in text
        with pytest.raises(MLIRError, match=r"failed to legalize operation 'money\.print'"):
            lowered('"money.print"() : () -> ()')
