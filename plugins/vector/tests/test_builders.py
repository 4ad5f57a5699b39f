import pytest

from dialecta.dialects import arith, memref, tensor, vector
from dialecta.ir import (
    AffineMap,
    F32Type,
    IndexType,
    InsertionPoint,
    MemRefType,
    Type,
    VectorType,
)

pytestmark = pytest.mark.usefixtures("built_module")


def ones(*shape):
    return arith.constant(VectorType.get(shape, F32Type.get()), 1.0)


def test_result_types_are_inferred():
    matrix = ones(2, 4)
    row = vector.extract(matrix, [], [1])
    assert str(row.type) == "vector<4xf32>"
    assert vector.insert(row, matrix, [], [0]).type == matrix.type
    assert str(vector.shuffle(row, row, [0, 7, 1]).type) == "vector<3xf32>"
    assert str(vector.interleave(matrix, matrix).type) == "vector<2x8xf32>"
    assert [str(half.type) for half in vector.deinterleave(row)] == ["vector<2xf32>"] * 2
    assert vector.to_elements(row).types == [F32Type.get()] * 4
    assert vector.multi_reduction(vector.CombiningKind.MUL, matrix, row, [0]).type == row.type


def test_enums_stand_for_their_attributes():
    row, f32 = ones(4), F32Type.get()
    total = vector.ReductionOp(f32, vector.CombiningKind.MAXNUMF, row)
    assert total.kind.value is vector.CombiningKind.MAXNUMF
    maps = [AffineMap.get_identity(1)] * 2 + [AffineMap.get(1, 0, [])]
    dot = vector.ContractionOp(f32, row, row, total, maps, [vector.IteratorType.reduction])
    assert 'iterator_types = ["reduction"], kind = #vector.kind<add>' in str(dot)
    assert "punctuation <comma>" in str(vector.print_(source=dot, punctuation=vector.PrintPunctuation.Comma))


def test_transfers():
    row, zero, identity = ones(4), arith.constant(IndexType.get(), 0), AffineMap.get_identity(1)
    buffer, value = memref.alloc(MemRefType.get([8], F32Type.get()), [], []), tensor.empty([8], F32Type.get())
    assert vector.TransferWriteOp(None, row, buffer, [zero], identity, [True]).result is None
    written = vector.transfer_write(value.type, row, value, [zero], identity, [False])
    read = vector.TransferReadOp(row.type, written, [zero], identity, arith.constant(F32Type.get(), 0.0), [True])
    assert read.is_minor_identity and read.in_bounds_flags == [True] and read.mask is None


def test_mask():
    row, f32 = ones(4), F32Type.get()
    mask = vector.MaskOp([f32], vector.constant_mask(Type.parse("vector<4xi1>"), [3]))
    with InsertionPoint(mask.maskRegion.blocks.append()):
        total = vector.ReductionOp(f32, vector.CombiningKind.ADD, row)
        vector.yield_([total])
    assert mask.masked_op == total and total.masking_op.mask_value == mask.mask
