"""What `compile_module` does with the buffers of a tensor program, and what it leaves to the program."""

import re

import numpy as np
import pytest

from dialecta.testing import run_passes

compile_module = pytest.importorskip("dialecta.execution_engine").compile_module

T = "tensor<1000xf32>"
M = "memref<1000xf32>"


def bufferized(text):
    return run_passes(text, "lower-to-llvm{until=loops optimize=false},canonicalize")


def events(text):
    return re.findall(r"memref\.(alloca|alloc|dealloc|copy|extract_aligned_pointer_as_index)\b", bufferized(text))


def doubled(result, source):
    """Its result never shares a buffer with its source."""
    return f"""
      {result}_empty = bufferization.alloc_tensor() : {T}
      {result} = linalg.add ins({source}, {source} : {T}, {T}) outs({result}_empty : {T}) -> {T}"""


def test_a_chain_holds_two_buffers_at_a_time():
    steps = "".join(doubled(f"%x{step + 1}", f"%x{step}") for step in range(4))
    text = f"func.func @f(%x0: {T}) -> {T} {{ {steps} return %x4 : {T} }}"
    assert events(text) == ["alloc", *["alloc", "dealloc"] * 3]
    assert compile_module(text).f(np.ones(1000, np.float32))[0] == 16


def test_a_chain_of_conditionals_compares_no_addresses():
    steps = "".join(
        f"""%x{step + 1} = scf.if %c -> {T} {{ {doubled(f"%y{step}", f"%x{step}")} scf.yield %y{step} : {T} }}
            else {{ scf.yield %x{step} : {T} }}"""
        for step in range(3)
    )
    text = f"func.func @f(%x: {T}, %c: i1) -> {T} {{ {doubled('%x0', '%x')} {steps} return %x3 : {T} }}"
    assert events(text) == ["alloc", *["alloc", "dealloc"] * 3]
    f = compile_module(text).f
    assert [f(np.ones(1000, np.float32), flag)[0] for flag in (False, True)] == [2, 16]


def test_a_loop_frees_what_it_carries_and_shares_its_scratch_buffer():
    text = f"""func.func @f(%x: {T}, %n: index) -> {T} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {doubled("%start", "%x")}
      %end = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> {T} {{
        {doubled("%scratch", "%old")} {doubled("%new", "%scratch")}
        scf.yield %new : {T}
      }}
      return %end : {T}
    }}"""
    assert events(text) == ["alloc", "alloc", "dealloc", "alloc", "dealloc"]
    f = compile_module(text).f
    assert [f(np.ones(1000, np.float32), trips)[0] for trips in range(3)] == [2, 8, 32]


def test_only_so_many_small_buffers_go_on_the_stack():
    steps = "".join(doubled(f"%x{step + 1}", f"%x{step}") for step in range(100))
    found = events(f"func.func @f(%x0: {T}) -> {T} {{ {steps} return %x100 : {T} }}".replace("1000x", "256x"))
    assert 0 < found.count("alloca") <= 32
    assert found.count("alloca") + found.count("alloc") == 100 == found.count("alloca") + found.count("dealloc") + 1


MIXED = f"""
memref.global "private" @kept : memref<{M}> = uninitialized
func.func private @same(%m: {M}) -> {M} {{ return %m : {M} }}
func.func private @keep(%m: {M}) {{
  %slot = memref.get_global @kept : memref<{M}>
  memref.store %m, %slot[] : memref<{M}>
  return
}}
func.func @view(%m: {M}) -> {M} {{
  %r = call @same(%m) : ({M}) -> {M}
  return %r : {M}
}}
func.func @store(%x: {T}) {{
  {doubled("%y", "%x")} {doubled("%z", "%y")}
  %m = bufferization.to_buffer %z : {T} to {M}
  call @keep(%m) : ({M}) -> ()
  return
}}
func.func @load() -> {M} {{
  %slot = memref.get_global @kept : memref<{M}>
  %m = memref.load %slot[] : memref<{M}>
  return %m : {M}
}}
func.func @by_hand(%x: {T}) -> ({M}, {T}) {{
  %size = arith.constant 1000 : index
  %scratch = memref.alloc(%size) : memref<?xf32>
  %out = memref.alloc() : {M}
  {doubled("%y", "%x")}
  bufferization.materialize_in_destination %y in writable %scratch : ({T}, memref<?xf32>) -> ()
  memref.copy %scratch, %out : memref<?xf32> to {M}
  memref.dealloc %scratch : memref<?xf32>
  return %out, %x : {M}, {T}
}}
"""


def test_buffers_that_the_program_manages_are_left_alone():
    lowered = bufferized(MIXED)
    assert "manual" not in lowered
    assert [part.count("memref.dealloc") for part in lowered.split("func.func @")[1:]] == [0, 1, 0, 2]
    compiled, ones = compile_module(MIXED), np.ones(1000, np.float32)
    assert np.shares_memory(compiled.view(ones), ones)
    compiled.store(ones)
    by_hand, copy = compiled.by_hand(ones)
    assert (compiled.load() == 4).all()
    assert (by_hand == 2).all()
    assert not np.shares_memory(copy, ones)


