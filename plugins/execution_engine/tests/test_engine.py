"""Upstream's interface, and `dialecta run`."""

import ctypes
import gc
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from dialect_execution_engine.command import run
from dialecta import runtime
from dialecta.execution_engine import ExecutionEngine, lower_to_llvm
from dialecta.ir import Context, MLIRError, Module

ADD = "func.func @add(%a: f32, %b: f32) -> f32 attributes {llvm.emit_c_interface} { %0 = arith.addf %a, %b : f32 return %0 : f32 }"
CALLBACK = """
func.func private @report(memref<*xf32>, memref<?xf32, strided<[?], offset: ?>>) attributes {llvm.emit_c_interface}
func.func @f(%m: memref<4xf32>) attributes {llvm.emit_c_interface} {
  %0 = memref.cast %m : memref<4xf32> to memref<*xf32>
  %1 = memref.subview %m[1] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2], offset: 1>>
  %2 = memref.cast %1 : memref<2xf32, strided<[2], offset: 1>> to memref<?xf32, strided<[?], offset: ?>>
  call @report(%0, %2) : (memref<*xf32>, memref<?xf32, strided<[?], offset: ?>>) -> ()
  return
}"""


def engine_of(source, **options):
    with Context():
        module = Module.parse(source)
        lower_to_llvm(module)
        return ExecutionEngine(module, **options)


def twice_pointed(descriptor):
    return ctypes.pointer(ctypes.pointer(descriptor))


@pytest.mark.parametrize("opt_level", range(4))
def test_invoke(opt_level):
    a, b, result = ((ctypes.c_float * 1)(value) for value in (40, 2, 0))
    engine_of(ADD, opt_level=opt_level).invoke("add", a, b, result)
    assert result[0] == 42


def test_looked_up_function_keeps_the_code_alive():
    function, number = engine_of(ADD).lookup("add"), ctypes.c_float(3)
    gc.collect()
    function((ctypes.c_void_p * 3)(*[ctypes.addressof(number)] * 3))
    assert number.value == 6


def test_mistakes_raise():
    engine = engine_of("func.func @plain() { return }")
    assert engine.raw_lookup("plain") and not engine.raw_lookup("other")
    with pytest.raises(RuntimeError, match=r"Unknown function plain: it needs the attribute llvm\.emit_c_interface"):
        engine.invoke("plain")
    with pytest.raises(ValueError, match="opt_level"):
        engine_of(ADD, opt_level=4)
    with pytest.raises(RuntimeError, match="cannot load the shared library"):
        engine_of(ADD, shared_libs=["./no-such-library.so"])
    with Context(), pytest.raises(MLIRError, match=r"func\.func"):
        ExecutionEngine(Module.parse(ADD))


def test_callback_gets_memrefs_and_must_be_registered_first():
    engine, seen = engine_of(CALLBACK), []
    argument = twice_pointed(runtime.get_ranked_memref_descriptor(np.float32([1, 2, 3, 4])))
    with pytest.raises(RuntimeError, match="uses '_mlir_ciface_report'"):
        engine.invoke("f", argument)

    kinds = runtime.UnrankedMemRefDescriptor, runtime.make_nd_memref_descriptor(1, ctypes.c_float)

    @ctypes.CFUNCTYPE(None, *map(ctypes.POINTER, kinds))
    def report(unranked, ranked):
        seen.append(runtime.unranked_memref_to_numpy(unranked, np.float32).tolist())
        seen.append(runtime.ranked_memref_to_numpy(ranked).tolist())

    engine.register_runtime("report", report)
    engine.invoke("f", argument)
    assert seen == [[1, 2, 3, 4], [2, 4]]
    with pytest.raises(RuntimeError, match="linked already"):
        engine.register_runtime("report", report)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("shape", [(), (3,), (2, 3)])
def test_descriptors_round_trip(dtype, shape):
    array = np.arange(np.prod(shape, dtype=int)).astype(dtype).reshape(shape).T
    ranked, unranked = runtime.get_ranked_memref_descriptor(array), runtime.get_unranked_memref_descriptor(array)
    np.testing.assert_array_equal(runtime.ranked_memref_to_numpy(ctypes.pointer(ranked)), array, strict=True)
    np.testing.assert_array_equal(runtime.unranked_memref_to_numpy(ctypes.pointer(unranked), dtype), array, strict=True)


