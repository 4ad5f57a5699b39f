"""What crosses a call from Python, and who owns it."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module

ANY = "memref<?x?xf32, strided<[?, ?], offset: ?>>"


def identity(type):
    return compile_module(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}", opt_level=0).f


@pytest.mark.parametrize(
    ("type", "given", "returned"),
    [
        ("i1", True, True),
        ("i1", np.False_, False),
        ("i5", -16, -16),
        ("i8", 255, -1),
        ("ui8", 255, 255),
        ("i24", -5, -5),
        ("index", np.int32(-7), -7),
        ("i128", -(1 << 100), -(1 << 100)),
        ("f16", 1.5, 1.5),
        ("bf16", 257, 256.0),
        ("f32", float("-inf"), float("-inf")),
        ("f64", 0.1, 0.1),
        ("f64", np.array(0.1), 0.1),
        ("complex<f32>", 1 - 2j, 1 - 2j),
    ],
)
def test_numbers(type, given, returned):
    assert repr(identity(type)(given)) == repr(returned)


def test_several_results_are_laid_out_as_llvm_does():
    types = "i1, f64, i8, i128, complex<f32>, i16, memref<2xi8>, f16"
    names = ", ".join(f"%{index}" for index in range(8))
    parameters = ", ".join(f"%{index}: {type}" for index, type in enumerate(types.split(", ")))
    function = compile_module(f"func.func @f({parameters}) -> ({types}) {{ return {names} : {types} }}").f
    *numbers, array, half = function(True, 2.5, -3, 1 << 90, 5j, -6, np.int8([7, 8]), 9.0)
    assert (numbers, array.tolist(), half) == ([True, 2.5, -3, 1 << 90, 5j, -6], [7, 8], 9.0)


@pytest.mark.parametrize(
    ("type", "argument", "error", "message"),
    [
        ("i8", 256, OverflowError, "from -128 to 255"),
        ("si8", 128, OverflowError, "from -128 to 127"),
        ("ui8", -1, OverflowError, "from 0 to 255"),
        ("i1", 2, OverflowError, "from 0 to 1"),
        ("i32", 1.0, TypeError, "expected an integer, not float"),
        ("f32", 1e39, OverflowError, "too large"),
        ("f32", "1", TypeError, "expected a real number"),
        ("complex<f32>", None, TypeError, "expected a complex number"),
        ("memref<2xf32>", [1.0, 2.0], TypeError, "expected a NumPy array, not list"),
        ("memref<2xf32>", np.zeros(2), TypeError, "dtype float32, not float64"),
        ("memref<2xf32>", np.zeros(2, np.dtype("f4").newbyteorder()), TypeError, "dtype float32"),
        ("memref<2xf64>", np.zeros((2, 1)), ValueError, "rank 1, not 2"),
        ("memref<?x3xf64>", np.zeros((3, 2)), ValueError, "size 3 in dimension 1"),
        ("memref<2x2xf64>", np.zeros((2, 2)).T, ValueError, "C-contiguous"),
        ("memref<*xf64>", np.zeros(4)[::2], ValueError, "C-contiguous"),
        ("memref<2xf64, strided<[3]>>", np.zeros(4)[::2], ValueError, "stride 3 in dimension 0, not 2"),
        ("tensor<2xf32>", np.zeros(2), TypeError, "dtype float32, not float64"),
        ("tensor<?x2xf32>", [[1, 2, 3]], ValueError, "size 2 in dimension 1"),
        ("tensor<?x?xf32>", [[1], [2, 3]], ValueError, "inhomogeneous"),
        ("tensor<1xi32>", [1.5], TypeError, "fit the dtype int32"),
        ("tensor<1xf32>", [1j], TypeError, "fit the dtype float32"),
        ("tensor<1xf32>", ["1"], TypeError, "expected numbers"),
        ("tensor<1xui8>", [256], OverflowError, "out of the range"),
        ("tensor<1xi1>", [2], OverflowError, "out of the range"),
        ("tensor<1xf16>", [1e5], OverflowError, "out of the range"),
        ("vector<2xf32>", 1, ValueError, "rank 1, not 0"),
        ("memref<2xf64>", np.zeros(17, np.uint8)[1:].view(np.float64), ValueError, "not aligned"),
        ("memref<?xcomplex<f32>, strided<[?]>>", np.zeros(2, "c8,f4")["f0"], ValueError, "not multiples"),
    ],
)
def test_wrong_argument_raises_before_the_call(type, argument, error, message):
    source = f"func.func @f(%ran: memref<i1>, %x: {type}) {{ %t = arith.constant true memref.store %t, %ran[] : memref<i1> return }}"
    ran = np.array(False)
    with pytest.raises(error, match=f"argument 1 of 'f'.*{message}"):
        compile_module(source, opt_level=0).f(ran, argument)
    assert not ran


def test_wrong_function():
    compiled = compile_module("func.func @f() { return } func.func @g(%x: f80) { return }")
    assert list(compiled) == ["f", "g"]
    assert compiled["f"]() is None
    with pytest.raises(TypeError, match="takes 0 arguments, but 1"):
        compiled.f(1)
    with pytest.raises(TypeError, match="no value of type 'f80'"):
        compiled.g(1)
    with pytest.raises(AttributeError, match="defines no function 'h'"):
        compiled.h()


@pytest.mark.parametrize(
    ("type", "array"),
    [
        (ANY, np.arange(24, dtype=np.float32).reshape(4, 6)[::-2, 1::2].T),
        ("memref<2xi16, strided<[2], offset: 5>>", np.arange(4, dtype=np.int16)[1::2]),
        ("memref<*xcomplex<f64>>", np.arange(6).reshape(1, 2, 3) * 1j),
        ("memref<?x2xui8>", np.zeros((0, 2), np.uint8)),
        ("memref<f16>", np.array(2, np.float16)),
    ],
)
def test_returned_argument_is_a_view(type, array):
    returned = identity(type)(array)
    np.testing.assert_array_equal(returned, array, strict=True)
    assert np.shares_memory(returned, array) or not array.size


def test_view_keeps_its_argument_alive():
    array = np.ones(3)
    watched, view = weakref.ref(array), identity("memref<?xf64>")(array)
    del array
    assert watched() is not None
    del view
    assert watched() is None


def test_returned_global_is_a_copy_and_outlives_the_code():
    function = compile_module("""
      memref.global "private" constant @g : memref<2xindex> = dense<[1, 2]>
      func.func @f() -> memref<2xindex> { %0 = memref.get_global @g : memref<2xindex> return %0 : memref<2xindex> }
    """).f
    function()[0] = 9
    array = function()
    del function
    gc.collect()
    assert array.tolist() == [1, 2]


def test_dealloc_leaves_an_argument_alone():
    array = np.ones(100)
    compile_module("func.func @f(%x: memref<?xf64>) { memref.dealloc %x : memref<?xf64> return }").f(array)
    assert array.sum() == 100


def test_function_may_have_the_name_of_one_in_the_c_library():
    compiled = compile_module("""
      func.func @exp(%x: f64) -> f64 { %0 = math.exp %x : f64 return %0 : f64 }
      func.func @g(%x: f64) -> f64 { %0 = call @exp(%x) : (f64) -> f64 return %0 : f64 }
    """)
    assert compiled.exp(1) == compiled.g(1) == pytest.approx(np.e)


def test_declared_functions_come_from_the_c_library_or_raise():
    source = "func.func private @NAME(i64) -> i64 func.func @f(%x: i64) -> i64 { %0 = call @NAME(%x) : (i64) -> i64 return %0 : i64 }"
    assert compile_module(source.replace("NAME", "labs")).f(-4) == ctypes.CDLL(None).labs(-4)
    with pytest.raises(RuntimeError, match="uses 'no_such_function', which neither"):
        compile_module(source.replace("NAME", "no_such_function"))


def test_module_is_left_as_it_was():
    with Context():
        module = Module.parse("func.func private @f() -> i8 { %0 = arith.constant 1 : i8 return %0 : i8 }")
        before = str(module)
        assert compile_module(module).f() == 1
        assert str(module) == before


def test_global_may_have_the_name_of_a_library_function():
    array = np.ones(1000, np.int8)
    compile_module("""
      memref.global @memset : memref<i8> = dense<1>
      func.func @f(%m: memref<?xi8>) { %0 = arith.constant 0 : i8 linalg.fill ins(%0 : i8) outs(%m : memref<?xi8>) return }
    """).f(array)
    assert not array.any()


def test_failed_allocation_raises():
    source = "func.func @f(%n: index) -> memref<?xi8> { %0 = memref.alloc(%n) : memref<?xi8> return %0 : memref<?xi8> }"
    with pytest.raises(MemoryError, match="compiled code could not allocate"):
        compile_module(source).f(1 << 62)
