"""Canonicalizations that read one element."""

from dialect_arith import IndexCastOp
from dialect_tensor.cast_ops import CastOp
from dialect_tensor.creation_ops import GenerateOp
from dialect_tensor.element_ops import ExtractOp
from dialect_tensor.patterns.casts import TENSOR_DIMS
from dialect_tensor.query_ops import DimOp
from dialect_tensor.reshape_ops import ReshapeOp
from dialecta.dialects.ext import pattern
from dialecta.ir import IRMapping, Operation, RankedTensorType, Value
from dialecta.rewrite import is_effect_free

_MAX_COPIED_OPS = 256


@pattern
def extract_of_cast(op: ExtractOp, tensor: CastOp) -> ExtractOp | None:
    """extract(cast(x)) → extract(x)"""
    return ExtractOp(tensor.source, op.indices) if tensor.source.type.has_rank else None


@pattern
def extract_of_index_cast(op: ExtractOp, tensor: IndexCastOp) -> IndexCastOp | None:
    """extract(index_cast(x)) → index_cast(extract(x))"""
    if not isinstance(tensor.in_.type, RankedTensorType):
        return None
    return IndexCastOp(op.result.type, ExtractOp(tensor.in_, op.indices))


def _is_small_and_settled(generate: GenerateOp) -> bool:
    """A copy of a body that reads another `generate` would be rewritten in turn, which may double it at each step."""
    for count, inner in enumerate(generate.walk(op_class=Operation)):
        if count > _MAX_COPIED_OPS or (isinstance(inner, ExtractOp) and isinstance(inner.tensor.owner, GenerateOp)):
            return False
    return True


@pattern
def extract_of_generate(op: ExtractOp, tensor: GenerateOp) -> Value | None:
    """extract(generate(f), i) → f(i), unless f touches memory, which may have changed since"""
    if not (_is_small_and_settled(tensor) and is_effect_free(tensor)):
        return None
    body = tensor.body.entry
    mapping: IRMapping = dict(zip(body.arguments, op.indices, strict=True))
    *inside, end = body.operations
    for inner in inside:
        inner.clone(mapping=mapping)
    element: Value = mapping.get(end.operands[0], end.operands[0])
    return element


@pattern(group=TENSOR_DIMS)
@pattern
def dim_of_reshape(op: DimOp, source: ReshapeOp) -> Value:
    """dim(reshape(x, shape), i) → extract(shape, i)"""
    size = ExtractOp(source.shape, [op.index]).result
    return size if size.type is op.result.type else IndexCastOp(op.result.type, size).out
