"""With `checked=True`, exactly the accesses that are out of bounds and the divisions that would trap raise."""

import itertools

import numpy as np
import pytest

from dialect_execution_engine.command import run
from dialecta.execution_engine import compile_module

SOURCE = """!m = memref<?x4xi32>
!t = tensor<?x4xi32>
!s = memref<?x?xi32, strided<[?, ?], offset: ?>>
func.func @f(%m: !m, %t: !t, %i: index, %j: index) {{
  %c0 = arith.constant 0 : index
  %x = arith.constant 1 : i32
  %v = arith.constant dense<1> : vector<3xi32>
  %k = arith.constant dense<[true, true, false]> : vector<3xi1>
  {}
  return
}}"""
ROWS = 3
INDICES = [-1, 0, 1, 2, 3, 4, 5, 1 << 62]


def element(i, j):
    return 0 <= i < ROWS and 0 <= j < 4


def run_of(length):
    return lambda i, j: element(i, j) and j + length <= 4


def strided(size, stride):
    return size == 0 or (size > 0 and 0 <= 1 + (size - 1) * stride < ROWS)


CASES = {
    "%0 = memref.load %m[%i, %j] : !m": element,
    "memref.store %x, %m[%i, %j] : !m": element,
    "%0 = memref.atomic_rmw addi %x, %m[%i, %j] : (i32, !m) -> i32": element,
    "%0 = memref.dim %m, %i : !m": lambda i, j: 0 <= i < 2,
    "%0 = memref.subview %m[%i, 0] [%j, 4] [1, 1] : !m to memref<?x4xi32, strided<[4, 1], offset: ?>>": (
        lambda i, j: i >= 0 and j >= 0 and (j == 0 or i + j <= ROWS)
    ),
    "%0 = memref.subview %m[1, 0] [%i, 4] [%j, 1] : !m to memref<?x4xi32, strided<[?, 1], offset: 4>>": strided,
    "%0 = memref.reinterpret_cast %m to offset: [%i], sizes: [2, 2], strides: [%j, 1] "
    ": !m to memref<2x2xi32, strided<[?, 1], offset: ?>>": lambda i, j: min(i, i + j) >= 0 and max(i, i + j) + 1 < 12,
    "%0 = memref.expand_shape %m [[0, 1], [2]] output_shape [%i, %j, 4] : !m into memref<?x?x4xi32>": (
        lambda i, j: (i, j) in ((1, 3), (3, 1))
    ),
    "%b = memref.alloca() : memref<12xi8>  %0 = memref.view %b[%i][] : memref<12xi8> to memref<2xi32>": (
        lambda i, j: 0 <= i <= 4
    ),
    "%0 = affine.load %m[symbol(%i) - 1, symbol(%j)] : !m": lambda i, j: element(i - 1, j),
    "affine.vector_store %v, %m[symbol(%i), symbol(%j)] : !m, vector<3xi32>": run_of(3),
    "%0 = affine.apply affine_map<()[a, b] -> (7 mod a + 7 floordiv b)>()[%i, %j]": lambda i, j: i > 0 and j > 0,
    "%0:2 = affine.delinearize_index %i into (%j) : index, index": lambda i, j: j > 0,
    "%0 = tensor.extract %t[%i, %j] : !t": element,
    "%0 = tensor.insert %x into %t[%i, %j] : !t": element,
    "%0 = tensor.extract_slice %t[1, 0] [%i, 4] [%j, 1] : !t to !t": strided,
    "%0 = tensor.insert_slice %t into %t[%i, 0] [%j, 4] [1, 1] : !t into !t": lambda i, j: (i, j) == (0, ROWS),
    "%0 = scf.forall (%n) in (1) shared_outs(%o = %t) -> !t { scf.forall.in_parallel { "
    "tensor.parallel_insert_slice %t into %o[%i, 0] [%j, 4] [1, 1] : !t into !t } }": lambda i, j: (i, j) == (0, ROWS),
    "%0 = vector.load %m[%i, %j] : !m, vector<3xi32>": run_of(3),
    "vector.maskedstore %m[%i, %j], %k, %v : !m, vector<3xi1>, vector<3xi32>": run_of(2),
    "%0 = vector.expandload %m[%i, %j], %k, %v : !m, vector<3xi1>, vector<3xi32> into vector<3xi32>": run_of(2),
    "%0 = vector.gather %m[%c0, %i][%v], %k, %v : !m, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>": (
        lambda i, j: 0 <= i + 1 < 12
    ),
    "%0 = vector.transfer_read %t[%i, %j], %x {in_bounds = [true]} : !t, vector<3xi32>": run_of(3),
    "%0 = vector.transfer_read %m[%i, %j], %x : !m, vector<3xi32>": lambda i, j: 0 <= i < ROWS and j >= 0,
    "vector.mask %k { vector.transfer_write %v, %m[%i, %j] {in_bounds = [true]} : vector<3xi32>, !m } : vector<3xi1>": (
        run_of(2)
    ),
    "%w = vector.constant_mask [1, 2] : vector<2x3xi1>  %0 = vector.transfer_read %m[%i, %j], %x, %w "
    "{in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : !m, vector<3x2xi32>": run_of(2),
    "%0 = vector.extract %v[%i] : i32 from vector<3xi32>": lambda i, j: 0 <= i < 3,
    "%0 = arith.remui %i, %j : index": lambda i, j: j != 0,
    "%0 = index.ceildivs %i, %j": lambda i, j: j != 0,
    "%w = vector.from_elements %i, %j : vector<2xindex>  %0 = arith.divsi %w, %w : vector<2xindex>": (
        lambda i, j: i != 0 and j != 0
    ),
}


