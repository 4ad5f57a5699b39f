import pytest

from dialect_shaping import Slice
from dialecta.dialects import arith, tensor
from dialecta.ir import (
    DYNAMIC,
    F32Type,
    IndexType,
    RankedTensorType,
    StringAttr,
)

pytestmark = pytest.mark.usefixtures("built_module")


def index(number):
    return arith.constant(IndexType.get(), number)


def test_empty_takes_numbers_and_values():
    size = index(5)
    op = tensor.EmptyOp([2, size], F32Type.get())
    assert str(op.result.type) == "tensor<2x?xf32>"
    assert list(op.dynamicSizes) == [size]
    assert str(tensor.empty([], F32Type.get(), encoding=StringAttr.get("e")).type) == 'tensor<f32, "e">'


def test_generate_is_a_decorator():
    index_type = IndexType.get()

    @tensor.generate(RankedTensorType.get([DYNAMIC, 2], index_type), dynamic_extents=[index(3)])
    def sums(i: index_type, j: index_type):
        return arith.addi(i, j)

    assert str(sums.type) == "tensor<?x2xindex>"
    assert [op.name for op in sums.owner.body.entry] == ["arith.addi", "tensor.yield"]


def test_result_types_are_inferred():
    source, zero = tensor.empty([2], F32Type.get()), index(0)
    element = tensor.extract(source, [zero])
    assert element.type == F32Type.get()
    assert tensor.insert(element, source, [zero]).type == source.type
    assert tensor.dim(source, zero).type == tensor.rank(source).type == IndexType.get()


def test_slices_from_mixed_lists():
    source, size = tensor.empty([8, 8], F32Type.get()), index(3)
    slice = Slice([0, size], [size, 2], [1, 1])
    part = tensor.ExtractSliceOp.of_slice(source, slice)
    assert str(part.result.type) == "tensor<?x2xf32>"
    assert part.reify_result_shapes() == [[size, 2]]
    assert tensor.InsertSliceOp.of_slice(part.result, source, slice).slice == slice


def test_padded_and_joined_sizes():
    f32, size = F32Type.get(), index(3)
    source, loose = tensor.empty([4, 2], f32), RankedTensorType.get([DYNAMIC, 2], f32)
    pad = tensor.PadOp.of_amounts(loose, source, [1, 0], [size, 0]).yield_everywhere(arith.constant(f32, 0.0))
    ((rows, columns),) = pad.reify_result_shapes()
    assert (rows.constant.value, columns) == (8, 2)
    ((rows, columns),) = tensor.ConcatOp(loose, 0, [source, source, source]).reify_result_shapes()
    assert (rows.constant.value, columns) == (12, 2)
