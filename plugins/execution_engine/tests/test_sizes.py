"""Sizes that disagree raise before the op writes, and sizes that agree do not."""

import itertools

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

ROW, MATRIX = "memref<?xf32>", "memref<?x?xf32>"


def accepts(function, *shapes):
    *inputs, output = [np.ones(shape, np.float32) for shape in shapes]
    output[...] = 7
    try:
        function(*inputs, output)
    except AssertionError:
        assert (output == 7).all()
        return False
    return True


def test_matmul_in_a_callee():
    function = compile_module(f"""
      func.func private @multiply(%a: {MATRIX}, %b: {MATRIX}, %c: {MATRIX}) {{
        linalg.matmul ins(%a, %b : {MATRIX}, {MATRIX}) outs(%c : {MATRIX})
        return
      }}
      func.func @f(%a: {MATRIX}, %b: {MATRIX}, %c: {MATRIX}) {{
        call @multiply(%a, %b, %c) : ({MATRIX}, {MATRIX}, {MATRIX}) -> ()
        return
      }}""").f
    for m, k, k2, n, m2, n2 in itertools.product([0, 1, 3], repeat=6):
        assert accepts(function, (m, k), (k2, n), (m2, n2)) == ((m, k, n) == (m2, k2, n2))
    with pytest.raises(AssertionError, match=r":3:9.*'linalg.matmul' op requires dimension #0 of operand #1 to have"):
        function(*[np.ones((2, 3), np.float32)] * 3)


@pytest.mark.parametrize("window", ["?", "2"])
@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("i + k", lambda i, k: i + k),
        ("2 * i + 3 * k", lambda i, k: 2 * i + 3 * k),
        ("i - k + 1", lambda i, k: i - k + 1),
        ("(3 - i) floordiv 2", lambda i, k: (3 - i) // 2),
        ("(2 * i + 2 * k) mod 4", lambda i, k: (2 * i + 2 * k) % 4),
        ("i - 3 * (i floordiv 2) + 1", lambda i, k: i - 3 * (i // 2) + 1),
        ("2", lambda i, k: 2),
    ],
)
def test_any_indexing_map(text, index, window):
    maps = ", ".join(f"affine_map<(i, k) -> ({result})>" for result in (text, "k", "i"))
    function = compile_module(
        f"""func.func @f(%x: {ROW}, %w: memref<{window}xf32>, %y: {ROW}) {{
          linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "reduction"]}}
              ins(%x, %w : {ROW}, memref<{window}xf32>) outs(%y : {ROW}) {{
          ^bb0(%a: f32, %b: f32, %c: f32):
            linalg.yield %a : f32
          }}
          return
        }}""",
        opt_level=0,
    ).f
    for size, taps, outputs in itertools.product(range(8), range(4) if window == "?" else [2], range(7)):
        fits = all(0 <= index(i, k) < size for i in range(outputs) for k in range(taps))
        assert accepts(function, size, taps, outputs) == fits


def test_convolution_of_a_subview():
    view = "memref<?xf32, strided<[1], offset: 1>>"
    function = compile_module(f"""func.func @f(%n: index, %x: {ROW}, %w: {ROW}, %y: {ROW}) {{
      %part = memref.subview %x[1] [%n] [1] : {ROW} to {view}
      linalg.conv_1d ins(%part, %w : {view}, {ROW}) outs(%y : {ROW})
      return
    }}""").f
    assert [accepts(lambda *arrays, n=n: function(n, *arrays), 9, 3, 4) for n in (5, 6, 7)] == [False, True, True]


@pytest.mark.parametrize("source", [MATRIX, "memref<*xf32>"])
@pytest.mark.parametrize("target", [MATRIX, "memref<*xf32>"])
def test_copy(source, target):
    text = f"func.func @f(%a: {source}, %b: {target}) {{ memref.copy %a, %b : {source} to {target} return }}"
    function = compile_module(text, opt_level=0).f
    assert [accepts(function, (2, 3), shape) for shape in ((2, 3), (2, 2), (3, 3))] == [True, False, False]
    assert target == MATRIX or not accepts(function, (2, 3), 6)


def test_cast():
    function = compile_module("""func.func @f(%a: memref<*xf32>) {
      %0 = memref.cast %a : memref<*xf32> to memref<?x3xf32>
      return
    }""").f
    assert [accepts(function, shape) for shape in ((5, 3), (3, 5), 3)] == [True, False, False]


def test_static_sizes_need_no_check():
    with Context():
        module = Module.parse("""func.func @f(%x: memref<6xf32>, %w: memref<3xf32>, %y: memref<4xf32>) {
          linalg.conv_1d ins(%x, %w : memref<6xf32>, memref<3xf32>) outs(%y : memref<4xf32>)
          memref.copy %x, %x : memref<6xf32> to memref<6xf32>
          %0 = memref.cast %x : memref<6xf32> to memref<?xf32>
          return
        }""")
        before = str(module)
        PassManager.parse("builtin.module(generate-runtime-verification)").run(module.operation)
        assert str(module) == before
