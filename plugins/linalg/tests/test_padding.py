"""Padding, packing and promotion: what they compute, and what they refuse because it would compute something else."""

import numpy as np
import pytest

from dialecta.dialects import transform
from dialecta.dialects.transform import structured
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, InsertionPoint, Location, MLIRError, Module
from dialecta.passmanager import PassManager

ONE, THREE = ": (!op) -> !op", ": (!op) -> (!op, !op, !op)"
MATMUL = "linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c)"
CONVOLUTION = "linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%a, %b : !a, !b) outs(%c : !c)"


def rows(body, kind="reduction"):
    """An op on two matrices, whose body makes %r of %x, %y and the old element %z."""
    output = "i" if kind == "reduction" else "i, j"
    maps = ", ".join(f"affine_map<(i, j) -> ({indices})>" for indices in ("i, j", "i, j", output))
    return f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "{kind}"]}}
        ins(%a, %b : !a, !b) outs(%c : !c) {{ ^bb0(%x: !e, %y: !e, %z: !e): {body} linalg.yield %r : !e }}"""


def program(op, shapes, script, element="f32", kind="tensor", is_dynamic=False):
    types = ["x".join(["?" if is_dynamic else str(size) for size in shape] + [element]) for shape in shapes]
    body = f"%r0 = {op} -> !c\nreturn %r0 : !c" if kind == "tensor" else f"{op}\nreturn"
    aliases = "".join(f"!{name} = {kind}<{type}>\n" for name, type in zip("abc", types, strict=True))
    text = f"""!e = {element}\n!op = !transform.any_op\n{aliases}
        func.func @f(%a: !a, %b: !b, %c: !c) {"-> !c" * (kind == "tensor")} {{ {body} }}
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: !op {{transform.readonly}}) {{
            %op = S.match interface{{LinalgOp}} in %root {ONE}\n{script}\ntransform.yield }} }}"""
    return Module.parse(text.replace("S.", "transform.structured."), Context())


def interpret(module):
    PassManager.parse("builtin.module(transform-interpreter)", module.context).run(module.operation)
    return str(module.body.operations[0])


def check(op, shapes, script, element="f32", **options):
    """Returns the function after the script. Its inputs are negative, so that a padding of zero shows."""
    dtype = {"f32": np.float32, "i32": np.int32, "complex<f32>": np.complex64}[element]
    module, outcomes = program(op, shapes, script, element, **options), []
    for text in (str(module.body.operations[0]), after := interpret(module)):
        arguments = [np.random.default_rng(1).integers(-8, -1, shape).astype(dtype) for shape in shapes]
        result = compile_module(text, opt_level=0).f(*arguments)
        outcomes.append(arguments[2] if result is None else result)
    np.testing.assert_allclose(*outcomes, rtol=1e-5)
    return after


PRODUCT, REDUCED, SAME = [(7, 5), (5, 9), (7, 9)], [(3, 5), (3, 5), (3,)], [(3, 5)] * 3
PAD = f"S.pad %op pad_to_multiple_of [2, 4] {{padding_dimensions = [0, 1]}} {THREE}"
PACK = f"S.pack %op packed_sizes = [2, 4] {ONE}"
COMPLEX_PRODUCT = "%t = complex.mul %x, %y : !e\n%r = complex.add %z, %t"
INDEX = "%j = linalg.index 1 : index\n%r = arith.index_cast %j : index to i32"


@pytest.mark.parametrize("script", [PAD, PACK])
@pytest.mark.parametrize(
    ("op", "shapes", "element"),
    [
        (rows("%r = arith.maximumf %z, %x : !e"), REDUCED, "f32"),
        (rows("%t = arith.addi %x, %y : !e\n%r = arith.muli %t, %z : !e"), REDUCED, "i32"),
        (rows("%t = arith.divf %x, %y : !e\n%r = arith.addf %z, %t : !e"), REDUCED, "f32"),
        (rows(COMPLEX_PRODUCT + " fastmath<nsz> : !e"), REDUCED, "complex<f32>"),
        (rows("%r = arith.divsi %x, %y : !e", "parallel"), SAME, "i32"),
        (rows(INDEX, "parallel"), SAME, "i32"),
    ],
)
def test_padding_values_are_chosen_to_be_harmless(op, shapes, element, script):
    assert "tensor<4x8x" in check(op, shapes, script, element).replace("2x2x2x4", "4x8")


SPLIT = "S.split_reduction %op {split_factor = 5} : (!op) -> (!op, !op, !op, !op)"
TILE = "S.tile_reduction_using_for %op by tile_sizes = [0, 2] : (!op) -> (!op, !op, !op, !op)"


@pytest.mark.parametrize("script", [PAD, PACK, SPLIT, TILE])
@pytest.mark.parametrize(
    "body", ["%r = arith.addf %z, %x : !e", "%t = arith.mulf %x, %y : !e\n%r = arith.addf %z, %t : !e"]
)
def test_a_padded_or_split_sum_keeps_the_sign_of_a_zero(body, script):
    compiled = compile_module(interpret(program(rows(body), REDUCED, script)), opt_level=0)
    arguments = [np.full(shape, value, np.float32) for shape, value in zip(REDUCED, (-0.0, 1, -0.0), strict=True)]
    assert np.signbit(compiled.f(*arguments)).all()


def test_a_sum_that_no_padding_leaves_alone_is_refused():
    with pytest.raises(MLIRError, match=r"would turn a sum of -0\.0 into 0\.0"):
        interpret(program(rows(COMPLEX_PRODUCT + " : !e"), REDUCED, PACK, "complex<f32>"))


def tiled_and_hoisted(operand, hoisting, copy="linalg.copy", sizes="[3, 4, 2]"):
    return f"""%t, %i, %j, %k = S.tile_using_for %op tile_sizes {sizes} : (!op) -> (!op, !op, !op, !op)
        %p, %pads, %copy = S.pad %t {{padding_dimensions = [0, 1, 2], copy_back_op = "{copy}"}} {THREE}
        %pad = transform.get_producer_of_operand %p[{operand}] {ONE}
        transform.apply_licm to %k : !op
        S.hoist_pad %pad by {hoisting} {ONE}"""


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (tiled_and_hoisted(0, "2 loops"), "x3x2xf32>"),
        (tiled_and_hoisted(1, "9 loops, transpose by [1, 0]"), "x4x2xf32>"),
        (tiled_and_hoisted(2, "2 loops"), ", tensor<3x4xf32>) {"),
        (tiled_and_hoisted(2, "1 loops", "none"), ", tensor<3x4xf32>) {"),
        (tiled_and_hoisted(2, "1 loops", "bufferization.materialize_in_destination"), ", tensor<3x4xf32>) {"),
        ("S.pad_tiling_interface %op to padding_sizes [4, 0, 3] pad_to_multiple_of : (!op) -> (!op, !op)", ".pad"),
        (
            f"""%g = S.pack_greedily %op matmul_packed_sizes = [2, 0, 3]
                matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [1, 2, 0] {ONE}
            %unpack = transform.get_consumers_of_result %g[0] {ONE}
            S.pack_transpose %unpack with_compute_op(%g) inner_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)""",
            "inner_dims_pos = [1, 0]",
        ),
    ],
)
def test_matmul(script, expected, is_dynamic):
    assert expected in check(MATMUL, PRODUCT, script, is_dynamic=is_dynamic)


def test_a_pad_is_not_run_for_a_loop_without_iterations():
    assert "arith.minsi" in check(MATMUL, [(7, 5), (5, 0), (7, 0)], tiled_and_hoisted(0, "3 loops"), is_dynamic=True)


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_an_image_that_is_longer_than_the_padded_loops_need(is_dynamic):
    script = "S.pad_tiling_interface %op to padding_sizes [0, 2, 0, 0, 4] pad_to_multiple_of : (!op) -> (!op, !op)"
    check(CONVOLUTION, [(2, 14, 3), (3, 3, 4), (2, 3, 4)], script, is_dynamic=is_dynamic)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("", "memref<24xi8>"),
        ("use_full_tiles_by_default, use_alloca", ": memref<3x2xf32>, memref<2x4xf32>)"),
        ("use_full_tiles_by_default, operands_to_promote = [0, 2]", "linalg.copy"),
        ("use_original_subview_size, alignment = 64", "memref<?xi8>"),
    ],
)
def test_promotion(attributes, expected):
    script = f"""%t, %l:3 = S.tile_using_for %op tile_sizes [3, 4, 2] : (!op) -> (!op, !op, !op, !op)
        S.promote %t {{{attributes}}} {ONE}"""
    assert expected in check(MATMUL, PRODUCT, script, kind="memref")


@pytest.mark.parametrize(
    ("op", "shapes", "script", "reason"),
    [
        (rows("%r = arith.maxsi %z, %x : !e"), REDUCED, PAD.replace("{", "{padding_values = [0 : i32], "), "neutral"),
        (rows("%r = arith.addi %x, %y : !e"), REDUCED, PACK, "not neutral"),
        (
            rows("%r = arith.divsi %x, %y : !e", "parallel"),
            SAME,
            PAD.replace("{", '{padding_values = ["0", "0"], '),
            "'arith.divsi' cannot safely run",
        ),
        (MATMUL, PRODUCT, PACK, r"match the number of loops \(2 vs 3\)"),
        (MATMUL, PRODUCT, "S.pad_tiling_interface %op to padding_sizes [4] : (!op) -> (!op, !op)", "padded to 4"),
        (MATMUL, PRODUCT, f"S.promote %op {ONE}", "on memrefs"),
        (CONVOLUTION, [(2, 7, 3), (3, 3, 4), (2, 3, 4)], f"S.pack %op packed_sizes = [0, 2, 0, 0, 0] {ONE}", "itself"),
    ],
)
def test_refusals(op, shapes, script, reason):
    with pytest.raises(MLIRError, match=reason):
        interpret(program(op, shapes, script, "i32"))
    suppressed = f"transform.sequence %op : !op failures(suppress) {{ ^bb0(%it: !op): {script.replace('%op', '%it')} }}"
    module = program(op, shapes, suppressed, "i32")
    assert str(module.body.operations[0]) == interpret(module)


def test_tiles_of_a_loop_that_is_padded_to_their_multiple_are_whole():
    script = f"""%p, %pads = S.pad_tiling_interface %op to padding_sizes [4] pad_to_multiple_of : (!op) -> (!op, !op)
        %t, %loop = S.tile_using_for %p tile_sizes [4] : (!op) -> (!op, !op)
        %f = S.match ops{{["func.func"]}} in %root {ONE}
        %g = transform.apply_registered_pass "resolve-shaped-type-result-dims" to %f {ONE}
        transform.apply_patterns to %g {{ transform.apply_patterns.canonicalization }} {{apply_cse}} : !op
        %min = S.match ops{{["affine.min"]}} in %g {ONE}
        transform.affine.simplify_min_max_affine_ops %min : !op"""
    assert "affine.min" not in check(MATMUL, PRODUCT, script, is_dynamic=True)


def test_builders():
    with Context(), Location.unknown():
        any_op, module = transform.AnyOpType.get(), Module.create()
        with InsertionPoint(module.body):
            sequence = transform.SequenceOp(transform.FailurePropagationMode.Propagate, [], any_op)
        with InsertionPoint(sequence.body):
            pad = structured.PadOp(
                sequence.bodyTarget, pad_to_multiple_of=[8], padding_dimensions=[1], nofold_flags=[1]
            )
            structured.HoistPadOp(any_op, pad.pad, 2, transpose=[1, 0])
            packed = structured.PackOp(any_op, pad.padded, [], static_packed_sizes=[0, 4])
            structured.PromoteOp(any_op, packed, operands_to_promote=[0], use_alloca=True)
            transform.YieldOp()
        assert module.operation.verify()
        for text in ("pad_to_multiple_of [8]", "by 2 loops, transpose by [1, 0]", "= [0, 4]", "use_alloca"):
            assert text in str(module)


def test_a_dynamic_slice_of_a_padded_result_is_returned_contiguous():
    script = "S.pad_tiling_interface %op to padding_sizes [0, 4] pad_to_multiple_of : (!op) -> (!op, !op)"
    check(MATMUL, PRODUCT, script, is_dynamic=True)
