"""What a call of compiled code costs, beside one of ctypes, and what a parallel loop costs to start."""

import ctypes
import timeit
from collections.abc import Callable

import numpy

from dialecta.execution_engine import compile_module

LOOPS = 1000
SOURCE = f"""
!t = tensor<4x4xf32>
func.func @takes(%a: memref<4x4xf32>) {{ return }}
func.func @returns(%a: !t) -> !t {{ %0 = arith.addf %a, %a : !t return %0 : !t }}
func.func @takes_three(%a: !t, %b: !t, %c: !t) -> !t {{ %0 = arith.addf %a, %b : !t return %0 : !t }}
func.func private @rtclock() -> f64
func.func @loops() {{
  affine.for %repeat = 0 to {LOOPS} {{
    scf.forall (%i) in (8) {{ func.call @rtclock() : () -> f64 }}
  }}
  return
}}"""


def microseconds(call: Callable[[], object], number: int = 200) -> float:
    return min(timeit.repeat(call, number=number, repeat=100)) / number * 1e6


def main() -> None:
    compiled, serial, array = compile_module(SOURCE), compile_module(SOURCE, threads=1), numpy.ones((4, 4), "float32")
    peer = ctypes.CFUNCTYPE(ctypes.c_long, ctypes.c_long)(("labs", ctypes.CDLL(None)))
    base = microseconds(lambda: peer(1))
    for name, call in {
        "one array": lambda: compiled.takes(array),
        "one array and a result": lambda: compiled.returns(array),
        "three arrays and a result": lambda: compiled.takes_three(array, array, array),
    }.items():
        time = microseconds(call)
        print(f"{name:26} {time:5.2f} µs, {time / base:4.1f} times ctypes")
    shared, alone = (microseconds(module.loops, 1) / LOOPS for module in (compiled, serial))
    print(f"{'a short parallel loop':26} {shared:5.2f} µs, and {alone:.2f} µs on one thread")


if __name__ == "__main__":
    main()
