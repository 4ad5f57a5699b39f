"""Compiled code does not depend on what the machine happens to have."""

import itertools
import signal
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

from dialect_execution_engine import codegen
from dialect_execution_engine.command import run
from dialecta.execution_engine import compile_module
from dialecta.runtime import get_ranked_memref_descriptor


def conversion(*types):
    """A function that converts each element through the types."""
    order = ["f16", "bf16", "f32", "f64", "f80", "f128"]
    steps = [
        f"%v{at + 1} = arith.{'extf' if order.index(a) < order.index(b) else 'truncf'} %v{at} : {a} to {b}"
        for at, (a, b) in enumerate(itertools.pairwise(types))
    ]
    source, target = (f"memref<?x{type}>" for type in (types[0], types[-1]))
    text = f"""func.func @f(%x: {source}, %y: {target}) {{
      linalg.map ins(%x : {source}) outs(%y : {target}) (%v0: {types[0]}, %old: {types[-1]}) {{
        {" ".join(steps)} linalg.yield %v{len(steps)} : {types[-1]}
      }}
      return
    }}"""
    return compile_module(text, opt_level=0).f


@pytest.fixture(params=["this", "oldest"])
def processor(request, monkeypatch):
    if request.param == "oldest":
        target = codegen._host()[0]
        monkeypatch.setattr(codegen, "_host", lambda: (target, "", ""))


@pytest.mark.parametrize("path", [["f32"], ["f64"], ["f64", "f80"], ["f64", "f128"]])
@pytest.mark.parametrize(("narrow", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16)])
def test_every_half_and_every_tie(processor, path, narrow, dtype):
    wide, infinity = np.dtype(path[0].replace("f", "float")), np.array(np.inf, dtype).view(np.uint16)
    bits = np.arange(infinity + 1, dtype=np.uint16)
    halves, exact = bits.view(dtype), np.empty(bits.size, wide)
    conversion(narrow, *path[::-1])(-halves, exact)
    assert exact.tobytes() == (-halves).astype(wide).tobytes()
    exact = -exact[:-1]
    ties = exact + np.diff(exact, append=exact[-1:])[np.minimum(bits[:-1], exact.size - 2)] / 2
    truncate, found = conversion(*path, narrow), np.empty(ties.size, dtype)
    for given, step in ((np.nextafter(ties, 0), 0), (ties, bits[:-1] % 2), (np.nextafter(ties, np.inf), 1)):
        truncate(-given, found)
        np.testing.assert_array_equal(found.view(np.uint16), bits[:-1] + step + 0x8000)
    truncate(np.array([np.nan, np.inf, np.finfo(wide).max], wide), found[:3])
    assert str(found[:3].astype(float).tolist()) == "[nan, inf, inf]"


def test_strided_copy_that_never_runs_links_unoptimised():
    source = """func.func @f(%a: memref<2xi8, strided<[2]>>, %b: memref<2xi8>) {
      %never = arith.constant false
      scf.if %never { memref.copy %a, %b : memref<2xi8, strided<[2]>> to memref<2xi8> }
      return
    }"""
    assert list(compile_module(source, opt_level=0)) == ["f"]


@pytest.mark.parametrize("dtype", ["i4", "f2", "f8", "c8"])
def test_other_byte_order_is_refused(dtype):
    with pytest.raises(TypeError, match="byte order"):
        get_ranked_memref_descriptor(np.ones(2, np.dtype(dtype).newbyteorder()))


def test_windows_is_refused_at_use():
    script = """
import ctypes, sys
import llvmlite.binding
ctypes.CDLL = None
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
module, sys.platform = Module.parse("func.func @f() { return }", Context()), "win32"
compile_module(module)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "RuntimeError: compiled code cannot be run on Windows" in finished.stderr


def test_run_prints_every_element_in_full(tmp_path, capsys):
    (tmp_path / "f.mlir").write_text("""func.func @main(%x: f64) -> memref<40x40xf64> {
      %0 = memref.alloc() : memref<40x40xf64>
      linalg.fill ins(%x : f64) outs(%0 : memref<40x40xf64>)
      return %0 : memref<40x40xf64>
    }""")
    assert run([str(tmp_path / "f.mlir"), "0.30000000000000004"]) == 0
    assert capsys.readouterr().out.count("0.30000000000000004") == 1600


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_run(tmp_path, number):
    (tmp_path / "f.mlir").write_text("""
      func.func private @raise(i32) -> i32
      func.func @main(%signal: i32) {
        %0 = call @raise(%signal) : (i32) -> i32
        cf.br ^forever
      ^forever:
        cf.br ^forever
      }""")
    script = """
import signal, sys
from dialect_execution_engine.command import run
signal.signal(int(sys.argv[2]), signal.default_int_handler)
run(sys.argv[1:])
"""
    command = [sys.executable, "-c", script, tmp_path / "f.mlir", str(int(number))]
    finished = subprocess.run(command, capture_output=True, timeout=60)
    assert (finished.returncode, finished.stderr) == (-number, b"")
