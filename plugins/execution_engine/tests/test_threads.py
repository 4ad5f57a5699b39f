"""Parallel loops run each iteration once, on any number of threads, and fail as one thread would."""

import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dialect_execution_engine.calls import HAS_POOL
from dialecta.execution_engine import compile_module
from dialecta.testing import run_passes

pytestmark = pytest.mark.skipif(not HAS_POOL, reason="this platform runs parallel loops on one thread")

# Each iteration waits long enough for a worker to wake.
WHO = """
func.func private @gettid() -> i32
func.func private @usleep(i32) -> i32
func.func @f(%who: memref<?xi32>, %sizes: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %pause = arith.constant 1000 : i32
  %n = memref.dim %who, %c0 : memref<?xi32>
  scf.forall (%i) in (%n) {
    %size = memref.load %sizes[%i] : memref<?xindex>
    %is.odd = arith.index_cast %size : index to i1
    %true = arith.constant true
    %is.even = arith.xori %is.odd, %true : i1
    %buffer = memref.alloc(%size) : memref<?xi8>
    func.call @usleep(%pause) : (i32) -> i32
    cf.assert %is.even, "odd"
    %thread = func.call @gettid() : () -> i32
    memref.store %thread, %who[%i] : memref<?xi32>
    memref.dealloc %buffer : memref<?xi8>
  }
  return
}"""
SUM = """func.func @f(%x: memref<?x?xTYPE>, %init: TYPE) -> (TYPE, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %x, %c0 : memref<?x?xTYPE>
  %n = memref.dim %x, %c1 : memref<?x?xTYPE>
  %0:2 = scf.parallel (%i, %j) = (%c0, %c0) to (%m, %n) step (%c1, %c1) init (%init, %c0) -> (TYPE, index) {
    %element = memref.load %x[%i, %j] : memref<?x?xTYPE>
    scf.reduce(%element, %c1 : TYPE, index) {
    ^bb0(%a: TYPE, %b: TYPE):
      %sum = arith.ADD %a, %b : TYPE
      scf.reduce.return %sum : TYPE
    }, {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %0#0, %0#1 : TYPE, index
}"""


def threads_of(function, count=40):
    who = np.zeros(count, np.int32)
    function(who, np.full(count, 8))
    assert who.all()
    return set(who.tolist())


@pytest.mark.parametrize("threads", [1, 3])
def test_number_of_threads(threads):
    assert len(threads_of(compile_module(WHO, threads=threads).f, 100)) == threads


def test_threads_follow_the_affinity():
    function, cores = compile_module(WHO).f, os.sched_getaffinity(0)
    assert min(len(cores), 2) <= len(threads_of(function)) <= len(cores)
    try:
        os.sched_setaffinity(0, {min(cores)})
        assert len(threads_of(function)) == 1
        used = threads_of(compile_module(WHO, threads=2).f)
        assert [os.sched_getaffinity(thread) for thread in used] == [{min(cores)}] * 2
    finally:
        os.sched_setaffinity(0, cores)


def test_idle_workers_sleep():
    used = threads_of(compile_module(WHO, threads=2).f) - {os.getpid()}
    time.sleep(0.1)
    with open(f"/proc/self/task/{used.pop()}/stat") as status:
        assert status.read().rpartition(")")[2].split()[0] == "S"


