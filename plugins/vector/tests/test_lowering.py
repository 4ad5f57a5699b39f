"""Random programs compute what NumPy says that they should, whichever way they are lowered."""

import numpy as np
import pytest

pytest.importorskip("numpy")
pytest.importorskip("dialect_execution_engine")

import vector_programs as programs
from vector_programs import check

from dialect_vector.lowering import contractions, masks, reductions, transfers, transposes, unrolling
from dialect_vector.lowering.broadcasts import LOWER_BROADCASTS
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager

REARRANGEMENTS = [
    programs.transposition,
    programs.shape_cast,
    programs.strided_slices,
    programs.interleaving,
    programs.picked_elements,
]


@pytest.mark.parametrize(
    ("maker", "count"),
    [
        (programs.transfer, 60),
        (programs.contraction, 30),
        (programs.multi_reduction, 20),
        *[(maker, 8) for maker in (*REARRANGEMENTS, programs.moved_part, programs.scan, programs.gather_and_scatter)],
    ],
)
def test_compile_module_needs_no_pipeline(maker, count):
    check([maker], count)


@pytest.mark.parametrize("options", ["", "full-unroll", "full-unroll target-rank=0", "target-rank=2"])
def test_transfers_in_scf(options):
    assert check([programs.transfer], 25, f"lower-vector-mask,convert-vector-to-scf{{{options}}}", first_seed=100)


def test_transfers_without_loops():
    steps = [masks.LOWER_MASKED_ACCESSES, transfers.LOWER_PERMUTATION_MAPS, masks.LOWER_MASKS]
    assert check([programs.transfer], 30, *steps, masks.materialize_masks(), transfers.lower_transfers(3))


@pytest.mark.parametrize("strategy", contractions.VectorContractLowering)
def test_contractions(strategy):
    steps = [contractions.lower_contractions(strategy), contractions.LOWER_OUTER_PRODUCTS]
    assert check([programs.contraction], 12, *steps, first_seed=20 * strategy)


@pytest.mark.parametrize("strategy", reductions.VectorMultiReductionLowering)
def test_multi_reductions(strategy):
    assert check([programs.multi_reduction], 15, reductions.lower_multi_reductions(strategy))


@pytest.mark.parametrize("strategy", ["EltWise", "Shuffle16x16"])
def test_transposes(strategy):
    group = transposes.lower_transposes(transposes.VectorTransposeLowering[strategy], shuffles_8x8=True)
    assert check([programs.transposition], 8, group)


def test_shuffles_and_broadcasts():
    steps = ["lower-vector-to-from-elements-to-shuffle-tree", LOWER_BROADCASTS, unrolling.LOWER_INTERLEAVES]
    assert check([programs.picked_elements, programs.interleaving], 10, *steps, unrolling.INTERLEAVES_TO_SHUFFLES)


def test_the_pipeline_of_upstream():
    pipeline = "lower-vector-mask,lower-vector-multi-reduction,convert-vector-to-scf,convert-vector-to-llvm"
    makers = [*REARRANGEMENTS, programs.transfer, programs.contraction, programs.multi_reduction]
    assert check(makers, 4, pipeline, first_seed=200)


def call(body, signature, *arguments):
    with Context():
        return compile_module(Module.parse(f"func.func @f{signature} {{ {body} }}")).f(*arguments)


@pytest.mark.parametrize("pipeline", ["convert-vector-to-llvm", "lower-vector-to-rows"])
@pytest.mark.parametrize(("kind", "number"), [("maximumf", -3.0), ("minimumf", float("inf"))])
def test_a_lane_that_is_masked_off_never_wins(pipeline, kind, number):
    with Context():
        module = Module.parse(f"""func.func @f(%x: f32, %n: index) -> f32 {{
          %v = vector.broadcast %x : f32 to vector<4xf32>
          %m = vector.create_mask %n : vector<4xi1>
          %r = vector.mask %m {{ vector.reduction <{kind}>, %v : vector<4xf32> into f32 }} : vector<4xi1> -> f32
          return %r : f32
        }}""")
        PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
        assert compile_module(module).f(number, 2) == number


@pytest.mark.parametrize(("bound", "lanes"), [(1 << 32, 4), (1 << 31, 4), (1 - (1 << 32), 0), (3, 3)])
def test_a_bound_need_not_fit_32_bits(bound, lanes):
    body = """%m = vector.create_mask %n : vector<4xi1>
        %v = arith.extui %m : vector<4xi1> to vector<4xi32>
        %r = vector.reduction <add>, %v : vector<4xi32> into i32
        return %r : i32"""
    assert call(body, "(%n: index) -> i32", bound) == lanes


def test_a_memref_of_vectors():
    body = """%m = memref.alloca() : memref<2xvector<2xi32>>
        %v = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : vector<3x2xi32>
        %p = arith.constant dense<100> : vector<2xi32>
        vector.transfer_write %v, %m[%i] : vector<3x2xi32>, memref<2xvector<2xi32>>
        %w = vector.transfer_read %m[%i], %p : memref<2xvector<2xi32>>, vector<3x2xi32>
        %z = arith.constant 0 : i32
        %r = vector.multi_reduction <add>, %w, %z [0, 1] : vector<3x2xi32> to i32
        return %r : i32"""
    assert [call(body, "(%i: index) -> i32", start) for start in (0, 1)] == [210, 403]


def test_printing(capfd):
    body = """%v = arith.constant dense<[[1, -2], [3, -4]]> : vector<2x2xi4>
        vector.print str "is "
        vector.print %v : vector<2x2xi4>
        vector.print %x : f32
        return"""
    call(body, "(%x: f32)", 1.5)
    assert capfd.readouterr().out == "is ( ( 1, -2 ), ( 3, -4 ) )\n1.5\n"


def test_the_trips_of_a_loop_share_one_buffer_and_those_of_a_parallel_loop_do_not():
    with Context():
        module = Module.parse("""func.func @f(%m: memref<?x?xf32>, %v: vector<2x4xf32>, %n: index) {
          scf.forall (%i) in (%n) {
            scf.for %j = %i to %n step %n { vector.transfer_write %v, %m[%i, %j] : vector<2x4xf32>, memref<?x?xf32> }
          }
          return
        }""")
        PassManager.parse("builtin.module(convert-vector-to-scf)").run(module.operation)
        assert [op.parent.name for op in module.operation.walk() if op.name == "memref.alloca"] == ["scf.forall"]


def test_a_huge_vector_is_refused_quickly():
    with Context():
        module = Module.parse("""func.func @f(%v: vector<99999x99999xf32>) -> vector<99999x99999xf32> {
          %t = vector.transpose %v, [1, 0] : vector<99999x99999xf32> to vector<99999x99999xf32>
          return %t : vector<99999x99999xf32>
        }""")
        for pipeline in ("convert-vector-to-llvm", "lower-vector-to-rows"):
            with pytest.raises(MLIRError, match=r":2:.*the limit is 65536"):
                PassManager.parse(f"builtin.module({pipeline})").run(module.operation)


def test_a_sum_of_negative_zeros_is_negative():
    compiled = compile_module("""func.func @f(%v: vector<4xf32>) -> f32 {
      %sum = vector.reduction <add>, %v : vector<4xf32> into f32
      return %sum : f32
    }""")
    assert np.signbit(compiled.f(np.full(4, -0.0, np.float32)))
