"""Lowered ops compute what NumPy and Python do."""

import cmath
import itertools
import math
import runpy
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from dialect_llvm.translation import translate_to_llvm_ir
from dialecta.execution_engine import compile_module, lower_to_llvm
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

VIEW = "memref<?x?xi64, strided<[?, ?], offset: ?>>"
ROW = "memref<?xi64, strided<[?], offset: ?>>"
MEMREFS = f"""
func.func @slice(%m: {VIEW}, %i: index, %n: index, %step: index) -> {ROW} {{
  %0 = memref.subview %m[1, %i] [1, %n] [1, %step] : {VIEW} to {ROW}
  return %0 : {ROW}
}}
func.func @transposed(%m: {VIEW}) -> {VIEW} {{
  %0 = memref.transpose %m (i, j) -> (j, i) : {VIEW} to {VIEW}
  return %0 : {VIEW}
}}
func.func @expanded(%m: {ROW}, %a: index, %b: index) -> {VIEW} {{
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] : {ROW} into {VIEW}
  return %0 : {VIEW}
}}
func.func @collapsed(%m: {VIEW}) -> {ROW} {{
  %0 = memref.collapse_shape %m [[0, 1]] : {VIEW} into {ROW}
  return %0 : {ROW}
}}
func.func @reshaped(%m: memref<?xi64>, %shape: memref<?xi32>) -> memref<*xi64> {{
  %0 = memref.reshape %m(%shape) : (memref<?xi64>, memref<?xi32>) -> memref<*xi64>
  return %0 : memref<*xi64>
}}
func.func @last_size(%m: memref<?xi64>, %shape: memref<?xi32>) -> (index, index, memref<?x?xi64>) {{
  %0 = call @reshaped(%m, %shape) : (memref<?xi64>, memref<?xi32>) -> memref<*xi64>
  %rank = memref.rank %0 : memref<*xi64>
  %one = index.constant 1
  %last = index.sub %rank, %one
  %1 = memref.dim %0, %last : memref<*xi64>
  %ranked = memref.cast %0 : memref<*xi64> to memref<?x?xi64>
  %2 = memref.dim %ranked, %last : memref<?x?xi64>
  return %1, %2, %ranked : index, index, memref<?x?xi64>
}}
func.func @diagonal(%m: memref<3x3xi64>) -> memref<3xi64, strided<[4]>> {{
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<3x3xi64> -> memref<i64>, index, index, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [3], strides: [4] : memref<i64> to memref<3xi64, strided<[4]>>
  return %0 : memref<3xi64, strided<[4]>>
}}
func.func @viewed(%m: memref<?xi8>, %at: index, %n: index) -> memref<?x2xi16> {{
  %0 = memref.view %m[%at][%n] : memref<?xi8> to memref<?x2xi16>
  return %0 : memref<?x2xi16>
}}
func.func @copy(%from: {VIEW}, %to: {VIEW}) {{
  memref.copy %from, %to : {VIEW} to {VIEW}
  return
}}
func.func @resized(%m: memref<4xi64>, %n: index) -> memref<?xi64> {{
  %0 = memref.alloc() : memref<4xi64>
  memref.copy %m, %0 : memref<4xi64> to memref<4xi64>
  %1 = memref.realloc %0(%n) : memref<4xi64> to memref<?xi64>
  return %1 : memref<?xi64>
}}
func.func @element(%m: {VIEW}, %i: index, %j: index) -> i64 {{
  %0 = memref.load %m[%i, %j] : {VIEW}
  return %0 : i64
}}
func.func @atomics(%m: memref<2xf32>, %i: index, %x: f32) -> (f32, f32) {{
  %0 = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<2xf32>) -> f32
  %1 = memref.generic_atomic_rmw %m[%i] : memref<2xf32> {{
  ^bb0(%old: f32):
    %new = arith.mulf %old, %x : f32
    memref.atomic_yield %new : f32
  }}
  return %0, %1 : f32, f32
}}
memref.global "private" @count : memref<i32> = dense<10>
func.func @next() -> i32 {{
  %0 = memref.get_global @count : memref<i32>
  %one = arith.constant 1 : i32
  %1 = memref.atomic_rmw addi %one, %0[] : (i32, memref<i32>) -> i32
  return %1 : i32
}}
"""