@pytest.mark.parametrize("bounds", ["%m, %n, %k", "130, %n, 3", "2, 9, %k"])
def test_each_iteration_runs_once(bounds):
    function = compile_module(
        f"""func.func @f(%x: memref<?x?x?xi32>, %m: index, %n: index, %k: index) {{
          %one = arith.constant 1 : i32
          scf.forall (%a, %b, %c) = (1, 0, 2) to ({bounds}) step (2, 1, 3) {{
            scf.forall (%d) in (%m) {{ memref.atomic_rmw addi %one, %x[%a, %b, %c] : (i32, memref<?x?x?xi32>) -> i32 }}
          }}
          return
        }}""",
        threads=3,
    ).f
    for m, n, k in itertools.product([2, 8], [-1, 0, 1, 7], [0, 3, 13]):
        found, expected = np.zeros((2, 130, 9, 13), np.int32)
        ends = [{"%m": m, "%n": n, "%k": k}.get(bound) if "%" in bound else int(bound) for bound in bounds.split(", ")]
        expected[1 : ends[0] : 2, : max(ends[1], 0), 2 : ends[2] : 3] = m
        function(found, m, n, k)
        np.testing.assert_array_equal(found, expected)


def test_reductions_do_not_depend_on_the_threads():
    source = SUM.replace("TYPE", "f32").replace("ADD", "addf")
    functions = [compile_module(source, threads=threads).f for threads in (1, 2, 5)]
    for shape in [(0, 5), (5, 0), (1, 1), (3, 5), (1, 50_001), (701, 503)]:
        values = np.random.default_rng(0).random(shape, np.float32)
        ((total, count),) = {function(values, 10) for function in functions * 5}
        assert (total, count) == (pytest.approx(10 + values.sum(dtype=float), rel=1e-5), values.size)


def test_the_earliest_failure_is_raised():
    function, who = compile_module(WHO, threads=3, opt_level=0).f, np.zeros(30, np.int32)
    for first, last, error in ((1, 1 << 62, AssertionError), (1 << 62, 1, MemoryError), (2, 1, AssertionError)):
        with pytest.raises(error):
            function(who, np.array([2] * 8 + [first] + [2] * 20 + [last]))
    assert len(threads_of(function)) > 1


def test_calls_from_several_threads():
    function = compile_module(SUM.replace("TYPE", "i64").replace("ADD", "addi"), threads=2).f
    values = np.arange(60_000).reshape(200, 300)
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda init: function(values, init)[0], range(2000)))
    assert totals == list(range(values.sum(), values.sum() + 2000))


def test_the_child_of_a_fork_has_workers_of_its_own():
    script = f"""
import os, numpy as np
from dialecta.execution_engine import compile_module
function, who, sizes = compile_module({WHO!r}, threads=2).f, np.zeros(50, np.int32), np.full(50, 8)
function(who, sizes)
if not (child := os.fork()):
    function(who, sizes)
    os._exit(len(set(who)))
assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


def test_the_outlined_function_keeps_what_was_known():
    source = """func.func @f(%x: memref<SIZExf32>) -> memref<SIZExf32> {
      %two = arith.constant 2.0 : f32
      %y = memref.alloc() : memref<SIZExf32>
      %view = memref.cast %y : memref<SIZExf32> to memref<?xf32>
      scf.forall (%i) in (SIZE) {
        %0 = memref.load %x[%i] : memref<SIZExf32>
        %1 = arith.mulf %0, %two : f32
        memref.store %1, %view[%i] : memref<?xf32>
      }
      return %y : memref<SIZExf32>
    }"""
    assert "scf.forall" in run_passes(source.replace("SIZE", "8"), "outline-parallel-loops")
    source = source.replace("SIZE", "90000")
    parameters = "%arg0: index, %arg1: index, %arg2: memref<90000xf32>, %arg3: memref<90000xf32> {dialecta.noalias})"
    assert parameters in run_passes(source, "outline-parallel-loops")
    compiled, values = compile_module(source), np.arange(90000, dtype=np.float32)
    np.testing.assert_array_equal(compiled.f(values), 2 * values)
    assert "vector.body" in compiled.get_llvm_ir()
    assert "memcheck" not in compiled.get_llvm_ir()


@pytest.mark.parametrize("threads", [0, -1, 1.5, 10**6])
def test_wrong_number_of_threads(threads):
    with pytest.raises(ValueError, match="threads must be from 1"):
        compile_module("module {}", threads=threads)
