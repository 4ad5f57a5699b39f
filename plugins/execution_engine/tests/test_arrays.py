"""Tensors, vectors, and the arrays of other libraries."""

import array
import resource

import ml_dtypes
import numpy as np
import pytest

from dialect_execution_engine.command import run
from dialecta.execution_engine import compile_module

DTYPES = {
    "i1": bool,
    "i4": ml_dtypes.int4,
    "ui8": np.uint8,
    "ui64": np.uint64,
    "index": np.int64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "complex<f64>": np.complex128,
}
ADDRESS = """func.func @f(%m: memref<?xTYPE>) -> index {
  %0 = memref.extract_aligned_pointer_as_index %m : memref<?xTYPE> -> index
  return %0 : index
}"""


def identity(type):
    return compile_module(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}", opt_level=0).f


def read_only(values):
    values.flags.writeable = False
    return values


class OnlyDLPack:
    def __init__(self, values):
        self.__dlpack__ = values.__dlpack__


@pytest.mark.parametrize("element", DTYPES)
def test_every_element_type(element):
    given = np.array([[0, 1, 3], [2, 0, 4]]).astype(DTYPES[element])
    returned = identity(f"tensor<?x3x{element}>")(given)
    np.testing.assert_array_equal(returned, given, strict=True)
    assert returned.flags.writeable
    assert not np.shares_memory(returned, given)


def test_a_tensor_may_be_any_array():
    jax = pytest.importorskip("jax")
    function, values = identity("tensor<?x?xf32>"), np.arange(12, dtype=np.float32).reshape(3, 4)
    unaligned = np.zeros(49, np.uint8)[1:].view(np.float32).reshape(3, 4)
    unaligned[:] = values
    views = [values.T, values[::-1, 1::2], values[:0], np.broadcast_to(values[0], (5, 4)), unaligned]
    for given in [*views, values.astype(">f4"), read_only(values.copy()), jax.numpy.asarray(values), values.tolist()]:
        np.testing.assert_array_equal(function(given), np.asarray(given, np.float32), strict=True)
    np.testing.assert_array_equal(function(OnlyDLPack(values.T)), values.T)
    halves = jax.numpy.asarray(values, ml_dtypes.bfloat16)
    np.testing.assert_array_equal(identity("tensor<3x4xbf16>")(OnlyDLPack(halves)), np.asarray(halves), strict=True)


def test_no_dimensions_and_any_number():
    np.testing.assert_array_equal(identity("tensor<i8>")(-3), np.array(-3, np.int8), strict=True)
    assert identity("tensor<2xui64>")([0, (1 << 64) - 1]).tolist() == [0, (1 << 64) - 1]
    rank = compile_module(
        "func.func @f(%x: tensor<*xf32>) -> index { %0 = tensor.rank %x : tensor<*xf32> return %0 : index }"
    )
    assert [rank.f(given) for given in (1.0, [[[1.0]]])] == [0, 3]


@pytest.mark.parametrize(
    ("shape", "element"), [((), "f16"), ((3,), "i1"), ((2, 11), "i1"), ((3,), "i4"), ((2, 3), "index")]
)
def test_vectors(shape, element):
    type = f"vector<{''.join(f'{size}x' for size in shape)}{element}>"
    operation = "addf" if element == "f16" else "ori"
    function = compile_module(
        f"""func.func @f(%a: {type}, %n: i8, %b: {type}) -> (i8, {type}, i8) {{
          %0 = arith.{operation} %a, %b : {type}
          return %n, %0, %n : i8, {type}, i8
        }}""",
        opt_level=0,
    ).f
    a, b = np.random.default_rng(0).integers(0, 2, (2, *shape))
    first, found, last = function(np.array(a).astype(DTYPES[element]), 7, b.tolist())
    expected = np.array(a + b if element == "f16" else a | b).astype(DTYPES[element])
    np.testing.assert_array_equal(found, expected, strict=True)
    assert first == last == 7


def test_foreign_memrefs_are_not_copied():
    function, values = compile_module(ADDRESS.replace("TYPE", "i32")).f, np.zeros(3, np.int32)
    assert function(OnlyDLPack(values)) == values.ctypes.data
    buffer = array.array("i", [1])
    assert function(buffer) == buffer.buffer_info()[0]
    with pytest.raises(ValueError, match="read-only"):
        function(OnlyDLPack(read_only(values)))


