"""The transform ops for tiling, fusion and splitting: their syntax, builders and failures, and what they compute."""

import numpy as np
import pytest

from dialecta.dialects import transform
from dialecta.dialects.transform import structured
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, InsertionPoint, Location, MLIRError, Module
from dialecta.passmanager import PassManager

PAYLOAD = """
!a = tensor<12x8xf32>
!b = tensor<8x10xf32>
!c = tensor<12x10xf32>
!op = !transform.any_op
!n = !transform.param<i64>
func.func @layer(%a: !a, %b: !b, %bias: !c, %out: !c) -> !c {
  %zero = arith.constant 0.0 : f32
  %three = arith.constant {size} 3 : index
  %product = linalg.matmul ins(%a, %b : !a, !b) outs(%out : !c) -> !c
  %biased = linalg.add ins(%product, %bias : !c, !c) outs(%out : !c) -> !c
  %rectified = linalg.elementwise kind=#linalg.elementwise_kind<max_signed>
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>]
      ins(%biased, %zero : !c, f32) outs(%out : !c) -> !c
  return %rectified : !c
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %matmul, %add, %max = transform.split_handle %all : (!op) -> (!op, !op, !op)
    %three = transform.structured.match attributes {size} in %root : (!op) -> !op
    SCRIPT
    transform.yield
  }
}"""


def parsed(script):
    return Module.parse(PAYLOAD.replace("SCRIPT", script.replace("S.", "transform.structured.")), Context())


def interpret(module):
    passes = "builtin.module(transform-interpreter,test-transform-dialect-erase-schedule,cse)"
    PassManager.parse(passes, module.context).run(module.operation)


SCRIPTS = {
    "linalg.matmul ins({} : tensor<1x8xf32>, tensor<8x5xf32>)": """
        %t, %outer = S.tile_using_forall %max tile_sizes [6, 10] : (!op) -> (!op, !op)
        %a, %outer1 = S.fuse_into_containing_op %add into %outer : (!op, !op) -> (!op, !op)
        %m, %outer2 = S.fuse_into_containing_op %matmul into %outer1 : (!op, !op) -> (!op, !op)
        %a2, %middle = S.tile_using_forall %a num_threads [2, 2] : (!op) -> (!op, !op)
        %m2, %middle1 = S.fuse_into_containing_op %m into %middle : (!op, !op) -> (!op, !op)
        %a3, %inner = S.tile_using_forall %a2 tile_sizes [1] : (!op) -> (!op, !op)
        %m3, %inner1 = S.fuse_into_containing_op %m2 into %inner : (!op, !op) -> (!op, !op)""",
    "linalg.matmul ins({} : tensor<3x8xf32>, tensor<8x10xf32>)": """
        %t, %loop = S.tile_using_forall %max tile_sizes *(%three) : (!op, !op) -> (!op, !op)
        %both = transform.merge_handles %matmul, %add : !op
        %f:2 = S.fuse_into_containing_op %both into %loop : (!op, !op) -> (!op, !op)""",
    "linalg.matmul ins({} : tensor<3x8xf32>, tensor<8x?xf32>)": """
        %t:3 = S.fuse %max tile_sizes [%three, 4] interchange [1, 0] {apply_cleanup} : (!op, !op) -> (!op, !op, !op)""",
    "linalg.reduce ins({} : tensor<12x10x3xf32>)": """
        %t:4 = S.tile_reduction_using_for %matmul by tile_sizes = [0, 0, 3] : (!op) -> (!op, !op, !op, !op)""",
    "linalg.reduce ins({} : tensor<12x10x5xf32>)": """
        %t:4 = S.tile_reduction_using_forall %matmul reduction_dims = [2] by num_threads = [0, 0, 5]
            : (!op) -> (!op, !op, !op, !op)""",
    "bufferization.alloc_tensor() : tensor<12x4x10xf32>": """
        %t:4 = S.split_reduction %matmul {split_factor = 2, insert_split_dimension = 1, use_scaling_algorithm, use_alloc}
            : (!op) -> (!op, !op, !op, !op)""",
    "linalg.add ins({} : tensor<12x4xf32>": """
        %low, %high, %point = S.multitile_sizes %add {dimension = 1, target_size = 4} : (!op) -> !n
        %parts = S.split %add after %point {dimension = 1} : !op, !n
        %p:2 = transform.split_handle %parts : (!op) -> (!op, !op)
        %l:2 = S.tile_using_for %p#0 tile_sizes [0, %low] : (!op, !n) -> (!op, !op)
        %h:2 = S.tile_using_for %p#1 tile_sizes [0, %high] : (!op, !n) -> (!op, !op)""",
    "linalg.add ins({} : tensor<2x10xf32>": """
        %sizes, %chunks = S.continuous_tile_sizes %add {dimension = 0, target_size = 5} : (!op) -> !op
        %parts = S.split %add after %chunks {dimension = 0, multiway} : !op, !op
        %t:2 = S.tile_using_for %parts tile_sizes [%sizes] : (!op, !op) -> (!op, !op)""",
    "linalg.add ins({} : tensor<1x10xf32>": """
        %t:2 = S.tile_using_for %add tile_sizes [5] : (!op) -> (!op, !op)
        %s = S.scalarize %t#0 : (!op) -> !op""",
    "arith.constant 2 : index": """
        %two = S.replace %three { %c = arith.constant 2 : index } : (!op) -> !op
        %t:2 = S.tile_using_for %add tile_sizes [%two] : (!op, !op) -> (!op, !op)""",
}


