"""What would end the process, or keep it busy, raises instead."""

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dialecta.execution_engine import ExecutionEngine, compile_module
from dialecta.ir import MLIRError

CHECKED = r"""
func.func private @check(%x: i32) {
  %zero = arith.constant 0 : i32
  %0 = arith.cmpi ne, %x, %zero : i32
  cf.assert %0, "zéro\00!"
  %1 = arith.cmpi sgt, %x, %zero : i32
  cf.assert %1, "negative"
  return
}
func.func @f(%x: i32, %last: memref<i32>) -> i32 {
  memref.store %x, %last[] : memref<i32>
  call @check(%x) : (i32) -> ()
  return %x : i32
}"""


@pytest.mark.parametrize("opt_level", [0, 3])
def test_failed_assertion_raises_and_the_function_can_be_called_again(opt_level, capfd):
    function, last = compile_module(CHECKED, opt_level=opt_level).f, np.array(9, np.int32)
    with pytest.raises(AssertionError, match=r":5:3.*: zéro\0!$"):
        function(0, last)
    with pytest.raises(AssertionError, match=r":7:3.*: negative$"):
        function(-1, last)
    assert last == -1
    assert function(2, last) == 2
    assert capfd.readouterr() == ("", "")


def test_each_thread_gets_its_own_failure():
    function = compile_module(CHECKED).f

    def outcome(number):
        try:
            return function(number, np.array(0, np.int32))
        except AssertionError as error:
            return str(error).rpartition(" ")[2]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcome, [-1, 0, 1] * 300)) == ["negative", "zéro\0!", 1] * 300


def test_abort_in_a_constructor_raises():
    with pytest.raises(AssertionError, match="abort was called"):
        compile_module("""
          llvm.func @abort()
          llvm.func @start() { llvm.call @abort() : () -> () llvm.unreachable }
          llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
        """)


def doubling(type, op="addf"):
    return f"\nfunc.func @f(%x: {type}) -> {type} {{ %0 = arith.{op} %x, %x : {type} return %0 : {type} }}"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (doubling("vector<32x32x32xbf16>"), "has 32768 scalars, and the limit is 4096"),
        (doubling("vector<1025x1xf32>"), "has 1025 fields or rows"),
        (doubling("vector<99999x99999x1xf32>"), "has 9999800001 scalars"),
        (doubling("i16384", "muli"), "16384 bits in an integer"),
        ("\nmemref.global constant @g : memref<99999x99999xf32> = dense<0.0>", "brings the globals to"),
        ("\nllvm.mlir.global thread_local @g(1 : i32) : i32", "thread-local"),
        ('\nfunc.func @"\\FF"() { return }', "not UTF-8"),
        ("\nfunc.func @llvm.f() { return }", "intrinsics cannot be defined"),
        (
            'llvm.func @f() {\nllvm.inline_asm has_side_effects "no_such_instruction", "" : () -> () llvm.return }',
            "cannot compile here",
        ),
        (
            'llvm.func @f() -> i32 {\n%0 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.x"() : () -> i32 llvm.return %0 : i32 }',
            "cannot compile here",
        ),
    ],
)
def test_refusals_are_located(source, reason):
    with pytest.raises(MLIRError, match=f'"-":2:.*{reason}'):
        compile_module(source)


def test_assembly_that_the_machine_has_runs():
    source = 'llvm.func @f(%x: i32) -> i32 { %0 = llvm.inline_asm "", "=r,0" %x : (i32) -> i32 llvm.return %0 : i32 }'
    assert compile_module(source).f(5) == 5


@pytest.mark.parametrize("compiler", [compile_module, ExecutionEngine])
def test_only_a_module_is_compiled(compiler):
    with pytest.raises(TypeError, match="expected a module"):
        compiler(["module {}"])


def test_memrefs_nest_deeply():
    type = "memref<" * 1000 + "i8" + ">" * 1000
    assert list(compile_module(f"func.func @f(%x: {type}) {{ return }}")) == ["f"]


def test_llvm_objects_do_not_wait_for_the_collector():
    """It could free a context before its module."""
    with pytest.raises(MLIRError) as kept:
        compile_module('llvm.func @f() { llvm.inline_asm "no such instruction", "" : () -> ()\n llvm.return }')
    assert kept.traceback
    assert not [each for each in gc.get_objects() if type(each).__name__ == "ModuleRef" and not each.closed]