def passes(function, *arguments):
    try:
        function(*arguments)
    except AssertionError as error:
        assert '"-":9:' in str(error)
        return False
    return True


@pytest.mark.parametrize("line", CASES, ids=range(len(CASES)))
def test_exactly_what_is_wrong_raises(line):
    function = compile_module(SOURCE.format(line), checked=True, opt_level=0).f
    arrays = np.zeros((2, ROWS, 4), np.int32)
    for i, j in itertools.product(INDICES, repeat=2):
        assert passes(function, *arrays, i, j) == CASES[line](i, j), (i, j)


def test_cast_checks_the_layout():
    source = """!s = memref<?x?xi8, strided<[?, ?], offset: ?>>
      func.func @f(%m: !s) { %0 = memref.cast %m : !s to memref<?x?xi8> return }"""
    function, values = compile_module(source, checked=True).f, np.zeros((4, 6), np.int8)
    function(values), function(values[::4])
    for view in (values.T, values[::2], values[:, :3]):
        with pytest.raises(AssertionError, match="requires the stride of the result"):
            function(view)


@pytest.mark.parametrize("type", ["i8", "tensor<i8>"])
def test_division(type):
    source = f"func.func @f(%a: {type}, %b: {type}) -> {type} {{ %0 = arith.divsi %a, %b : {type} return %0 : {type} }}"
    function = compile_module(source, checked=True).f
    assert function(-127, -1) == 127
    with pytest.raises(AssertionError, match=r"'arith\.divsi' op divides by zero"):
        function(1, 0)
    with pytest.raises(AssertionError, match="overflows"):
        function(-128, -1)


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ("%0 = arith.addi %a, %b : !t", (2, 2), (2, 3)),
        ("%0 = tensor.cast %a : !t to tensor<2x?xi8>", (2, 1), (3, 1)),
        ("%0 = tensor.concat dim(1) %a, %b : (!t, !t) -> !t", (2, 2), (2, 3)),
        ("%0 = tensor.concat dim(0) %a, %b : (!t, !t) -> tensor<5x?xi8>", (2, 3), (2, 2)),
        (
            "%e = bufferization.alloc_tensor() copy(%b) : !t  %0 = bufferization.materialize_in_destination %a in %e : (!t, !t) -> !t",
            (2, 2),
            (3, 2),
        ),
        (
            "%e = tensor.empty() : tensor<2x2x3xi8>  "
            "%0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [3] into %e : !t -> tensor<2x2x3xi8>",
            (6, 1),
            (7, 1),
        ),
    ],
)
def test_sizes_of_tensors_are_always_checked(line, right, wrong):
    function = compile_module(f"!t = tensor<?x?xi8> func.func @f(%a: !t, %b: !t) {{ {line} return }}", opt_level=0).f
    function(*[np.zeros((rows, 2), np.int8) for rows in right])
    with pytest.raises(AssertionError, match="requires"):
        function(*[np.zeros((rows, 2), np.int8) for rows in wrong])


def test_from_the_shell(tmp_path, capsys):
    (tmp_path / "f.mlir").write_text("func.func @main(%a: i32) { %0 = arith.divui %a, %a : i32 return }")
    assert run([str(tmp_path / "f.mlir"), "0", "--checked", "--threads", "1"]) == 1
    assert ":1:33): 'arith.divui' op divides by zero" in capsys.readouterr().err
