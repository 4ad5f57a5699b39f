"""Random programs keep their results under each rewrite, and a script can name each group."""

import pytest

pytest.importorskip("numpy")
pytest.importorskip("dialect_execution_engine")
pytest.importorskip("dialect_linalg")
pytest.importorskip("dialect_transform")

import vector_programs as programs
from vector_programs import check

from dialect_vector.transforms import forwarding, products, sinking, splitting, transfer_ranks
from dialect_vector.transforms.leading_units import DROP_LEADING_UNIT_DIMS
from dialect_vector.transforms.narrow_types import REWRITE_NARROW_TYPES
from dialect_vector.transforms.unit_dims import DROP_UNIT_DIMS
from dialecta.dialects.transform import vector
from dialecta.ir import Context, InsertionPoint, Location, Module
from dialecta.passmanager import PassManager

ARITHMETIC = [programs.elementwise_chain, programs.contraction]
TRANSFERS = [programs.plain_transfer, programs.transfer]


@pytest.mark.parametrize(
    ("group", "makers", "count"),
    [
        (DROP_LEADING_UNIT_DIMS, [*ARITHMETIC, programs.transfer, programs.strided_slices, programs.moved_part], 10),
        (DROP_UNIT_DIMS, [programs.elementwise_chain], 20),
        (transfer_ranks.DROP_TRANSFER_UNIT_DIMS, TRANSFERS, 15),
        (transfer_ranks.DROP_INNERMOST_TRANSFER_UNIT_DIMS, TRANSFERS, 15),
        (transfer_ranks.flatten_transfers(), TRANSFERS, 15),
        (splitting.split_transfers(splitting.VectorTransferSplit.LinalgCopy), [programs.plain_transfer], 30),
        (splitting.split_transfers(splitting.VectorTransferSplit.VectorTransfer), [programs.plain_transfer], 30),
        (sinking.SINK_OPS, [programs.elementwise_chain], 25),
        (sinking.SINK_MEMORY_OPS, [programs.loaded_part], 6),
        (products.REDUCTIONS_TO_CONTRACTIONS, [programs.contraction, programs.multi_reduction], 15),
        (REWRITE_NARROW_TYPES, [programs.narrow_integers], 15),
        (forwarding.forward_stores_to_loads, [programs.reads_and_writes], 15),
        (forwarding.optimize_transfers, [programs.reads_and_writes], 15),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_results_are_kept(group, makers, count):
    assert check(makers, count, group)


def test_an_outer_product_of_extended_factors():
    def outer_product(f):
        column, row = f.input([2], "i32"), f.input([3], "i32")
        lhs, rhs = f.broadcast(row, [2, 3], "i32"), f.transposed(f.broadcast(column, [3, 2], "i32"), [1, 0], "i32")
        f.output(f.emit(f"arith.muli {lhs}, {rhs} : {lhs.type}", lhs.type, lhs.array * rhs.array), "i32")

    def extended_dot(f):
        factors, acc = [f.input([4], "i8") for _ in range(2)], f.input([], "i32")
        lhs, rhs = (f.emit(f"arith.extsi {factor} : {factor.type} to vector<4xi32>") for factor in factors)
        maps = ", ".join(programs.affine_map(1, dims) for dims in ([0], [0], []))
        text = f"""vector.contract {{indexing_maps = [{maps}], iterator_types = ["reduction"]}} {lhs}, {rhs}, {acc}
            : vector<4xi32>, vector<4xi32> into i32"""
        f.output(f.emit(text, "i32", acc.array + factors[0].array.astype(int) @ factors[1].array), "i32")

    assert check([outer_product], 1, products.PRODUCTS_TO_OUTER_PRODUCTS)
    assert check([extended_dot], 1, products.FOLD_EXTENSIONS)


def run_script(body):
    module = Module.parse(f"""
    func.func @f(%v: vector<4xf32>) -> f32 {{
      %w = vector.interleave %v, %v : vector<4xf32> -> vector<8xf32>
      %r = vector.reduction <add>, %w : vector<8xf32> into f32
      return %r : f32
    }}
    module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: !transform.any_op) {{
        %f = transform.structured.match ops{{["func.func"]}} in %root : (!transform.any_op) -> !transform.any_op
        {body} : !transform.any_op
        transform.yield
      }}
    }}""")
    PassManager.parse("builtin.module(transform-interpreter)").run(module.operation)
    return str(module.body.operations[0])


def test_every_builder_makes_an_op_that_runs():
    builders = [getattr(vector, name) for name in dir(vector) if name.startswith("apply_patterns_vector_")]
    with Context(), Location.unknown():
        with InsertionPoint(Module.create().body):
            ops = [str(build()) for build in builders]
        assert len(ops) == 31
        changed = [op for op in ops if "shuffle" in run_script(f"transform.apply_patterns to %f {{ {op} }}")]
    assert changed == ["transform.apply_patterns.vector.interleave_to_shuffle"]


def test_options_are_printed_unless_they_are_the_default():
    with Context(), Location.unknown(), InsertionPoint(Module.create().body):
        ops = [
            vector.ApplyLowerContractionPatternsOp(lowering_strategy=vector.VectorContractLowering.OuterProduct),
            vector.ApplySplitTransferFullPartialPatternsOp(split_transfer_strategy=vector.VectorTransferSplit.None_),
            vector.ApplyTransferToScfPatternsOp(max_transfer_rank=3, full_unroll=True),
        ]
        assert [str(op).removeprefix("transform.apply_patterns.vector.") for op in ops] == [
            "lower_contraction",
            "split_transfer_full_partial split_transfer_strategy = none",
            "transfer_to_scf max_transfer_rank = 3 full_unroll = true",
        ]


def test_conversion_in_a_script():
    with Context():
        lowered = run_script("""transform.apply_conversion_patterns to %f {
          transform.apply_conversion_patterns.vector.vector_to_llvm {reassociate_fp_reductions = true}
        } with type_converter {
          transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
        } {legal_dialects = ["func", "llvm"]}""")
    assert "llvm.shufflevector" in lowered and "reassoc" in lowered