@pytest.mark.parametrize("layout", ["[?, ?], offset: ?", "[7, 2], offset: 3", "[1, ?], offset: ?", "[?, 2]"])
def test_a_clone_has_any_strided_layout(layout):
    type = "memref<2x?xi32, strided<[?, ?], offset: ?>>"
    compiled = compile_module(f"""func.func @f(%x: {type}) -> {type} {{
      %copy = bufferization.clone %x : {type} to memref<2x?xi32, strided<{layout}>>
      %any = memref.cast %copy : memref<2x?xi32, strided<{layout}>> to {type}
      return %any : {type}
    }}""")
    array = np.arange(6, dtype=np.int32).reshape(2, 3)[:, ::-1]
    assert compiled.f(array).tolist() == array.tolist()


@pytest.mark.parametrize("options", ["", "hoist-static-allocs hoist-dynamic-allocs"])
def test_out_params(options):
    text = """
    func.func private @pair(%n: index, %v: i32) -> (memref<?xi32>, i32, memref<2xi32>, memref<2xi32>) {
      %long = memref.alloc(%n) : memref<?xi32>
      %short = memref.alloc() : memref<2xi32>
      linalg.fill ins(%v : i32) outs(%long : memref<?xi32>)
      linalg.fill ins(%v : i32) outs(%short : memref<2xi32>)
      return %long, %v, %short, %short : memref<?xi32>, i32, memref<2xi32>, memref<2xi32>
    }
    func.func @f(%v: i32, %n: index) -> (memref<?xi32>, i32, memref<2xi32>, memref<2xi32>) {
      %r:4 = call @pair(%n, %v) : (index, i32) -> (memref<?xi32>, i32, memref<2xi32>, memref<2xi32>)
      return %r#0, %r#1, %r#2, %r#3 : memref<?xi32>, i32, memref<2xi32>, memref<2xi32>
    }"""
    converted = run_passes(text, f"buffer-results-to-out-params{{{options}}}")
    assert "memref<2xi32>, memref<2xi32>) -> i32" in converted
    assert [np.asarray(each).tolist() for each in compile_module(converted).f(7, 3)] == [[7] * 3, 7, [7, 7], [7, 7]]


@pytest.mark.parametrize(
    ("loop", "use"),
    [
        ("scf.forall (%i) in (%n)", ""),
        ("scf.for %i = %n to %n step %n", "memref.dealloc %m : memref<2xf32>"),
        ("scf.for %i = %n to %n step %n", "memref.store %m, %all[%i] : memref<?xmemref<2xf32>>"),
    ],
)
def test_trips_that_cannot_share_a_buffer(loop, use):
    text = f"""func.func @f(%n: index, %all: memref<?xmemref<2xf32>>) {{
      {loop} {{ %m = memref.alloc() : memref<2xf32> {use} }}
      return
    }}"""
    assert run_passes(text, "func.func(buffer-loop-hoisting,buffer-hoisting)") == run_passes(text, "")


@pytest.mark.parametrize("passes", ["manage-temporaries", "ownership-based-buffer-deallocation"])
def test_deep_nests(passes):
    depth, type = 1000, "memref<?xf32>"
    opening = "".join(f"%r{level} = scf.if %c -> {type} {{" for level in range(depth))
    closing = "".join(
        f"scf.yield %r{level + 1} : {type} }} else {{ scf.yield %m : {type} }}" for level in reversed(range(depth))
    )
    text = f"""func.func @f(%c: i1, %n: index, %m: {type}) {{
      {opening} %r{depth} = memref.alloc(%n) : {type} {closing} return
    }}"""
    assert "dealloc" in run_passes(text, passes)


@pytest.mark.parametrize("visibility", ["", "private"])
def test_a_destination_that_is_still_read_gets_a_new_buffer(visibility):
    compiled = compile_module(f"""
        func.func {visibility} @inner(%x: {T}) -> ({T}, {T}) {{
          %empty = tensor.empty() : {T}
          %twice = linalg.add ins(%x, %x : {T}, {T}) outs(%empty : {T}) -> {T}
          %placed = bufferization.materialize_in_destination %twice in %x : ({T}, {T}) -> {T}
          return %placed, %x : {T}, {T}
        }}
        func.func @main(%x: {T}) -> ({T}, {T}) {{
          %both:2 = call @inner(%x) : ({T}) -> ({T}, {T})
          return %both#0, %both#1 : {T}, {T}
        }}""")
    given = np.arange(1000, dtype=np.float32)
    np.testing.assert_array_equal(compiled.main(given.copy()), [2 * given, given])