@pytest.mark.parametrize(("expected", "script"), SCRIPTS.items(), ids=range(len(SCRIPTS)))
def test_scripts_keep_the_result(expected, script):
    module = parsed(script)
    for text in (str(module), module.operation.get_asm(print_generic_op_form=True)):
        assert str(Module.parse(text, Context())) == str(module)
    interpret(module)
    start, _, end = expected.partition("{}")
    assert any(start in line and end in line for line in str(module).splitlines())
    rng = np.random.default_rng(0)
    a, b, bias, out = [
        rng.integers(-4, 4, shape).astype(np.float32) for shape in ((12, 8), (8, 10), (12, 10), (12, 10))
    ]
    result = compile_module(str(module.body.operations[0]), opt_level=0).layer(a, b, bias, out)
    assert result.tolist() == np.maximum(a @ b + out + bias, 0).tolist()


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("%t:2 = S.tile_using_forall %matmul tile_sizes [0, 0, 2] : (!op) -> (!op, !op)", "not thread safe at axis #2"),
        ("%t:2 = S.tile_using_forall %three tile_sizes [2] : (!op) -> (!op, !op)", "only TilingInterface ops"),
        ("%t:2 = S.fuse_into_containing_op %max into %add : (!op, !op) -> (!op, !op)", "could not find next producer"),
        ("%t:4 = S.split_reduction %add {split_factor = 2} : (!op) -> (!op, !op, !op, !op)", "expected each result"),
        ("%t = S.split %add after 2 {dimension = 2} : !op", "dimension 2 does not exist in target op"),
        ("%t:3 = S.multitile_sizes %add {dimension = 0, target_size = 0} : (!op) -> !n", "positive target size"),
    ],
)
def test_failures_are_silenceable_and_change_nothing(script, problem):
    with pytest.raises(MLIRError, match=problem):
        interpret(parsed(script))
    module = parsed(f"transform.sequence %root : !op failures(suppress) {{ ^bb0(%unused: !op): {script} }}")
    before = str(module.body.operations[0])
    PassManager.parse("builtin.module(transform-interpreter)", module.context).run(module.operation)
    assert str(module.body.operations[0]) == before


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("%t:2 = S.tile_using_forall %add : (!op) -> (!op, !op)", "either .packed_.num_threads or"),
        ("%t:2 = S.fuse %add tile_sizes [2, 3] : (!op) -> (!op, !op)", "expects 2 loop results"),
        ("%t:2 = S.fuse %add tile_sizes [2, 0] interchange [1, 1] : (!op) -> (!op, !op)", "duplicate interchange"),
        ("%t = S.replace %three { } : (!op) -> !op", "expected one operation in block"),
    ],
)
def test_invalid_scripts(script, problem):
    with pytest.raises(MLIRError, match=problem):
        parsed(script)


def test_builders():
    with Context(), Location.unknown():
        any_op = transform.AnyOpType.get()
        sequence = transform.SequenceOp(transform.FailurePropagationMode.Propagate, [], any_op)
        with InsertionPoint(sequence.body):
            size = structured.MatchOp.match_op_names(sequence.bodyTarget, "arith.constant")
            tiled = structured.TileUsingForallOp(sequence.bodyTarget, num_threads=[size, 3])
            fused = structured.FuseIntoContainingOp(tiled.tiled_op, tiled.forall_op)
            again = structured.FuseOp(fused.fused_op, tile_sizes=[4, 0, 2], tile_interchange=[1, 0])
            sizes = structured.MultiTileSizesOp(any_op, again.transformed, dimension=1, target_size=9)
            parts = structured.SplitOp(again.transformed, dimension=1, chunk_sizes=sizes.split_point)
            structured.TileUsingForallOp(structured.ScalarizeOp(parts), tile_sizes=size)
            transform.YieldOp()
        assert sequence.verify() and len(again.loops) == 2
        for part in ("num_threads [%0, 3]", "[4, 0, 2] interchange [1, 0]", "after %split_point", "tile_sizes *(%0)"):
            assert part in str(sequence)
