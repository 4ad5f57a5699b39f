"""Folds of the ops that repeat, reorder or reinterpret elements."""

from dialect_ub import is_poison
from dialect_vector.analysis import numeric_constant, preserves_order, splat_constant
from dialect_vector.dialect import POISON_INDEX
from dialect_vector.layout_ops import BitCastOp, BroadcastOp, ShapeCastOp, ShuffleOp, TransposeOp, bit_width
from dialect_vector.shapes import broadcast_problem, dims_of
from dialecta.dialects.ext import Folded
from dialecta.ir import (
    Attribute,
    DenseElementsAttr,
    F16Type,
    F32Type,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Value,
    VectorType,
)


def _uniform(source: Value, type: VectorType) -> Folded:
    """What any rearrangement of `source` is, if that is a splat or poison."""
    if (splat := splat_constant(source)) is not None:
        return splat.reshape(type)
    return source.constant if is_poison(source.constant) else None


@BroadcastOp.fold_rule
def broadcast_of_nothing(op: BroadcastOp) -> Folded:
    return op.source if op.source.type is op.vector.type else None


@BroadcastOp.fold_rule
def broadcast_of_shape_cast(op: BroadcastOp) -> Folded:
    """broadcast(shape_cast(x)) → broadcast(x), where the cast only adds or drops leading dimensions"""
    cast = op.source.owner
    if not isinstance(cast, ShapeCastOp) or broadcast_problem(cast.source.type, op.vector.type):
        return None
    pairs = zip(reversed(dims_of(cast.source.type)), reversed(dims_of(cast.result.type)), strict=False)
    if any(before != after for before, after in pairs):
        return None
    op.source = cast.source
    return True


@BroadcastOp.fold_rule
def broadcast_of_constant(op: BroadcastOp) -> Folded:
    if isinstance(scalar := op.source.constant, IntegerAttr | FloatAttr):
        return DenseElementsAttr.get_splat(op.vector.type, scalar)
    return _uniform(op.source, op.vector.type)


@ShuffleOp.fold_rule
def shuffle_of_one_whole_operand(op: ShuffleOp) -> Folded:
    """shuffle(x, y, [0, 1, ...]) → x, and likewise y"""
    if not op.v1.type.rank:
        return None
    start = 0
    for operand in (op.v1, op.v2):
        if operand.type is op.vector.type and list(op.mask) == list(range(start, start + len(op.mask))):
            return operand
        start += operand.type.shape[0]
    return None


@ShuffleOp.fold_rule
def shuffle_of_constants(op: ShuffleOp) -> Folded:
    """A lane that is poison takes the first element there is."""
    sources = [value for value in (op.v1, op.v2) if not is_poison(value.constant)]
    if not sources:
        return op.v1.constant
    constants = [constant for constant in map(numeric_constant, sources) if constant is not None]
    if len(constants) != len(sources) or op.v1.type.rank != 1:
        return None

    def element(index: int) -> Attribute:
        size = op.v1.type.shape[0]
        constant = numeric_constant(op.v1 if index < size else op.v2)
        if constant is None or index == POISON_INDEX:
            return constants[0].element(0)
        return constant.element(index if index < size else index - size)

    return DenseElementsAttr.get(list(map(element, op.mask)), type=op.vector.type)


@ShapeCastOp.fold_rule
def shape_cast_of_rearrangement(op: ShapeCastOp) -> Folded:
    """shape_cast(shape_cast(x)) → shape_cast(x), and the same past a transpose that keeps the order of elements"""
    producer = op.source.owner
    if op.source.type is op.result.type:
        return op.source
    if isinstance(producer, ShapeCastOp) or (isinstance(producer, TransposeOp) and preserves_order(producer)):
        op.source = producer.operands[0]
        return True
    return producer.source if isinstance(producer, BroadcastOp) and producer.source.type is op.result.type else None


@ShapeCastOp.fold_rule
def shape_cast_of_constant(op: ShapeCastOp) -> Folded:
    constant = numeric_constant(op.source)
    return _uniform(op.source, op.result.type) if constant is None else constant.reshape(op.result.type)


@TransposeOp.fold_rule
def transpose_that_changes_nothing(op: TransposeOp) -> Folded:
    if (uniform := _uniform(op.vector, op.result.type)) is not None:
        return uniform
    return op.vector if op.vector.type is op.result.type and preserves_order(op) else None


@BitCastOp.fold_rule
def bitcast_of_bitcast(op: BitCastOp) -> Folded:
    """bitcast(bitcast(x)) → bitcast(x)"""
    if op.source.type is op.result.type:
        return op.source
    if not isinstance(earlier := op.source.owner, BitCastOp):
        return None
    op.source = earlier.source
    return True


@BitCastOp.fold_rule
def bitcast_of_splat(op: BitCastOp) -> Folded:
    """Repeats the bits of a splat, into wider integers or from f16 into f32."""
    splat, narrow, wide = splat_constant(op.source), op.source.type.element_type, op.result.type.element_type
    is_integer = isinstance(narrow, IntegerType) and isinstance(wide, IntegerType)
    if splat is None or not (is_integer or (isinstance(narrow, F16Type) and isinstance(wide, F32Type))):
        return None
    width, total = bit_width(narrow), bit_width(wide)
    if not 0 < width < total or total % width:
        return None
    return DenseElementsAttr.from_words(op.result.type, [int(f"{splat.words[0]:0{width}b}" * (total // width), 2)])
