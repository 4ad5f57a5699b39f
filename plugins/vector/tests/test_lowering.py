"""Random programs compute what NumPy says that they should, whichever way they are lowered."""

import pytest

pytest.importorskip("numpy")
pytest.importorskip("dialect_execution_engine")

import vector_programs as programs
from vector_programs import check

from dialect_vector.lowering import contractions, masks, reductions, transfers, transposes, unrolling
from dialect_vector.lowering.broadcasts import LOWER_BROADCASTS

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


def test_the_passes_of_upstream_lower_everything_but_scatters():
    pipeline = "lower-vector-mask,lower-vector-multi-reduction,convert-vector-to-scf,convert-vector-to-llvm"
    makers = [*REARRANGEMENTS, programs.transfer, programs.contraction, programs.multi_reduction]
    assert check(makers, 4, pipeline, first_seed=200)