@pytest.fixture(scope="module", params=[0, 3])
def memrefs(request):
    return compile_module(MEMREFS, opt_level=request.param)


def test_views(memrefs):
    flat = np.arange(48)
    matrix = flat.reshape(6, 8)[::-1, 1::2]
    for found, expected in [
        (memrefs.slice(matrix, 3, 2, -2), matrix[1, 3::-2]),
        (memrefs.transposed(matrix), matrix.T),
        (memrefs.expanded(flat[::4], 3, 4), flat[::4].reshape(3, 4)),
        (memrefs.collapsed(flat[::2].reshape(4, 6)), flat[::2]),
        (memrefs.collapsed(matrix[:, :1]), matrix[:, 0]),
        (memrefs.reshaped(flat, np.int32([2, 4, 6])), flat.reshape(2, 4, 6)),
        (memrefs.diagonal(flat[:9].reshape(3, 3)), flat[:9:4]),
        (memrefs.viewed(flat.view(np.int8), 8, 3), flat.view(np.int16)[4:10].reshape(3, 2)),
    ]:
        np.testing.assert_array_equal(found, expected, strict=True)
    assert memrefs.element(matrix, 4, 2) == matrix[4, 2]
    *sizes, ranked = memrefs.last_size(flat, np.int32([3, 16]))
    assert (sizes, ranked.shape) == ([16, 16], (3, 16))


def test_copies(memrefs):
    source, target = np.arange(24).reshape(4, 6)[::-1, ::2], np.zeros((3, 8), np.int64)
    memrefs.copy(source, target[:, 1::2].T)
    np.testing.assert_array_equal(target[:, 1::2].T, source)
    assert not target[:, ::2].any()
    assert memrefs.resized(np.arange(4), 2).tolist() == [0, 1]
    assert memrefs.resized(np.arange(4), 1000)[:4].tolist() == [0, 1, 2, 3]


def test_atomics_and_globals(memrefs):
    array = np.float32([0, 2])
    assert (memrefs.atomics(array, 1, 3), array.tolist()) == ((2, 5), [0, 15])
    assert [memrefs.next(), memrefs.next()] == [10, 11]


def test_llvm_accepts_the_translation():
    if shutil.which("llvm-as-22") is None:
        pytest.skip("llvm-as-22 is not installed")
    with Context():
        module = Module.parse(MEMREFS)
        lower_to_llvm(module)
        text = translate_to_llvm_ir(module.operation)
    assert subprocess.run(["llvm-as-22", "--disable-output"], input=text.encode()).returncode == 0


def function_of(op, types, result, suffix=None, pipeline=None):
    names = ", ".join(f"%x{index}" for index in range(len(types)))
    parameters = ", ".join(f"%x{index}: {type}" for index, type in enumerate(types))
    with Context():
        module = Module.parse(
            f"func.func @f({parameters}) -> {result} {{ %0 = {op} {names} {f': {types[0]}' if suffix is None else suffix} return %0 : {result} }}"
        )
        if pipeline:
            PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
        return compile_module(module, opt_level=0).f


