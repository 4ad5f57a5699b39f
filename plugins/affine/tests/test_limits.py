"""Long chains, deep nests and cycles, and what cannot be lowered."""

import pytest

from dialect_affine.unrolling import unroll_by_factor
from dialecta.ir import Context, MLIRError, Module
from dialecta.testing import run_passes


def chain(step, length):
    """`step` is an op on `%x`, which is the result of the one before."""
    lines = [f"%x{n + 1} = " + step.replace("%x", f"%x{n}").replace("N", str(n)) for n in range(length)]
    return f"func.func @f(%x0: index, %y: index) -> index {{ {' '.join(lines)} return %x{length} : index }}"


def test_composing_stops_before_an_expression_explodes():
    text = run_passes(chain("affine.apply affine_map<(d0) -> (d0 floordiv 2 + d0 mod 3)>(%x)", 30))
    assert 1 < text.count("affine.apply") < 10 and len(text) < 10_000


def test_a_long_sum_of_constants_is_still_composed():
    assert "(s0 + 300)" in run_passes(chain("affine.apply affine_map<(d0) -> (d0 + 1)>(%x)", 300))


def test_merged_minima_have_few_results():
    text = run_passes(chain("affine.min affine_map<()[s0, s1] -> (s0, s1 * 2 + N)>()[%x, %y]", 40))
    assert [line.count("* 2") for line in text.splitlines() if "affine.min" in line] == [31, 9]


@pytest.mark.parametrize(("length", "is_promoted"), [(10, True), (100, False)])
def test_a_dimension_becomes_a_symbol_if_a_short_search_shows_it(length, is_promoted):
    products = " ".join([f"%x{n + 1} = arith.muli %x{n}, %x0 : index" for n in range(length)])
    text = run_passes(f"""func.func @f(%x0: index, %m: memref<?xindex>) {{
      affine.for %i = 0 to 8 {{ {products} affine.store %i, %m[%x{length}] : memref<?xindex> }}
      return
    }}""")
    assert ("symbol(" in text) == is_promoted


def test_lowering_a_deep_nest_adds_the_outer_index_first():
    loops = " ".join([f"affine.for %i{n} = 0 to 4 {{" for n in range(1000)])
    body = '%l = affine.linearize_index [%i999, %i0] by (4, 4) : index "toy.use"(%l) : (index) -> ()'
    text = run_passes(f"func.func @f() {{ {loops} {body} {'}' * 1000} return }}", "lower-affine")
    assert text.count("scf.for") == 1000 and "arith.addi %arg0, " in text


def test_the_size_of_a_cycle_of_casts_is_no_symbol():
    with pytest.raises(MLIRError, match="cannot be used as a symbol"):
        run_passes("""func.func @f(%m: memref<?xindex>) {
          %zero = arith.constant 0 : index
          affine.for %i = 0 to 8 {
            "toy.graph"() ({
              %a = memref.cast %a : memref<?xf32> to memref<?xf32>
              %size = memref.dim %a, %zero : memref<?xf32>
              affine.store %i, %m[symbol(%size)] : memref<?xindex>
            }) : () -> ()
          }
          return
        }""")


def test_a_load_from_a_huge_splat_folds():
    type = "memref<4294967296x4294967296xi8>"
    assert "arith.constant 7 : i8" in run_passes(f"""
      memref.global constant @g : {type} = dense<7>
      func.func @f(%i: index) -> i8 {{
        %g = memref.get_global @g : {type}
        %x = affine.load %g[%i, %i] : {type}
        return %x : i8
      }}""")


def test_huge_groups_of_bounds_are_refused():
    groups = "dense<1> : tensor<4294967296x4294967296xi32>"
    with pytest.raises(MLIRError, match="failed to satisfy constraint"):
        run_passes(f""""affine.parallel"() <{{lowerBoundsGroups = {groups}, upperBoundsGroups = {groups}, reductions = [],
          steps = [], lowerBoundsMap = affine_map<() -> ()>, upperBoundsMap = affine_map<() -> ()>}}>
          ({{ affine.yield }}) : () -> ()""")


@pytest.mark.parametrize(
    "op",
    [
        "%v = affine.vector_load %m[0] : memref<8xf32, strided<[2]>>, vector<2xf32>",
        "affine.dma_wait %tag[], %n : memref<1xi32>",
        "affine.parallel () = () to () {}",
    ],
)
def test_an_op_whose_lowering_would_not_verify_is_an_error(op):
    with pytest.raises(MLIRError, match="cannot be lowered"):
        run_passes(
            f"func.func @f(%m: memref<8xf32, strided<[2]>>, %tag: memref<1xi32>, %n: index) {{ {op} return }}",
            "lower-affine",
        )


def test_a_loop_that_uses_its_own_result_is_not_unrolled():
    source = """%zero = arith.constant 0 : index
      %r = affine.for %i = 0 to 3 iter_args(%x = %zero) -> index {
        %y = arith.addi %x, %i : index
        affine.yield %r : index
      }"""
    with Context(), pytest.raises(ValueError, match="uses its own result"):
        unroll_by_factor(Module.parse(source).body.operations[1], 2)


def test_lowering_folds_no_inner_bound_by_the_range_of_an_outer_loop():
    nest = (
        'affine.for %i = 0 to 8 { affine.for %j = 0 to min affine_map<(d) -> (d, 8)>(%i) { "toy.use"() : () -> () } }'
    )
    assert "arith.minsi" in run_passes(f"func.func @f() {{ {nest} return }}", "lower-affine")
