"""Programs compute the same before and after each pass, transform op and group of patterns.

To try more programs: `PYTHONPATH=tests/support python plugins/linalg/tests/test_transforms.py FIRST_SEED COUNT`.
"""

import contextlib
import sys

import numpy as np
import pytest
from linalg_programs import Program
from tensor_interpreter import interpret

from dialect_linalg import TABLE_OPS, StructuredOp, WindowedOp
from dialect_linalg.transforms.fusion import always, fuse_producers, only_moves_elements
from dialect_linalg.transforms.reshaping import collapse_loops, collapsing_patterns
from dialect_shaping.value_bounds import constant_range
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager
from dialecta.rewrite import FrozenRewritePatternSet, NoMatchError, apply_patterns_and_fold_greedily
from dialecta.testing import run_passes


def script(body):
    return f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: !transform.any_op) {{ {body} \n transform.yield }} }}"""


def patterns(name):
    return script(f"""%f = transform.structured.match ops{{["func.func"]}} in %root : (!transform.any_op) -> !transform.any_op
        transform.apply_patterns to %f {{ transform.apply_patterns.{name} }} : !transform.any_op""")


def on_each(target, op, results=1):
    types = ", ".join(["!transform.any_op"] * results)
    return script(f"""%t = transform.structured.match ops{{["{target}"]}} in %root : (!transform.any_op) -> !transform.any_op
        transform.{op} : (!transform.any_op) -> ({types})""")


def each_op(function):
    def transform(module):
        for op in list(module.operation.walk(op_class=StructuredOp)):
            with contextlib.suppress(NoMatchError):
                function(op)

    return transform


def collapse_reshapes(module):
    apply_patterns_and_fold_greedily(module, FrozenRewritePatternSet.of(collapsing_patterns(), module.context))


def run(text, arguments, how):
    """The results before and after a function, a script or passes, and the text after."""
    is_script = isinstance(how, str) and "transform." in how
    with Context():
        module = Module.parse(text + how if is_script else text)
        function = module.body.operations[0]
        before = interpret(function, arguments)
        if callable(how):
            how(module)
            module.operation.verify()
        else:
            PassManager.parse(f"builtin.module({'transform-interpreter' if is_script else how})").run(module.operation)
        return before, interpret(function, arguments), str(function)


def checked(text, shapes, how):
    """The text after, which computes what the text before does."""
    before, after, printed = run(text, [np.random.default_rng(n).integers(-9, 9, x) for n, x in enumerate(shapes)], how)
    assert after == before
    return printed


RANDOM = {
    "fusion": ("generic", "linalg-fuse-elementwise-ops"),
    "fusion of reshapes": ("generic generic collapse expand transpose", "linalg-fuse-elementwise-ops"),
    "fusion of arith": (
        "arith generic transpose broadcast",
        "convert-elementwise-to-linalg,linalg-generalize-named-ops,linalg-fuse-elementwise-ops",
    ),
    "recomputing": ("generic transpose", each_op(lambda op: fuse_producers(op, always, always))),
    "into maps": ("generic transpose broadcast", each_op(lambda op: fuse_producers(op, only_moves_elements, always))),
    "collapsing": ("generic broadcast", each_op(collapse_loops)),
    "collapsing reshapes": ("generic collapse expand", collapse_reshapes),
    "unit dims": ("generic generic pad extract insert expand", "linalg-fold-unit-extent-dims"),
    "unit slices": ("generic generic pad", "linalg-fold-unit-extent-dims{use-rank-reducing-slices}"),
    "specializing": ("generic transpose broadcast", "linalg-generalize-named-ops,linalg-specialize-generic-ops"),
    "scalars": ("generic", "linalg-inline-scalar-operands"),
    "pads": ("pad", "convert-tensor-to-linalg"),
    "decomposing": ("pack unpack concat", "linalg-decompose-ops"),
    "inputs": ("generic", patterns("linalg.erase_unnecessary_inputs")),
    "single tiles": ("pack unpack", patterns("linalg.decompose_pack_unpack")),
    "into packs": ("pack unpack transpose pad extract", patterns("tensor.fold_into_pack_and_unpack")),
    "empties": ("pack concat generic", "linalg-decompose-ops,linalg-fold-unit-extent-dims"),
    "merging": ("extract insert", patterns("tensor.merge_consecutive_insert_extract_slice")),
    "ranks": ("extract insert", patterns("tensor.drop_redundant_insert_slice_rank_expansion")),
    "reshaped slices": ("extract insert expand collapse", patterns("tensor.reassociative_reshape_folding")),
    "bubbling": ("extract expand collapse", patterns("tensor.bubble_up_extract_slice")),
}


@pytest.mark.parametrize("name", RANDOM)
def test_a_random_program_keeps_its_results(name, seeds=range(30)):
    kinds, how = RANDOM[name]
    changed = 0
    for seed in seeds:
        program = Program(seed, kinds.split())
        before, after, text = run(program.text, program.arguments, how)
        assert after == before, seed
        changed += text.count("linalg.") + text.count(" = tensor.") != program.text.count(
            "linalg."
        ) + program.text.count(" = tensor.")
    assert changed


@pytest.mark.parametrize("seed", range(8))
def test_a_random_program_is_compiled_with_no_pipeline(seed):
    program = Program(seed, "pack unpack concat arith".split())
    expected = run(program.text, program.arguments, "cse")[0]
    results = compile_module(program.text).main(*program.arguments)
    results = results if isinstance(results, tuple) else [results]
    assert [result.tolist() for result in results] == expected[: len(results)]


def test_a_bitcast_is_compiled():
    text = function([["?"], ["?"]], "tensor.bitcast %0 : !0 to !1", element="f32").replace("f32", "ui32", 1)
    x = np.array([1.5, -2], np.float32)
    assert compile_module(text).main(x.view(np.uint32), x).tolist() == [1.5, -2]


def function(shapes, op, kind="tensor", element="i64"):
    """`op` reads %0, %1, ..., whose types are !0, !1, ..., and gives a value of the last type."""
    aliases = [f"!t{n} = {kind}<{''.join([f'{size}x' for size in x])}{element}>" for n, x in enumerate(shapes)]
    last, op = f"!t{len(shapes) - 1}", op.replace("!", "!t")
    head = f"func.func @main({', '.join([f'%{n}: !t{n}' for n in range(len(shapes))])})"
    body = f"-> {last} {{ %r = {op} \n return %r : {last} }}" if kind == "tensor" else f"{{ {op} \n return }}"
    return "\n".join([*aliases, head, body, ""])


def named(name, shapes, attributes="", **options):
    result = "" if options.get("kind") else "-> !2"
    return function(shapes, f"linalg.{name} {attributes} ins(%0, %1 : !0, !1) outs(%2 : !2) {result}", **options)


def convolution(kind, size, stride=2, dilation=3):
    """The shapes and attributes for a size for each letter. The image is larger than it has to be."""
    image = {x: size[x] * stride + size[x.lower()] * dilation for x in kind.einsum.windows}
    shapes = [[(size if number else size | image)[x] for x in word] for number, word in enumerate(kind.einsum.words)]
    type = f"tensor<{len(image)}xi64>"
    return shapes, f"{{strides = dense<{stride}> : {type}, dilations = dense<{dilation}> : {type}}}"


SIZES = dict.fromkeys("ncfgmDHWdhw", 2) | {"n": 1, "W": 3}
WINDOWED = [kind for kind in TABLE_OPS.values() if issubclass(kind, WindowedOp) and kind.arity == 2]


@pytest.mark.parametrize("kind", WINDOWED)
def test_a_generalized_convolution_is_recognized(kind):
    text = named(kind.OPERATION_NAME.removeprefix("linalg."), *convolution(kind, SIZES))
    assert run_passes(text, "linalg-generalize-named-ops,linalg-specialize-generic-ops") == run_passes(text)


@pytest.mark.parametrize(
    "attributes",
    [
        "indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]",
        "{cast = #linalg.type_fn<cast_unsigned>}",
    ],
)
def test_a_matmul_is_recognized_with_its_maps_and_its_casts(attributes):
    text = named("matmul", [[2, 2]] * 3, attributes).replace("i64", "i8", 2)
    assert run_passes(text, "linalg-generalize-named-ops,linalg-specialize-generic-ops") == run_passes(text)


def test_a_body_with_mixed_casts_stays_generic():
    generic = run_passes(named("matmul", [[2, 2]] * 3).replace("i64", "i8", 2), "linalg-generalize-named-ops")
    assert "linalg.matmul" not in run_passes(generic.replace("extsi", "extui", 1), "linalg-specialize-generic-ops")


@pytest.mark.parametrize(
    ("name", "op", "sizes", "expected"),
    [
        ("Conv2DNhwcHwcfOp", "convert_conv2d_to_img2col", {"n": 2}, "tensor<2x6x8xi64>"),
        ("Conv2DNhwcFhwcOp", "convert_conv2d_to_img2col", {}, "tensor<1x6x8xi64>"),
        ("Conv2DNchwFchwOp", "convert_conv2d_to_img2col", {}, "tensor<1x8x6xi64>"),
        ("DepthwiseConv2DNhwcHwcOp", "convert_conv2d_to_img2col", {}, "linalg.batch_matvec"),
        ("Conv2DNhwcFhwcOp", "transpose_conv2d", {}, "linalg.conv_2d_nhwc_hwcf"),
        ("Conv2DNchwFchwOp", "decompose", {"H": 1, "h": 1}, "linalg.conv_1d_ncw_fcw"),
        ("DepthwiseConv2DNhwcHwcOp", "decompose", {"W": 1, "w": 1}, "linalg.depthwise_conv_1d_nwc_wc"),
        ("PoolingNhwcMaxOp", "decompose", {"H": 1, "h": 1}, "linalg.pooling_nwc_max"),
    ],
)
def test_a_convolution_keeps_its_result(name, op, sizes, expected):
    kind = TABLE_OPS[name]
    shapes, attributes = convolution(kind, SIZES | sizes)
    how = on_each(kind.OPERATION_NAME, f"structured.{op} %t", 2 if "img2col" in op else 1)
    assert expected in checked(named(kind.OPERATION_NAME.removeprefix("linalg."), shapes, attributes), shapes, how)


@pytest.mark.parametrize("side", ["<lhs>", "<rhs>"])
def test_a_transposed_matmul_keeps_its_result(side):
    shapes, how = (
        [[2, 2, 3], [2, 3, 4], [2, 2, 4]],
        on_each("linalg.batch_matmul", f"structured.transpose_matmul %t {side}"),
    )
    assert "linalg.transpose" in checked(named("batch_matmul", shapes), shapes, how)


def test_a_sum_is_folded_into_the_output_of_a_matmul():
    text = (
        function(
            [[2, 2]] * 3,
            "arith.constant dense<0> : !2 %p = linalg.matmul ins(%0, %1 : !0, !1) outs(%zeros : !2) -> !2 "
            "%s = linalg.add ins(%p, %2 : !2, !2) outs(%0 : !0) -> !2",
        )
        .replace("%r =", "%zeros =")
        .replace("%s", "%r")
    )
    assert "linalg.add" not in checked(text, [[2, 2]] * 3, patterns("linalg.fold_add_into_dest"))


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("convert-linalg-to-parallel-loops", "scf.parallel"),
        ("convert-linalg-to-affine-loops", "affine.store"),
        (on_each("linalg.conv_1d_nwc_wcf", "structured.convert_to_loops %t"), "scf.for"),
    ],
)
def test_loops_compute_what_the_op_does(how, expected):
    shapes, attributes = convolution(TABLE_OPS["Conv1DNwcWcfOp"], SIZES)
    text = checked(named("conv_1d_nwc_wcf", shapes, attributes, kind="memref"), shapes, how)
    assert expected in text
    assert "linalg" not in text


@pytest.mark.parametrize("kind", ["tensor", "memref"])
def test_softmax_is_compiled(kind):
    op = "linalg.softmax dimension(0) ins(%0 : !0) outs(%1 : !1)" + " -> !1" * (kind == "tensor")
    x = np.array([[1000.0, -3.0], [999.0, -2.5], [0.0, -4.0]])
    output = np.zeros_like(x)
    result = compile_module(function([["?", 2]] * 2, op, kind, "f64")).main(x, output)
    powers = np.exp(x - x.max(0))
    np.testing.assert_allclose(result if kind == "tensor" else output, powers / powers.sum(0))


@pytest.mark.parametrize("slices", [[2, 3], [2, 1, 3, 1]])
def test_gather_and_scatter_are_compiled(slices):
    whole, places, parts = np.arange(24).reshape(4, 3, 2), np.array([[3, 0], [1, 1]]), -np.arange(6).reshape(slices)
    gather = function([[4, 3, 2], [2, 2], slices], "tensor.gather %0[%1] gather_dims([0, 2]) : (!0, !1) -> !2")
    scatter = function(
        [slices, [2, 2], [4, 3, 2]], "tensor.scatter %0 into %2[%1] scatter_dims([0, 2]) unique : (!0, !2, !1) -> !2"
    )
    gathered = compile_module(gather).main(whole, places, parts).tolist()
    scattered = compile_module(scatter).main(parts, places, whole).tolist()
    assert gathered == whole[[3, 1], :, [0, 1]].reshape(slices).tolist()
    whole[[3, 1], :, [0, 1]] = parts.reshape(2, 3)
    assert scattered == whole.tolist()


def test_slices_are_folded_into_transfers():
    steps = """tensor.extract_slice %0[1, 1, 1] [2, 1, 3] [1, 1, 1] : !0 to !1
      %c0 = arith.constant 0 : index  %zero = arith.constant 0 : i64
      %v = vector.transfer_read %part[%c0, %c0], %zero {in_bounds = [true, true]} : !1, vector<2x3xi64>
      %w = vector.transfer_write %v, %1[%c0, %c0] {in_bounds = [true, true]} : vector<2x3xi64>, !1
      %s = tensor.insert_slice %w into %2[2, 0, 1] [2, 3, 1] [1, 1, 1] : !1 into !2"""
    shapes = [[3, 2, 4], [2, 3], [4, 3, 2]]
    text = function(shapes, steps).replace("%r =", "%part =").replace("%s =", "%r =")
    assert "_slice" not in checked(text, shapes, "fold-tensor-subset-ops")


def test_a_transpose_is_folded_into_an_elementwise_op():
    steps = """linalg.transpose ins(%0 : !0) outs(%1 : !1) permutation = [1, 2, 0]
      %s = linalg.sub ins(%t, %1 : !1, !1) outs(%1 : !1) -> !1"""
    shapes = [[2, 3, 4], [3, 4, 2]]
    text = function(shapes, steps).replace("%r =", "%t =").replace("%s =", "%r =")
    assert "transpose" not in checked(text, shapes, "linalg-morph-ops{named-to-category},linalg-fold-into-elementwise")


@pytest.mark.parametrize(("packed", "expected"), [([2, 1, 3, 4], "linalg.transpose"), ([1, 1, 6, 4], "_slice")])
@pytest.mark.parametrize("name", ["pack", "unpack"])
def test_a_script_lowers_a_relayout(name, packed, expected):
    results = "tensor.pad tensor.expand_shape linalg.transpose"
    if name == "unpack":
        results = "tensor.empty linalg.transpose tensor.collapse_shape tensor.extract_slice"
    types, handle = ", ".join([f'!transform.op<"{x}">' for x in results.split()]), f'!transform.op<"linalg.{name}">'
    how = script(f"""%t = transform.structured.match ops{{["linalg.{name}"]}} in %root : (!transform.any_op) -> {handle}
        transform.structured.lower_{name} %t : ({handle}) -> ({types})""")
    shapes = [[6, 4], packed] if name == "pack" else [packed, [5, 3]]
    op = f"linalg.{name} %0 inner_dims_pos = [0, 1] inner_tiles = {packed[2:]} into %1 : !0 -> !1"
    assert expected in checked(function(shapes, op), shapes, how)


def test_an_insertion_gets_a_copy():
    text = function([[2], [3, 4]], "tensor.insert_slice %0 into %1[1, 0] [1, 2] [1, 2] : !0 into !1")
    how = on_each("tensor.insert_slice", "structured.insert_slice_to_copy %t")
    assert "linalg.copy" in checked(text, [[2], [3, 4]], how)


def test_a_padded_constant_becomes_one():
    pad = "tensor.pad %c low[1, 0] high[0, 1] { ^bb0(%i: index, %j: index): tensor.yield %v : i64 } : tensor<1x2xi64> to !0"
    text = function([[2, 3]], pad).replace(
        "%r =", "%c = arith.constant dense<[[1, 2]]> : tensor<1x2xi64> %v = arith.constant 9 : i64 %r ="
    )
    assert "dense<[[9, 9, 9], [1, 2, 9]]>" in checked(text, [[2, 3]], patterns("tensor.rewrite_as_constant"))


def test_a_pad_is_made_independent_of_its_loop():
    text = """func.func @main(%x: tensor<2xi64>, %y: tensor<3xi64>) -> tensor<3xi64> {
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c3 = arith.constant 3 : index
      %v = arith.constant 7 : i64
      %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %y) -> tensor<3xi64> {
        %p = tensor.pad %x low[%i] high[1] { ^bb0(%j: index): tensor.yield %v : i64 } : tensor<2xi64> to tensor<?xi64>
        %e = tensor.extract %p[%c1] : tensor<?xi64>
        %u = tensor.insert %e into %t[%i] : tensor<3xi64>
        scf.yield %u : tensor<3xi64>
      }
      return %r : tensor<3xi64> }"""
    assert "low[2] high[1]" in checked(
        text, [[2], [3]], on_each("tensor.pad", "tensor.make_loop_independent %t {num_loops = 1}")
    )


def test_a_transform_that_cannot_apply_says_why_and_changes_nothing():
    with Context():
        module = Module.parse(
            named("matmul", [[2, 2]] * 3) + on_each("linalg.matmul", "structured.flatten_elementwise %t")
        )
        before = str(module)
        with pytest.raises(MLIRError, match="only elementwise flattening is supported"):
            PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
        assert str(module) == before


def generic(maps, operands, body):
    kinds = ", ".join(['"parallel"'] * maps[0].partition("->")[0].count("d"))
    listed = ", ".join([f"affine_map<{map}>" for map in maps])
    return f"linalg.generic {{indexing_maps = [{listed}], iterator_types = [{kinds}]}} {operands} {{ {body} }}"


def test_an_output_that_is_written_only_in_part_is_kept():
    body = "^bb0(%x: i64, %y: i64): linalg.yield %x : i64"
    op = generic(["(d0) -> (d0)", "(d0) -> (d0, d0)"], "ins(%0 : !0) outs(%1 : !1)", body) + " -> !1"
    assert "tensor.empty" not in checked(function([[2], [2, 2]], op), [[2], [2, 2]], "linalg-fuse-elementwise-ops")


def test_a_producer_that_reads_memory_is_not_moved_past_a_store():
    operands = "ins(%{} : tensor<2xi64>) outs(%x : tensor<2xi64>)"
    steps = ["%v = memref.load %m[] : memref<i64>", "%v = arith.muli %a, %a : i64"]
    first, second = [
        generic(["(d0) -> (d0)"] * 2, operands.format(source), f"^bb0(%a: i64, %b: i64): {step} linalg.yield %v : i64")
        for source, step in zip("xp", steps, strict=True)
    ]
    text = f"""func.func @main(%x: tensor<2xi64>, %m: memref<i64>) -> tensor<2xi64> {{
      %p = {first} -> tensor<2xi64>
      %c = arith.constant 77 : i64
      memref.store %c, %m[] : memref<i64>
      %r = {second} -> tensor<2xi64>
      return %r : tensor<2xi64> }}"""
    assert checked(text, [[2], []], "linalg-fuse-elementwise-ops").count("linalg.generic") == 2


def test_a_chain_of_diamonds_is_fused():
    steps = [f"%s{n} = arith.muli %x{n}, %x{n} : !t \n %x{n + 1} = arith.subi %s{n}, %x{n} : !t" for n in range(1500)]
    text = "!t = tensor<4xi64>\nfunc.func @main(%x0: !t) -> !t {" + "\n".join(steps) + "\nreturn %x1500 : !t }"
    fused = run_passes(text, "convert-elementwise-to-linalg,linalg-fuse-elementwise-ops")
    assert (fused.count("linalg.generic"), fused.count("arith.")) == (1, 3000)


def test_an_index_is_bounded_by_its_loop():
    body = "^bb0(%x: index): %i = linalg.index 1 : index linalg.yield %i : index"
    with Context():
        op = generic(["(d0, d1) -> (d1, d0)"], "outs(%0 : !0)", body) + " -> !0"
        module = Module.parse(function([[5, 3]], op, element="index"))
        assert constant_range(next(module.operation.walk()).result) == (0, 4)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for name in RANDOM:
        test_a_random_program_keeps_its_results(name, range(first, first + count))
