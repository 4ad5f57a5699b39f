"""Every buffer is freed once, and none while the code or an array can still use it."""

import gc
import os
import shutil
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dialect_execution_engine import calls, support
from dialecta.execution_engine import compile_module

KEEPING = """
!row = memref<?xi64>
!slot = memref<!row>
memref.global "private" @slot : !slot = uninitialized
func.func private @publish(%x: !row) {
  %slot = memref.get_global @slot : !slot
  memref.store %x, %slot[] : !slot
  return
}
func.func @keep(%x: !row) { call @publish(%x) : (!row) -> () return }
func.func @recall() -> !row {
  %slot = memref.get_global @slot : !slot
  %x = memref.load %slot[] : !slot
  return %x : !row
}
func.func @fresh(%x: i64) -> !row {
  %four = arith.constant 4 : index
  %new = memref.alloc(%four) {alignment = 64} : !row
  linalg.fill ins(%x : i64) outs(%new : !row)
  return %new : !row
}
func.func @renew(%x: i64, %succeeds: i1) -> (!row, !row) {
  %kept = call @fresh(%x) : (i64) -> !row
  %other = call @fresh(%x) : (i64) -> !row
  call @publish(%kept) : (!row) -> ()
  cf.assert %succeeds, "failed"
  return %kept, %other : !row, !row
}
func.func @discard() {
  %x = call @recall() : () -> !row
  memref.dealloc %x : !row
  return
}"""


@pytest.fixture
def freed(monkeypatch):
    """The addresses that Python frees."""
    gc.collect()
    addresses, free = [], support.free
    monkeypatch.setattr(support, "free", lambda address: (addresses.append(address), free(address)))
    runtime, release = calls.runtime(), calls.runtime().release
    monkeypatch.setattr(runtime, "release", lambda address, size: (addresses.append(address), release(address, size)))
    return addresses


@pytest.fixture(params=[0, 3])
def opt_level(request):
    return request.param


def test_returned_buffer_is_freed_once_with_its_last_view(freed):
    function = compile_module("""
      func.func @f() -> (memref<4xi32>, memref<2xi32, strided<[1], offset: 2>>) {
        %all = memref.alloc() {alignment = 128} : memref<4xi32>
        %half = memref.subview %all[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
        return %all, %half : memref<4xi32>, memref<2xi32, strided<[1], offset: 2>>
      }""").f
    whole, half = function()
    whole[:] = 1, 2, 3, 4
    assert whole.ctypes.data % 128 == 0
    del whole
    assert (half.tolist(), freed) == ([3, 4], [])
    del half
    assert len(freed) == 1


def test_argument_lives_while_a_global_or_a_view_refers_to_it(opt_level):
    compiled, array = compile_module(KEEPING, opt_level=opt_level), np.arange(4)
    first = weakref.ref(array)
    compiled.keep(array)
    array = np.arange(5)
    second, view = weakref.ref(array), compiled.recall()
    compiled.keep(array)
    del array
    assert (view.tolist(), first() is None) == ([0, 1, 2, 3], False)
    del view
    assert (first(), second().size) == (None, 5)
    del compiled
    assert second() is None


def test_buffer_lives_while_a_global_refers_to_it(freed, opt_level):
    compiled = compile_module(KEEPING, opt_level=opt_level)
    kept, other = compiled.renew(7, True)
    kept[:] = 0
    del kept, other
    assert (compiled.recall().tolist(), len(freed)) == ([7] * 4, 1)
    with pytest.raises(AssertionError):
        compiled.renew(8, False)
    assert (compiled.recall().tolist(), len(freed)) == ([8] * 4, 3)
    compiled.discard()
    assert compiled.fresh(1).tolist() == [1] * 4
    assert len(freed) == 4
    compiled.renew(9, True)
    del compiled
    assert len(freed) == 6


