"""Tiles a `linalg.matmul` with a transform script, compiles it, and checks it against NumPy."""

import numpy as np

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

SOURCE = """
module attributes {transform.with_named_sequence} {
  func.func @matmul(%a: memref<256x256xf32>, %b: memref<256x256xf32>, %c: memref<256x256xf32>) {
    linalg.matmul ins(%a, %b : memref<256x256xf32>, memref<256x256xf32>) outs(%c : memref<256x256xf32>)
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 64, 1]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""

with Context():
    module = Module.parse(SOURCE)
    PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
    matmul = compile_module(module).matmul

a, b = np.random.default_rng(0).random((2, 256, 256), dtype=np.float32)
c = np.zeros((256, 256), np.float32)
matmul(a, b, c)
np.testing.assert_allclose(c, a @ b, rtol=1e-4)
print("The compiled matmul agrees with NumPy.")