@pytest.mark.parametrize(
    ("arith", "index", "is_signed", "expected"),
    [
        ("ceildivsi", "ceildivs", True, lambda a, b: -(-a // b)),
        ("floordivsi", "floordivs", True, lambda a, b: a // b),
        ("ceildivui", "ceildivu", False, lambda a, b: -(-a // b)),
    ],
)
def test_rounded_divisions(arith, index, is_signed, expected):
    narrow, wide = (
        function_of(f"arith.{arith}", ["i8"] * 2, "i8"),
        function_of(f"index.{index}", ["index"] * 2, "index", ""),
    )
    numbers = [-128, -127, -7, -2, -1, 0, 1, 2, 7, 127] if is_signed else [0, 1, 2, 7, 128, 255]
    for a, b in itertools.product(numbers, numbers):
        if b and (a, b) != (-128, -1):
            assert (narrow(a, b) % 256, wide(a, b)) == (expected(a, b) % 256, expected(a, b))


@pytest.mark.parametrize("pipeline", [None, "convert-math-to-llvm"])
@pytest.mark.parametrize("name", "acos asinh atan cbrt ceil cosh erf exp2 expm1 log1p log10 sin sqrt tanh".split())
def test_math_functions(name, pipeline):
    assert function_of(f"math.{name}", ["f32"], "f32", pipeline=pipeline)(0.3) == pytest.approx(
        getattr(math, name)(0.3)
    )


@pytest.mark.parametrize(
    ("op", "types", "result", "arguments", "expected"),
    [
        ("math.rsqrt", ["f64"], "f64", [4], 0.5),
        ("math.ipowi", ["i32"] * 2, "i32", [-3, 13], (-3) ** 13),
        ("math.ipowi", ["i32"] * 2, "i32", [0, 0], 1),
        ("math.ipowi", ["i32"] * 2, "i32", [-1, -3], -1),
        ("math.ipowi", ["i32"] * 2, "i32", [3, -2], 0),
        ("math.absi", ["i8"], "i8", [-128], -128),
        ("math.cttz", ["i16"], "i16", [0], 16),
        ("math.isinf", ["f32"], "i1", [-math.inf], True),
        ("math.isnormal", ["f32"], "i1", [1e-40], False),
        ("math.isfinite", ["f32"], "i1", [math.nan], False),
        ("arith.remf", ["f64"] * 2, "f64", [-7, 4], -3),
        ("arith.addf", ["bf16"] * 2, "bf16", [256, 3], 260),
        ("arith.mulf", ["f16"] * 2, "f16", [1.5, 3], 4.5),
        ("arith.divsi", ["i128"] * 2, "i128", [-(3 << 100), 3], -(1 << 100)),
        ("complex.abs", ["complex<f64>"], "f64", [3 + 4j], 5),
        ("complex.conj", ["complex<f64>"], "complex<f64>", [3 + 4j], 3 - 4j),
        ("complex.sub", ["complex<f32>"] * 2, "complex<f32>", [3 + 4j, 1 - 2j], 2 + 6j),
        ("complex.mul", ["complex<f32>"] * 2, "complex<f32>", [3 + 4j, 1 - 2j], 11 - 2j),
        ("complex.div", ["complex<f32>"] * 2, "complex<f32>", [11 - 2j, 1 - 2j], 3 + 4j),
        ("complex.neq", ["complex<f32>"] * 2, "i1", [1 + 2j, 1 - 2j], True),
    ],
)
def test_scalar_ops(op, types, result, arguments, expected):
    assert function_of(op, types, result)(*arguments) == expected


@pytest.mark.parametrize("exponent", ["i8", "i32", "i64"])
def test_float_powers(exponent):
    power = function_of("math.fpowi", ["f64", exponent], "f64", f": f64, {exponent}")
    assert [power(-2, 3), power(-2, -2), power(0, 0)] == [-8, 0.25, 1]


def test_double_is_rounded_to_bfloat_once():
    narrow = function_of("arith.truncf", ["f64"], "bf16", ": f64 to bf16")
    assert [narrow(x) for x in (257, 257 + 1e-9, -259 + 1e-9, 1e300)] == [256, 258, -258, math.inf]


def test_vector_addition_with_carry_compiles_unoptimised():
    source = """func.func @f(%x: vector<8xi64>) -> vector<8xi1> {
      %sum, %carry = arith.addui_extended %x, %x : vector<8xi64>, vector<8xi1>
      return %carry : vector<8xi1>
    }"""
    assert list(compile_module(source, opt_level=0)) == ["f"]


def test_improved_complex_division_does_not_overflow():
    pipeline = "convert-complex-to-llvm{complex-range=improved}"
    divide = function_of("complex.div", ["complex<f64>"] * 2, "complex<f64>", pipeline=pipeline)
    for divisor in (1e200 - 2e200j, 2e200 + 1e200j, 1e200, 1e200j):
        assert divide((3 + 4j) * divisor, divisor) == pytest.approx(3 + 4j)


def test_matmul_example(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "matmul.py"), run_name="__main__")
    assert "agrees with NumPy" in capsys.readouterr().out


def test_complex_sizes_and_quotients_do_not_overflow():
    function = compile_module("""
      func.func @f(%z: complex<f32>) -> (f32, complex<f32>) {
        %0 = complex.abs %z : complex<f32>
        %1 = complex.div %z, %z : complex<f32>
        return %0, %1 : f32, complex<f32>
      }""").f
    assert function(3e30 - 4e30j) == pytest.approx((5e30, 1))
    assert function(-4e-30 + 3e-30j) == pytest.approx((5e-30, 1), rel=1e-6, abs=0)
    assert [function(z)[0] for z in (0, complex(np.inf, -np.inf), complex(1, np.inf))] == [0, np.inf, np.inf]


@pytest.mark.parametrize("mode", ["downward", "upward", "toward_zero", "to_nearest_away"])
def test_truncation_rounds_as_it_is_told(mode):
    source = f"func.func @f(%x: f64) -> f16 {{ %0 = arith.truncf %x {mode} : f64 to f16 return %0 : f16 }}"
    with Context():
        module = Module.parse(source)
        PassManager.parse("builtin.module(convert-arith-to-llvm)").run(module.operation)
        function = compile_module(module).f
    halves = np.arange(0x7C01, dtype=np.uint16).view(np.float16).astype(float)
    for size in (0.0, 1e-30, 2.0**-25, 0.1, 0.3, 1.0, 2049.0, 2051.0, 65505.0, np.inf):
        below, above = halves[halves <= size][-1], halves[halves >= size][0]
        for sign in (1, -1):
            is_away = {"downward": sign < 0, "upward": sign > 0, "toward_zero": False}.get(mode)
            if is_away is None:
                is_away = 2 * size >= below + above
            assert repr(function(sign * size)) == repr(sign * float(above if is_away else below))
    assert np.isnan(function(np.nan))


def test_allocation_scope_may_hold_loops():
    function = compile_module("""
      func.func @f(%n: index) -> index {
        %0 = memref.alloca_scope -> index {
          %last = memref.alloca() : memref<index>
          affine.for %i = 0 to 5 { affine.store %n, %last[] : memref<index> }
          %1 = memref.load %last[] : memref<index>
          memref.alloca_scope.return %1 : index
        }
        return %0 : index
      }""").f
    assert function(9) == 9


@pytest.mark.parametrize(("mode", "below", "above"), [("downward", -(2.0**-64), 0), ("upward", 0, 2.0**-63)])
def test_truncation_to_f80_crosses_a_power_of_two(mode, below, above):
    function = compile_module(f"""
      func.func @f(%x: f64) -> f64 {{
        %one = arith.constant 1.0 : f128
        %wide = arith.extf %x : f64 to f128
        %sum = arith.addf %one, %wide : f128
        %narrow = arith.truncf %sum {mode} : f128 to f80
        %back = arith.extf %narrow : f80 to f128
        %gap = arith.subf %back, %one : f128
        %0 = arith.truncf %gap : f128 to f64
        return %0 : f64
      }}""").f
    assert (function(-(2.0**-100)), function(2.0**-100)) == (below, above)


@pytest.mark.parametrize("pipeline", ["convert-to-llvm{filter-dialects=complex}", "convert-complex-to-llvm"])
def test_complex_division_over_the_whole_range(pipeline):
    divide = function_of("complex.div", ["complex<f32>"] * 2, "complex<f32>", pipeline=pipeline)
    largest = float(np.finfo(np.float32).max)
    parts = [0.0, 2.0**-149, -3 * 2.0**-140, 2.0**-126, 1.0, -3.0, 2.0**100, -largest / 2, largest]
    for a, b, c, d in itertools.product(parts, repeat=4):
        if c or d:
            p, q, r, s = map(Fraction, (a, b, c, d))
            expected = complex((p * r + q * s) / (r * r + s * s), (q * r - p * s) / (r * r + s * s))
            if max(abs(expected.real), abs(expected.imag)) < 0.999 * largest:
                assert divide(complex(a, b), complex(c, d)) == pytest.approx(expected, rel=1e-6, abs=2.0**-148)
    infinities = [complex(math.inf, 1), complex(-math.inf, math.inf), complex(math.nan, math.inf)]
    for finite, infinite in itertools.product([1, 2 - 3j, complex(largest, largest)], infinities):
        assert all(map(cmath.isinf, [divide(finite, 0), divide(infinite, finite), divide(infinite, 0)]))
        assert divide(finite, infinite) == 0
        assert all(map(cmath.isnan, [divide(infinite, infinite), divide(finite, math.nan), divide(0, 0)]))
    assert divide(1 - 1j, complex(-0.0, 0)) == complex(-math.inf, math.inf)
    size = function_of("complex.abs", ["complex<f32>"], "f32", pipeline=pipeline)
    assert [size(z) for z in (*infinities, largest)] == [math.inf] * 3 + [largest]


@pytest.mark.parametrize("name", ["log1p", "expm1"])
def test_functions_that_are_precise_near_zero(name):
    function = function_of(f"math.{name}", ["f64"], "f64", pipeline="convert-math-to-llvm")
    numbers = [1e-300, -1e-17, 3e-16, 1e-9, -0.3, -1, 0.99, 700, 1e308, -800, math.inf, -math.inf, math.nan]
    with np.errstate(all="ignore"):
        np.testing.assert_allclose([function(x) for x in numbers], getattr(np, name)(numbers), rtol=1e-15)
    assert repr(function(-0.0)) == "-0.0"


def test_fma_is_not_a_library_call():
    with Context():
        module = Module.parse("func.func @f(%x: f32) -> f32 { %0 = math.fma %x, %x, %x : f32 return %0 : f32 }")
        lower_to_llvm(module)
        assert "llvm.intr.fma" in str(module)


@pytest.mark.parametrize(
    "loop",
    [
        "scf.for %i = %zero to %n step %one { BODY }",
        "scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) { BODY }",
        "scf.forall (%i) in (%n) { scf.execute_region { BODY scf.yield } }",
        "affine.for %i = 0 to %n { BODY }",
        "memref.alloca_scope { scf.for %i = %zero to %n step %one { BODY } }",
    ],
)
@pytest.mark.parametrize("allocation", ["memref.alloca(%n) : memref<?xi64>", "memref.alloca() : memref<9xi64>"])
def test_stack_is_released_on_each_trip(loop, allocation):
    body = f"""
      %buffer = {allocation}
      %address = memref.extract_aligned_pointer_as_index %buffer : {allocation.partition(": ")[2]} -> index
      %first = memref.load %seen[%one] : memref<2xindex>
      memref.store %first, %seen[%zero] : memref<2xindex>
      memref.store %address, %seen[%one] : memref<2xindex>"""
    source = f"""func.func @f(%n: index, %seen: memref<2xindex>) {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      {loop.replace("BODY", body)}
      return
    }}"""
    seen = np.zeros(2, np.int64)
    compile_module(source, opt_level=0).f(5, seen)
    assert seen[0] == seen[1] != 0


def test_unranked_memrefs_in_a_loop_do_not_fill_the_stack():
    source = """func.func @f(%m: memref<4xf32>) -> index {
      %zero = arith.constant 0 : index
      %total = affine.for %i = 0 to 10000000 iter_args(%sum = %zero) -> index {
        %any = memref.cast %m : memref<4xf32> to memref<*xf32>
        %size = memref.dim %any, %zero : memref<*xf32>
        %next = arith.addi %sum, %size : index
        affine.yield %next : index
      }
      return %total : index
    }"""
    assert compile_module(source, opt_level=0).f(np.zeros(4, np.float32)) == 40000000
