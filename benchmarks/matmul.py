"""Prints the time of a tiled matmul that Dialecta compiles, over that of `mlir-runner-22 -O3` on the same schedule.

Both sides run the same program, which times itself with C's `clock`, so compiling is not counted.
"""

import argparse
import shutil
import subprocess
import sys

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

PROGRAM = """
!matrix = memref<SIZExSIZExf32>
module attributes {transform.with_named_sequence} {
  func.func private @clock() -> i64

  func.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix) attributes {no_inline} {
    linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
    return
  }

  // The shortest of ten runs in microseconds, or -1 if the product is wrong.
  func.func @main() -> i64 {
    %a = memref.alloc() {alignment = 64} : !matrix
    %b = memref.alloc() {alignment = 64} : !matrix
    %c = memref.alloc() {alignment = 64} : !matrix
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    linalg.fill ins(%one : f32) outs(%a : !matrix)
    linalg.fill ins(%one : f32) outs(%b : !matrix)
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %runs = arith.constant 10 : index
    %none = arith.constant -1 : i64
    %shortest = scf.for %run = %c0 to %runs step %c1 iter_args(%best = %none) -> i64 {
      linalg.fill ins(%zero : f32) outs(%c : !matrix)
      %start = func.call @clock() : () -> i64
      func.call @matmul(%a, %b, %c) : (!matrix, !matrix, !matrix) -> ()
      %end = func.call @clock() : () -> i64
      %time = arith.subi %end, %start : i64
      %better = arith.minui %best, %time : i64
      scf.yield %better : i64
    }
    %found = memref.load %c[%c1, %c1] : !matrix
    %expected = arith.constant SIZE.0 : f32
    %is_right = arith.cmpf oeq, %found, %expected : f32
    %result = arith.select %is_right, %shortest, %none : i64
    return %result : i64
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 64, 1]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""
UPSTREAM_LOWERING = """
    --transform-interpreter --convert-linalg-to-loops --expand-strided-metadata --lower-affine
    --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
""".split()
ROUNDS = 5


def output_of(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def without_script(text: str) -> str:
    """`mlir-runner` does not know the transform dialect, and the script is the last op of the module."""
    return (
        text[: text.index("  transform.named_sequence")].replace("attributes {transform.with_named_sequence}", "") + "}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=512, help="of each side of the matrices (default: 512)")
    size = parser.parse_args().size
    for tool in ("mlir-opt-22", "mlir-runner-22"):
        if shutil.which(tool) is None:
            sys.exit(f"{tool} is not installed")
    source = PROGRAM.replace("SIZE", str(size))
    lowered = without_script(output_of(["mlir-opt-22", *UPSTREAM_LOWERING], source))
    with Context():
        module = Module.parse(source)
        PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
        compiled = compile_module(module, opt_level=3)

    runner = ["mlir-runner-22", "-O3", "--entry-point-result=i64"]
    rounds = [(compiled.main(), int(output_of(runner, lowered))) for _ in range(ROUNDS)]
    ours, theirs = (min(times) / 1000 for times in zip(*rounds, strict=True))
    if min(ours, theirs) <= 0:
        sys.exit("a product was wrong, or too quick to time")
    print(f"matmul {size}x{size}: {ours / theirs:.2f} times mlir-runner-22 -O3 ({ours:.1f} ms, {theirs:.1f} ms)")


if __name__ == "__main__":
    main()
