"""The functions of upstream's runner libraries."""

import ctypes
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from dialect_execution_engine import runner, support
from dialecta.execution_engine import compile_module
from dialecta.runtime import get_ranked_memref_descriptor, get_unranked_memref_descriptor

DTYPES = {"I8": "i1", "I16": "i2", "I32": "i4", "I64": "i8", "Ind": "i8", "F16": "f2", "BF16": ml_dtypes.bfloat16}
DTYPES |= {"F32": "f4", "F64": "f8", "C32": "c8", "C64": "c16"}


def without_addresses(text):
    return re.sub("0x[0-9a-f]+", "ADDRESS", text)


def test_memrefs_are_printed_and_compared(capsys):
    function = compile_module("""
      func.func private @printMemrefF32(memref<*xf32>)
      func.func private @printMemref1dI32(memref<2xi32>) attributes {llvm.emit_c_interface}
      func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}
      func.func @f(%a: memref<*xf32>, %b: memref<*xf32>, %c: memref<2xi32>) -> i64 {
        call @printMemrefF32(%a) : (memref<*xf32>) -> ()
        call @printMemref1dI32(%c) : (memref<2xi32>) -> ()
        %0 = call @verifyMemRefF32(%a, %b) : (memref<*xf32>, memref<*xf32>) -> i64
        return %0 : i64
      }""").f
    assert function(np.float32([[1, 2.5], [3, 1e9]]), np.float32([[1, 2], [3, 1e9]]), np.int32([-1, 2])) == 1
    printed, errors = capsys.readouterr()
    assert without_addresses(printed) == (
        "Unranked Memref base@ = ADDRESS rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data = \n"
        "[[1,   2.5], \n [3,   1e+09]]\n"
        "Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [2] strides = [1] data = \n[-1,  2]\n"
    )
    assert errors == "2.5 != 2 offset = 1\n"


def test_output_is_in_order():
    script = '''
from dialecta.execution_engine import compile_module
compiled = compile_module("""
  func.func private @putchar(i32) -> i32
  func.func @f(%x: i32) {
    call @putchar(%x) : (i32) -> i32
    vector.print %x : i32
    call @putchar(%x) : (i32) -> i32
    return
  }""")
print("before")
compiled.f(65)
print("after")
'''
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stdout == b"before\nA65\nAafter\n"


def test_clocks_and_sorting():
    function = compile_module("""
      func.func private @rtclock() -> f64
      func.func private @nanoTime() -> i64 attributes {llvm.emit_c_interface}
      func.func private @rtsrand(index) -> !llvm.ptr
      func.func private @rtdrand(!llvm.ptr)
      func.func private @shuffle(memref<?xi64>, !llvm.ptr) attributes {llvm.emit_c_interface}
      func.func private @stdSortI64(index, memref<?xi64>) attributes {llvm.emit_c_interface}
      func.func @f(%x: memref<?xi64>, %n: index) -> (f64, i64) {
        %generator = call @rtsrand(%n) : (index) -> !llvm.ptr
        call @shuffle(%x, %generator) : (memref<?xi64>, !llvm.ptr) -> ()
        call @rtdrand(%generator) : (!llvm.ptr) -> ()
        call @stdSortI64(%n, %x) : (index, memref<?xi64>) -> ()
        %0 = call @rtclock() : () -> f64
        %1 = call @nanoTime() : () -> i64
        return %0, %1 : f64, i64
      }""").f
    values = np.zeros(50, np.int64)
    seconds, nanoseconds = function(values, 20)
    assert sorted(values) == list(range(50)) != values.tolist()
    assert sorted(values[:20]) == values[:20].tolist()
    assert [seconds, nanoseconds / 1e9] == pytest.approx([time.time()] * 2, abs=60)


def test_same_text_as_upstream(capfdbinary):
    folder = Path(shutil.which("mlir-runner-22") or "bin/none").resolve().parents[1] / "lib"
    if not (folder / "libmlir_runner_utils.so").exists():
        pytest.skip("upstream's runner is not installed")
    libraries = [ctypes.CDLL(folder / f"libmlir_{name}_utils.so") for name in ("runner", "c_runner")]

    def compare(name, *arguments):
        _, result, parameters = runner.FUNCTIONS[name]
        outcomes = []
        for address in filter(None, [support.address_in(libraries, name), runner.address_of(name)]):
            returned = ctypes.CFUNCTYPE(result, *parameters)(address)(*arguments)
            support.flush_c_streams()
            outcomes.append((returned, capfdbinary.readouterr()))
        assert outcomes[0] == outcomes[-1], name

    numbers = np.array([-1, 0.1, 65, 1234567.8, 1e-5, -0.0] * 4)
    for (suffix, dtype), shape in [(pair, shape) for pair in DTYPES.items() for shape in ((), (3,), (2, 1, 3, 4))]:
        with np.errstate(all="ignore"):
            values = np.resize(numbers, shape).astype(dtype)
        arrays = [values, np.ones_like(values), np.ones_like(values, shape=[2 * size for size in shape])]
        unranked, *others = [ctypes.byref(get_unranked_memref_descriptor(array)) for array in arrays]
        compare(f"_mlir_ciface_printMemref{suffix}", unranked)
        compare(f"_mlir_ciface_printMemrefShape{suffix}", unranked)
        compare(f"_mlir_ciface_printMemref{len(shape)}d{suffix}", ctypes.byref(get_ranked_memref_descriptor(values)))
        for other in others:
            compare(f"_mlir_ciface_verifyMemRef{suffix}", unranked, other)
    squares = np.arange(64, dtype=np.float32)
    compare(
        "_mlir_ciface_printMemrefVector4x4xf32", ctypes.byref(get_ranked_memref_descriptor(squares[:4].reshape(2, 2)))
    )
    for number in (*numbers[:6], np.inf, np.nan, -np.nan):
        for name in ("printF32", "printF64", "printFlops")[: 2 + bool(np.isfinite(number))]:
            compare(name, number)
    for name in ("printI64", "printU64", "printF16", "printBF16"):
        compare(name, -20000)
    compare("printString", "é\n".encode())
    for name in ("printOpen", "printClose", "printComma", "printNewline"):
        compare(name)
