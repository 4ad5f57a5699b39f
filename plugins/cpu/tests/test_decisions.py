"""What the schedule makes of everyday programs. `test_random_nests.py` shows that it keeps their results."""

import re

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError
from dialecta.testing import run_passes

MACHINE = "{vector-bytes=64 registers=32 cache-bytes=1048576 threads=2}"
LAYER = """
func.func @f(%a: tensor<200x300xf32>, %b: tensor<{b}xf32>) -> tensor<{out}xf32> {{
  %zero = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300x256xf32>
  %w = linalg.transpose ins(%b : tensor<{b}xf32>) outs(%0 : tensor<300x256xf32>) permutation = {b_order}
  %1 = tensor.empty() : tensor<200x256xf32>
  %2 = linalg.fill ins(%zero : f32) outs(%1 : tensor<200x256xf32>) -> tensor<200x256xf32>
  %3 = linalg.matmul ins(%a, %w : tensor<200x300xf32>, tensor<300x256xf32>) outs(%2 : tensor<200x256xf32>) -> tensor<200x256xf32>
  %4 = linalg.tanh ins(%3 : tensor<200x256xf32>) outs(%1 : tensor<200x256xf32>) -> tensor<200x256xf32>
  %5 = tensor.empty() : tensor<{out}xf32>
  %6 = linalg.transpose ins(%4 : tensor<200x256xf32>) outs(%5 : tensor<{out}xf32>) permutation = {out_order}
  return %6 : tensor<{out}xf32>
}}"""
SOFTMAX = """
func.func @f(%x: tensor<512x500xf32>) -> tensor<512x500xf32> {
  %0 = tensor.empty() : tensor<512x500xf32>
  %1 = linalg.softmax dimension(1) ins(%x : tensor<512x500xf32>) outs(%0 : tensor<512x500xf32>) -> tensor<512x500xf32>
  return %1 : tensor<512x500xf32>
}"""


def scheduled(text):
    """Up to the loops over register tiles."""
    tiled = run_passes(text, f"linalg-decompose-ops,cpu-fuse,cpu-tile{MACHINE}")
    return run_passes(tiled, f"lower-to-llvm{{until=loops optimize=false}},cpu-vectorize{MACHINE}")


@pytest.mark.parametrize("transposes_input", [False, True])
@pytest.mark.parametrize("transposes_output", [False, True])
def test_a_layer_is_one_parallel_loop_of_contiguous_vectors(transposes_input, transposes_output):
    b, b_order = ("256x300", [1, 0]) if transposes_input else ("300x256", [0, 1])
    out, out_order = ("256x200", [1, 0]) if transposes_output else ("200x256", [0, 1])
    text = LAYER.format(b=b, b_order=b_order, out=out, out_order=out_order)
    code = scheduled(text)
    assert code.count("scf.forall") == 1 and "vector.fma" in code
    assert "linalg." not in code and "vector.scatter" not in code
    a, b = (
        np.random.default_rng(0).standard_normal(shape, np.float32) / 8
        for shape in ((200, 300), np.array([300, 256])[b_order])
    )
    np.testing.assert_allclose(
        compile_module(text).f(a, b), np.tanh(a @ b.transpose(b_order)).transpose(out_order), atol=1e-5
    )


def test_a_softmax_allocates_no_whole_temporary():
    code = scheduled(SOFTMAX)
    assert code.count("scf.forall") == code.count("math.exp") // 2 == 1  # the second is for the masked remainder
    assert len(re.findall(r"memref.alloc\(\).*memref<512x", code)) == 1


def test_a_small_op_wakes_no_thread():
    assert "scf.forall" not in scheduled(SOFTMAX.replace("512x", "4x"))


def test_overlapping_memrefs_keep_the_order_of_their_iterations():
    copy = compile_module("""
    func.func @f(%from: memref<?xi32>, %to: memref<?xi32>) {
      linalg.copy ins(%from : memref<?xi32>) outs(%to : memref<?xi32>)
      return
    }""").f
    numbers = np.arange(1, 100, dtype=np.int32)
    copy(numbers[:-1], numbers[1:])
    assert (numbers == 1).all()


def test_what_it_cannot_vectorize_still_runs():
    square = compile_module("""
    !t = tensor<300x300xcomplex<f32>>
    func.func @f(%x: !t) -> !t {
      %0 = linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t) -> !t
      return %0 : !t
    }""").f
    x = np.random.default_rng(0).integers(-2, 3, (300, 600)).astype(np.float32).view(np.complex64)
    np.testing.assert_array_equal(square(x), x @ x + x)


def test_a_machine_that_cannot_be_is_refused():
    with pytest.raises(MLIRError, match="vector-bytes must be 16, 32, 64 or 128"):
        run_passes(SOFTMAX, "cpu-tile{vector-bytes=7}")
