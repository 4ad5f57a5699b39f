import itertools
import random

import pytest

from dialect_shaping import Slice
from dialect_shaping.inequalities import Linear, project
from dialect_shaping.subsets import SubsetInsertionOpInterface, SubsetOpInterface, are_disjoint_slices
from dialect_shaping.value_bounds import Facts, Size, are_equal, constant_range, is_at_most
from dialecta.ir import Context, Module

PROGRAM = """
func.func @f(%t: tensor<?xf32>, %n: index, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %size = tensor.dim {as = "size"} %t, %c0 : tensor<?xf32>
  %whole = affine.apply affine_map<()[s0] -> (s0 - s0 mod 8)>()[%size]
  %r = scf.for %i = %c0 to %whole step %c8 iter_args(%carried = %t) -> tensor<?xf32> {
    %left = affine.apply affine_map<(d0)[s0] -> (s0 - d0)>(%i)[%size] {as = "left"}
    %tile = affine.min affine_map<(d0)[s0] -> (8, s0 - d0)>(%i)[%size] {as = "tile"}
    %part = tensor.extract_slice %carried[%i][%tile][1] {as = "part"} : tensor<?xf32> to tensor<?xf32>
    %next = tensor.insert_slice %part into %carried[%i][%tile][1] {as = "next"} : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  } {as = "kept"}
  %s = scf.for %i = %c0 to %n step %c2 iter_args(%carried = %t) -> tensor<?xf32> {
    %other = tensor.empty(%i) : tensor<?xf32>
    scf.yield %other : tensor<?xf32>
  } {as = "changed"}
  %either = arith.select %flag, %c2, %c8 {as = "either"} : index
  %later = arith.addi %n, %either {as = "later"} : index
  %same = arith.subi %later, %either {as = "n"} : index
  return
}"""


@pytest.fixture
def values():
    with Context():
        module = Module.parse(PROGRAM)
        yield {op.attributes["as"].value: op.result for op in module.operation.walk() if "as" in op.attributes}


def test_a_tile_of_a_loop_that_divides_evenly_is_whole(values):
    assert constant_range(values["left"]) == (8, None)
    assert constant_range(Size(values["part"], 0))[1] == 8
    assert is_at_most(values["tile"], values["size"]) and not is_at_most(values["size"], values["tile"])


def test_a_loop_keeps_a_size_only_if_its_body_does(values):
    assert are_equal(Size(values["kept"], 0), values["size"])
    assert not are_equal(Size(values["changed"], 0), values["size"])


def test_bounds_in_terms_of_what_is_given(values):
    assert constant_range(values["either"]) == (2, 8)
    n = values["later"].owner.operands[0]
    (lower,), (upper,) = Facts(lambda item: item is n).bounds(values["later"])
    assert [(bound.sum.factors, bound.sum.constant, bound.divisor) for bound in (lower, upper)] == [
        ({n: 1}, 2, 1),
        ({n: 1}, 8, 1),
    ]


def test_subsets(values):
    assert SubsetOpInterface.of(values["part"].owner).has_same_subset(
        SubsetInsertionOpInterface.of(values["next"].owner)
    )
    n, later = values["n"], values["later"]
    assert are_disjoint_slices(Slice([n], [2], [1]), Slice([later], [5], [1]))
    assert not are_disjoint_slices(Slice([n], [3], [1]), Slice([later], [5], [1]))
    assert not are_disjoint_slices(Slice([n], [2], [1]), Slice([later], [5], [-1]))


@pytest.mark.parametrize("seed", range(20))
def test_a_projection_holds_at_every_solution(seed):
    generator = random.Random(seed)
    centre = {name: generator.randint(-2, 2) for name in "xyz"}

    def at(sum_, point):
        return sum_.constant + sum(factor * point[name] for name, factor in sum_.factors.items())

    def through_centre(slack):
        sum_ = Linear({name: generator.randint(-3, 3) for name in "xyz"})
        return sum_ - at(sum_, centre) + slack

    zeros, non_negatives = [through_centre(0)] * (seed % 2), [through_centre(generator.randint(0, 5)) for _ in range(5)]
    projected = project(zeros, non_negatives, lambda name: name == "x")
    points = [dict(zip("xyz", point, strict=True)) for point in itertools.product(range(-5, 6), repeat=3)]
    solutions = [p for p in points if all(at(s, p) == 0 for s in zeros) and all(at(s, p) >= 0 for s in non_negatives)]
    assert solutions and all(at(inequality, point) >= 0 for inequality in projected for point in solutions)
