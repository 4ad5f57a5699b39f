"""Makes a `linalg.matmul` about as fast as NumPy's with a transform script, compiles it, and checks the product.

docs/transform.md explains the steps, and benchmarks/matmul.py times them.
"""

from collections.abc import Collection
from string import Template

import numpy as np
from llvmlite.binding import get_host_cpu_features  # type: ignore[import-untyped]

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

SOURCE = Template("""
!a = tensor<${m}x${k}xf32>
!b = tensor<${k}x${n}xf32>
!c = tensor<${m}x${n}xf32>
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @matmul(%a: !a, %b: !b) -> !c {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : !c
    %zeros = linalg.fill ins(%zero : f32) outs(%empty : !c) -> !c
    %c = linalg.matmul ins(%a, %b : !a, !b) outs(%zeros : !c) -> !c
    return %c : !c
  }

  transform.named_sequence @tidy(%f: !op {transform.readonly}) {
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.scf.for_loop_canonicalization
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } {apply_cse} : !op
    transform.yield
  }

  // Panels of columns, which threads share out, and in each the tiles that fit in the registers.
  transform.named_sequence @tile(%f: !op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
    %panel, %panels = transform.structured.fuse %product tile_sizes [0, $columns] {use_forall} : (!op) -> (!op, !op)
    %tile, %tiles = transform.structured.fuse %panel tile_sizes [$rows] : (!op) -> (!op, !op)
    transform.yield
  }

  // A contiguous copy of each panel of B, made once for all its tiles.
  transform.named_sequence @pack(%f: !op {transform.readonly}) {
    %tile = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
    %padded, %pads, %copies = transform.structured.pad %tile
      {padding_dimensions = [1], nofold_flags = [0, 1], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %panel = transform.get_producer_of_operand %padded[1] : (!op) -> !op
    %hoisted = transform.structured.hoist_pad %panel by 1 loops : (!op) -> !op
    %row, %rows = transform.structured.tile_using_for %hoisted tile_sizes [1] : (!op) -> (!op, !op)
    %row_pad = transform.structured.match ops{["tensor.pad"]} in %rows : (!op) -> !op
    transform.structured.vectorize %row_pad vector_sizes [1, $columns] : !op
    transform.yield
  }

  transform.named_sequence @vectorize(%f: !op {transform.readonly}) {
    transform.sequence %f : !op failures(suppress) {  // there may be no shorter last tile to peel off
    ^bb0(%function: !op):
      %tile = transform.structured.match ops{["linalg.matmul"]} in %function : (!op) -> !op
      %loop = transform.get_parent_op %tile : (!op) -> !transform.op<"scf.for">
      transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!op, !op)
    }
    transform.include @tidy failures(propagate) (%f) : (!op) -> ()
    %tiles = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
    %steps, %loops = transform.structured.tile_using_for %tiles tile_sizes [0, 0, 1] : (!op) -> (!op, !op)
    transform.structured.vectorize %steps {create_named_contraction} : !op
    %fills = transform.structured.match ops{["linalg.fill"]} in %f : (!op) -> !op
    transform.structured.vectorize %fills : !op
    transform.include @tidy failures(propagate) (%f) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence @hoist(%f: !op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %f : (!op) -> !op
    transform.loop.hoist_loop_invariant_subsets %loops : !op
    transform.include @tidy failures(propagate) (%f) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    $includes
    transform.yield
  }
}
""")
STEPS = ("tile", "pack", "vectorize", "hoist")


def register_tile() -> tuple[int, int]:
    """The rows and columns of C that fill three quarters of the host's vector registers."""
    features = get_host_cpu_features()
    if features.get("avx512f"):
        return 6, 64  # 32 registers of 16 floats
    return (6, 16) if features.get("avx") or features.get("neon") else (6, 8)


def scheduled(m: int, n: int, k: int, steps: Collection[str] = STEPS) -> Module:
    """The product of an m×k and a k×n matrix, after these steps of the script."""
    includes = [f"transform.include @{step} failures(propagate) (%f) : (!op) -> ()" for step in STEPS if step in steps]
    rows, columns = register_tile()
    text = SOURCE.substitute(m=m, n=n, k=k, rows=rows, columns=columns, includes="\n".join(includes))
    module = Module.parse(text, Context())
    PassManager.parse("builtin.module(transform-interpreter)", module.context).run(module.operation)
    return module


if __name__ == "__main__":
    a, b = np.random.default_rng(0).random((2, 1000, 1000), dtype=np.float32)
    matmul = compile_module(scheduled(1000, 1000, 1000)).matmul
    np.testing.assert_allclose(matmul(a, b), a @ b, rtol=1e-4)
    print("The compiled matmul agrees with NumPy.")
