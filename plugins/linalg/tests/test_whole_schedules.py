"""Long scripts of the kinds that upstream's tutorial teaches: outlining a kernel, matching, and a convolution layer."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager


def scheduled(payload, script, sequences=""):
    text = f"""!op = !transform.any_op\n{payload}
        module attributes {{transform.with_named_sequence}} {{ {sequences}
          transform.named_sequence @__transform_main(%root: !op {{transform.consumed}}) {{
            {script}\ntransform.yield }} }}"""
    module = Module.parse(text.replace("S.", "transform.structured.").replace("T.", "transform."), Context())
    passes = "builtin.module(transform-interpreter)"
    PassManager.parse(passes, module.context).run(module.operation)
    return module


def whole_numbers(*shapes):
    return [np.random.default_rng(2).integers(-3, 4, shape).astype(np.float32) for shape in shapes]


def test_a_matched_chain_is_fused_and_outlined():
    payload = """!m = tensor<16x16xf32>
        func.func @f(%a: !m, %b: !m, %c: !m) -> !m {
          %product = linalg.contract indexing_maps = [affine_map<(i, j, k) -> (k, i)>,
            affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>] ins(%a, %b : !m, !m) outs(%c : !m) -> !m
          %sum = linalg.add ins(%product, %a : !m, !m) outs(%c : !m) -> !m
          return %sum : !m }"""
    sequences = """
        T.named_sequence @chain(%last: !op {T.readonly}) -> (!op, !op) {
          T.match.operation_name %last ["linalg.add"] : !op
          %first = T.get_producer_of_operand %last[0] : (!op) -> !op
          T.match.structured %first : !op {
          ^bb0(%op: !op):
            T.match.structured.input %op[all] {projected_permutation} : !op
            T.match.structured.body %op {contraction = ["arith.mulf", "arith.addf"]} : !op
          }
          T.yield %first, %last : !op, !op
        }"""
    script = """%first, %last = T.collect_matching @chain in %root : (!op) -> (!op, !op)
        %tile, %outer = S.tile_using_forall %last tile_sizes [8, 8] : (!op) -> (!op, !op)
        %fused, %loop = S.fuse_into_containing_op %first into %outer : (!op, !op) -> (!op, !op)
        %kernel, %inner = S.tile_using_forall %fused tile_sizes [4, 4] : (!op) -> (!op, !op)
        %function, %call = T.loop.outline %inner {func_name = "kernel"} : (!op) -> (!op, !op)
        T.apply_registered_pass "canonicalize" to %function : (!op) -> !op"""
    module, (a, b, c) = scheduled(payload, script, sequences), whole_numbers((3, 16, 16))[0]
    assert "call @kernel" in str(module)
    np.testing.assert_array_equal(compile_module(module).f(a, b, c), c + a.T @ b + a)


def convolution_layer(batch, height, width, channels, filters):
    """A bias, a 3×3 convolution and a rectifier, computed in blocks of 5 pixels by 64 filters that stay in vectors."""
    payload = f"""!image = tensor<{batch}x{height + 2}x{width + 2}x{channels}xf32>
        !weights = tensor<{channels}x3x3x{filters}xf32>
        !bias = tensor<{filters}xf32>
        !out = tensor<{batch}x{height}x{width}x{filters}xf32>
        #all = affine_map<(n, y, x, f) -> (n, y, x, f)>
        func.func @f(%image: !image, %weights: !weights, %bias: !bias, %out: !out) -> !out {{
          %empty = tensor.empty() : !out
          %start = linalg.broadcast ins(%bias : !bias) outs(%empty : !out) dimensions = [0, 1, 2]
          %sums = linalg.generic {{indexing_maps = [affine_map<(n, y, x, f, i, j, c) -> (c, i, j, f)>,
              affine_map<(n, y, x, f, i, j, c) -> (n, y + i, x + j, c)>, affine_map<(n, y, x, f, i, j, c) -> (n, y, x, f)>],
              iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}}
              ins(%weights, %image : !weights, !image) outs(%start : !out) {{
          ^bb0(%weight: f32, %pixel: f32, %total: f32):
            %term = arith.mulf %weight, %pixel fastmath<fast> : f32
            %next = arith.addf %total, %term fastmath<fast> : f32
            linalg.yield %next : f32
          }} -> !out
          %zero = arith.constant 0.0 : f32
          %result = linalg.generic {{indexing_maps = [affine_map<(n, y, x, f) -> ()>, #all, #all],
              iterator_types = ["parallel", "parallel", "parallel", "parallel"]}}
              ins(%zero, %sums : f32, !out) outs(%out : !out) {{
          ^bb0(%least: f32, %sum: f32, %old: f32):
            %most = arith.maxnumf %least, %sum : f32
            linalg.yield %most : f32
          }} -> !out
          return %result : !out
        }}"""
    script = """%ops = S.match interface{LinalgOp} in %root : (!op) -> !op
        %bias, %conv, %relu = T.split_handle %ops : (!op) -> (!op, !op, !op)
        %relu1, %groups = S.tile_using_forall %relu tile_sizes [0, 0, 0, 64] : (!op) -> (!op, !op)
        %relu2, %blocks = S.tile_using_forall %relu1 tile_sizes [1, 1, 5, 0] : (!op) -> (!op, !op)
        %conv1, %groups1 = S.fuse_into_containing_op %conv into %groups : (!op, !op) -> (!op, !op)
        %conv2, %blocks1 = S.fuse_into_containing_op %conv1 into %blocks : (!op, !op) -> (!op, !op)
        %bias1, %groups2 = S.fuse_into_containing_op %bias into %groups1 : (!op, !op) -> (!op, !op)
        %bias2, %blocks2 = S.fuse_into_containing_op %bias1 into %blocks1 : (!op, !op) -> (!op, !op)
        %fill, %conv3, %merge, %window = S.tile_reduction_using_for %conv2 by tile_sizes = [0, 0, 0, 0, 1, 1, 1]
          : (!op) -> (!op, !op, !op, !op)
        SPLIT
        S.generalize %bias2 : (!op) -> !op
        %f = S.match ops{["func.func"]} in %root : (!op) -> !op
        T.apply_patterns to %f { T.apply_patterns.canonicalization T.apply_patterns.linalg.tiling_canonicalization } : !op
        T.apply_cse to %f : !op
        %loops = S.match interface{LoopLikeInterface} in %f : (!op) -> !op
        T.apply_licm to %loops : !op
        T.apply_patterns to %f { T.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes } : !op
        %g = S.vectorize_children_and_apply_patterns %f : (!op) -> !op
        T.apply_patterns to %g {
          T.apply_patterns.canonicalization T.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
        } {apply_cse} : !op
        %fors = S.match ops{["scf.for"]} in %g : (!op) -> !op
        T.foreach %fors : !op { ^bb0(%for: !op): T.loop.hoist_loop_invariant_subsets %for : !op }
        %buffers = T.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root
          {bufferize_function_boundaries = true} : (!op) -> !op
        %h = S.match ops{["func.func"]} in %buffers : (!op) -> !op
        %freed = T.apply_registered_pass "buffer-deallocation-pipeline" to %h : (!op) -> !op
        %k = S.hoist_redundant_vector_transfers %freed : (!op) -> !op
        T.apply_patterns to %k {
          T.apply_patterns.vector.lower_contraction lowering_strategy = parallelarith
          T.apply_patterns.vector.lower_transfer max_transfer_rank = 1
          T.apply_patterns.vector.lower_transpose lowering_strategy = eltwise
          T.apply_patterns.vector.lower_shape_cast
        } : !op
        T.apply_patterns to %k { T.apply_patterns.vector.transfer_to_scf T.apply_patterns.memref.alloc_to_alloca } : !op
        T.bufferization.buffer_loop_hoisting %k : !op
        T.apply_patterns to %k {
          T.apply_patterns.memref.fold_memref_alias_ops T.apply_patterns.canonicalization
        } {apply_cse} : !op"""
    return payload, script


UNROLLED = """%piece, %pieces = S.tile_using_forall %conv3 tile_sizes [0, 0, 1, 16] : (!op) -> (!op, !op)
    %pixels, %lanes = T.loop.forall_to_for %pieces : (!op) -> (!op, !op)
    T.loop.unroll %lanes {factor = 4} : !op
    T.loop.unroll %pixels {factor = 5} : !op"""


@pytest.mark.parametrize("split", ["", UNROLLED], ids=["wide vectors", "unrolled"])
def test_convolution_layer(split, sizes=(2, 2, 10, 3, 128)):
    payload, script = convolution_layer(*sizes)
    module, (batch, height, width, channels, filters) = scheduled(payload, script.replace("SPLIT", split)), sizes
    assert "linalg." not in str(module.body.operations[0])
    shapes = (batch, height + 2, width + 2, channels), (channels, 3, 3, filters), filters
    image, weights, bias = whole_numbers(*shapes)
    terms = [image[:, i : i + height, j : j + width] @ weights[:, i, j] for i, j in np.ndindex(3, 3)]
    result = compile_module(module).f(image, weights, bias, np.zeros_like(terms[0]))
    np.testing.assert_array_equal(result, np.maximum(sum(terms) + bias, 0))


@pytest.mark.parametrize("sizes", [(13, 70, 5), (5, 7, 1), (12, 128, 3)])
def test_the_matmul_example_leaves_no_linalg_op(sizes):
    (m, n, k), example = sizes, runpy.run_path(str(Path(__file__).parents[3] / "examples" / "matmul.py"))
    module, (a, b) = example["scheduled"](m, n, k), whole_numbers((m, k), (k, n))
    assert "linalg." not in str(module.body.operations[0])
    np.testing.assert_array_equal(compile_module(module).matmul(a, b), a @ b)
