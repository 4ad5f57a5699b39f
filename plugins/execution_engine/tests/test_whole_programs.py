"""Programs at the edges of what the way from tensors to machine code takes."""

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError
from dialecta.testing import run_passes

MATRIX = "tensor<2x2xf32>"


def test_hundreds_of_results():
    count = 150
    types = ", ".join([MATRIX] * count + ["i8"])
    parameters = ", ".join([*[f"%a{at}: {MATRIX}" for at in range(count)], "%n: i8"])
    arguments = ", ".join([*[f"%a{at}" for at in reversed(range(count))], "%n"])
    compiled = compile_module(
        f"""
        func.func @reverse({parameters}) -> ({types}) {{ return {arguments} : {types} }}
        func.func @main(%x: {MATRIX}, %y: {MATRIX}, %n: i8) -> ({MATRIX}, i8) {{
          %r:{count + 1} = call @reverse({"%x, " * (count - 1)}%y, %n) : ({types}) -> ({types})
          return %r#0, %r#{count} : {MATRIX}, i8
        }}""",
        opt_level=0,
    )
    arrays = [np.full((2, 2), at, np.float32) for at in range(count)]
    *results, number = compiled.reverse(*arrays, -3)
    assert np.array_equal(results, arrays[::-1]) and number == -3
    first, number = compiled.main(arrays[1], arrays[2], 5)
    assert np.array_equal(first, arrays[2]) and number == 5


@pytest.mark.parametrize("state", ["", 'memref.global "private" @count : memref<i32> = dense<0>'])
def test_python_calls_a_private_helper(state):
    compiled = compile_module(f"""{state}
        func.func private @twice(%x: {MATRIX}) -> {MATRIX} {{ %0 = arith.addf %x, %x : {MATRIX} return %0 : {MATRIX} }}
        func.func private @outer(%x: {MATRIX}) -> {MATRIX} {{ %0 = call @twice(%x) : ({MATRIX}) -> {MATRIX} return %0 : {MATRIX} }}
        func.func @main(%x: {MATRIX}) -> {MATRIX} {{ %0 = call @outer(%x) : ({MATRIX}) -> {MATRIX} return %0 : {MATRIX} }}""")
    ones = np.ones((2, 2), np.float32)
    assert (compiled.outer(ones) == 2).all() and (compiled.main(ones) == 2).all() and (ones == 1).all()


def test_a_mask_of_32_bits_takes_any_bound():
    text = """func.func @f(%n: index) -> vector<4xi8> {
      %0 = vector.create_mask %n : vector<4xi1>
      %1 = arith.extui %0 : vector<4xi1> to vector<4xi8>
      return %1 : vector<4xi8>
    }"""
    compiled = compile_module(run_passes(text, "convert-vector-to-llvm"))
    for bound in (-(1 << 63), 2 - (1 << 32), -1, 0, 3, 1 << 31, (1 << 32) + 1, (1 << 63) - 1):
        assert compiled.f(bound).tolist() == [lane < bound for lane in range(4)]


def test_emulation_keeps_each_rounding():
    text = """func.func @f(%x: f16, %y: f16) -> f16 {
      %0 = arith.addf %x, %y : f16
      %1 = arith.subf %0, %x : f16
      return %1 : f16
    }"""
    emulated = run_passes(text, "arith-emulate-unsupported-floats{source-types=f16},canonicalize")
    assert compile_module(emulated).f(2048, 1) == 0


@pytest.mark.parametrize(
    "loop",
    [
        "scf.for %i = %zero to %one step %one",
        "scf.parallel (%i) = (%zero) to (%one) step (%one)",
        "scf.forall (%i) in (1)",
    ],
)
def test_a_single_trip_keeps_the_scope_of_its_alloca(loop):
    text = f"""func.func private @use(memref<9xi8>) -> i1
    func.func @f(%again: i1) {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      scf.while : () -> () {{
        {loop} {{
          %buffer = memref.alloca() : memref<9xi8>
          func.call @use(%buffer) : (memref<9xi8>) -> i1
        }}
        scf.condition(%again)
      }} do {{ scf.yield }}
      return
    }}"""
    assert "stackrestore" in run_passes(text, "canonicalize,convert-scf-to-cf")


def test_a_divisor_of_zero_in_code_that_never_runs():
    text = """func.func @f(%x: index, %runs: i1) -> index {
      %zero = arith.constant 0 : index
      %r = scf.if %runs -> index {
        %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0 + d0 mod s0)>(%x)[%zero]
        scf.yield %0 : index
      } else { scf.yield %x : index }
      return %r : index
    }"""
    assert compile_module(run_passes(text, "canonicalize")).f(7, False) == 7


def test_a_simplified_remainder_of_the_least_integer():
    text = """func.func @f(%x: index, %y: index) -> index {
      %0 = affine.apply affine_map<(d0, d1) -> (d0 + d1 - (d0 floordiv 10) * 10)>(%x, %y)
      return %0 : index
    }"""
    assert "nsw" not in run_passes(text, "lower-affine")
    assert compile_module(text).f(-(1 << 63), 1) == -(1 << 63) % 10 + 1


def test_tf32_can_be_moved():
    assert "-> i19" in run_passes("func.func @f(%x: tf32) -> tf32 { return %x : tf32 }", "convert-to-llvm")


def test_an_op_with_no_lowering_is_named():
    text = f"""func.func @f(%x: {MATRIX}) -> {MATRIX} {{
      %0 = quant.qcast %x : {MATRIX} to tensor<2x2x!quant.uniform<i8:f32, 2.0>>
      %1 = quant.dcast %0 : tensor<2x2x!quant.uniform<i8:f32, 2.0>> to {MATRIX}
      return %1 : {MATRIX}
    }}"""
    with pytest.raises(MLIRError, match=r"'quant\.[qd]cast'"):
        run_passes(text, "one-shot-bufferize")


def test_a_sum_of_negative_zeros():
    compiled = compile_module("""func.func @f(%x: tensor<99xf32>, %start: tensor<f32>) -> tensor<f32> {
      %0 = linalg.reduce { arith.addf } ins(%x : tensor<99xf32>) outs(%start : tensor<f32>) dimensions = [0]
      return %0 : tensor<f32>
    }""")
    assert np.signbit(compiled.f([-0.0] * 99, np.array(-0.0, np.float32)))


def test_negative_strides_in_vectorized_copies():
    view = "memref<?x?xf32, strided<[?, 1], offset: ?>>"
    compiled = compile_module(f"""
    func.func @copy(%x: {view}, %y: {view}) {{ memref.copy %x, %y : {view} to {view} return }}
    func.func @flip(%x: tensor<3x40xf32>) -> tensor<3x40xf32> {{
      %0 = tensor.extract_slice %x[2, 0] [3, 40] [-1, 1] : tensor<3x40xf32> to tensor<3x40xf32>
      %1 = arith.addf %0, %x : tensor<3x40xf32>
      return %1 : tensor<3x40xf32>
    }}""")
    x, y = np.arange(120, dtype=np.float32).reshape(3, 40), np.zeros((3, 40), np.float32)
    compiled.copy(x[::-1], y)
    assert np.array_equal(y, x[::-1]) and np.array_equal(compiled.flip(x), x + y)
