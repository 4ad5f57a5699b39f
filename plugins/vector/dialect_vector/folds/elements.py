"""Folds of the ops that insert and list elements."""

from dialect_tensor import dense_constant
from dialect_vector.analysis import FOLD_LIMIT, SPELLING_LIMIT, all_words, numeric_constant, splat_source
from dialect_vector.element_ops import FromElementsOp, InsertOp, ToElementsOp
from dialect_vector.folds.positions import constant_position, poison_position
from dialect_vector.shapes import linearize
from dialecta.dialects.ext import Folded
from dialecta.ir import DenseElementsAttr, FloatAttr, IntegerAttr


@InsertOp.fold_rule
def insert_of_everything(op: InsertOp) -> Folded:
    """insert(x, y, []) → x"""
    return op.valueToStore if op.valueToStore.type is op.dest.type else None


@InsertOp.fold_rule
def insert_at_simpler_position(op: InsertOp) -> Folded:
    return constant_position(op, op.dest.type) or poison_position(op)


@InsertOp.fold_rule
def insert_overwrites_insert(op: InsertOp) -> Folded:
    """insert(x, insert(y, z, i), i) → insert(x, z, i)"""
    earlier = op.dest.owner
    if not isinstance(earlier, InsertOp) or earlier.position != op.position:
        return None
    op.dest = earlier.dest
    return True


@InsertOp.fold_rule
def insert_of_constants(op: InsertOp) -> Folded:
    if not isinstance(stored := op.valueToStore.constant, IntegerAttr | FloatAttr | DenseElementsAttr):
        return None
    dest, position, type = numeric_constant(op.dest), op.known_position, op.dest.type
    if dest is None or position is None or type.scalable or not op.has_fitting_value:
        return None
    if type.num_elements > (SPELLING_LIMIT if op.result.has_one_use else FOLD_LIMIT):
        return None
    part = (
        all_words(stored) if isinstance(stored, DenseElementsAttr) else DenseElementsAttr.get_splat(type, stored).words
    )
    words, start = all_words(dest), linearize(position, type.shape)
    words[start : start + len(part)] = part
    return DenseElementsAttr.from_words(type, words)


@ToElementsOp.fold_rule
def elements_of_known_vector(op: ToElementsOp) -> Folded:
    """to_elements(from_elements(xs)) → xs, and to_elements(broadcast(x)) → x, x, ..."""
    if isinstance(producer := op.source.owner, FromElementsOp):
        return list(producer.elements)
    scalar = splat_source(op.source)
    return None if scalar is None else [scalar] * len(op.elements)


@FromElementsOp.fold_rule
def vector_of_its_elements(op: FromElementsOp) -> Folded:
    """from_elements(to_elements(x)) → x"""
    parts = op.elements[0].owner
    if (
        isinstance(parts, ToElementsOp)
        and parts.source.type is op.dest.type
        and list(parts.elements) == list(op.elements)
    ):
        return parts.source
    return None


@FromElementsOp.fold_rule
def vector_of_constants(op: FromElementsOp) -> Folded:
    return dense_constant(op.dest.type, op.elements)
