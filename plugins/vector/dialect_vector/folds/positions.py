"""The folds of a position, which `vector.extract` and `vector.insert` share."""

from dialect_shaping import fold_indices
from dialect_ub import PoisonAttr
from dialect_vector.dialect import POISON_INDEX
from dialect_vector.element_ops import ExtractOp, InsertOp
from dialecta.ir import Attribute, VectorType


def constant_position(op: ExtractOp | InsertOp, type: VectorType) -> bool | None:
    """op(x, constant 2) → op(x, 2), where that is in range"""
    if not op.dynamic_position:
        return None
    old = op.position
    new = [
        known if isinstance(known, int) and POISON_INDEX <= known < size else given
        for given, known, size in zip(old, fold_indices(old), type.shape, strict=False)
    ]
    if new == old:
        return None
    op.position = new
    return True


def poison_position(op: ExtractOp | InsertOp) -> Attribute | None:
    """op(x, -1) → poison"""
    return PoisonAttr.get(context=op.context) if POISON_INDEX in op.static_position.values else None