def test_global_may_refer_to_an_argument_through_other_memory():
    compiled = compile_module("""
      !any = memref<*xi64>
      !list = memref<1x!any>
      memref.global @slot : memref<!list> = uninitialized
      func.func @keep(%x: !any) {
        %slot = memref.get_global @slot : memref<!list>
        %list = memref.alloc() : !list
        affine.store %x, %list[0] : !list
        memref.store %list, %slot[] : memref<!list>
        return
      }
      func.func @recall() -> !any {
        %slot = memref.get_global @slot : memref<!list>
        %list = memref.load %slot[] : memref<!list>
        %x = affine.load %list[0] : !list
        return %x : !any
      }""")
    array = np.arange(6).reshape(2, 3).copy()
    watched = weakref.ref(array)
    compiled.keep(array)
    del array
    assert compiled.recall().tolist() == watched().tolist() == [[0, 1, 2], [3, 4, 5]]
    compiled.keep(np.arange(2))
    assert watched() is None


def test_failed_call_frees_exactly_what_it_still_holds(freed):
    function = compile_module(
        """
      func.func @f(%seen: memref<?xindex>, %size: index) {
        %zero = arith.constant 0 : index
        %count = memref.dim %seen, %zero : memref<?xindex>
        affine.for %i = 0 to %count {
          %temporary = memref.alloc(%i) : memref<?xi8>
          %held = memref.alloc() : memref<8xi8>
          %address = memref.extract_aligned_pointer_as_index %held : memref<8xi8> -> index
          affine.store %address, %seen[%i] : memref<?xindex>
          memref.dealloc %temporary : memref<?xi8>
        }
        %last = memref.alloc(%size) : memref<?xi8>
        memref.dealloc %last : memref<?xi8>
        %false = arith.constant false
        cf.assert %false, "failed"
        return
      }""",
        opt_level=0,
    ).f
    seen = np.zeros(5000, np.int64)
    for size, error in ((1, AssertionError), (1 << 62, MemoryError)):
        with pytest.raises(error):
            function(seen, size)
        assert sorted(freed) == sorted(seen.tolist())
        freed.clear()


def test_threads_do_not_free_each_others_buffers():
    compiled = compile_module(KEEPING)

    def work(number):
        results = [compiled.fresh(number), *compiled.renew(number, True)]
        with pytest.raises(AssertionError):
            compiled.renew(number, False)
        return np.unique(results).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(300))) == [[number] for number in range(300)]


def test_returned_alloca_is_refused(opt_level):
    source = "func.func @f() -> memref<4xi8> { %0 = memref.alloca() : memref<4xi8> return %0 : memref<4xi8> }"
    with pytest.raises(ValueError, match=r"memref\.alloca"):
        compile_module(source, opt_level=opt_level).f()


def shared_library(folder, text):
    if shutil.which("cc") is None:
        pytest.skip("no C compiler is installed")
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "library.so"], input=text.encode(), check=True)
    return folder / "library.so"


def test_buffer_from_a_library_is_the_callers(tmp_path, freed):
    library = shared_library(
        tmp_path,
        """#include <stdlib.h>
        void _mlir_ciface_make(long **result) { *(result[0] = result[1] = malloc(8)) = 5; result[2] = 0; }""",
    )
    source = """func.func private @make() -> memref<i64> attributes {llvm.emit_c_interface}
      func.func @f() -> memref<i64> {
        %0 = call @make() : () -> memref<i64>
        memref.dealloc %0 : memref<i64>
        %1 = call @make() : () -> memref<i64>
        return %1 : memref<i64>
      }"""
    assert compile_module(source, shared_libs=[library]).f().item() == 5
    assert len(freed) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it needs LD_PRELOAD")
def test_preloaded_allocator_is_the_one_that_is_used(tmp_path):
    library = shared_library(
        tmp_path,
        """void *__libc_memalign(unsigned long, unsigned long), __libc_free(void *);
        static _Alignas(64) char special[81920];
        void *aligned_alloc(unsigned long by, unsigned long size) {
          return size == sizeof special ? special : __libc_memalign(by, size);
        }
        void free(void *buffer) { if (buffer != special) __libc_free(buffer); }
        void *special_buffer(void) { return special; }""",
    )
    script = """
import ctypes
from dialecta.execution_engine import compile_module
source = "func.func @f() -> memref<77777xi8> { %0 = memref.alloc() : memref<77777xi8> return %0 : memref<77777xi8> }"
special = ctypes.CFUNCTYPE(ctypes.c_void_p)(("special_buffer", ctypes.CDLL(None)))()
assert compile_module(source, shared_libs=["libm.so.6"]).f().ctypes.data == special
"""
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "LD_PRELOAD": str(library)}, check=True)