def test_constructors_wait_for_initialize_and_destructors_for_the_end():
    engine, seen = engine_of("""
      llvm.func @note(i32)
      llvm.func internal @first() { %0 = llvm.mlir.constant(1 : i32) : i32 llvm.call @note(%0) : (i32) -> () llvm.return }
      llvm.func @second() { %0 = llvm.mlir.constant(2 : i32) : i32 llvm.call @note(%0) : (i32) -> () llvm.return }
      llvm.mlir.global_ctors ctors = [@second, @first], priorities = [9 : i32, 0 : i32], data = [#llvm.zero, #llvm.zero]
      llvm.mlir.global_dtors dtors = [@first], priorities = [0 : i32], data = [#llvm.zero]
    """), []  # fmt: skip
    engine.raw_register_runtime("note", ctypes.CFUNCTYPE(None, ctypes.c_int32)(seen.append))
    assert engine.raw_lookup("second") and seen == []
    engine.initialize()
    engine.initialize()
    assert seen == [1, 2]
    del engine
    assert seen == [1, 2, 1]


def test_dumped_object_links_into_a_shared_library(tmp_path):
    if shutil.which("cc") is None:
        pytest.skip("no C compiler is installed")
    engine_of(ADD).dump_to_object_file(tmp_path / "add.o")
    subprocess.run(["cc", "-shared", "add.o", "-o", "add.so"], cwd=tmp_path, check=True)
    source = """func.func private @add(f32, f32) -> f32
      func.func @twice(%x: f32) -> f32 attributes {llvm.emit_c_interface} { %0 = call @add(%x, %x) : (f32, f32) -> f32 return %0 : f32 }"""
    number = ctypes.pointer(ctypes.c_float(4))
    engine_of(source, shared_libs=[tmp_path / "add.so"]).invoke("twice", number, number)
    assert number[0] == 8


PROGRAM = """
func.func @main() -> i64 { %0 = arith.constant -42 : i64 return %0 : i64 }
func.func @pair(%x: f64, %c: i1) -> (f64, i1) { cf.assert %c, "it is false" return %x, %c : f64, i1 }
"""


@pytest.mark.parametrize(
    ("source", "flags", "status", "expected"),
    [
        (PROGRAM, [], 0, "-42\n"),
        (PROGRAM, ["-O0", "-e", "pair", "-2.5", "1"], 0, "-2.5\ntrue\n"),
        ("llvm.func @main() -> i8 { %0 = llvm.mlir.constant(7 : i8) : i8 llvm.return %0 : i8 }", [], 0, "7\n"),
        (PROGRAM, ["-e", "pair", "-1e-3", "1"], 0, "-0.001\ntrue\n"),
        (PROGRAM, ["-e", "pair", "-inf", "1", "-O1"], 0, "-inf\ntrue\n"),
        (PROGRAM, ["-e", "other"], 1, "error: the module defines no function 'other'\n"),
        (PROGRAM, ["-e", "pair"], 1, "takes 2 arguments"),
        (PROGRAM, ["-e", "pair", "0", "0"], 1, 'program.mlir":3:49): it is false\n'),
        ("func.func @main(", [], 1, 'program.mlir":1:'),
        (None, [], 1, "No such file"),
    ],
)
def test_run(tmp_path, capsys, source, flags, status, expected):
    path = tmp_path / "program.mlir"
    if source is not None:
        path.write_text(source)
    assert run([str(path), *flags]) == status
    printed = capsys.readouterr()
    assert expected in printed.err if status else printed.out == expected


def test_failed_assertion_aborts_an_engine_as_upstream():
    script = f"""
import ctypes
from dialecta.execution_engine import ExecutionEngine, lower_to_llvm
from dialecta.ir import Context, Module
module = Module.parse({PROGRAM!r}, Context())
lower_to_llvm(module)
engine, zeros = ExecutionEngine(module), ctypes.create_string_buffer(16)
engine.call_packed(engine.raw_lookup("pair"), (ctypes.c_void_p * 3)(*[ctypes.addressof(zeros)] * 3))
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.stdout, finished.returncode) == ("it is false\n", -signal.SIGABRT)
