"""Declarations that are bound to Python functions."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError

TEXT = """
func.func private @exp(tensor<?xf32>, i32, memref<2xui8>) -> (tensor<2xf32>, f64)
func.func @main(%x: tensor<?xf32>, %n: i32, %m: memref<2xui8>) -> (tensor<2xf32>, f64) {
  %0:2 = call @exp(%x, %n, %m) : (tensor<?xf32>, i32, memref<2xui8>) -> (tensor<2xf32>, f64)
  return %0#0, %0#1 : tensor<2xf32>, f64
}"""
X = np.float32([1, 2, 3])


def bound(function):
    main = compile_module(TEXT, custom_calls={"exp": function}).main
    return lambda n=0, buffer=None: main(X, n, np.zeros(2, np.uint8) if buffer is None else buffer)


def test_tensors_are_values_and_memrefs_are_written():
    def function(x, n, buffer):
        x *= n
        buffer[1] = 200
        return x[1:], 0.5

    buffer = np.zeros(2, np.uint8)
    scaled, half = bound(function)(3, buffer)
    assert (scaled.tolist(), half, buffer.tolist(), X.tolist()) == ([6, 9], 0.5, [0, 200], [1, 2, 3])


def test_each_caller_gets_its_own_exception():
    def fail(x, n, buffer):
        raise KeyError(int(n))

    main = bound(fail)
    with ThreadPoolExecutor(4) as pool:
        errors = [pool.submit(main, n).exception for n in range(40)]
    assert [error().args for error in errors] == [(n,) for n in range(40)]


@pytest.mark.parametrize("returned", [X[:2], (X, 1.0), (np.zeros(2), 1.0)])
def test_wrong_results_are_refused(returned):
    with pytest.raises(TypeError, match="'exp' must"):
        bound(lambda *_: returned)()


def test_dynamic_results_are_refused():
    with pytest.raises(MLIRError, match="must return scalars or static tensors"):
        compile_module(TEXT.replace("tensor<2xf32>", "tensor<?xf32>"), custom_calls={"exp": print})