@pytest.mark.parametrize(
    ("body", "written"),
    [
        ("memref.copy %a, %b : !m to !m", "b"),
        ("%n = memref.dim %a, %i : !m  %x = memref.load %b[%i] : !m  memref.dealloc %a : !m", ""),
        ("%v = memref.subview %a[0] [1] [1] : !m to !view  memref.store %i, %v[%i] : !view", "a"),
        ("call @second(%b, %a) : (!m, !m) -> ()", "a"),
        ("%v = call @same(%b) : (!m) -> !m  linalg.fill ins(%i : index) outs(%v : !m)", "b"),
        ("%v = arith.select %c, %a, %b : !m  memref.store %i, %v[%i] : !m", "ab"),
        ("%v = scf.if %c -> !m { scf.yield %a : !m } else { scf.yield %a : !m }  memref.store %i, %v[%i] : !m", "a"),
        ("cf.br ^next(%b : !m)  ^next(%v: !m): memref.store %i, %v[%i] : !m", "b"),
        ("%slot = memref.alloca() : memref<!m>  memref.store %a, %slot[] : memref<!m>", "a"),
        ("%p = memref.extract_aligned_pointer_as_index %b : !m -> index", "b"),
        ("%v = memref.cast %a : !m to memref<*xindex>  call @printMemrefInd(%v) : (memref<*xindex>) -> ()", ""),
    ],
)
def test_only_what_is_written_must_be_writable(body, written):
    function = compile_module(
        f"""!m = memref<2xindex>
        !view = memref<1xindex, strided<[1]>>
        func.func private @printMemrefInd(memref<*xindex>)
        func.func @second(%a: !m, %b: !m) {{ memref.copy %a, %b : !m to !m return }}
        func.func @same(%a: !m) -> !m {{ return %a : !m }}
        func.func @f(%a: !m, %b: !m, %i: index, %c: i1) {{ {body} return }}""",
        opt_level=0,
    ).f
    refused = ""
    for name in "ab":
        arrays = {"a": np.zeros(2, np.int64), "b": np.zeros(2, np.int64)}
        read_only(arrays[name])
        try:
            function(*arrays.values(), 0, True)
        except ValueError:
            refused += name
    assert refused == written


def test_view_of_a_read_only_argument_is_read_only():
    assert not identity("memref<2xf64>")(read_only(np.zeros(2))).flags.writeable


def test_a_tensor_keeps_its_value_when_a_memref_overlaps_it():
    function = compile_module("""func.func @f(%t: tensor<1xi64>, %m: memref<1xi64>, %i: index, %x: i64) -> i64 {
      memref.store %x, %m[%i] : memref<1xi64>
      %0 = tensor.extract %t[%i] : tensor<1xi64>
      return %0 : i64
    }""").f
    values = np.array([1])
    assert (function(values, values, 0, 2), values[0]) == (1, 2)


def test_buffers_are_aligned_and_used_again():
    function = compile_module(
        """func.func @f(%n: index, %x: i8) -> memref<?xi8> {
      %temporary = memref.alloc(%n) : memref<?xi8>
      %result = memref.alloc(%n) : memref<?xi8>
      linalg.fill ins(%x : i8) outs(%temporary : memref<?xi8>)
      memref.copy %temporary, %result : memref<?xi8> to memref<?xi8>
      memref.dealloc %temporary : memref<?xi8>
      return %result : memref<?xi8>
    }""",
        opt_level=0,
    ).f
    kept = [function(size, size % 100) for size in [*range(1, 600), 4097, 70_000]]
    assert all(result.ctypes.data % 64 == 0 and (result == result.size % 100).all() for result in kept)
    function(40 << 20, 1)
    faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    assert function(40 << 20, 2)[-1] == 2
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - faults < 100


def test_run_takes_lists_and_files(tmp_path, capsys):
    (tmp_path / "f.mlir").write_text("""!t = tensor<?xi32>
      func.func @main(%a: !t, %b: !t) -> !t {
        %0 = linalg.add ins(%a, %b : !t, !t) outs(%a : !t) -> !t
        return %0 : !t
      }""")
    np.save(tmp_path / "b.npy", np.int32([10, 20]))
    assert run([str(tmp_path / "f.mlir"), "[1, -2]", str(tmp_path / "b.npy")]) == 0
    assert capsys.readouterr().out == "[11 18]\n"
    assert run([str(tmp_path / "f.mlir"), "[1]", "[1, 2]"]) == 1


def test_llvm_ir_and_assembly():
    compiled = compile_module("func.func @twice(%x: i32) -> i32 { %0 = arith.addi %x, %x : i32 return %0 : i32 }")
    assert "add i32" in compiled.get_llvm_ir(optimized=False)
    assert "shl i32" in compiled.get_llvm_ir()
    assert "twice:" in compiled.get_assembly()
