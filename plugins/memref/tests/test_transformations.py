"""Programs compute the same before and after the passes and the transform ops."""

import random

import numpy as np
import pytest

from dialect_memref import collapsed_type, expanded_type, subview_of
from dialect_memref.passes import result_dims
from dialect_shaping import Slice, index_value
from dialect_shaping.value_bounds import Size, constant_range
from dialecta.dialects import affine, func, memref, vector
from dialecta.ir import (
    AffineMap,
    Context,
    IndexType,
    InsertionPoint,
    IntegerType,
    Location,
    MemRefType,
    MLIRError,
    Module,
    ShapedType,
    VectorType,
)
from dialecta.testing import run_passes

compile_module = pytest.importorskip("dialecta.execution_engine").compile_module

SHAPE = (4, 6, 8)


def random_view(rng, buffer, array, numbers):
    """A subview, an expansion or a collapse of a buffer, and the same of an array. `numbers` makes indices dynamic."""

    def hidden(number):
        return numbers[number] if rng.random() < 0.3 else number

    kind, dim = rng.randrange(3), rng.randrange(array.ndim)
    groups = [[each + (each > dim)] + [each + 1] * (each == dim) for each in range(array.ndim)]
    if kind == 0 and array.shape[dim] % 2 == 0 and not buffer.type.is_dynamic_dim(dim):
        shape = [*buffer.type.shape[:dim], 2, array.shape[dim] // 2, *buffer.type.shape[dim + 1 :]]
        array = array.reshape(*array.shape[:dim], 2, -1, *array.shape[dim + 1 :])
        dynamic = [numbers[size] for size, static in zip(array.shape, shape, strict=True) if static < 0]
        return memref.ExpandShapeOp(
            expanded_type(buffer.type, shape, groups), buffer, groups, dynamic, shape
        ).result, array
    if kind == 1 and dim + 1 < array.ndim:
        merged = array.reshape(*array.shape[:dim], -1, *array.shape[dim + 2 :])
        type = collapsed_type(buffer.type, groups[:-1])
        if type is not None and np.shares_memory(merged, array) and max(merged.shape) < len(numbers):
            return memref.CollapseShapeOp(type, buffer, groups[:-1]).result, merged
    steps = [rng.choice([1, 1, 2]) for _ in array.shape]
    offsets = [rng.randrange(size // 2 + 1) % size for size in array.shape]
    part = array[tuple(slice(offset, None, step) for offset, step in zip(offsets, steps, strict=True))]
    lists = [[*map(hidden, each)] for each in (offsets, part.shape, steps)]
    dropped = {dim} if lists[1][dim] == 1 and array.ndim > 1 else set()
    return subview_of(buffer, Slice(*lists), dropped).result, part.squeeze(tuple(dropped))


def random_accesses(seed):
    """A function that reads through chains of views, with its arguments and its results."""
    rng, data = random.Random(seed), np.arange(np.prod(SHAPE), dtype=np.int32).reshape(SHAPE)
    with Context(), Location.unknown():
        module, i32, expected, results = Module.create(), IntegerType.get_signless(32), [], []
        shape = [rng.choice([size, ShapedType.get_dynamic_size()]) for size in SHAPE]
        inputs = [MemRefType.get(shape, i32), *[IndexType.get()] * 13]
        function = func.FuncOp("f", (inputs, [i32] * 25), ip=InsertionPoint(module.body))
        with InsertionPoint(function.add_entry_block()):
            whole, *numbers = function.arguments
            for _ in range(25):
                buffer, array = whole, data
                for _ in range(rng.randint(1, 4)):
                    buffer, array = random_view(rng, buffer, array, numbers)
                place = [rng.randrange(size) for size in array.shape]
                indices, kind = [rng.choice([numbers[each], index_value(each)]) for each in place], rng.randrange(3)
                if kind == 0:
                    results.append(memref.load(buffer, indices))
                elif kind == 1:
                    results.append(affine.AffineLoadOp(i32, buffer, indices, AffineMap.get_identity(len(place))).result)
                else:
                    dim = rng.randrange(array.ndim)
                    count, place[dim] = array.shape[dim] - place[dim], array.shape[dim] - 1
                    along = AffineMap.get(array.ndim, 0, [AffineMap.get_identity(array.ndim).results[dim]])
                    padding = memref.load(whole, [numbers[0]] * 3)
                    row = vector.transfer_read(VectorType.get([count], i32), buffer, indices, along, padding, [True])
                    results.append(vector.extract(row, [], [count - 1]))
                expected.append(array[tuple(place)])
            func.ReturnOp(results)
        return str(function), (data, *range(13)), expected


def script(body, matched="func.func", type="!transform.any_op"):
    return f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: !transform.any_op) {{
        %op = transform.structured.match ops{{["{matched}"]}} in %root : (!transform.any_op) -> {type}
        {body}
        transform.yield
      }}
    }}"""


def patterns(name):
    return script(f"transform.apply_patterns to %op {{ transform.apply_patterns.memref.{name} }} : !transform.any_op")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "step",
    ["fold-memref-alias-ops", "expand-strided-metadata", "flatten-memref", "extract_address_computations"],
)
def test_accesses_through_views(step, seed):
    text, arguments, expected = random_accesses(seed)
    changed = run_passes(text + patterns(step), "transform-interpreter") if "_" in step else run_passes(text, step)
    views = [each.count("memref.subview") + each.count("memref.reinterpret_cast") / 100 for each in (text, changed)]
    assert views[0] != views[1]
    assert list(compile_module(changed, opt_level=0).f(*arguments)) == expected


def test_the_stride_of_a_collapsed_column():
    source, result = "memref<3x?xi32, strided<[?, 1]>>", "memref<?xi32, strided<[?]>>"
    text = f"""func.func @f(%m: {source}) -> {result} {{
      %r = memref.collapse_shape %m [[0, 1]] : {source} into {result}
      return %r : {result}
    }}"""
    column = np.arange(12, dtype=np.int32).reshape(3, 4)[:, :1]
    assert compile_module(run_passes(text, "expand-strided-metadata")).f(column).tolist() == [0, 4, 8]


def test_reshape():
    text = """func.func @f(%m: memref<?xi32>, %shape: memref<3xi32>) -> memref<?x?x2xi32> {
      %r = memref.reshape %m(%shape) : (memref<?xi32>, memref<3xi32>) -> memref<?x?x2xi32>
      return %r : memref<?x?x2xi32>
    }"""
    changed, data = run_passes(text, "memref-expand"), np.arange(24, dtype=np.int32)
    assert "reshape" not in changed
    assert compile_module(changed).f(data, np.int32([3, 4, 2])).tolist() == data.reshape(3, 4, 2).tolist()


def test_sizes_of_results():
    text = """func.func @f(%t: tensor<?x?xf32>, %n: index, %v: f32) -> index {
      %c0 = arith.constant 0 : index
      %padded = tensor.pad %t low[%n, 1] high[2, 0] {
      ^bb0(%i: index, %j: index):
        tensor.yield %v : f32
      } : tensor<?x?xf32> to tensor<?x?xf32>
      %joined = tensor.concat dim(0) %padded, %padded : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
      %flat = tensor.collapse_shape %joined [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
      %size = tensor.dim %flat, %c0 : tensor<?xf32>
      return %size : index
    }"""
    changed = run_passes(text, "resolve-shaped-type-result-dims")
    assert "tensor.pad" not in changed
    assert compile_module(changed).f(np.zeros((3, 4), np.float32), 5, 0.0) == 2 * (3 + 5 + 2) * (4 + 1)


@pytest.mark.parametrize("order", [list, reversed])
def test_each_link_of_a_chain_is_asked_for_its_sizes_a_few_times(order, monkeypatch):
    links, steps, step = range(1, 41), [], result_dims._reified
    monkeypatch.setattr(result_dims, "_reified", lambda *question: steps.append(question) or step(*question))
    lines = [f"%t{n} = linalg.copy ins(%t{n - 1} : !t) outs(%t0 : !t) -> !t" for n in links]
    lines += [f"%d{n} = tensor.dim %t{n}, %s0 : !t" for n in order(links)]
    lines += [f"%s{n} = arith.addi %s{n - 1}, %d{n} : index" for n in links]
    header = "!t = tensor<?xf32> func.func @f(%t0: !t) -> index { %s0 = arith.constant 0 : index"
    changed = run_passes(f"{header} {' '.join(lines)} return %s40 : index }}", "resolve-shaped-type-result-dims")
    assert len(steps) < 6 * len(links)
    assert compile_module(changed).f(np.zeros(3, np.float32)) == 3 * len(links)


def test_value_bounds():
    with Context():
        module = Module.parse("""func.func @f(%n: index) -> memref<?xf32> {
          %size = affine.min affine_map<()[n] -> (n, 5)>()[%n]
          %m = memref.alloc(%size) : memref<?x3xf32>
          %flat = memref.collapse_shape %m [[0, 1]] : memref<?x3xf32> into memref<?xf32>
          return %flat : memref<?xf32>
        }""")
        (collapse,) = module.operation.walk(op_class=memref.CollapseShapeOp)
        assert constant_range(Size(collapse.result, 0)) == (0, 15)


def test_normalized_layouts():
    tiled = "memref<6x5xindex, affine_map<(i, j) -> (j floordiv 2, i, j mod 2)>>"
    text = f"""
    func.func private @make() -> {tiled} {{
      %m = memref.alloc() : {tiled}
      affine.for %i = 0 to 6 {{ affine.for %j = 0 to 5 {{
        %v = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
        affine.store %v, %m[%i, %j] : {tiled}
      }} }}
      return %m : {tiled}
    }}
    func.func @f(%i: index, %j: index) -> index {{
      %m = call @make() : () -> {tiled}
      %v = memref.load %m[%i, %j] : {tiled}
      memref.dealloc %m : {tiled}
      return %v : index
    }}"""
    changed = run_passes(text, "normalize-memrefs")
    assert "memref<3x6x2xindex>" in changed
    f = compile_module(changed).f
    assert all(f(i, j) == i * 10 + j for i in range(6) for j in range(5))
    seen = text.replace("memref.dealloc %m : " + tiled, f'"some.use"(%m) : ({tiled}) -> ()')
    assert run_passes(seen, "normalize-memrefs") == run_passes(seen, "")


WINDOWS = """func.func @f(%m: memref<8xi32>, %out: memref<8xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %window = memref.alloc() : memref<2xi32>
  %unread = memref.alloca() : memref<2xi32>
  scf.for %i = %c1 to %n step %c2 {
    %part = memref.subview %m[%i] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: ?>>
    memref.copy %part, %window : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>
    %last = memref.subview %window[1] [1] [1] : memref<2xi32> to memref<i32, strided<[], offset: 1>>
    %v = memref.load %last[] : memref<i32, strided<[], offset: 1>>
    memref.store %v, %unread[%c0] : memref<2xi32>
    %same = memref.load %unread[%c0] : memref<2xi32>
    memref.store %same, %out[%i] : memref<8xi32>
    memref.store %v, %m[%c0] : memref<8xi32>
    %again = memref.load %out[%i] : memref<8xi32>
    memref.store %again, %out[%c0] : memref<8xi32>
  }
  memref.dealloc %window : memref<2xi32>
  return
}"""
GROWING = """func.func @f(%m: memref<8xi32>, %out: memref<8xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %start = memref.alloca(%i) : memref<?xi32>
    %from = memref.subview %m[1] [%i] [1] : memref<8xi32> to memref<?xi32, strided<[1], offset: 1>>
    %to = memref.subview %out[0] [%i] [1] : memref<8xi32> to memref<?xi32, strided<[1]>>
    memref.copy %from, %start : memref<?xi32, strided<[1], offset: 1>> to memref<?xi32>
    memref.copy %start, %to : memref<?xi32> to memref<?xi32, strided<[1]>>
  }
  return
}"""
ANY, ALLOC, ALLOCA = "!transform.any_op", '!transform.op<"memref.alloc">', '!transform.op<"memref.alloca">'
MULTIBUFFER = script(f"transform.memref.multibuffer %op {{factor = 3}} : ({ALLOC}) -> {ANY}", "memref.alloc", ALLOC)
TO_GLOBAL = script(f"transform.memref.alloca_to_global %op : ({ALLOCA}) -> ({ANY}, {ANY})", "memref.alloca", ALLOCA)
INDEPENDENT = script(
    f"transform.memref.make_loop_independent %op {{num_loops = 1}} : ({ANY}) -> {ANY}", "memref.alloca"
)


@pytest.mark.parametrize(
    ("payload", "transformation", "word", "count"),
    [
        (WINDOWS, MULTIBUFFER, "memref.alloc() : memref<3x2xi32>", 1),
        (WINDOWS, TO_GLOBAL, "memref.get_global @alloca", 1),
        (WINDOWS, script(f"transform.memref.erase_dead_alloc_and_stores %op : ({ANY}) -> ()"), "= memref.alloc", 1),
        (WINDOWS, patterns("alloc_to_alloca"), "memref.alloca()", 2),
        (WINDOWS, patterns("alloc_to_alloca size_limit(8)"), "memref.alloca()", 1),
        (WINDOWS, patterns("fold_memref_alias_ops"), "= memref.subview", 1),
        (WINDOWS, patterns("expand_strided_metadata"), "= memref.subview", 0),
        (GROWING, INDEPENDENT, "s0 - 1", 1),
    ],
    ids=lambda value: "",
)
def test_transform_ops(payload, transformation, word, count):
    changed = run_passes(payload + transformation, "transform-interpreter")
    assert changed.count(word) == count
    outcomes = []
    for text in (payload, changed):
        apart, out, shared = (np.arange(8, dtype=np.int32) * factor for factor in (3, 0, 5))
        f = compile_module(text, opt_level=0).f
        f(apart, out, 7)
        f(shared, shared, 7)
        outcomes.append([each.tolist() for each in (apart, out, shared)])
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    ("payload", "transformation", "reason"),
    [
        (
            WINDOWS.replace(
                "%part, %window : memref<2xi32, strided<[1], offset: ?>>", "%window, %unread : memref<2xi32>"
            ),
            MULTIBUFFER,
            "starts each trip by overwriting it",
        ),
        (GROWING, TO_GLOBAL, "needs a static type"),
        (WINDOWS, INDEPENDENT, "could not find 0-th enclosing loop"),
        (
            GROWING.replace("%start = memref.alloca(%i)", "%j = arith.muli %i, %i : index %start = memref.alloca(%j)"),
            INDEPENDENT,
            "no bound",
        ),
    ],
    ids=lambda value: "",
)
def test_refusals_are_silenceable(payload, transformation, reason):
    with pytest.raises(MLIRError, match=reason):
        run_passes(payload + transformation, "transform-interpreter")
    start, end = "%op = transform.structured", "transform.yield"
    silenced = transformation.replace(
        start, f"transform.sequence %root : {ANY} failures(suppress) {{ ^bb0(%inner: {ANY}): {start}"
    )
    silenced = silenced.replace("in %root", "in %inner").replace(end, f"}} {end}")
    assert run_passes(payload + silenced, "transform-interpreter") == run_passes(payload + silenced, "")
