import pytest

from dialect_shaping import (
    Slice,
    compose_reassociations,
    fold_sizes,
    infer_output_shape,
    infer_reassociation,
    rank_reduction_mask,
    same_indices,
    static_product,
    static_sum,
)
from dialecta.dialects import arith
from dialecta.ir import DYNAMIC, Context, IndexType, InsertionPoint, Location, Module

N = DYNAMIC


@pytest.fixture
def index():
    with Context(), Location.unknown(), InsertionPoint(Module.create().body):
        yield lambda number: arith.constant(IndexType.get(), number)


@pytest.mark.parametrize(
    ("expanded", "collapsed", "groups"),
    [
        ([2, 3, 4], [6, 4], [[0, 1], [2]]),
        ([1, 2, 1, 3, 1], [2, 3], [[0, 1], [2, 3, 4]]),
        ([1, 1], [], []),
        ([N, 2, 3, 5], [N, 15], [[0, 1], [2, 3]]),
        ([4, N, 2], [4, N], [[0], [1, 2]]),
        ([2, 3, 4], [4, 6], None),
        ([2, 1], [], None),
        ([N, 2, N], [N, N], None),
        ([N, 2], [8], None),
        ([2, 3], [3, 2], None),
    ],
)
def test_infer_reassociation(expanded, collapsed, groups):
    assert infer_reassociation(expanded, collapsed) == infer_reassociation(collapsed, expanded) == groups


def test_compose_reassociations():
    assert compose_reassociations([[0, 1], [2], [3, 4]], [[0], [1, 2]]) == [[0, 1], [2, 3, 4]]
    assert compose_reassociations([], [[0, 1]]) == []


def test_rank_reduction_drops_the_last_of_equal_dimensions():
    assert rank_reduction_mask([1, 1, 4, 1], [1, 4]) == {1, 3}
    assert rank_reduction_mask([2, 4], [4]) is None
    assert rank_reduction_mask([1, N], [4]) is None
    assert rank_reduction_mask([1, N], [4], match_dynamic=True) == {0}


def test_static_arithmetic():
    assert [static_product(factors) for factors in ([2, 3], [2, N], [0, N], [])] == [6, N, 0, 1]
    assert [static_sum(terms) for terms in ([2, 3], [0, N])] == [5, N]


def test_bounds_are_checked_only_for_numbers(index):
    assert Slice([1], [3], [2]).out_of_bounds([6]) is None
    assert Slice([2], [3], [2]).out_of_bounds([6]) == "slice along dimension 0 runs out-of-bounds: 6 >= 6"
    assert Slice([2], [3], [2]).out_of_bounds([N]) is None
    assert Slice([2], [index(3)], [2]).out_of_bounds([6]) is None


def test_only_strides_fold_to_negative_numbers(index):
    negative = index(-1)
    assert Slice([negative], [index(2)], [negative]).folded() == Slice([negative], [2], [-1])
    assert fold_sizes([3, index(4), negative]) == ([3, 4, N], [negative])


def test_constants_equal_their_numbers(index):
    assert same_indices([index(2), 3], [2, index(3)])
    assert not same_indices([index(2)], [3])


def test_infer_output_shape(index):
    rows, columns = infer_output_shape([N, 4], [[0, 1]], lambda dimension: index(12))
    assert (rows.constant.value, columns) == (3, 4)
    assert infer_output_shape([N, N], [[0, 1]], lambda dimension: 12) is None
