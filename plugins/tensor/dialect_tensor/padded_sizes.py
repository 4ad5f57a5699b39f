"""The sizes of a pad as affine arithmetic. This module needs dialect-affine."""

from dialect_affine import dims, folded_apply
from dialect_shaping import index_value
from dialect_tensor.growth_ops import PadOp
from dialect_tensor.query_ops import size_of
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC


def padded_sizes(op: PadOp) -> list[Index]:
    """Builds the size of each dimension of the result."""
    d0, d1, d2 = dims(3)
    amounts = enumerate(zip(op.result.type.shape, op.mixed_low, op.mixed_high, strict=True))
    return [
        index_value(folded_apply(d0 + d1 + d2, [size_of(op.source, dimension), low, high])) if size == DYNAMIC else size
        for dimension, (size, low, high) in amounts
    ]
